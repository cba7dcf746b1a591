package dev.coppice.host.handler;

import dev.coppice.handler.Decision;
import dev.coppice.handler.Drop;
import dev.coppice.handler.Hit;
import dev.coppice.handler.Instance;
import dev.coppice.handler.ResourceHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Hangs in the way that a hit's damage type names, or wherever the test says, until it is released. */
public final class HangingHandler implements ResourceHandler {
    public static final String YAML = """
            resourceTypes:
              rock: { meshes: [Rock], uses: 100, handler: dev.coppice.host.handler.HangingHandler }
            spawners:
              rocks: { instances: [{ mesh: Rock, at: [0, 0, 0] }, { mesh: Rock, at: [9, 0, 0] }] }
            """;

    static final AtomicInteger HANGING = new AtomicInteger();
    public static volatile boolean hangsInConstructor;
    static volatile boolean hangsInFull;
    private static volatile CompletableFuture<Boolean> released = new CompletableFuture<>();

    public HangingHandler() {
        hang(hangsInConstructor ? "block" : "");
    }

    public static void release() {
        hangsInConstructor = false;
        hangsInFull = false;
        CompletableFuture<Boolean> last = released;
        released = new CompletableFuture<>();
        last.complete(true);
    }

    @Override
    public double full(Instance instance, double standard) {
        hang(hangsInFull ? "block" : "");
        return standard;
    }

    @Override
    public Decision decide(Hit hit) {
        hang(hit.damageType());
        return Decision.accept(hit.remaining() - 1, List.of(new Drop(hit.damageType(), 1, null)));
    }

    private static void hang(String how) {
        if (!List.of("block", "spin", "wait").contains(how)) {
            return;
        }
        CompletableFuture<Boolean> until = released;
        HANGING.incrementAndGet();
        try {
            while (how.equals("spin") && !until.isDone()) {
                Thread.onSpinWait();
            }
            if (how.equals("wait")) {
                until.get();
            }
            until.join();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            HANGING.decrementAndGet();
        }
    }
}
