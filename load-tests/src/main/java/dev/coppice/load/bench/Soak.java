package dev.coppice.load.bench;

import java.io.IOException;

final class Soak {
    static void run(Lab lab, Findings findings) throws IOException, InterruptedException {}
}
