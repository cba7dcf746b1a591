package dev.coppice.storage.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.coppice.storage.nodes.NodeHeartbeats;
import dev.coppice.testkit.database.DatabaseEngine;
import dev.coppice.testkit.database.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

class TransactionTest {
    @TempDir
    Path folder;

    @Test
    void workThatThrowsLeavesNothingForTheNextTransactionToCommit() throws IOException {
        try (var data = DataFolder.take(folder);
                var database = Database.open(Database.Address.EMBEDDED, data, null)) {

            assertThatThrownBy(() -> database.write(jdbc -> {
                        insertPass(jdbc, 1);
                        throw new IOException("halfway");
                    }))
                    .hasMessage("halfway");
            database.write(jdbc -> insertPass(jdbc, 2));

            assertThat(passes(database)).containsExactly(2L);
        }
    }

    /** SQLite does this on a full disk, and its driver would then commit each later statement by itself. */
    @Test
    void afterSqliteHasRolledBackByItselfLaterWorkIsStillAtomic() throws IOException {
        try (var data = DataFolder.take(folder);
                var database = Database.open(Database.Address.EMBEDDED, data, null)) {
            database.write(jdbc -> jdbc.sql("CREATE TRIGGER no_room BEFORE INSERT ON coppice_journal WHEN new.pass = 1"
                            + " BEGIN SELECT RAISE(ROLLBACK, 'no room'); END")
                    .update());
            assertThatThrownBy(() -> database.write(jdbc -> insertPass(jdbc, 1)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("cannot be used", "no room")
                    .hasMessageNotContaining("INSERT");

            assertThatThrownBy(() -> database.write(jdbc -> {
                        insertPass(jdbc, 2);
                        throw new IOException("halfway");
                    }))
                    .hasMessage("halfway");
            database.write(jdbc -> insertPass(jdbc, 3));

            assertThat(passes(database)).containsExactly(3L);
        }
    }

    @Test
    void aPostgresSessionThatEndsInATransactionLosesOnlyThatWork() throws IOException {
        try (var data = DataFolder.take(folder);
                var database = Database.open(DatabaseEngine.POSTGRESQL.newDatabase(), data, null)) {
            assertThatThrownBy(() -> database.write(jdbc -> {
                        insertPass(jdbc, 1);
                        return jdbc.sql("SELECT pg_terminate_backend(pg_backend_pid())")
                                .query(Boolean.class)
                                .single();
                    }))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("cannot be used", "terminating connection");
            database.write(jdbc -> insertPass(jdbc, 2));

            assertThat(passes(database)).containsExactly(2L);
        }
    }

    @Test
    void whilePostgresRefusesConnectionsTheErrorSaysWhy() throws IOException {
        Database.Address address = DatabaseEngine.POSTGRESQL.newDatabase();
        String name = address.url().substring(address.url().lastIndexOf('/') + 1);
        try (var data = DataFolder.take(folder);
                var database = Database.open(address, data, null)) {
            Postgres.shared().execute("postgres", "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
            String endSessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'";
            Postgres.shared().execute("postgres", endSessions.formatted(name));

            await().untilAsserted(() -> assertThatThrownBy(() -> passes(database))
                    .hasMessageContaining("not currently accepting connections"));

            Postgres.shared().execute("postgres", "ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
            assertThat(passes(database)).isEmpty();
        }
    }

    @Test
    void aHeartbeatIsCommittedWhileEveryOtherConnectionIsBusy() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        var release = new CompletableFuture<Boolean>();
        var busy = new Semaphore(0);
        Database.Work<Boolean> slow = jdbc -> {
            busy.release();
            return release.join();
        };
        try (var data = DataFolder.take(folder);
                var database = Database.open(DatabaseEngine.POSTGRESQL.newDatabase(), data, "busy")) {
            for (int i = 0; i < 14; i++) {
                boolean writes = i < 12;
                var unused = threads.submit(() -> writes ? database.write(slow) : database.read(slow));
                assertThat(busy.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
            }

            assertThat(new NodeHeartbeats(database).beat("busy")).hasSize(1);
            assertThat(Postgres.shared()
                            .execute(
                                    "postgres",
                                    "SELECT pid FROM pg_stat_activity WHERE application_name = 'coppice busy'"))
                    .hasSize(15);
        } finally {
            release.complete(true);
            threads.shutdown();
        }
    }

    private static int insertPass(JdbcClient jdbc, long pass) {
        return jdbc.sql("INSERT INTO coppice_journal (world, pass, record) VALUES ('dell', ?, ?)")
                .params(pass, new byte[1])
                .update();
    }

    private static List<Long> passes(Database database) throws IOException {
        return database.read(jdbc ->
                jdbc.sql("SELECT pass FROM coppice_journal").query(Long.class).list());
    }
}
