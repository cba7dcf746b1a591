package dev.coppice.host.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.coppice.state.Saved;
import dev.coppice.state.SavedEvents.Event;
import dev.coppice.storage.Store;
import dev.coppice.storage.database.Database;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
    @Test
    void itsHitsLandAndNothingIsStored(@TempDir Path folder) throws IOException {
        try (Store store = Store.open(folder, Database.Address.EMBEDDED, null)) {
            var made = WarmUp.run(store);

            assertThat(made).hasAtLeastOneElementOfType(Saved.Rewards.class);
            assertThat(made)
                    .filteredOn(Event.class::isInstance)
                    .extracting("player", "damageType")
                    .contains(tuple("ann", "blast"), tuple("ann", "shot"), tuple("bob", "mine"));
            assertThat(store.rows()).isEmpty();
        }
    }
}
