package dev.coppice.rest.download;

import dev.coppice.host.WorldThreads;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.limit.SharedSlots;
import dev.coppice.security.http.ProblemResponses;
import dev.coppice.security.http.RequestCompletion;
import dev.coppice.security.quota.ByteRateLimiter;
import dev.coppice.security.quota.Subject;
import dev.coppice.security.quota.WorldShare;
import dev.coppice.security.token.Role;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Sends large bodies on at most half of the cores, and in a bounded part of the heap, whoever asks. Thread-safe. */
@Component
public final class Downloads implements AutoCloseable {
    /** Observers too. */
    static final int PLAYER_BYTES_PER_SECOND = 16 << 20;
    /** Every other role. In dev mode, all clients share one admin's. */
    static final int OPERATOR_BYTES_PER_SECOND = 256 << 20;
    /** One download may be open for each such part of the heap. It takes about a quarter of that at worst. */
    static final int HEAP_BYTES_PER_DOWNLOAD = 128 << 10;

    private final int mostOpen =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_DOWNLOAD);
    private final SharedSlots places = new SharedSlots(mostOpen);
    private final WorldRegistry worlds;
    /** It is shut down after the web server, when no call is left to finish. */
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            WorldThreads.named("download-"),
            new ThreadPoolExecutor.DiscardPolicy());

    private final DownloadScheduler scheduler;

    Downloads(WorldRegistry worlds) {
        this.worlds = worlds;
        scheduler = new DownloadScheduler(
                new ByteRateLimiter(Downloads::bytesPerSecond, worlds::steadyMillis), (work, delayMillis) -> {
                    var unused = threads.schedule(work, delayMillis, TimeUnit.MILLISECONDS);
                });
    }

    /** Answers the current call with this body. It returns at once, and the call stays open until the body is sent. */
    public void send(HttpServletRequest request, HttpServletResponse response, Body body) throws IOException {
        Subject subject = Subject.current();
        String share = WorldShare.current(worlds.matches());
        if (!places.tryAcquire(share)) {
            response.setHeader(HttpHeaders.ETAG, null);
            ProblemResponses.send(response, HttpStatus.TOO_MANY_REQUESTS, places.refusal(share, "downloads are open"));
            return;
        }
        try {
            new ServletDownload(request.startAsync(), body, download -> scheduler.ready(subject, download)).start();
        } finally {
            RequestCompletion.then(request, () -> places.release(share));
        }
    }

    int open() {
        return places.used();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    static int bytesPerSecond(Role role) {
        return role == Role.PLAYER || role == Role.OBSERVER ? PLAYER_BYTES_PER_SECOND : OPERATOR_BYTES_PER_SECOND;
    }
}
