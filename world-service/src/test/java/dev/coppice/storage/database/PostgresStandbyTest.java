package dev.coppice.storage.database;

import static dev.coppice.testkit.database.ReplicatedPostgres.DATABASE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.storage.Store;
import dev.coppice.storage.journal.DatabaseJournal;
import dev.coppice.storage.journal.Pass;
import dev.coppice.testkit.database.Postgres;
import dev.coppice.testkit.database.ReplicatedPostgres;
import dev.coppice.world.Changes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Storage on a real primary and synchronous standby. Every URL lists the standby first. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PostgresStandbyTest {
    private static ReplicatedPostgres servers;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path folder;

    @BeforeAll
    static void startServers() {
        servers = new ReplicatedPostgres();
    }

    @AfterAll
    static void stopServers() {
        if (servers != null) {
            servers.close();
        }
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void aStandbyAloneIsRefusedWithTheCure() {
        assertThatThrownBy(() -> Store.open(folder, servers.addressOfStandby(), null))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("is a standby", "List the primary too");
    }

    @Test
    void commitsThatTimeOutWithNoStandbyStayWithinThePoolAndOutOfSight() throws Exception {
        try (var data = DataFolder.take(folder);
                var database = Database.open(servers.address("?socketTimeout=2"), data, "waiting")) {
            servers.killStandby();
            var failures = new AtomicInteger();
            var writes = new ArrayList<Future<?>>();
            for (int i = 0; i < 24; i++) {
                // Two of each, so that some wait for the standby and some for a row that those have locked.
                String name = "waiting-" + i / 2;
                writes.add(untilDone(failures, () -> database.write(jdbc -> FolderRecord.put(jdbc, name, "digest"))));
            }

            waitUntil(() -> failures.get() > 200);

            assertThat(servers.waitingCommits()).isNotEmpty();
            waitUntil(() -> backendsOf("waiting", "wait_event_type = 'Lock'") == 0);
            assertThat(backendsOf("waiting", "true")).isLessThanOrEqualTo(16);
            assertThatThrownBy(() -> database.write(jdbc -> true)).hasMessageContaining("synchronous standby");
            Database.Work<Long> stored = jdbc -> jdbc.sql("SELECT COUNT(*) FROM coppice_folders")
                    .query(Long.class)
                    .single();
            assertThat(database.read(stored)).as("rows that no standby has").isZero();

            servers.standby().resume();
            for (Future<?> write : writes) {
                write.get(1, TimeUnit.MINUTES);
            }
            assertThat(database.read(stored)).isEqualTo(12);
        }
    }

    @Test
    void whatACancelledCommitLeftIsAcknowledgedOnlyOnceItIsOnTheStandby() throws Exception {
        try (var store = Store.open(folder, servers.address(""), null)) {
            DatabaseJournal journal = store.claim("dell", 0, FenceClaimant.ALONE);
            journal.commit(pass(1));
            var answer = new IdempotencyRow("dell", "ann", "key", "digest", "{}", 1);
            servers.killStandby();

            assertFailsIfCancelled(() -> journal.commit(pass(2)));
            assertFailsIfCancelled(() -> store.saveAnswer(answer));
            assertThat(lastPassOn(servers.primary(), "dell")).containsExactly("2");

            Future<?> retry = begin(() -> journal.commit(pass(2)));
            Future<?> replay = threads.submit(
                    () -> store.savedAnswer("dell", "ann", "key", 1).orElseThrow());
            waitUntil(() -> retry.isDone()
                    || replay.isDone()
                    || servers.waitingCommits().size() == 2);
            assertThat(List.of(retry, replay)).noneMatch(Future::isDone);

            servers.standby().resume();
            retry.get(1, TimeUnit.MINUTES);
            assertThat(replay.get(1, TimeUnit.MINUTES)).isEqualTo(answer);
            waitUntil(() -> lastPassOn(servers.standby(), "dell").contains("2"));
        }
    }

    /** It leaves no standby for another test. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aPrimaryThatIsDemotedUnderOpenConnectionsIsLeftForTheNewOne() throws Exception {
        try (var store = Store.open(folder, servers.address(""), "demoted")) {
            DatabaseJournal journal = store.claim("glen", 0, FenceClaimant.ALONE);
            journal.commit(pass(1));
            Postgres old = servers.primary();
            assertThat(backendsOf("demoted", "true")).isPositive();

            old.set("default_transaction_read_only", "on");
            servers.promote();
            untilDone(new AtomicInteger(), () -> journal.commit(pass(2))).get(1, TimeUnit.MINUTES);
            untilDone(new AtomicInteger(), () -> store.heartbeats().beat("demoted"))
                    .get(1, TimeUnit.MINUTES);

            assertThat(lastPassOn(servers.primary(), "glen")).containsExactly("2");
            assertThat(lastPassOn(old, "glen")).containsExactly("1");
            assertThat(store.row("glen").orElseThrow().lastPass()).isEqualTo(2);
            waitUntil(() -> old.execute(
                            DATABASE, "SELECT pid FROM pg_stat_activity WHERE application_name = 'coppice demoted'")
                    .isEmpty());
        }
    }

    private void assertFailsIfCancelled(IORunnable write) {
        Future<?> attempt = begin(write);
        waitUntil(() -> !servers.waitingCommits().isEmpty());
        servers.primary()
                .execute(DATABASE, "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
        assertThatThrownBy(() -> attempt.get(1, TimeUnit.MINUTES))
                .hasCauseInstanceOf(IOException.class)
                .hasMessageContaining("may not have reached the standby");
    }

    private Future<?> begin(IORunnable work) {
        return threads.submit(() -> {
            work.run();
            return true;
        });
    }

    private Future<?> untilDone(AtomicInteger failures, IORunnable work) {
        return threads.submit(() -> waitUntil(() -> {
            try {
                work.run();
                return true;
            } catch (IOException retryable) {
                failures.incrementAndGet();
                return false;
            }
        }));
    }

    private static void waitUntil(Callable<Boolean> condition) {
        await().atMost(ofMinutes(1))
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollInterval(ofMillis(50))
                .until(condition);
    }

    private static int backendsOf(String node, String condition) {
        return servers.primary()
                .execute(
                        DATABASE,
                        "SELECT pid FROM pg_stat_activity WHERE application_name = 'coppice " + node + "' AND "
                                + condition)
                .size();
    }

    private static List<String> lastPassOn(Postgres server, String world) {
        return server.execute(DATABASE, "SELECT last_pass FROM coppice_worlds WHERE name = '" + world + "'");
    }

    private static Pass pass(long number) {
        var head = Saved.Head.newBuilder().setIncarnation(1).setVersion(number).build();
        return new Pass(number, head, new Changes(number, List.of(), Map.of(), List.of()), new Records());
    }
}
