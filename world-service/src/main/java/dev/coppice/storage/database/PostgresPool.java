package dev.coppice.storage.database;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/** Configures the connections to PostgreSQL. Whatever the URL itself sets outranks these defaults. */
final class PostgresPool {
    private static final int CONNECT_TIMEOUT_SECONDS = 5;

    /** Leaves eviction to {@link PostgresTransactions}, which must first count the backend that is left behind. */
    private static final class NeverEvict implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            return SQLExceptionOverride.Override.DO_NOT_EVICT;
        }
    }

    private PostgresPool() {}

    /** Connects once, to find out what is at the other end. */
    static HikariConfig configure(String url, Database.Address address, String applicationName) throws SQLException {
        var properties = new Properties();
        PGProperty.USER.set(properties, address.user());
        PGProperty.PASSWORD.set(properties, address.password());
        PGProperty.APPLICATION_NAME.set(properties, applicationName);
        // The driver then sends the name as it connects. A pooler can miss one that is SET afterwards.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
        PGProperty.CONNECT_TIMEOUT.set(properties, CONNECT_TIMEOUT_SECONDS);
        PGProperty.SOCKET_TIMEOUT.set(properties, CONNECT_TIMEOUT_SECONDS);
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        if (hasSeveralHosts(url)) {
            PGProperty.TARGET_SERVER_TYPE.set(properties, "primary");
        }
        if (isBehindPooler(url, properties)) {
            // A named statement would stay on a backend that the next transaction may not get.
            PGProperty.PREPARE_THRESHOLD.set(properties, 0);
        }
        var config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setDataSource(new PostgresConnector(url, properties));
        config.setExceptionOverride(new NeverEvict());
        return config;
    }

    static boolean hasSeveralHosts(String url) {
        return settingsIn(url).getProperty(PGProperty.PG_HOST.getName(), "").contains(",");
    }

    static boolean setsSocketTimeout(String url) {
        return PGProperty.SOCKET_TIMEOUT.isPresent(settingsIn(url));
    }

    private static Properties settingsIn(String url) {
        return requireNonNull(Driver.parseURL(url, null));
    }

    /** A pooler makes up the process id that it gives a client, since that client has no backend of its own. */
    private static boolean isBehindPooler(String url, Properties properties) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, properties);
                Statement statement = connection.createStatement()) {
            // A pooler that allows no transactions says so here.
            statement.execute("BEGIN");
            boolean isPooled;
            try (ResultSet row = statement.executeQuery("SELECT pg_backend_pid(), pg_is_in_recovery()")) {
                row.next();
                if (row.getBoolean(2)) {
                    throw new SQLException(PostgresTransactions.NOT_PRIMARY
                            + ". List the primary too, as in jdbc:postgresql://HOST1:PORT,HOST2:PORT/DATABASE");
                }
                isPooled =
                        row.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID();
            }
            statement.execute("ROLLBACK");
            return isPooled;
        }
    }
}
