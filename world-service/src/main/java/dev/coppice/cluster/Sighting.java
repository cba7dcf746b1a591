package dev.coppice.cluster;

import dev.coppice.host.WorldView;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The answer to "where is this world?". It travels as JSON text, so that two releases can share a cluster.
 *
 * @param world null unless the node that answered is running it
 */
record Sighting(Node node, @Nullable WorldView world) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    static Sighting parse(String json) {
        return JSON.readValue(json, Sighting.class);
    }

    String json() {
        return JSON.writeValueAsString(this);
    }
}
