package dev.coppice.host.lifecycle;

import com.google.protobuf.MessageLite;
import com.google.protobuf.TextFormat;
import dev.coppice.definition.LoadedWorld;
import dev.coppice.definition.WorldArchive;
import dev.coppice.definition.section.HandlerLoader;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.WorldListener;
import dev.coppice.host.loop.RestoredWorld;
import dev.coppice.host.session.Connection;
import dev.coppice.protocol.Proto;
import dev.coppice.protocol.Protocol;
import dev.coppice.replication.delivery.ClientLink;
import dev.coppice.state.Records;
import dev.coppice.state.event.EventEncoder;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.DataFolder;
import dev.coppice.storage.feed.RewardRows;
import dev.coppice.storage.journal.Journal;
import dev.coppice.storage.journal.Pass;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Loads and plays a throwaway world that is stored nowhere. Otherwise the first world that moves to a new node stands
 * still while the JVM loads classes, which takes longer than the move.
 */
final class WarmUp {
    static final String NAME = "warm-up";
    private static final String WORLD = """
            name: warm-up
            tools:
              pick: { damageType: mine, amount: 1, range: 500 }
            resourceTypes:
              rock: { meshes: [Rock], uses: 1, rewards: { onDestroy: [{ item: stone }] } }
            spawners:
              rocks: { box: { min: [0, 0, 0], max: [200, 200, 0] }, scatter: { meshes: [Rock], count: 10000 } }
            walls:
              fence: { origin: [0, -20, 0], grid: [8, 8], material: brick }
            """;
    private static final String SERVER = """
            hello { role: ROLE_SERVER subject: "server" }
            requests {
              sequence: 1
              hit { player: "ann" damage { type: "blast" amount: 1 radius: 10 } target { at { x: 100 y: 100 } } }
            }
            requests {
              sequence: 2
              hit {
                player: "ann"
                damage { type: "shot" amount: 10 depth: 0.1 }
                target { at { x: 0.1 y: -21 z: 0.1 } direction { y: 1 } }
              }
            }
            """;
    private static final String PLAYER = """
            hello { role: ROLE_PLAYER subject: "bob" view { radius: 50 } }
            requests { sequence: 1 move { to {} } }
            requests { sequence: 2 use_tool { tool: "pick" target { spawner: "rocks" index: 0 } } }
            """;

    private WarmUp() {}

    /** Returns the rewards and the events that were made. */
    static List<MessageLite> run(Store store) throws IOException {
        LoadedWorld loaded = load(store);
        Records state =
                WorldLoader.migrate(RestoredWorld.blank(1, 0), loaded, false).carried();
        var journal = new EncodingJournal();
        try (var worlds = new WorldRegistry()) {
            HostedWorld world = worlds.host(
                    RestoredWorld.of(loaded, state, 0, 0, new SplittableRandom(0), worlds.memory()),
                    journal,
                    new WorldListener() {});
            for (String message : List.of(SERVER, PLAYER)) {
                new Connection(new DiscardingLink(), name -> world.endpoint()).receive(encode(message));
            }
            world.read((played, shards) -> shards.worldHash()).join();
        }
        return journal.encoded;
    }

    private static LoadedWorld load(Store store) throws IOException {
        try (DataFolder.Scratch text = store.scratch();
                DataFolder.Scratch zip = store.scratch()) {
            WorldArchive.packText(Files.writeString(text.path(), WORLD), false, HandlerLoader.NONE, zip.path());
            return WorldArchive.load(zip.path(), HandlerLoader.NONE);
        }
    }

    private static ByteBuffer encode(String text) throws IOException {
        var message = TextFormat.parse(text, Proto.ClientMessage.class).toBuilder();
        message.getHelloBuilder()
                .setProtocolVersion(Protocol.VERSION)
                .setWorld(NAME)
                .setSenderId(1);
        return ByteBuffer.wrap(message.build().toByteArray());
    }

    /** Encodes what a real commit would store. */
    private static final class EncodingJournal implements Journal {
        final List<MessageLite> encoded = new CopyOnWriteArrayList<>();

        @Override
        public long passesBefore() {
            return 0;
        }

        @Override
        public void commit(Pass pass) {
            encoded.addAll(RewardRows.of(pass.changes().rewards(), 0));
            EventEncoder.encode(pass.changes(), 0, encoded::add);
        }
    }

    private static final class DiscardingLink implements ClientLink {
        @Override
        public int unacknowledgedBytes() {
            return 0;
        }

        @Override
        public void send(byte[] message) {}

        @Override
        public void close(Proto.CloseCode code, String reason) {}
    }
}
