package dev.coppice.cli.backup;

import static dev.coppice.testkit.running.SmallWorld.OTHER_PINE;
import static dev.coppice.testkit.running.SmallWorld.PINE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testkit.RunningService;
import dev.coppice.testkit.running.Reply;
import dev.coppice.testkit.running.ServedWorld;
import dev.coppice.testkit.running.SmallWorld;
import dev.coppice.testkit.running.Token;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/** Both commands against real services. Other tests share one of those, so most runs name their worlds. */
class BackupCommandsTest {
    private static final Token ADMIN = Token.of("admin", "backup-test-admin");
    private static final Token BACKUP = Token.of("backup", "backup-test");

    @RegisterExtension
    final RunningService service = Token.service();

    private final ServedWorld first = service.host(SmallWorld.YAML);
    private final ServedWorld second = service.host(SmallWorld.YAML);
    private final String both = "--world " + first.name() + " --world " + second.name();

    @TempDir
    Path folder;

    private Path backups;
    private FaultyProxy proxy;

    private record Result(int code, String text) {
        void is(int expected, String... words) {
            assertThat(code).as(text).isEqualTo(expected);
            assertThat(text).contains(words);
        }
    }

    @BeforeEach
    void open() throws IOException {
        backups = folder.resolve("my backups");
        proxy = new FaultyProxy(service);
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void everyWorldAndBanReachesAServiceThatLacksThemButNoMatchDoes() throws IOException {
        RunningService old = RunningService.inDevMode();
        try {
            run(new BackupCommand(), old.port(), BACKUP, "").is(0, "no worlds");
            assertThat(backups).doesNotExist();
            ServedWorld dell = old.host(SmallWorld.YAML);
            ServedWorld glade = old.host(SmallWorld.YAML);
            dell.fell("grove", PINE).ok();
            glade.blast(2, -0.2, 1.5, 1, 0.1).ok();
            String match = call(old, "POST", "/api/v1/worlds", "{'template': '" + dell.name() + "'}")
                    .json()
                    .get("name")
                    .asString();
            call(old, "PUT", "/api/v1/bans/griefer?world=" + match, "").ok();
            JsonNode ban = call(old, "PUT", "/api/v1/bans/z%C3%B6e?reason=walls&until=7d", "")
                    .ok();
            String revoke = "/api/v1/revocations?subject=leaked&issuedBefore=2020-01-01T00:00:00Z&world=";
            JsonNode revocation = call(old, "POST", revoke + dell.name(), "").ok();
            service.afterTheTest(() -> call(service, "DELETE", "/api/v1/bans/z%C3%B6e", ""));
            service.afterTheTest(
                    () -> call(service, "DELETE", "/api/v1/revocations?subject=leaked&world=" + dell.name(), ""));

            run(new BackupCommand(), old.port(), BACKUP, "").is(0, "Wrote and checked");
            assertThat(old.get("/api/v1/backups").each("lastGoodAt")).hasSize(2);

            restore("--dry-run").is(0, dell.name() + ": would be made", "1 would be added, for z\u00f6e");
            assertThat(admin("/api/v1/bans?subject=z%C3%B6e").each("subject")).isEmpty();
            admin(dell.path()).isProblem(404, dell.name());

            restore("").is(0, "equals the backup", "Restored and verified 2 worlds");
            for (ServedWorld world : List.of(dell, glade)) {
                admin(world.path()).has("{'hash': '" + world.hash() + "'}");
            }
            assertThat(admin(dell.path() + "/rewards").ok().get("items").size()).isEqualTo(1);
            admin("/api/v1/worlds/" + match).isProblem(404, match);
            admin("/api/v1/bans?subject=z%C3%B6e").has("{'items': [" + ban + "]}");
            admin("/api/v1/revocations?subject=leaked").has("{'items': [" + revocation + "]}");
            assertThat(admin("/api/v1/bans?subject=griefer").each("subject")).isEmpty();
            service.get(dell.path() + "/layout", Token.of("player", "z\u00f6e").header())
                    .isProblem(403, "banned");
        } finally {
            old.stop();
        }
    }

    @Test
    void aFolderThatAReleaseWroteIsRestored() throws IOException {
        FileUtils.copyDirectory(Path.of("../released/backup-folder-1").toFile(), backups.toFile());
        for (String path : List.of("worlds/copse", "bans/eve?world=copse", "revocations?subject=eve&world=copse")) {
            service.afterTheTest(() -> call(service, "DELETE", "/api/v1/" + path, ""));
        }

        restore("--world copse").is(0, "Restored and verified 1 world");

        admin("/api/v1/worlds/copse/spawners/grove/instances/0").has("{'state': 'removed'}");
        admin("/api/v1/bans?subject=eve").has("""
                {'items': [{'subject': 'eve', 'world': 'copse', 'reason': 'griefing',
                            'by': 'ada', 'createdAt': '2026-12-31T11:11:14.222Z'}]}""");
        admin("/api/v1/revocations?subject=eve").has("""
                {'items': [{'subject': 'eve', 'world': 'copse', 'issuedBefore': '2020-01-01T00:00:00Z',
                            'adminsIssuedBefore': '2020-01-01T00:00:00Z',
                            'by': 'ada', 'createdAt': '2026-12-31T11:11:14.245Z'}]}""");
    }

    @Test
    void aWorldThatExistsIsReplacedOnlyWithForceAndOnceThoughTheAnswerIsLost() throws IOException {
        String before = hash(first);
        backUp(both).is(0, "Wrote and checked");
        fell(first, PINE);

        restore(both).is(1, "already has " + first.name(), "--force");
        restore(both + " --dry-run").is(0, "would be replaced", "would lose instances of grove (1)");
        assertThat(hash(first)).isNotEqualTo(before);

        proxy.failOnce("PUT " + first.path() + "/backup?force");
        restore(both + " --force").is(0, "lost instances of grove (1)", "Restored and verified 2 worlds");
        assertThat(hash(first)).isEqualTo(before);
        assertThat(admin(first.path() + "/events?kind=restore").each("kind")).hasSize(1);
    }

    @Test
    void aRestoreLiftsNoBanAndKeepsOneThatWasChangedSince() throws IOException {
        String in = "?world=" + first.name();
        for (String subject : List.of("changed", "lifted")) {
            call(service, "PUT", "/api/v1/bans/" + subject + in + "&reason=old", "")
                    .ok();
        }
        backUp(both).is(0, "Wrote");
        call(service, "DELETE", "/api/v1/bans/lifted" + in, "");
        for (String subject : List.of("changed", "later")) {
            call(service, "PUT", "/api/v1/bans/" + subject + in + "&reason=new", "")
                    .ok();
        }
        String[] own =
                Token.of("backup", "backup-test").with("world", first.name()).header();

        restore(both + " --force --no-bans").is(0, "Restored");
        assertThat(service.get("/api/v1/backups/bans", own).each("subject")).containsExactly("changed", "later");

        restore(both + " --force").is(0, "1 added, for lifted");
        assertThat(service.get("/api/v1/backups/bans", own).each("reason")).containsExactly("new", "new", "old");
        for (String subject : List.of("changed", "later", "lifted")) {
            call(service, "DELETE", "/api/v1/bans/" + subject + in, "");
        }
    }

    @Test
    void aBannedPlayerWithTheSameNameAsTheTokenStopsNoBackup() throws IOException {
        String ban = "/api/v1/bans/backup-test?world=" + first.name();
        call(service, "PUT", ban, "").ok();
        service.afterTheTest(() -> call(service, "DELETE", ban, ""));

        backUp(both).is(0, "Wrote and checked");
    }

    @Test
    void aStateThatDiffersFailsTheRestoreUnlessPlayExplainsIt() throws IOException {
        backUp(both).is(0, "Wrote");
        String upload = "PUT " + first.path() + "/backup?force";
        proxy.faults.put(upload, (exchange, real) -> {
            fell(first, PINE);
            FaultyProxy.send(exchange, real.status(), real.bytes());
        });
        restore(both + " --force").is(0, "play or timers have changed it");

        fell(first, OTHER_PINE);
        byte[] other = admin(first.path() + "/backup").bytes();
        proxy.faults.put(upload, (exchange, real) -> {
            var body = HttpRequest.BodyPublishers.ofByteArray(other);
            service.call("PUT", first.path() + "/backup", body, ADMIN.header()).ok();
            FaultyProxy.send(exchange, real.status(), real.bytes());
        });
        restore(both + " --force").is(1, first.name() + ": it was restored, but differs", "instances of grove");
    }

    @Test
    void aRunThatFailsPartWayNamesTheWorldIsNotRecordedAndDisplacesNothing() throws IOException {
        backUp(both).is(0, "Wrote");
        Path good = runs().get(0);
        String recorded = lastGoodAt(second);
        byte[] ofSecond = admin(second.path() + "/backup").bytes();
        List<FaultyProxy.Fault> faults = List.of(
                (exchange, real) -> FaultyProxy.send(exchange, 503, new byte[0]),
                (exchange, real) -> FaultyProxy.send(exchange, 404, new byte[0]),
                (exchange, real) -> FaultyProxy.send(exchange, 200, "<html>Sign in</html>".getBytes(UTF_8)),
                (exchange, real) -> FaultyProxy.send(exchange, 200, ofSecond),
                (exchange, real) -> FaultyProxy.send(exchange, 200, flipped(real.bytes(), "world.zip")),
                (exchange, real) -> FaultyProxy.send(exchange, 200, flipped(real.bytes(), "state")),
                (exchange, real) -> {
                    exchange.sendResponseHeaders(200, real.bytes().length);
                    exchange.getResponseBody().write(real.bytes(), 0, 100);
                    throw new IOException("the connection breaks");
                });

        for (FaultyProxy.Fault fault : faults) {
            proxy.faults.put("GET " + first.path() + "/backup", fault);
            backUp(both + " --keep 1 --retry-for 0s").is(1, "it lacks " + first.name() + ".");
            assertThat(runs()).contains(good).hasSizeLessThanOrEqualTo(3);
        }

        assertThat(lastGoodAt(second)).isEqualTo(recorded);
        restore(both + " --dry-run").is(0, "Using " + good + ",");
        Path root = backups;
        backups = runs().get(2);
        restore("--force").is(1, "a run that failed");
        restore("--force --world " + first.name()).is(1, "failed to write " + first.name());
        restore("--force --world " + second.name()).is(0, "Restored and verified 1 world");

        backups = root;
        proxy.failOnce("GET " + first.path() + "/backup");
        backUp(both + " --keep 1").is(0, "Deleted " + good);
        assertThat(runs()).hasSize(1);
        assertThat(lastGoodAt(second)).isNotEqualTo(recorded);
    }

    @Test
    void pruningDeletesOnlyItsOwnFilesAndCountsOnlyWholeRunsOfTheSameWorlds() throws IOException {
        for (int i = 0; i < 4; i++) {
            backUp(both).is(0, "Wrote");
        }
        List<Path> made = runs();
        Path note = Files.writeString(made.get(0).resolve("notes.txt"), "mine");
        Path copy = backups.resolve("2001-01-01T00-00-00Z");
        FileUtils.copyDirectory(made.get(1).toFile(), copy.toFile());
        Path pinned = Files.move(made.get(1), backups.resolve("before-the-event"));
        Path foreign = Files.createDirectory(backups.resolve("2002-01-01T00-00-00Z"));
        Files.delete(made.get(3).resolve(first.name() + ".coppice"));

        run(new BackupCommand(), proxy.port(), Token.of("backup", "one").with("world", first.name()), "--keep 1")
                .is(0, first.name());
        backUp(both + " --keep 2").is(0, "does not count", "left the other files");

        assertThat(made.get(0).toFile().listFiles()).containsExactly(note.toFile());
        assertThat(List.of(copy, pinned, made.get(2))).allMatch(run -> Files.exists(run.resolve("backup.json")));
        assertThat(runs()).contains(foreign).hasSize(8);
    }

    @Test
    void theLastBackupBeforeTheWorldsWereMadeAfreshIsNeverDisplaced() throws IOException {
        String only = "--world " + first.name();
        fell(first, PINE);
        String played = hash(first);
        backUp(only).is(0, "Wrote");
        Path kept = Path.of(runs().get(0) + ".kept");
        call(service, "DELETE", first.path(), "");
        String yaml = "name: " + first.name() + "\n" + SmallWorld.YAML;
        Reply made = service.call("PUT", first.path(), yaml, ADMIN.header("Content-Type", "application/yaml"));
        assertThat(made.status()).isEqualTo(201);

        backUp(only + " --keep 1").is(0, "may have lost its data", kept.toString());
        backUp(only + " --keep 1").is(0, "Deleted");

        assertThat(runs()).contains(kept).hasSize(2);
        backups = kept;
        restore("--force").is(0, "Restored and verified 1 world");
        assertThat(hash(first)).isEqualTo(played);
    }

    @Test
    void oneDamagedFileStopsARestoreBeforeItChangesAnything() throws IOException {
        backUp(both).is(0, "Wrote");
        fell(first, PINE);
        String played = hash(first);

        for (String name : List.of(second.name() + ".coppice", "bans.jsonl", "backup.json")) {
            Path file = runs().get(0).resolve(name);
            byte[] whole = Files.readAllBytes(file);
            Files.writeString(file, "{}");
            restore(both + " --force").is(1, name + " is damaged");
            Files.write(file, whole);
        }

        assertThat(hash(first)).isEqualTo(played);
    }

    @Test
    void aTokenIsReadAsWindowsSavesItAndIsNeverPrinted() throws IOException {
        Path file = Files.writeString(folder.resolve("other"), "\ufeff" + BACKUP.signed() + "\r\n", UTF_16LE);
        List<String> options = List.of("--url=http://127.0.0.1:" + proxy.port() + "/", "--token-file=" + file);
        execute(new BackupCommand(), options, both).is(0, "Wrote");

        Files.writeString(file, "Bearer " + BACKUP.signed());
        Result refused = execute(new BackupCommand(), options, both);
        refused.is(2, "one token and nothing else");
        assertThat(refused.text()).doesNotContain(BACKUP.signed());
    }

    @Test
    void aMistakeIsNamed() throws IOException {
        backUp("--keep 0").is(2, "--keep");
        backUp("--world nowhere").is(1, "no world nowhere");
        execute(new BackupCommand(), List.of("--url=localhost:8080"), "").is(2, "--url");
        run(new BackupCommand(), proxy.port(), Token.of("viewer", "vi"), "").is(1, "backup or admin, not viewer");
        run(new RestoreCommand(), proxy.port(), BACKUP, "").is(1, "role admin, not backup");
        restore("").is(1, "does not exist");
    }

    @Test
    void aTokenForOneWorldCanNeitherVouchForAnotherNorBanEverywhere() {
        String[] scoped =
                Token.of("admin", "one").with("world", first.name()).header("Content-Type", "application/json");
        String everywhere =
                "{\"items\": [{\"subject\": \"a\", \"by\": \"b\", \"createdAt\": \"2020-01-01T00:00:00Z\"}]}";

        assertThat(service.get("/api/v1/backups", scoped).each("world")).containsExactly(first.name());
        service.call("POST", "/api/v1/backups", "{\"worlds\": [\"" + second.name() + "\"]}", scoped)
                .isProblem(403, "another world");
        service.call("POST", "/api/v1/backups/bans", everywhere, scoped).isProblem(403, "another world");
        call(service, "POST", "/api/v1/backups/bans", "{'items': [{'subject': 'a'}]}")
                .isProblem(400, "by");
    }

    private Result backUp(String options) throws IOException {
        return run(new BackupCommand(), proxy.port(), BACKUP, options);
    }

    private Result restore(String options) throws IOException {
        return run(new RestoreCommand(), proxy.port(), ADMIN, options);
    }

    private Result run(Object command, int port, Token token, String options) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), token.signed() + "\n");
        return execute(command, List.of("--url=http://127.0.0.1:" + port, "--token-file=" + file), options);
    }

    private Result execute(Object command, List<String> whole, String words) {
        var arguments = new ArrayList<>(whole);
        arguments.add(backups.toString());
        arguments.addAll(words.isEmpty() ? List.of() : List.of(words.split(" ", -1)));
        var text = new StringWriter();
        int code = new CommandLine(command)
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(arguments.toArray(String[]::new));
        return new Result(code, text.toString());
    }

    private List<Path> runs() throws IOException {
        try (Stream<Path> all = Files.list(backups)) {
            return all.filter(Files::isDirectory).sorted().toList();
        }
    }

    /** With one byte changed just after the name of a zip's entry, where its data begins. */
    private static byte[] flipped(byte[] zip, String entry) {
        zip[new String(zip, ISO_8859_1).indexOf(entry) + entry.length() + 20] ^= 0x55;
        return zip;
    }

    private String lastGoodAt(ServedWorld world) {
        return service.get(
                        "/api/v1/backups",
                        Token.of("viewer", "vi").with("world", world.name()).header())
                .each("lastGoodAt")
                .get(0);
    }

    private void fell(ServedWorld world, int index) {
        String hit =
                "{'player': 'ann', 'damageType': 'chop', 'amount': 1000, 'spawner': 'grove', 'index': " + index + "}";
        call(service, "POST", world.path() + "/hits", hit).ok();
    }

    private String hash(ServedWorld world) {
        return admin(world.path() + "/hashes").ok().get("world").asString();
    }

    private Reply admin(String path) {
        return service.get(path, ADMIN.header());
    }

    private static Reply call(RunningService on, String method, String path, String json) {
        return on.call(method, path, json.replace('\'', '"'), ADMIN.header("Content-Type", "application/json"));
    }
}
