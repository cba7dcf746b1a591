package dev.coppice.replication;

import dev.coppice.protocol.Proto;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One shard's part of a batch, encoded once for every client at the same cursor. */
final class Update {
    /** A {@code Batch} that holds only this update. Protobuf joins such pieces into one message. */
    final byte[] bytes;

    final int items;
    final Traffic.Kind kind;
    /** Where it leaves the client, or null if that is up to date. */
    final @Nullable Cursor next;

    Update(Proto.ShardUpdate message, int items, @Nullable Cursor next) {
        this.bytes = Proto.Batch.newBuilder().addUpdates(message).build().toByteArray();
        this.items = items;
        this.kind = switch (message.getKind()) {
            case UPDATE_KIND_LIVE -> Traffic.Kind.LIVE;
            case UPDATE_KIND_KEYFRAME -> Traffic.Kind.KEYFRAME;
            default -> Traffic.Kind.CATCH_UP;
        };
        this.next = next;
    }

    private Update(byte[] bytes, int items) {
        this.bytes = bytes;
        this.items = items;
        this.kind = Traffic.Kind.LIVE;
        this.next = null;
    }

    /** Live updates that each bring their shard up to date, as one. */
    static Update joining(List<Update> updates) {
        var bytes = new ByteArrayOutputStream();
        updates.forEach(update -> bytes.writeBytes(update.bytes));
        return new Update(
                bytes.toByteArray(),
                updates.stream().mapToInt(update -> update.items).sum());
    }

    static Update leaving(int shard) {
        var message = Proto.ShardUpdate.newBuilder().setShard(shard).setKind(Proto.UpdateKind.UPDATE_KIND_CATCH_UP);
        return new Update(message.setLeft(true).build(), 0, null);
    }
}
