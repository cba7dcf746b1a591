package dev.coppice.testkit.running;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP answer. */
public record Reply(HttpResponse<byte[]> response) {
    public int status() {
        return response.statusCode();
    }

    /** Empty if it is absent. */
    public String header(String name) {
        return String.join(", ", response.headers().allValues(name));
    }

    public byte[] bytes() {
        return response.body();
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    /** Whatever the status. */
    public JsonNode json() {
        return JsonMapper.shared().readTree(bytes());
    }

    /** The body of an answer that must be a 200. */
    public JsonNode ok() {
        assertThat(status()).as(toString()).isEqualTo(200);
        return json();
    }

    /** Asserts a 200 with at least these fields, written as JSON with single quotes. */
    public Reply has(String fields) {
        JsonNode body = ok();
        JsonMapper.shared()
                .readTree(fields.replace('\'', '"'))
                .properties()
                .forEach(field -> assertThat((Object) body.get(field.getKey()))
                        .as("%s of %s", field.getKey(), this)
                        .isEqualTo(field.getValue()));
        return this;
    }

    /** Asserts problem details with this status, whose {@code detail} holds each of the words. */
    public Reply isProblem(int status, String... words) {
        assertThat(status()).as(toString()).isEqualTo(status);
        assertThat(header("Content-Type")).as(toString()).startsWith("application/problem+json");
        assertThat(json().path("status").asInt()).isEqualTo(status);
        assertThat(json().path("detail").asString()).contains(words);
        return this;
    }

    /** One field of each of a page's items. */
    public List<String> each(String field) {
        return ok().get("items")
                .valueStream()
                .map(item -> item.get(field).asString())
                .toList();
    }

    /** Of a Prometheus scrape: the one series with that name and those labels, each written {@code kind=live}. */
    public double metric(String name, String... labels) {
        Stream<String> lines = text().lines().filter(line -> line.startsWith(name + (labels.length == 0 ? " " : "{")));
        for (String label : labels) {
            lines = lines.filter(line -> line.contains(label.replace("=", "=\"") + "\""));
        }
        List<String> found = lines.toList();
        assertThat(found).as("series of %s %s", name, List.of(labels)).hasSize(1);
        return Double.parseDouble(found.get(0).substring(found.get(0).lastIndexOf(' ') + 1));
    }

    @Override
    public String toString() {
        return response.request().method() + " " + response.uri().getRawPath() + ": " + status() + " " + text();
    }
}
