package dev.coppice.load.bench;

import dev.coppice.client.Batch;
import dev.coppice.client.ClientCore;
import dev.coppice.client.ClientListener;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.Desync;
import dev.coppice.client.InstanceState;
import dev.coppice.client.Replica;
import dev.coppice.client.Targets;
import dev.coppice.client.WallCell;
import dev.coppice.protocol.Proto;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/** A client of Coppice that runs the client library's core, hash checks and all. A desync fails the benchmark. */
final class LibraryClient extends Client {
    final ClientCore core;

    private boolean open;

    /** A core that has been on another connection resumes on this one. */
    LibraryClient(Generator generator, ClientCore core) {
        super(generator);
        this.core = core;
    }

    static LibraryClient of(Generator generator, Seat seat, String token, Seat.Witness witness) {
        var options = seat.role() == Proto.Role.ROLE_PLAYER
                ? ClientOptions.player(seat.world(), seat.name())
                        .startAt(seat.x(), seat.y(), 0)
                        .viewRadius(seat.radius())
                : ClientOptions.observer(seat.world(), seat.name());
        return new LibraryClient(generator, new ClientCore(options.token(token), new ClientListener() {
            @Override
            public void onBatch(Replica world, Batch batch) {
                batch.instances()
                        .forEach(change -> witness.shows(change.index(), change.after() != InstanceState.STANDING));
                batch.cells()
                        .forEach(change -> witness.shows(
                                WorldFiles.wallNumber(change.wall()), change.cell(), erosion(change.after())));
                witness.batchEnded();
            }

            @Override
            public void onDesync(Replica world, Desync desync) {
                generator.fault(desync.toString());
            }

            @Override
            public void onMoveRefused(Proto.Answer answer) {
                generator.fail("a move was answered " + answer.getOutcome());
            }
        }));
    }

    @Override
    void opened() {
        open = true;
        sendAll();
    }

    @Override
    void receive(ByteBuf message) {
        core.receive(ByteBufUtil.getBytes(message));
        if (messages > 1 && core.hasJoined() && core.world().version() > 0) {
            joined();
        }
        sendAll();
    }

    @Override
    boolean tick() {
        if (open && !isClosed()) {
            core.tick();
            sendAll();
        }
        return !isClosed();
    }

    @Override
    void moveTo(double x, double y) {
        core.moveTo(x, y, 0);
        sendAll();
    }

    @Override
    void chop(int tree) {
        hitsSent++;
        var unused = core.use("axe", Targets.instance(WorldFiles.TREES, tree))
                .thenAccept(answer ->
                        answered(answer.getOutcome() == Proto.Outcome.OUTCOME_DESTROYED, answer.getOutcome()));
        sendAll();
    }

    private void sendAll() {
        for (byte[] message = core.nextMessage(); message != null; message = core.nextMessage()) {
            send(Unpooled.wrappedBuffer(message));
        }
    }

    private static byte[] erosion(WallCell cell) {
        byte[] erosion = new byte[2 * WorldFiles.SUB_CELLS];
        for (int sub = 0; sub < WorldFiles.SUB_CELLS; sub++) {
            erosion[sub] = (byte) cell.front(sub);
            erosion[WorldFiles.SUB_CELLS + sub] = (byte) cell.back(sub);
        }
        return erosion;
    }
}
