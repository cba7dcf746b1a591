package dev.coppice.definition.source;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies each file of a source when it is first read, and serves the copy from then on. So what it packs is what was
 * loaded, whatever happens to the source meanwhile.
 */
public final class CopyOnReadSource implements WorldSource, Closeable {
    /** A local time that the format can hold with no extra field, which would depend on the time zone. */
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final int BUFFER_BYTES = 1 << 16;

    /** A file's size has changed since it was checked against the limits. */
    static final class FileChangedException extends IOException {
        private static final long serialVersionUID = 1;
    }

    private final WorldSource source;
    private final FileChannel copies;
    private final SortedMap<String, Content> copied = new TreeMap<>();

    /** The scratch file must not exist. On Unix it is unlinked at once, so not even a crash leaves it. */
    public CopyOnReadSource(WorldSource source, Path scratch) throws IOException {
        this.source = source;
        this.copies = FileChannel.open(
                scratch,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public String displayName() {
        return source.displayName();
    }

    @Override
    public @Nullable FileEntry file(String path) throws IOException {
        FileEntry original = source.file(path);
        return original == null
                ? null
                : new FileEntry(
                        original.sizeBytes(), () -> copyOf(path, original).open());
    }

    @Override
    public List<String> namesIn(String folder) {
        return source.namesIn(folder);
    }

    @Override
    public List<String> otherWorldFiles() {
        return source.otherWorldFiles();
    }

    @Override
    public String displayNameOf(String path) {
        return source.displayNameOf(path);
    }

    @Override
    public String adviceOnMissingFile() {
        return source.adviceOnMissingFile();
    }

    /** Writes the files that were read, in the order of their names. */
    public void writeZip(Path out) throws IOException {
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(out), BUFFER_BYTES))) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, Content> file : copied.entrySet()) {
                var entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(FIXED_TIME);
                zip.putNextEntry(entry);
                try (InputStream in = file.getValue().open()) {
                    in.transferTo(zip);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        copies.close();
    }

    private Content copyOf(String path, FileEntry original) throws IOException {
        Content copy = copied.get(path);
        if (copy != null) {
            return copy;
        }
        long start = copies.position();
        long left = original.sizeBytes();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = original.content().open()) {
            for (int count; left >= 0 && (count = in.read(buffer)) >= 0; left -= count) {
                append(ByteBuffer.wrap(buffer, 0, count));
            }
        }
        if (left != 0) {
            throw new FileChangedException();
        }
        copy = () -> new Slice(start, start + original.sizeBytes());
        copied.put(path, copy);
        return copy;
    }

    private void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                copies.write(bytes);
            }
        } catch (IOException e) {
            // Unchecked, so that a full disk is not reported as a fault of the world's.
            throw new UncheckedIOException(e);
        }
    }

    private final class Slice extends InputStream {
        private final long end;
        private long at;

        Slice(long start, long end) {
            this.at = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (at == end) {
                return length == 0 ? 0 : -1;
            }
            int count = copies.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, end - at)), at);
            at += count;
            return count;
        }
    }
}
