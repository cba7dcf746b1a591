package dev.coppice.storage.database;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLWarning;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * Runs transactions on PostgreSQL's primary. Each brings its own settings and leaves none in the session, since behind
 * a pooler the next may get another backend, or another server. Thread-safe.
 */
final class PostgresTransactions {
    static final String NOT_PRIMARY = "the server is a standby, or is read-only";

    /** Writes leave these free, so that reads go on while every commit waits. */
    private static final int CONNECTIONS_FOR_READS = 2;

    private static final int PROMPT_TIMEOUT_MILLIS = 10_000;
    private static final String CONNECTION_FAILURE_CLASS = "08";
    private static final String READ_ONLY_TRANSACTION = "25006";
    private static final String WARNING = "01000";

    /** A commit must be on disk, and a process that died in a transaction must not keep its world locked. */
    private static final String BEGIN = """
            SELECT pg_backend_pid() || ' ' || extract(epoch FROM now()),
                   pg_is_in_recovery(),
                   current_setting('default_transaction_read_only') = 'on',
                   set_config('idle_in_transaction_session_timeout', ?, true),
                   set_config('client_min_messages', 'warning', true),
                   CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END""";

    private static final String BEGIN_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; " + BEGIN;

    enum Kind {
        READ,
        WRITE,
        /** A write that gives up early on a server that has gone silent. */
        PROMPT_WRITE
    }

    private final HikariDataSource pool;
    private final PostgresConnector connector;
    private final AbandonedTransactions abandoned;
    private final Semaphore writers;
    private final String idleTimeout;
    private final boolean hasSeveralHosts;
    private final boolean hasOwnTimeout;

    PostgresTransactions(HikariDataSource pool, boolean isInCluster) {
        this.pool = pool;
        this.connector = (PostgresConnector) pool.getDataSource();
        this.abandoned = new AbandonedTransactions(pool);
        this.writers = new Semaphore(Math.max(1, pool.getMaximumPoolSize() - CONNECTIONS_FOR_READS), true);
        this.idleTimeout = isInCluster ? "5s" : "30s";
        this.hasSeveralHosts = PostgresPool.hasSeveralHosts(pool.getJdbcUrl());
        this.hasOwnTimeout = PostgresPool.setsSocketTimeout(pool.getJdbcUrl());
    }

    <T> T run(Kind kind, Database.Work<T> work) throws IOException, SQLException {
        if (kind == Kind.READ) {
            return transact(kind, work);
        }
        try {
            if (!writers.tryAcquire(pool.getConnectionTimeout(), TimeUnit.MILLISECONDS)) {
                throw new SQLException("every connection for writing is busy");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the database");
        }
        try {
            return transact(kind, work);
        } finally {
            writers.release();
        }
    }

    void close() {
        connector.stop();
        pool.close();
    }

    private <T> T transact(Kind kind, Database.Work<T> work) throws IOException, SQLException {
        try (Connection connection = borrow()) {
            String transaction = null;
            try {
                if (kind == Kind.PROMPT_WRITE && !hasOwnTimeout) {
                    connection.setNetworkTimeout(Runnable::run, PROMPT_TIMEOUT_MILLIS);
                }
                if (!abandoned.isCommitWaiting(connection) || kind == Kind.READ) {
                    transaction = begin(connection, kind);
                    T result = work.run(Database.clientOn(connection));
                    commit(connection);
                    return result;
                }
            } catch (SQLException | DataAccessException e) {
                evict(connection, transaction, e);
                throw e;
            } catch (IOException | RuntimeException | Error e) {
                try {
                    connection.rollback();
                } catch (SQLException lost) {
                    evict(connection, transaction, lost);
                }
                throw e;
            }
        }
        throw new SQLException(AbandonedTransactions.COMMIT_WAITS);
    }

    private Connection borrow() throws SQLException {
        try {
            return pool.getConnection();
        } catch (SQLTransientConnectionException timedOut) {
            throw connector
                    .lastFailure()
                    .map(cause -> new SQLException(timedOut.getMessage(), cause))
                    .orElse(timedOut);
        }
    }

    /** Returns the transaction's name for {@link AbandonedTransactions}. It takes one round trip. */
    private String begin(Connection connection, Kind kind) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(kind == Kind.READ ? BEGIN_READ : BEGIN)) {
            statement.setString(1, idleTimeout);
            if (!statement.execute()) {
                statement.getMoreResults();
            }
            try (ResultSet row = statement.getResultSet()) {
                row.next();
                // A server that has been demoted would answer reads with old rows.
                if (row.getBoolean(2) || (hasSeveralHosts && row.getBoolean(3))) {
                    throw new SQLException(NOT_PRIMARY, READ_ONLY_TRANSACTION);
                }
                return row.getString(1);
            }
        }
    }

    /** If someone cancels the wait for a standby, PostgreSQL reports success, and only a warning tells. */
    private static void commit(Connection connection) throws SQLException {
        connection.clearWarnings();
        connection.commit();
        for (SQLWarning warning = connection.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (WARNING.equals(warning.getSQLState())) {
                throw new SQLException("a commit may not have reached the standby: " + warning.getMessage());
            }
        }
    }

    private void evict(Connection connection, @Nullable String transaction, Exception failure) {
        SQLException cause = ExceptionUtils.throwableOfType(failure, SQLException.class);
        String state = cause == null ? "" : Objects.toString(cause.getSQLState(), "");
        boolean isLost = state.startsWith(CONNECTION_FAILURE_CLASS);
        if (isLost && transaction != null) {
            abandoned.add(transaction);
        }
        pool.evictConnection(connection);
        if (isLost || state.equals(READ_ONLY_TRANSACTION)) {
            // The others lead to the same server, and each would cost an attempt to find that out.
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }
}
