package dev.coppice.conformance;

import dev.coppice.protocol.Proto;
import dev.coppice.testkit.WorldHarness;
import org.junit.jupiter.api.Test;

/** Records the sessions in which a shard is left settling, because the update with its hash never arrives. */
class LostHashVectorsTest {
    private final WorldHarness harness =
            WorldHarness.of(RecordedWorld.yaml("itemsPerShardPerFlush: 1, keyframeAfterQuiet: false"));

    @Test
    void ofASuspectShard() {
        RecordingClient ann = RecordingClient.of(2, harness);
        harness.await(harness.host.clients().corruptCell(ann.clientId(), "hut", 63));
        ann.run(0.2);
        harness.shoot(0.3, 0, 1, 0.05);
        ann.run(7);

        harness.blast(1, -0.1, 1, 0.05, 0.6);
        ann.run(0.2).onTheWay = message -> null;
        harness.fell("wood", 10);
        ann.run(4).pause(2_000).onTheWay = message -> message;
        // This batch's check fails, so the audit that the gap brings is only of the wood.
        harness.fell("wood", 11);
        ann.run(0.2);
        for (int round = 0; round < 4; round++) {
            ann.pause(9_000).run(6);
        }

        ann.inStep()
                .save(
                        "lost-hash-of-a-suspect",
                        "A suspect shard is left settling, so the view's hash brings an audit although there is a suspect",
                        "hash-differs",
                        "desync 3 .*");
    }

    @Test
    void whileTheViewMatches() {
        RecordingClient ann = RecordingClient.of(1, harness);
        ann.onTheWay = message -> {
            var edited = message.toBuilder();
            edited.getBatchBuilder().getUpdatesBuilderList().forEach(Proto.ShardUpdate.Builder::clearHash);
            return edited.build();
        };
        harness.fell("wood", 10);
        ann.run(0.2).onTheWay = message -> message;

        ann.run(6)
                .inStep()
                .save(
                        "lost-hash",
                        "A shard is left settling, so an audit brings its hash although the view's hash matches",
                        "hash-matches",
                        "send report 22.*");
    }
}
