package dev.coppice.storage.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.Limits;
import dev.coppice.state.UnreadableException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Transactions on SQLite or PostgreSQL. All that differs between the two is in this package. Thread-safe. */
public final class Database implements Closeable {
    /** Commits wait for each transaction that writes, so a large job writes or deletes about this much at a time. */
    public static final int SLICE_BYTES = 512 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int CONNECTIONS = 16;
    /** Of those, in a cluster. One is open, and the other replaces it while an abandoned commit keeps its backend. */
    private static final int HEARTBEAT_CONNECTIONS = 2;

    private static final long CONNECT_MILLIS = 2_000;
    private static final int SQLITE_CORRUPT = 11;
    private static final int SQLITE_NOT_A_DATABASE = 26;
    /** The commit that takes SQLite's write-ahead log past this many pages, its default of 4 MB, copies it into the database. */
    private static final int WAL_PAGES = 1_000;

    private static final int MAX_WAL_ROUNDS = 8;
    /** PostgreSQL's driver holds all the rows of a fetch in the heap. A query that knows its rows' size sets its own. */
    private static final int FETCH_ROWS = 64;

    /** Where a database is. With no URL, it is a SQLite file in the data folder. */
    public record Address(
            @Nullable String url,
            @Nullable String user,
            @Nullable String password) {
        public static final Address EMBEDDED = new Address(null, null, null);

        /** Without what could hold a password. */
        @Override
        public String toString() {
            return url == null ? "SQLite" : url.replaceFirst("[?;].*", "").replaceFirst("//.*@", "//");
        }
    }

    /** One transaction's statements. A callback of the client may throw {@link UncheckedIOException}, which is unwrapped. */
    public interface Work<T> {
        T run(JdbcClient jdbc) throws IOException;
    }

    private final HikariDataSource pool;

    /** Null for SQLite. */
    private final @Nullable PostgresTransactions postgres;

    /** Null outside a cluster. */
    private final @Nullable PostgresTransactions heartbeats;

    private final boolean embedded;
    private final Path scratchFolder;
    private final String label;
    /** SQLite has one writer at a time. This lock is fair, and SQLite's own busy handler is not. */
    private final ReentrantLock writer = new ReentrantLock(true);

    private final AtomicInteger largeReads = new AtomicInteger();
    private final Set<Connection> withWalCopyingPaused = Collections.newSetFromMap(new WeakHashMap<>());

    private Database(HikariConfig config, boolean embedded, boolean isInCluster, Path scratchFolder, String label) {
        this.pool = new HikariDataSource(config);
        this.postgres = embedded ? null : new PostgresTransactions(pool, isInCluster);
        this.heartbeats = embedded || !isInCluster ? null : new PostgresTransactions(heartbeatPool(config), true);
        this.embedded = embedded;
        this.scratchFolder = scratchFolder;
        this.label = label;
    }

    /** Connects, and makes or upgrades the tables. */
    public static Database open(Address address, DataFolder folder, @Nullable String node) throws IOException {
        String url = address.url();
        if (url != null && !isPostgresUrl(url)) {
            throw new BadInputException(
                    "spring.datasource.url must look like jdbc:postgresql://HOST:PORT/DATABASE, with the user in"
                            + " spring.datasource.username and the password in spring.datasource.password."
                            + " Leave it out for SQLite, which is kept in --data-dir.");
        }
        String label = "the database " + (url == null ? folder.databaseFile() : address);
        Database database = null;
        try {
            HikariConfig config = url == null
                    ? sqlite(folder)
                    : PostgresPool.configure(url, address, node == null ? "coppice" : applicationName(node));
            config.setPoolName("coppice");
            config.setMaximumPoolSize(node == null ? CONNECTIONS : CONNECTIONS - HEARTBEAT_CONNECTIONS);
            config.setMinimumIdle(2);
            config.setConnectionTimeout(CONNECT_MILLIS);
            config.setValidationTimeout(CONNECT_MILLIS / 2);
            config.setAutoCommit(false);
            config.setIsolateInternalQueries(true);
            database = new Database(config, url == null, node != null, folder.scratchFolder(), label);
            database.checkPages();
            Schema.migrate(database.pool, label);
            return database;
        } catch (IOException | SQLException | RuntimeException e) {
            Optional.ofNullable(database).ifPresent(Database::close);
            throw failure(label, e);
        }
    }

