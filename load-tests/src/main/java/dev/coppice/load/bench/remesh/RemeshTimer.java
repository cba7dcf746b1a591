package dev.coppice.load.bench.remesh;

import static java.util.Objects.requireNonNull;

import dev.coppice.client.Batch;
import dev.coppice.client.ClientCore;
import dev.coppice.client.ClientListener;
import dev.coppice.client.ClientOptions;
import dev.coppice.client.Replica;
import dev.coppice.client.geometry.Mesh;
import dev.coppice.client.geometry.WallGeometry;
import dev.coppice.load.bench.world.WorldFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import tools.jackson.databind.json.JsonMapper;

/**
 * The Java side of {@code bench remesh}, and the model for the other languages' programs. It plays a {@link Recording}
 * of one wall in whole passes, first to warm up and then to measure, and prints {@link RemeshTimes}. A shot is a batch
 * with a live change to a cell.
 */
@CommandLine.Command(name = "remesh-timer", hidden = true)
public final class RemeshTimer implements Callable<Integer> {
    @CommandLine.Parameters(index = "0")
    private Path file;

    @CommandLine.Parameters(index = "1")
    private long warmUpMillis;

    @CommandLine.Parameters(index = "2")
    private long measureMillis;

    @Override
    public Integer call() throws IOException {
        List<byte[]> messages = Recording.read(file);
        if (warmUpMillis > 0) {
            playFor(warmUpMillis, messages);
        }
        System.out.println(JsonMapper.shared().writeValueAsString(playFor(measureMillis, messages)));
        return 0;
    }

    private static RemeshTimes playFor(long millis, List<byte[]> messages) throws IOException {
        long startNanos = System.nanoTime();
        var timer = new ShotTimer();
        do {
            var core = new ClientCore(ClientOptions.observer(WorldFiles.WORLD, "timer"), timer);
            core.nextMessage();
            messages.forEach(core::receive);
            if (timer.shots == 0) {
                throw new IOException("the recording has no shot");
            }
        } while (System.nanoTime() - startNanos < TimeUnit.MILLISECONDS.toNanos(millis));
        return timer.means();
    }

    private static final class ShotTimer implements ClientListener {
        private @Nullable WallGeometry current;
        private String wall = "";
        private int passes;
        /** In this pass. */
        private int shots;

        private int triangles;
        private long patchesNanos;
        private long meshNanos;
        private long wholePatchesNanos;
        private long wholeMeshNanos;
        private long firstPatchesNanos;

        @Override
        public void onJoin(Replica world) {
            passes++;
            shots = 0;
            wall = world.walls().get(0).getName();
            current = new WallGeometry(world);
            current.mesh(wall);
        }

        @Override
        public void onBatch(Replica world, Batch batch) {
            WallGeometry geometry = requireNonNull(current);
            long start = System.nanoTime();
            geometry.apply(batch);
            geometry.update();
            geometry.meshPatches(wall);
            long patched = System.nanoTime();
            Mesh remeshed = geometry.mesh(wall);
            long joined = System.nanoTime();
            if (batch.cells().stream().anyMatch(Batch.CellChange::live)) {
                firstPatchesNanos += shots++ == 0 ? patched - start : 0;
                patchesNanos += patched - start;
                meshNanos += joined - start;
                triangles = remeshed.indices().length / 3;
                timeWhole(world);
            }
        }

        private void timeWhole(Replica world) {
            long start = System.nanoTime();
            var fresh = new WallGeometry(world);
            fresh.meshPatches(wall);
            long patched = System.nanoTime();
            Mesh whole = fresh.mesh(wall);
            wholeMeshNanos += System.nanoTime() - start;
            wholePatchesNanos += patched - start;
            if (whole.indices().length != 3 * triangles) {
                throw new IllegalStateException("the remeshed wall differs from the whole");
            }
        }

        RemeshTimes means() {
            double toMicros = 1e-3 / passes / shots;
            return new RemeshTimes(
                    shots,
                    triangles,
                    patchesNanos * toMicros,
                    meshNanos * toMicros,
                    wholePatchesNanos * toMicros,
                    wholeMeshNanos * toMicros,
                    firstPatchesNanos * toMicros * shots);
        }
    }
}
