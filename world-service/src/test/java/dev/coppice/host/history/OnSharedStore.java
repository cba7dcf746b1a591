package dev.coppice.host.history;

import dev.coppice.storage.database.Database;
import dev.coppice.storage.database.MatchRow;
import dev.coppice.testkit.database.StoredService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** For seeded tests that share one service for each class, which is emptied after each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnSharedStore {
    static final List<String> PLAYERS = List.of("ann", "bob");

    StoredService service;

    /** The one that {@code -Dprefix.seed} names, or else as many as {@code -Dprefix.seeds} asks for. */
    static LongStream seedsOf(String prefix, int byDefault) {
        Long only = Long.getLong(prefix + ".seed");
        return only != null
                ? LongStream.of(only)
                : LongStream.range(0, Integer.getInteger(prefix + ".seeds", byDefault));
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        service = new StoredService(folder, Database.Address.EMBEDDED).start();
    }

    @AfterEach
    void deleteWorlds() throws IOException {
        for (MatchRow match : service.store.matches().running()) {
            StoredService.answer(service.matches.delete(match.name(), "support", null));
        }
        for (String name : service.store.names()) {
            service.lifecycle.delete(name);
        }
    }

    @AfterAll
    void stop() throws IOException {
        service.close();
    }
}
