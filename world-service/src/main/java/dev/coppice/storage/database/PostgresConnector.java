package dev.coppice.storage.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Opens connections for a pool's own thread. Once it has connected, it never fails until it is stopped, and tries again
 * at a steady rate instead. HikariCP would back off for up to 5 s, which no setting changes, and worlds would stand
 * still for that long after the database had come back. Thread-safe.
 */
final class PostgresConnector extends DriverManagerDataSource {
    private static final long RETRY_MILLIS = 200;
    private static final int STATEMENT_TIMEOUT_MILLIS = 60_000;

    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean hasConnected;
    private volatile @Nullable SQLException lastFailure;

    PostgresConnector(String url, Properties properties) {
        super(url, properties);
    }

    /** Why it cannot connect now, which the pool does not get to see. */
    Optional<SQLException> lastFailure() {
        return Optional.ofNullable(lastFailure);
    }

    /** Call it before closing a pool, which waits for its thread. */
    void stop() {
        stopped.countDown();
    }

    @Override
    protected Connection getConnectionFromDriverManager(String url, Properties properties) throws SQLException {
        while (true) {
            try {
                Connection connection = connect(url, properties);
                hasConnected = true;
                lastFailure = null;
                return connection;
            } catch (SQLException e) {
                lastFailure = e;
                if (!hasConnected || !awaitRetry()) {
                    throw e;
                }
            }
        }
    }

    /**
     * The driver has one timeout for logging in and for statements. A frozen server still accepts connections, and must
     * not hold up the search for the primary for as long as a statement may take.
     */
    private Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = super.getConnectionFromDriverManager(url, properties);
        if (!PostgresPool.setsSocketTimeout(url)) {
            connection.setNetworkTimeout(Runnable::run, STATEMENT_TIMEOUT_MILLIS);
        }
        return connection;
    }

    private boolean awaitRetry() {
        try {
            return !stopped.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
