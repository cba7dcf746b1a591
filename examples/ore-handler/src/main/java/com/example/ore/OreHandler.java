package com.example.ore;

import dev.coppice.handler.Decision;
import dev.coppice.handler.Drop;
import dev.coppice.handler.Hit;
import dev.coppice.handler.Instance;
import dev.coppice.handler.ResourceHandler;
import java.util.ArrayList;
import java.util.List;

/** Ore that freezes in winter, gives a lump for each point of damage, and shatters under a blast. */
public final class OreHandler implements ResourceHandler {
    @Override
    public double full(Instance instance, double standard) {
        return "rich".equals(instance.quality()) ? 2 * standard : standard;
    }

    @Override
    public Decision decide(Hit hit) {
        if (hit.damageType().equals("blast")) {
            return Decision.accept(0, List.of(new Drop("gravel", hit.random().nextInt(2, 5), null)));
        }
        if ("winter".equals(hit.season())) {
            return Decision.refuse(Decision.Refusal.TOO_WEAK, "The vein is frozen. Blast it, or wait for summer.");
        }
        Decision standard = hit.standard();
        var drops = new ArrayList<>(standard.drops());
        int lumps = (int) (hit.remaining() - standard.remaining());
        if (lumps > 0) {
            drops.add(new Drop("ore", lumps, hit.instance().quality()));
        }
        return Decision.accept(standard.remaining(), drops);
    }
}
