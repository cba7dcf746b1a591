package dev.coppice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.state.Records;
import dev.coppice.state.kind.Wipe;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A state that is read while its world plays on, and is brought up to date when the world moves. */
class PreloadTest extends OnEachDatabase {
    private static final String NAME = SavedWorldFixture.NAME;

    @Test
    void onlyThePassesSinceAreRead() throws Exception {
        croft.hit(SavedWorldFixture.SPARE_PINE, 1);
        service.clusterLoader.checkpoint(NAME);
        Store.Snapshot earlier = service.store.read(NAME, null).orElseThrow();
        croft.addEveryKindOfState();
        List<Records.Item> whole = itemsOf(null);

        assertThat(service.execute("DELETE FROM coppice_pieces")).isPositive();

        assertThat(itemsOf(earlier)).containsExactlyInAnyOrderElementsOf(whole);
    }

    @Test
    void afterACheckpointAllIsReadAgain() throws IOException {
        Store.Snapshot earlier = service.store.read(NAME, null).orElseThrow();
        croft.addEveryKindOfState();
        service.clusterLoader.checkpoint(NAME);

        assertThat(itemsOf(earlier)).containsExactlyInAnyOrderElementsOf(itemsOf(null));
    }

    @Test
    void aWipeSinceIsNotUndone() throws IOException {
        croft.addEveryKindOfState();
        Store.Snapshot earlier = service.store.read(NAME, null).orElseThrow();
        service.lifecycle.wipe(NAME, new Wipe(Wipe.EVERYTHING));

        assertThat(itemsOf(earlier)).containsExactlyInAnyOrderElementsOf(itemsOf(null));
    }

    @Test
    void aWorldThatIsLoadedAfterATrialHasWhatWasPlayedSince() throws Exception {
        croft.hit(SavedWorldFixture.SPARE_PINE, 1);
        service.clusterLoader.checkpoint(NAME);
        assertThat(service.clusterLoader.prepare(NAME)).isTrue();
        assertThat(service.clusterLoader.trialLoad(NAME)).isTrue();
        assertThat(service.clusterLoader.trialLoad(NAME))
                .as("a second trial replaces the first")
                .isTrue();
        croft.addEveryKindOfState();
        List<String> before = croft.dump();

        service.clusterLoader.handOver(NAME);
        assertThat(service.execute("DELETE FROM coppice_pieces")).isPositive();
        service.clusterLoader.take(NAME);

        assertThat(croft.dump()).isEqualTo(before);
    }

    private List<Records.Item> itemsOf(Store.Snapshot earlier) throws IOException {
        Records state = service.store.read(NAME, null, earlier).orElseThrow().state();
        return state.keys().stream().flatMap(key -> state.itemsOf(key).stream()).toList();
    }
}