    /** Where state that is read from it may spill. */
    public Path scratchFolder() {
        return scratchFolder;
    }

    /** A read-only transaction on one snapshot. */
    public <T> T read(Work<T> work) throws IOException {
        return embedded ? transact(work) : onPostgres(postgres, PostgresTransactions.Kind.READ, work);
    }

    /**
     * A {@link #read} for the outcome of an earlier {@link #write} that may have failed. PostgreSQL can show rows that its
     * standby lacks, after a restart or a cancelled commit. What this finds is as durable as if it had written it.
     */
    public <T> Optional<T> readDurable(Work<Optional<T>> work) throws IOException {
        Optional<T> found = read(work);
        if (found.isPresent() && !embedded) {
            // A standby receives commits in order, and only a commit that has written a row waits for it.
            write(jdbc -> jdbc.sql("UPDATE coppice_locks SET name = name WHERE name = 'new world'")
                    .update());
        }
        return found;
    }

    /**
     * A {@link #read} that may take seconds. SQLite's write-ahead log cannot be copied into the database meanwhile, and
     * the next commit would have to copy all that had piled up. This reader copies it instead, while commits go on.
     */
    public <T> T readLarge(Work<T> work) throws IOException {
        if (!embedded) {
            return read(work);
        }
        largeReads.incrementAndGet();
        try {
            return read(work);
        } finally {
            copyWal();
            largeReads.decrementAndGet();
        }
    }

    /** Durable once it returns. If it throws, the work may or may not have been committed. */
    public <T> T write(Work<T> work) throws IOException {
        if (!embedded) {
            return onPostgres(postgres, PostgresTransactions.Kind.WRITE, work);
        }
        writer.lock();
        try {
            return transact(work, this::setWalCopying);
        } finally {
            writer.unlock();
        }
    }

    /** A {@link #write} that is small and will be retried, so it waits less long for a server that may have died. */
    public <T> T writePromptly(Work<T> work) throws IOException {
        return embedded ? write(work) : onPostgres(postgres, PostgresTransactions.Kind.PROMPT_WRITE, work);
    }

    /** A {@link #writePromptly} on a connection of its own, so that a node whose pool is busy does not look dead. */
    public <T> T writeHeartbeat(Work<T> work) throws IOException {
        return heartbeats == null
                ? writePromptly(work)
                : onPostgres(heartbeats, PostgresTransactions.Kind.PROMPT_WRITE, work);
    }

    /**
     * Ends another node's PostgreSQL sessions, and so frees the rows that it has locked. A commit that waits for a standby
     * is spared, as {@link AbandonedTransactions} explains.
     */
    public void disconnect(String node) throws IOException {
        write(jdbc ->
                jdbc.sql("""
                        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                        WHERE application_name = ? AND usename = current_user AND wait_event IS DISTINCT FROM 'SyncRep'""").param(applicationName(node)).query(Boolean.class).list());
    }

    private static String applicationName(String node) {
        return "coppice " + node;
    }

    @Override
    public void close() {
        Optional.ofNullable(heartbeats).ifPresent(PostgresTransactions::close);
        Optional.ofNullable(postgres).ifPresentOrElse(PostgresTransactions::close, pool::close);
    }

    private void copyWal() {
        try {
            // Each round copies what was written during the one before, until that is little.
            int copied = 0;
            for (int round = 0; round < MAX_WAL_ROUNDS; round++) {
                int before = copied;
                copied = transact(jdbc -> jdbc.sql("PRAGMA wal_checkpoint(PASSIVE)")
                                .query((row, index) -> row.getInt(3))
                                .optional())
                        .orElse(0);
                if (copied - before < WAL_PAGES) {
                    return;
                }
            }
        } catch (IOException | UnreadableException e) {
            LOG.warn("The write-ahead log is left for the next commit to copy: {}", e.getMessage());
        }
    }

    /** The setting belongs to a connection, and is sent only when it must change. Call it with the writer's lock. */
    private void setWalCopying(Connection pooled) throws SQLException {
        boolean isPaused = largeReads.get() > 0;
        Connection connection = pooled.unwrap(Connection.class);
        if (isPaused ? withWalCopyingPaused.add(connection) : withWalCopyingPaused.remove(connection)) {
            clientOn(pooled)
                    .sql("PRAGMA wal_autocheckpoint = " + (isPaused ? 0 : WAL_PAGES))
                    .query(row -> {});
        }
    }

