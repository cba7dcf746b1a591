package dev.coppice.cli;

import dev.coppice.cluster.ClusterConfiguration;
import dev.coppice.cluster.ClusterNode;
import dev.coppice.cluster.ClusterSettings;
import dev.coppice.cluster.NodeTls;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.lifecycle.FailedWorldReloader;
import dev.coppice.host.lifecycle.PackedWorld;
import dev.coppice.host.lifecycle.StartupLoader;
import dev.coppice.host.lifecycle.WorldLoader;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.limit.BadInputException;
import dev.coppice.limit.HandlerSettings;
import dev.coppice.security.SecuritySettings;
import dev.coppice.state.UnreadableException;
import dev.coppice.storage.Store;
import dev.coppice.storage.matches.MatchLimits;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/**
 * The part of start-up that concerns worlds. The store is opened and the folders are loaded before anything listens,
 * and worlds are taken only once the port is bound, so a start that fails takes none from a process that has them.
 */
final class WorldStartup implements ApplicationContextInitializer<GenericApplicationContext>, Closeable {
    private final StartupWorlds startup;
    private final WorldRegistry worlds;
    private final List<PackedWorld> given = new ArrayList<>();
    private @Nullable Store store;
    private boolean succeeded;

    WorldStartup(StartupWorlds startup, WorldRegistry worlds) {
        this.startup = startup;
        this.worlds = worlds;
    }

    @Override
    public void initialize(GenericApplicationContext context) {
        try {
            KnownSettings.requireOnly(context.getEnvironment());
            Duration retention = StartupWorlds.rewardRetention(context.getEnvironment());
            MatchLimits matchLimits = StartupWorlds.matchLimits(context.getEnvironment());
            context.getBeanFactory().registerSingleton("matchLimits", matchLimits);
            HandlerSettings handlers = StartupWorlds.handlerSettings(context.getEnvironment());
            worlds.handlers().setTimeoutMillis(handlers.callMillis());
            StartupWorlds configured = startup.with(handlers);
            Node node = prepareNode(context);
            Store opened = StartupWorlds.openStore(context.getEnvironment(), node);
            store = opened;
            // After the folder is taken, so that a second process makes no key in it.
            context.getBeanFactory()
                    .registerSingleton("securitySettings", SecuritySettings.of(context.getEnvironment()));
            opened.startExpiry(retention, worlds::systemMillis);
            worlds.connectTo(opened);
            configured.loadInto(given, opened);
            if (node == null) {
                // Before anything listens, so that no list of worlds leaves one out.
                worlds.listAsLoading(opened.names());
                worlds.listAsLoading(given.stream().map(PackedWorld::name).toList());
            }
            context.registerBean(Store.class, () -> opened);
            context.getBeanFactory().registerSingleton("worlds", worlds);
            context.getBeanFactory().registerSingleton("startup", configured);
        } catch (IOException | BadInputException | UnreadableException | UncheckedIOException e) {
            // These explain themselves, and Spring logs no stack trace for this kind.
            var abandoned = new SpringApplication.AbandonedRunException();
            abandoned.initCause(e);
            throw abandoned;
        }
    }

    /** Null for a single node. */
    private @Nullable Node prepareNode(GenericApplicationContext context) {
        ClusterSettings settings = ClusterSettings.of(context.getEnvironment());
        if (settings == null) {
            return null;
        }
        if (startup.force()) {
            throw new BadInputException(
                    "in a cluster a start replaces no world, so --force does nothing. Upload with ?force");
        }
        if (startup.watch()) {
            throw new BadInputException("in a cluster a folder replaces no world, so --watch needs a single node");
        }
        NodeTls tls = NodeTls.of(context.getEnvironment());
        Node self = settings.newNode();
        context.registerBean(ClusterConfiguration.class, () -> new ClusterConfiguration(settings, self, tls));
        return self;
    }

    void openWorlds(ConfigurableApplicationContext context) throws IOException {
        try {
            ClusterNode node = context.getBeanProvider(ClusterNode.class).getIfAvailable();
            if (node == null) {
                new StartupLoader(
                                worlds,
                                context.getBean(Store.class),
                                context.getBean(WorldLoader.class),
                                context.getBean(FailedWorldReloader.class),
                                startup.force())
                        .open(given);
            } else {
                node.join(given);
            }
            if (startup.watch()) {
                context.getBean(FolderWatcher.class)
                        .start(given.stream().map(PackedWorld::name).toList());
            }
            succeeded = true;
        } finally {
            if (!succeeded) {
                context.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (PackedWorld world : given) {
            world.close();
        }
        if (!succeeded) {
            worlds.close();
            if (store != null) {
                store.close();
            }
        }
    }
}
