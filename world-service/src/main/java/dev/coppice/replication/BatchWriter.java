package dev.coppice.replication;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.coppice.protocol.Proto;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Joins shared updates into batches, for one client after another, and counts what a flush has sent. */
final class BatchWriter {
    /** The most that a batch adds to its updates. */
    static final int ENVELOPE_BYTES = 104;

    private static final class Sent {
        long bytes;
        long items;
    }

    private final List<Update> updates = new ArrayList<>();
    private final Map<Traffic.Kind, Sent> sent = new EnumMap<>(Traffic.Kind.class);
    private int updateBytes;
    private int items;

    boolean isEmpty() {
        return updateBytes == 0;
    }

    int items() {
        return items;
    }

    /** The most that the batch would take with this added. */
    int sizeWith(Update update) {
        return ENVELOPE_BYTES + updateBytes + update.bytes.length;
    }

    void add(Update update) {
        if (update.bytes.length > 0) {
            updates.add(update);
            updateBytes += update.bytes.length;
            items += update.items;
        }
    }

    void clear() {
        updates.clear();
        updateBytes = 0;
        items = 0;
    }

    /** Returns the whole {@code ServerMessage}, and starts on the next. */
    byte[] finish(Proto.Batch head) {
        int length = head.getSerializedSize() + updateBytes;
        byte[] message = new byte[1 + CodedOutputStream.computeUInt32SizeNoTag(length) + length];
        try {
            var out = CodedOutputStream.newInstance(message);
            out.writeTag(Proto.ServerMessage.BATCH_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(length);
            head.writeTo(out);
            for (Update update : updates) {
                out.writeRawBytes(update.bytes);
                count(update.kind, update.bytes.length, update.items);
            }
        } catch (IOException e) {
            throw new IllegalStateException("the size of a batch was worked out wrongly", e);
        }
        count(Traffic.Kind.CONTROL, message.length - updateBytes, 0);
        clear();
        return message;
    }

    /** Call once, when the flush is over. */
    void report(Traffic traffic) {
        sent.forEach((kind, total) -> traffic.sent(kind, total.bytes, total.items));
    }

    private void count(Traffic.Kind kind, int bytes, int itemsSent) {
        Sent total = sent.computeIfAbsent(kind, first -> new Sent());
        total.bytes += bytes;
        total.items += itemsSent;
    }
}
