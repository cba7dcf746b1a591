package dev.coppice.released;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A document as lines of {@code path = value}. A later one that only adds to it still has every line. */
final class FlattenedDocument {
    final Set<String> lines = new LinkedHashSet<>();
    private final Set<String> ignoredFields;

    FlattenedDocument(Set<String> ignoredFields) {
        this.ignoredFields = ignoredFields;
    }

    FlattenedDocument add(String path, JsonNode node) {
        if (node.isObject()) {
            // In a schema, these are the names of fields, even `tags` or `summary`.
            boolean listsFields = path.endsWith(".properties");
            node.properties().stream()
                    .filter(field -> listsFields || !ignoredFields.contains(field.getKey()))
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

    /** Only what is set in it, since the server may group answers and batches in any way. */
    void add(String path, Message envelope) {
        envelope.getAllFields().forEach((field, value) -> addField(path, field, value));
    }

    private void addWhole(String path, Message message) {
        message.getDescriptorForType().getFields().stream()
                .filter(field -> !field.hasPresence() || message.hasField(field))
                .forEach(field -> addField(path, field, message.getField(field)));
    }

    private void addField(String path, Descriptors.FieldDescriptor field, Object value) {
        if (ignoredFields.contains(field.getName())) {
            return;
        }
        String name = path + "." + field.getName();
        if (value instanceof List<?> items) {
            lines.add(name + " has " + items.size());
            for (int index = 0; index < items.size(); index++) {
                addValue(name + "[" + index + "]", items.get(index));
            }
        } else {
            addValue(name, value);
        }
    }

    private void addValue(String path, Object value) {
        if (value instanceof Message message) {
            addWhole(path, message);
        } else {
            lines.add((path + " = "
                            + (value instanceof ByteString bytes
                                    ? HexFormat.of().formatHex(bytes.toByteArray())
                                    : value))
                    .strip());
        }
    }
}
