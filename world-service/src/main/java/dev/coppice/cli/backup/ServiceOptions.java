package dev.coppice.cli.backup;

import dev.coppice.definition.source.TextEncoding;
import dev.coppice.definition.source.WorldSource;
import dev.coppice.limit.BadInputException;
import dev.coppice.world.clock.Durations;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** How both commands reach the service. No option takes the token itself, since other users can list a command line. */
final class ServiceOptions {
    private static final String TOKEN_VARIABLE = "COPPICE_TOKEN";
    private static final Pattern TOKEN = Pattern.compile("[\\w-]+\\.[\\w-]+\\.[\\w-]+");
    private static final int MAX_TOKEN_FILE_BYTES = 64 << 10;

    @CommandLine.Option(
            names = "--url",
            paramLabel = "URL",
            description = "The service, or any node of a cluster. Default http://127.0.0.1:8080.")
    private URI url = URI.create("http://127.0.0.1:8080");

    @CommandLine.Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "A file that holds the token. Default: the variable " + TOKEN_VARIABLE + ".")
    private @Nullable Path tokenFile;

    @CommandLine.Option(names = "--timeout", paramLabel = "TIME", description = "For each call. Default 30m.")
    private String timeout = "30m";

    @CommandLine.Option(
            names = "--retry-for",
            paramLabel = "TIME",
            description = "How long to repeat a call while the service is busy or restarting. Default 1m.")
    private String retryFor = "1m";

    /** Throws {@link BadInputException} if an option is wrong. */
    ServiceClient client() {
        boolean isHttp = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
        if (!isHttp
                || url.getHost() == null
                || url.getUserInfo() != null
                || url.getQuery() != null
                || url.getFragment() != null) {
            throw new BadInputException("--url must be an address such as https://coppice.example:8080");
        }
        long timeoutMillis = Durations.parseMillis("--timeout", timeout);
        if (timeoutMillis < 1) {
            throw new BadInputException("--timeout must be more than 0");
        }
        return new ServiceClient(
                url.toString().replaceFirst("(/api/v1)?/*$", ""),
                token(),
                Duration.ofMillis(timeoutMillis),
                Duration.ofMillis(Durations.parseMillis("--retry-for", retryFor)));
    }

    private @Nullable String token() {
        String text = tokenFile == null ? System.getenv(TOKEN_VARIABLE) : read(tokenFile);
        if (text == null || (tokenFile == null && text.isEmpty())) {
            return null;
        }
        if (!TOKEN.matcher(text.strip()).matches()) {
            throw new BadInputException((tokenFile == null ? TOKEN_VARIABLE : tokenFile)
                    + " must hold one token and nothing else, as `coppice token` prints it");
        }
        return text.strip();
    }

    private static String read(Path file) {
        // Only once, since it may be a pipe.
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_TOKEN_FILE_BYTES);
            WorldSource.Content content = () -> new ByteArrayInputStream(bytes);
            try (Reader text = TextEncoding.open(
                    content,
                    Objects.requireNonNullElse(TextEncoding.detectUnicode(content), TextEncoding.DEFAULT_CODE_PAGE))) {
                return IOUtils.toString(text);
            }
        } catch (IOException e) {
            throw new BadInputException("--token-file cannot be read: " + FailureMessages.describe(e));
        }
    }
}
