package dev.coppice.cluster;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.coppice.cluster.balance.Balancer;
import dev.coppice.cluster.balance.NodeLoad;
import dev.coppice.cluster.member.Node;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.host.lifecycle.WorldView;
import dev.coppice.host.template.TemplateCache;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSelection;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * What nodes tell and ask each other, through one actor on each. Messages are JSON text, so that two releases can share a
 * cluster, and any of them can be lost. Thread-safe, and it never blocks.
 */
final class NodeMessages {
    /** Their views fit in Pekko's largest message, 256 KiB, even if each has the longest reason. */
    static final int NAMES_PER_MESSAGE = 100;

    private static final String ACTOR = "nodes";
    private static final Duration PREPARE_WITHIN = Duration.ofMinutes(1);
    private static final Duration LOCATE_WITHIN = Duration.ofMillis(WorldLocator.GIVE_UP_MILLIS);
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** A kind that this release does not know is read as null. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, defaultImpl = Void.class)
    @JsonSubTypes({
        @JsonSubTypes.Type(Alive.class),
        @JsonSubTypes.Type(Offer.class),
        @JsonSubTypes.Type(Describe.class),
        @JsonSubTypes.Type(Locate.class),
        @JsonSubTypes.Type(Turn.class),
        @JsonSubTypes.Type(PrepareWorld.class),
        @JsonSubTypes.Type(PrepareTemplate.class),
        @JsonSubTypes.Type(Takeover.class)
    })
    sealed interface Message {}

    record Alive(Node node, NodeLoad load) implements Message {}

    record Offer(Node node, boolean takesWorlds) implements Message {}

    record Describe(List<String> names) implements Message {}

    /** With {@code readsRow}, a node that is not running the world loads it if the row says so. */
    record Locate(String world, boolean readsRow) implements Message {}

    record Turn(Node from) implements Message {}

    /** A trial load is for a world that still plays, since it would only delay one that does not. */
    record PrepareWorld(String world, double load, Node from, boolean withTrial) implements Message {}

    record PrepareTemplate(TemplateCache.Key key) implements Message {}

    /** {@code fences} has the new fencing token of each. A thousand fit in a message. */
    record Takeover(Node to, boolean areMatches, Map<String, Long> fences) implements Message {}

    private final ClusterState cluster;
    private final WorldTransfers transfers;
    private final WorldRegistry worlds;
    private volatile @Nullable ActorSystem system;

    NodeMessages(ClusterState cluster, WorldTransfers transfers, WorldRegistry worlds) {
        this.cluster = cluster;
        this.transfers = transfers;
        this.worlds = worlds;
    }

    static @Nullable Message parse(String json) {
        return JSON.readValue(json, Message.class);
    }

    void listen(ActorSystem started) {
        started.actorOf(Props.create(Listener.class, () -> new Listener()), ACTOR);
        system = started;
    }

    /** The sign of life that needs no database. */
    void sayAlive() {
        cluster.detector().heard(cluster.self());
        tellOthers(new Alive(cluster.self(), cluster.balancer().loadOf(cluster.self())));
    }

    /** Tells every node, this one too, whether this one takes worlds and matches. */
    void announce(boolean takesWorlds) {
        var offer = new Offer(cluster.self(), takesWorlds);
        record(offer);
        tellOthers(offer);
    }

    /** The old owner is told too, since it may be unable to read the database. */
    void tellOfTakeover(Node from, Takeover takeover) {
        tell(takeover.to(), takeover);
        tell(from, takeover);
    }

    /** The views of those that the node has, or none if it does not answer in time. */
    CompletableFuture<List<WorldView>> describe(Node node, List<String> names, Duration within) {
        return ask(node, new Describe(names), within)
                .thenApply(answer -> answer.map(views -> List.of(JSON.readValue(views, WorldView[].class)))
                        .orElse(List.of()));
    }

    /** Empty if the world is not that node's, or it does not answer in time. */
    CompletableFuture<Optional<WorldLocation>> locate(Node node, String world, boolean readsRow) {
        return ask(node, new Locate(world, readsRow), LOCATE_WITHIN).thenApply(json -> json.map(WorldLocation::parse));
    }

    /** Whether this node may now move a world to that one for balance. */
    CompletableFuture<Boolean> askForTurn(Node node) {
        return askYesOrNo(node, new Turn(cluster.self()));
    }

    /** Has the next node of a world load its definition, and says whether it has. */
    CompletableFuture<Boolean> prepare(Balancer.Move move, Node from) {
        return askYesOrNo(move.to(), new PrepareWorld(move.world(), move.load(), from, from.equals(cluster.self())));
    }

    /** The same for the templates of matches, which can go to any of these nodes. */
    CompletableFuture<Boolean> prepareTemplates(List<Node> nodes, List<TemplateCache.Key> keys) {
        return nodes.stream()
                .flatMap(node -> keys.stream().map(key -> askYesOrNo(node, new PrepareTemplate(key))))
                .reduce(
                        CompletableFuture.completedFuture(true),
                        (all, one) -> all.thenCombine(one, Boolean::logicalAnd));
    }

    private CompletableFuture<Boolean> askYesOrNo(Node node, Message message) {
        return ask(node, message, PREPARE_WITHIN)
                .thenApply(answer -> answer.filter(Boolean::parseBoolean).isPresent());
    }

    private CompletableFuture<Optional<String>> ask(Node node, Message message, Duration within) {
        return listenerOn(node)
                .map(listener -> Patterns.ask(listener, JSON.writeValueAsString(message), within)
                        .handle((answer, unanswered) ->
                                Optional.ofNullable((String) answer).filter(text -> !text.isEmpty()))
                        .toCompletableFuture())
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
    }

    private void tellOthers(Message message) {
        cluster.members().all().keySet().stream()
                .filter(node -> !node.equals(cluster.self()))
                .forEach(node -> tell(node, message));
    }

    private void tell(Node node, Message message) {
        listenerOn(node).ifPresent(listener -> listener.tell(JSON.writeValueAsString(message), ActorRef.noSender()));
    }

    private Optional<ActorSelection> listenerOn(Node node) {
        return Optional.ofNullable(system)
                .flatMap(running -> cluster.members()
                        .addressOf(node)
                        .map(address -> running.actorSelection(address + "/user/" + ACTOR)));
    }

    private void record(Offer offer) {
        if (offer.takesWorlds()) {
            cluster.placement().offered(offer.node());
        } else {
            cluster.placement().withdrew(offer.node());
        }
    }

    private final class Listener extends AbstractActor {
        @Override
        public Receive createReceive() {
            return receiveBuilder()
                    .match(String.class, json -> received(parse(json)))
                    .build();
        }

        private void received(@Nullable Message message) {
            if (message instanceof Alive alive) {
                cluster.detector().heard(alive.node());
                cluster.balancer().reported(alive.node(), alive.load());
            } else if (message instanceof Offer offer) {
                record(offer);
            } else if (message instanceof Describe describe) {
                Stream<WorldView> views = describe.names().stream().flatMap(name -> worlds.view(name).stream());
                getSender().tell(JSON.writeValueAsString(views.toList()), getSelf());
            } else if (message instanceof Locate locate) {
                answer(transfers
                        .locate(locate.world(), locate.readsRow())
                        .thenApply(found -> found.map(WorldLocation::json).orElse("")));
            } else if (message instanceof Turn) {
                getSender().tell(String.valueOf(cluster.balancer().grantTurn()), getSelf());
            } else if (message instanceof PrepareWorld prepare) {
                cluster.balancer().arriving(prepare.world(), prepare.load(), prepare.from());
                CompletableFuture<Boolean> prepared = transfers.prepare(prepare.world(), prepare.withTrial());
                cluster.balancer().holdTurnsFor(prepared);
                answer(prepared);
            } else if (message instanceof PrepareTemplate prepare) {
                answer(transfers.prepareTemplate(prepare.key()));
            } else if (message instanceof Takeover takeover) {
                transfers.takenOver(takeover);
            }
        }

        private void answer(CompletableFuture<?> result) {
            ActorRef sender = getSender();
            var unused = result.thenAccept(value -> sender.tell(String.valueOf(value), ActorRef.noSender()));
        }
    }
}
