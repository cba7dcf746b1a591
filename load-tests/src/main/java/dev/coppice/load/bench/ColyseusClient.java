package dev.coppice.load.bench;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A client of the room in load-tests/peer. Without a witness it decodes nothing, like a {@link SkimmingClient}. */
final class ColyseusClient extends Client {
    // Colyseus's own kinds of message.
    private static final int JOIN_ROOM = 10;
    private static final int ROOM_STATE = 14;
    private static final int ROOM_STATE_PATCH = 15;
    private static final int ROOM_DATA_BYTES = 17;

    // The room's.
    private static final int MOVE = 0;
    private static final int CHOP = 1;
    private static final int FELL = 2;
    private static final int SET_CELLS = 3;

    private final @Nullable SchemaReader state;

    ColyseusClient(Generator generator, @Nullable SchemaReader state) {
        super(generator);
        this.state = state;
    }

    @Override
    void opened() {}

    @Override
    void receive(ByteBuf message) throws IOException {
        int kind = message.readUnsignedByte();
        switch (kind) {
            case JOIN_ROOM -> send(Unpooled.buffer(1).writeByte(JOIN_ROOM));
            case ROOM_STATE, ROOM_STATE_PATCH -> {
                if (state != null) {
                    state.read(message);
                }
                joined();
            }
            case ROOM_DATA_BYTES -> {
                message.skipBytes(1);
                while (message.isReadable()) {
                    answered(message.readBoolean(), "no");
                }
            }
            default ->
                throw new IOException(
                        "Colyseus sent a message of kind " + kind + ": " + message.toString(StandardCharsets.UTF_8));
        }
    }

    @Override
    void moveTo(double x, double y) {
        send(message(MOVE).writeFloatLE((float) x).writeFloatLE((float) y));
    }

    @Override
    void chop(int tree) {
        hitsSent++;
        send(message(CHOP).writeIntLE(tree));
    }

    @Override
    void fell(int... trees) {
        ByteBuf message = message(FELL);
        IntStream.of(trees).forEach(message::writeIntLE);
        hitsSent += trees.length;
        send(message);
    }

    /** Makes one patch. */
    void setCells(List<Siege.Cell> cells) {
        ByteBuf message = message(SET_CELLS);
        cells.forEach(cell -> message.writeShortLE(cell.wall())
                .writeShortLE(cell.index())
                .writeBytes(cell.erosion().toByteArray()));
        hitsSent++;
        send(message);
    }

    private static ByteBuf message(int kind) {
        return Unpooled.buffer(16).writeByte(ROOM_DATA_BYTES).writeByte(kind);
    }
}
