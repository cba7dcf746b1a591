#pragma once

// Protobuf for the structs of proto.hpp, on nanopb's primitives. The schema has no cycles, so recursion is bounded.

#include <pb_decode.h>
#include <pb_encode.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "codec/schema.hpp"

namespace coppice::detail::wire {

template <class T, bool IsFixed32>
constexpr pb_wire_type_t kTypeOf = std::is_class_v<T>                      ? PB_WT_STRING
                                   : std::is_same_v<T, double>             ? PB_WT_64BIT
                                   : std::is_same_v<T, float> || IsFixed32 ? PB_WT_32BIT
                                                                           : PB_WT_VARINT;

template <class Message>
bool readMessage(pb_istream_t& in, Message& message);

/// Runs `read` on the bytes that a length prefixes.
template <class Read>
bool readWithin(pb_istream_t& in, Read read) {
    pb_istream_t inner{};
    return pb_make_string_substream(&in, &inner) && read(inner) && pb_close_string_substream(&in, &inner);
}

template <bool IsFixed32, class T>
bool readValue(pb_istream_t& in, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        return readWithin(in, [&](pb_istream_t& inner) {
            value.resize(inner.bytes_left);
            return pb_read(&inner, reinterpret_cast<pb_byte_t*>(value.data()), value.size());
        });
    } else if constexpr (std::is_class_v<T>) {
        return readWithin(in, [&](pb_istream_t& inner) { return readMessage(inner, value); });
    } else if constexpr (kTypeOf<T, IsFixed32> == PB_WT_64BIT) {
        return pb_decode_fixed64(&in, &value);
    } else if constexpr (kTypeOf<T, IsFixed32> == PB_WT_32BIT) {
        return pb_decode_fixed32(&in, &value);
    } else {
        std::uint64_t number = 0;
        const bool read = pb_decode_varint(&in, &number);
        value = static_cast<T>(number);
        return read;
    }
}

// A field with another wire type than the schema's is skipped, as an unknown one is.

template <bool IsFixed32, class T>
bool readField(pb_istream_t& in, pb_wire_type_t type, Field<IsFixed32> /*field*/, T& value) {
    return type == kTypeOf<T, IsFixed32> ? readValue<IsFixed32>(in, value) : pb_skip_field(&in, type);
}

template <bool IsFixed32, class T>
bool readField(pb_istream_t& in, pb_wire_type_t type, Field<IsFixed32> /*field*/, std::optional<T>& value) {
    if (type != kTypeOf<T, IsFixed32>) return pb_skip_field(&in, type);
    if (!value) value.emplace();
    return readValue<IsFixed32>(in, *value);
}

template <bool IsFixed32, class T>
bool readField(pb_istream_t& in, pb_wire_type_t type, Field<IsFixed32> /*field*/, std::vector<T>& values) {
    if (type == kTypeOf<T, IsFixed32>) return readValue<IsFixed32>(in, values.emplace_back());
    if (type != PB_WT_STRING) return pb_skip_field(&in, type);
    return readWithin(in, [&](pb_istream_t& packed) {
        while (packed.bytes_left > 0) {
            if (!readValue<IsFixed32>(packed, values.emplace_back())) return false;
        }
        return true;
    });
}

template <class Message>
bool readMessage(pb_istream_t& in, Message& message) {
    while (in.bytes_left > 0) {
        pb_wire_type_t type{};
        std::uint32_t number = 0;
        bool atEnd = false;
        if (!pb_decode_tag(&in, &type, &number, &atEnd) || number == 0) return false;
        std::optional<bool> read;
        Schema<Message>::each(message, [&](auto field, auto& value) {
            if (field.number == number) read = readField(in, type, field, value);
        });
        if (!(read ? *read : pb_skip_field(&in, type))) return false;
    }
    return true;
}

/// False if the bytes are not protobuf.
template <class Message>
[[nodiscard]] bool decode(std::string_view bytes, Message& message) {
    pb_istream_t in = pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
    return readMessage(in, message);
}

template <class Message>
std::string encode(const Message& message);

template <bool IsFixed32, class T>
void writeValue(std::string& out, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        writeValue<false>(out, value.size());
        out += value;
    } else if constexpr (std::is_class_v<T>) {
        writeValue<false>(out, encode(value));
    } else {
        std::array<pb_byte_t, 10> bytes{};
        pb_ostream_t stream = pb_ostream_from_buffer(bytes.data(), bytes.size());
        if constexpr (kTypeOf<T, IsFixed32> == PB_WT_64BIT) {
            pb_encode_fixed64(&stream, &value);
        } else if constexpr (kTypeOf<T, IsFixed32> == PB_WT_32BIT) {
            pb_encode_fixed32(&stream, &value);
        } else {
            pb_encode_varint(&stream, static_cast<std::uint64_t>(value));
        }
        out.append(reinterpret_cast<const char*>(bytes.data()), stream.bytes_written);
    }
}

template <bool IsFixed32, class T>
void writeTagged(std::string& out, Field<IsFixed32> field, const T& value) {
    writeValue<false>(out, field.number << 3 | kTypeOf<T, IsFixed32>);
    writeValue<IsFixed32>(out, value);
}

template <bool IsFixed32, class T>
void writeField(std::string& out, Field<IsFixed32> field, const T& value) {
    if (value != T{}) writeTagged(out, field, value);
}

template <bool IsFixed32, class T>
void writeField(std::string& out, Field<IsFixed32> field, const std::optional<T>& value) {
    if (value) writeTagged(out, field, *value);
}

template <bool IsFixed32, class T>
void writeField(std::string& out, Field<IsFixed32> field, const std::vector<T>& values) {
    if constexpr (std::is_class_v<T>) {
        for (const T& value : values) writeTagged(out, field, value);
    } else {
        std::string packed;
        for (const T& value : values) writeValue<IsFixed32>(packed, value);
        writeField(out, Field<false>{field.number}, packed);
    }
}

template <class Message>
std::string encode(const Message& message) {
    std::string out;
    Schema<Message>::each(message, [&](auto field, const auto& value) { writeField(out, field, value); });
    return out;
}

} // namespace coppice::detail::wire
