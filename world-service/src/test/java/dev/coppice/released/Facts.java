package dev.coppice.released;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A document as lines of {@code path = value}. A later one that only adds to it still has every line. */
final class Facts {
    final Set<String> lines = new LinkedHashSet<>();
    private final Set<String> ignoredFields;

    Facts(Set<String> ignoredFields) {
        this.ignoredFields = ignoredFields;
    }

    Facts add(String path, JsonNode node) {
        if (node.isObject()) {
            node.properties().stream()
                    .filter(field -> !ignoredFields.contains(field.getKey()))
                    .forEach(field -> add(path + "." + field.getKey(), field.getValue()));
        } else if (node.isArray() && !node.isEmpty() && !node.get(0).isNumber()) {
            for (int index = 0; index < node.size(); index++) {
                JsonNode item = node.get(index);
                // Named things and lists of words may gain others in between.
                String place = item.isString() ? "" : item.path("name").asString(String.valueOf(index));
                add(path + "[" + place + "]", item);
            }
        } else {
            lines.add(path + " = " + node);
        }
        return this;
    }

    void add(String path, Message message) {
        message.getAllFields().forEach((field, value) -> {
            if (ignoredFields.contains(field.getName())) {
                return;
            }
            if (value instanceof List<?> items) {
                for (int index = 0; index < items.size(); index++) {
                    addValue(path + "." + field.getName() + "[" + index + "]", items.get(index));
                }
            } else {
                addValue(path + "." + field.getName(), value);
            }
        });
    }

    private void addValue(String path, Object value) {
        if (value instanceof Message message) {
            add(path, message);
        } else {
            lines.add(path + " = "
                    + (value instanceof ByteString bytes ? HexFormat.of().formatHex(bytes.toByteArray()) : value));
        }
    }
}
