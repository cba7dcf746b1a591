package dev.coppice.sim;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.coppice.client.Batch;
import dev.coppice.client.ClientCore;
import dev.coppice.client.ClientListener;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.Desync;
import dev.coppice.client.Replica;
import dev.coppice.protocol.Proto;
import dev.coppice.testkit.Batches;
import dev.coppice.world.space.Vec3;

/** A real client core, with a link that stalls, breaks and loses batches when it is told to. */
final class SimClient {
    final String name;
    final Proto.Role role;
    final ClientCore core;
    final int protocolVersion;
    int desyncs;

    /** Whether a fault was injected into this client. Only then may it report a desync or ask for an audit. */
    boolean faulted;

    boolean mayBePinned;
    int lostBatches;
    long lastUpdateAtMillis;
    long lastDesyncAtMillis;
    /** When the last order to corrupt an item reached it, and the item's index. */
    long corruptedAtMillis;

    int corruptedIndex;

    private final Simulation run;
    private Proto.View view;
    private Vec3 position;
    private SimLink link;
    private long stalledUntilMillis;
    private long awayUntilMillis;
    private boolean dropsNextBatch;

    SimClient(Simulation run, String name, Proto.Role role) {
        this.run = run;
        this.name = name;
        this.role = role;
        this.protocolVersion = run.random.of(1, 2);
        run.counts.count("protocol " + protocolVersion + " clients");
        this.view = anyView();
        this.position = run.random.place();
        ClientOptions options = switch (role) {
            case ROLE_PLAYER ->
                ClientOptions.player(SimWorld.NAME, name).startAt(position.x(), position.y(), position.z());
            case ROLE_SERVER -> ClientOptions.server(SimWorld.NAME, name);
            default -> ClientOptions.observer(SimWorld.NAME, name);
        };
        this.core = new ClientCore(options.view(view).impacts(wantsImpacts()), new Listener(), run::nowMillis);
    }

    boolean isPlayer() {
        return role == Proto.Role.ROLE_PLAYER;
    }

    private boolean wantsImpacts() {
        return name.hashCode() % 2 == 0;
    }

    void step() {
        if (link == null && run.nowMillis() >= awayUntilMillis) {
            link = new SimLink(run, run.random.of(0, 30, 250));
        }
        if (link == null) {
            return;
        }
        if (run.nowMillis() >= stalledUntilMillis) {
            for (byte[] message = link.read(); message != null; message = link.read()) {
                receive(message);
            }
            core.tick();
            for (byte[] message = core.nextMessage(); message != null; message = core.nextMessage()) {
                run.require(
                        faulted || !asksForAudit(message), name + " asked for an audit although no fault was injected");
                link.sendToServer(Batches.offering(protocolVersion, message));
            }
        }
        link.deliverToServer();
        if (link.isClosed()) {
            disconnectFor(run.random.of(0, 500));
        }
    }

    void stallFor(int millis) {
        stalledUntilMillis = run.nowMillis() + millis;
    }

    /** What is on its way, in either direction, is lost. */
    void disconnectFor(int millis) {
        if (link != null) {
            link.connection.ended();
            core.disconnected();
            link = null;
            awayUntilMillis = run.nowMillis() + millis;
        }
    }

    void dropNextBatch() {
        dropsNextBatch = true;
    }

    void moveTo(Vec3 to) {
        position = to;
        core.moveTo(to.x(), to.y(), to.z());
    }

    void changeView() {
        view = anyView();
        core.setView(view);
    }

    /** Whether something at this place must be in its view. What is further out may be. */
    boolean mustSee(Vec3 at) {
        if (mayBePinned) {
            return false;
        }
        return (view.getRadius() == 0 && view.getCirclesCount() == 0)
                || Math.hypot(at.x() - position.x(), at.y() - position.y()) < view.getRadius()
                || view.getCirclesList().stream()
                        .anyMatch(circle ->
                                Math.hypot(at.x() - circle.getX(), at.y() - circle.getY()) < circle.getRadius());
    }

    private void receive(byte[] message) {
        Proto.ServerMessage parsed = SimLink.parse(message);
        boolean hasUpdates = Batches.hasUpdates(parsed);
        if (parsed.getBatch().hasCorrupt()) {
            corruptedAtMillis = run.nowMillis();
            corruptedIndex = parsed.getBatch().getCorrupt().getIndex();
        }
        if (hasUpdates) {
            lastUpdateAtMillis = run.nowMillis();
        }
        if (dropsNextBatch && hasUpdates) {
            dropsNextBatch = false;
            lostBatches++;
            faulted = true;
            run.logEvent(name + " loses a batch");
            run.counts.count("dropped batches");
        } else {
            core.receive(message);
        }
    }

    private static boolean asksForAudit(byte[] message) {
        try {
            return Proto.ClientMessage.parseFrom(message).getReport().hasAudit();
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }

    private Proto.View anyView() {
        var chosen = Proto.View.newBuilder();
        if (run.random.oneIn(2)) {
            return chosen.build();
        }
        if (isPlayer()) {
            return chosen.setRadius(run.random.of(30, 150, 700)).build();
        }
        for (int circles = 1 + run.random.below(3); circles > 0; circles--) {
            Vec3 at = run.random.place();
            chosen.addCirclesBuilder().setX(at.x()).setY(at.y()).setRadius(run.random.of(30, 150, 700));
        }
        return chosen.build();
    }

    private final class Listener implements ClientListener {
        @Override
        public void onBatch(Replica world, Batch batch) {
            if (batch.isReset()) {
                run.counts.count("batches with a reset");
                run.require(protocolVersion == 2, name + " was sent a reset, which its protocol does not have");
            }
            if (!batch.impacts().isEmpty()) {
                run.counts.count("batches with impacts");
                run.require(wantsImpacts() && protocolVersion == 2, name + " was sent impacts that it cannot have");
            }
        }

        @Override
        public void onDesync(Replica world, Desync desync) {
            desyncs++;
            lastDesyncAtMillis = run.nowMillis();
            run.logEvent(name + " reports " + desync);
            run.counts.count("desyncs");
            run.require(faulted, name + " reported a DESYNC although no fault was injected: " + desync);
        }

        @Override
        public void onMoveRefused(Proto.Answer answer) {
            Proto.Vec3 at = answer.getAt();
            // With no position it was refused as retryable.
            moveTo(answer.hasAt() ? new Vec3(at.getX(), at.getY(), at.getZ()) : position);
        }
    }
}