    private <T> T onPostgres(@Nullable PostgresTransactions transactions, PostgresTransactions.Kind kind, Work<T> work)
            throws IOException {
        try {
            return Objects.requireNonNull(transactions).run(kind, work);
        } catch (SQLException | DataAccessException e) {
            throw failure(label, e);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private <T> T transact(Work<T> work) throws IOException {
        return transact(work, connection -> {});
    }

    private <T> T transact(Work<T> work, FailableConsumer<Connection, SQLException> prepare) throws IOException {
        try (Connection connection = pool.getConnection()) {
            try {
                prepare.accept(connection);
                T result = work.run(clientOn(connection));
                connection.commit();
                return result;
            } catch (SQLException | DataAccessException e) {
                // SQLite rolls back by itself on a full disk, unknown to its driver, which would then stop using
                // transactions.
                pool.evictConnection(connection);
                throw e;
            } catch (IOException | RuntimeException | Error e) {
                rollBack(connection);
                throw e;
            }
        } catch (SQLException | DataAccessException e) {
            throw failure(label, e);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** The pool would roll back too, but would lend the connection again if that failed. */
    private void rollBack(Connection connection) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            pool.evictConnection(connection);
        }
    }

    public static @Nullable Long optionalLong(ResultSet row, String column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    static JdbcClient clientOn(Connection connection) {
        var template = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        template.setFetchSize(FETCH_ROWS);
        return JdbcClient.create(template);
    }

    private void checkPages() throws IOException {
        String checkResult = embedded
                ? read(jdbc -> jdbc.sql("PRAGMA quick_check(1)").query(String.class).list().stream()
                                .findFirst())
                        .orElse("")
                : "ok";
        if (!checkResult.equals("ok")) {
            throw UnreadableException.damaged(label, checkResult.replace('\n', ' '));
        }
    }

    /** Throws {@link UnreadableException} instead for damage, since a retry cannot help. */
    private static IOException failure(String label, Exception failure) {
        if (failure instanceof UnreadableException unreadable) {
            throw unreadable;
        }
        if (failure instanceof IOException described) {
            return described;
        }
        // The deepest cause with a message, since a dropped connection's EOFException has none.
        String cause = ExceptionUtils.stream(failure)
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .flatMap(message -> message.lines().limit(1))
                .reduce("no cause is given", (outer, inner) -> inner);
        SQLException refusal = ExceptionUtils.throwableOfType(failure, SQLException.class);
        if (refusal != null
                && (refusal.getErrorCode() == SQLITE_CORRUPT || refusal.getErrorCode() == SQLITE_NOT_A_DATABASE)) {
            throw UnreadableException.damaged(label, cause);
        }
        return new IOException(label + " cannot be used: " + cause, failure);
    }

    /** The driver would take {@code user:password@host} for a host, and name it in its errors. */
    private static boolean isPostgresUrl(String url) {
        try {
            return url.startsWith("jdbc:postgresql:")
                    && !url.matches("[^?]*//[^/?]*@.*")
                    && DriverManager.getDriver(url) != null;
        } catch (SQLException malformed) {
            // The caller says what a URL must look like. This message could hold the password.
            return false;
        }
    }

    private static HikariDataSource heartbeatPool(HikariConfig main) {
        var config = new HikariConfig();
        main.copyStateTo(config);
        config.setPoolName("coppice-heartbeat");
        config.setMaximumPoolSize(1);
        config.setMinimumIdle(1);
        // A new connection can take seconds while an old primary is silent, and that many heartbeats would be missed.
        config.setMaxLifetime(0);
        // It connects on its own thread, since the connector no longer gives up.
        config.setInitializationFailTimeout(-1);
        return new HikariDataSource(config);
    }

    private static HikariConfig sqlite(DataFolder folder) {
        var config = new HikariConfig();
        config.setJdbcUrl("jdbc:sqlite:" + folder.databaseFile().toUri());
        config.addDataSourceProperty("journal_mode", "WAL");
        config.addDataSourceProperty("synchronous", "FULL");
        config.addDataSourceProperty("busy_timeout", "5000");
        config.addDataSourceProperty("jdbc.get_generated_keys", "false");
        config.addDataSourceProperty("journal_size_limit", Integer.toString(2 * Limits.CHECKPOINT_BYTES));
        return config;
    }
}
