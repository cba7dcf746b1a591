#pragma once

#include <curl/curl.h>

#include <chrono>
#include <string>
#include <thread>
#include <utility>

#include "coppice/placements.hpp"

/// A coppice::Downloader on libcurl, which keeps nothing between runs.
class CurlDownloader final : public coppice::Downloader {
public:
    explicit CurlDownloader(std::string token) : token_(std::move(token)) {}

    Response get(const std::string& url, const std::string& token) override {
        Response response;
        CURL* curl = curl_easy_init();
        curl_slist* headers = curl_slist_append(nullptr, "Accept: application/x-protobuf");
        if (!token.empty()) headers = curl_slist_append(headers, ("Authorization: Bearer " + token).c_str());
        curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(curl, CURLOPT_TIMEOUT, 120L);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
        if (const CURLcode failure = curl_easy_perform(curl); failure != CURLE_OK) {
            response.body = curl_easy_strerror(failure);
        } else {
            long status = 0;
            curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
            response.status = static_cast<int>(status);
        }
        curl_slist_free_all(headers);
        curl_easy_cleanup(curl);
        return response;
    }

    void pause(int millis) override { std::this_thread::sleep_for(std::chrono::milliseconds(millis)); }

    std::string token() override { return token_; }

private:
    static std::size_t append(char* bytes, std::size_t /*one*/, std::size_t size, void* body) {
        static_cast<std::string*>(body)->append(bytes, size);
        return size;
    }

    std::string token_;
};
