package dev.coppice.rest.route;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.coppice.definition.Fragments;
import dev.coppice.host.HostedWorld;
import dev.coppice.host.command.Access;
import dev.coppice.host.command.PlantCommand;
import dev.coppice.host.command.Requires;
import dev.coppice.host.command.RespawnCommand;
import dev.coppice.host.lifecycle.WorldRegistry;
import dev.coppice.limit.Limits;
import dev.coppice.limit.Require;
import dev.coppice.protocol.Hashes;
import dev.coppice.rest.body.AreaBody;
import dev.coppice.rest.body.InstanceRef;
import dev.coppice.rest.body.JsonValues;
import dev.coppice.rest.body.Page;
import dev.coppice.rest.body.QueryValues;
import dev.coppice.rest.body.WorldFileSchemas;
import dev.coppice.rest.command.CommandCall;
import dev.coppice.world.World;
import dev.coppice.world.hit.Target;
import dev.coppice.world.planting.PlantedInstance;
import dev.coppice.world.planting.Planting;
import dev.coppice.world.resource.Instance;
import dev.coppice.world.resource.InstanceImage;
import dev.coppice.world.resource.InstanceState;
import dev.coppice.world.resource.SpawnerState;
import dev.coppice.world.resource.type.ResourceType;
import dev.coppice.world.respawn.RespawnWait;
import dev.coppice.world.space.Area;
import dev.coppice.world.space.Vec3;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(path = Routes.WORLD, produces = Routes.JSON)
final class InstanceRoutes {
    private static final int INSTANCES_PER_READ = 1_000;

    private final WorldRegistry worlds;

    InstanceRoutes(WorldRegistry worlds) {
        this.worlds = worlds;
    }

    record SpawnerView(String name, int instances, List<String> meshes, String layout, String hash, int planted) {}

    /** An instance. {@code scale} is along Z, and {@code scales} is given where the three differ. The last three are for a planted one. */
    record InstanceView(
            int index,
            @Nullable String key,
            String mesh,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String type,

            List<Float> at,
            float scale,
            @Nullable List<Float> scales,
            String state,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Double remaining,

            List<WaitView> waitingFor,
            @Nullable Boolean planted,
            @Nullable String owner,
            @Nullable Long growsInMillis) {

        /** Nothing says what it was waiting for then. */
        static InstanceView inThePast(World world, InstanceImage then) {
            Instance instance = world.resources().reverter().detached(then);
            Planting planting = then.planting();
            return of(
                    instance,
                    planting,
                    then.state(),
                    then.value() == null ? instance.full() : Double.valueOf(then.remaining()),
                    List.of(),
                    null);
        }

        static InstanceView of(World world, Instance instance) {
            PlantedInstance planted = instance.planted();
            return of(
                    instance,
                    planted == null ? null : planted.planting(),
                    instance.state(),
                    instance.remaining(),
                    world.resources().waitingFor(instance).stream()
                            .map(WaitView::of)
                            .toList(),
                    planted == null || planted.growsAtMillis() == Long.MAX_VALUE
                            ? null
                            : Math.max(
                                    0, planted.growsAtMillis() - world.clock().nowMillis()));
        }

        private static InstanceView of(
                Instance instance,
                @Nullable Planting planting,
                InstanceState state,
                @Nullable Double remaining,
                List<WaitView> waitingFor,
                @Nullable Long growsInMillis) {
            ResourceType type = instance.type();
            Vec3 scale = instance.scale();
            return new InstanceView(
                    instance.index(),
                    instance.key(),
                    instance.mesh(),
                    type == null ? null : type.name(),
                    JsonValues.floats(instance.at()),
                    (float) scale.z(),
                    scale.x() == scale.z() && scale.y() == scale.z() ? null : JsonValues.floats(scale),
                    JsonValues.lowerCase(state),
                    remaining,
                    waitingFor,
                    planting == null ? null : true,
                    planting == null || planting.owner().isEmpty() ? null : planting.owner(),
                    growsInMillis);
        }
    }

    record WaitView(
            String reason, @Nullable String name, @Nullable Long millisLeft, String detail) {
        static WaitView of(RespawnWait wait) {
            return new WaitView(JsonValues.lowerCase(wait.reason()), wait.name(), wait.millisLeft(), wait.detail());
        }
    }

    record FoundInstances(List<InstanceRef> items) {}

    record RespawnBody(
            @Nullable String spawner,
            @Nullable List<Integer> indices,
            @Nullable AreaBody area,
            @Nullable Boolean force) {}

    record Respawned(int respawned) {}

    @Operation(summary = "List the spawners")
    @GetMapping("/spawners")
    @Requires(Access.READ)
    CompletableFuture<Page<SpawnerView>> spawners(
            @PathVariable String world,
            @RequestParam(defaultValue = "") String after,
            @RequestParam(defaultValue = Page.DEFAULT_LIMIT) int limit) {
        HostedWorld hosted = worlds.named(world);
        return hosted.read((state, shards) -> Page.byName(
                state.resources().spawners(),
                SpawnerState::name,
                after,
                limit,
                spawnerState -> new SpawnerView(
                        spawnerState.name(),
                        spawnerState.placements().size(),
                        spawnerState.placements().meshNames(),
                        Hashes.hex(hosted.layout().spawnerHash(spawnerState.name())),
                        Hashes.hex(shards.hash(spawnerState)),
                        spawnerState.plantedCount())));
    }

    @Operation(summary = "List a spawner's instances: the layout's, and then the planted ones")
    @GetMapping("/spawners/{spawner}/instances")
    @Requires(Access.READ)
    CompletableFuture<Page<InstanceView>> instances(
            @PathVariable String world,
            @PathVariable String spawner,
            @RequestParam(defaultValue = "-1") int after,
            @RequestParam(defaultValue = Page.DEFAULT_LIMIT) int limit) {
        Require.between("after", after, -1, Integer.MAX_VALUE);
        Require.between("limit", limit, 1, Limits.PAGE_ITEMS);
        return readInSlices(worlds.named(world), spawner, after, limit, new ArrayList<>());
    }

    /** Each slice is a read of its own, so that a large page keeps no player waiting. */
    private static CompletableFuture<Page<InstanceView>> readInSlices(
            HostedWorld hosted, String spawner, int after, int limit, List<InstanceView> items) {
        int count = Math.min(limit - items.size(), INSTANCES_PER_READ);
        return hosted.read((state, shards) -> Page.of(
                        state.resources().spawner(spawner).after(after),
                        count,
                        Instance::index,
                        instance -> InstanceView.of(state, instance)))
                .thenCompose(slice -> {
                    items.addAll(slice.items());
                    return slice.next() == null || items.size() == limit
                            ? CompletableFuture.completedFuture(new Page<>(items, slice.next()))
                            : readInSlices(hosted, spawner, Integer.parseInt(slice.next()), limit, items);
                });
    }

    @Operation(summary = "Find the instances that have a key. Each spawner has at most one")
    @GetMapping("/instances")
    @Requires(Access.READ)
    CompletableFuture<FoundInstances> instancesWithKey(@PathVariable String world, @RequestParam String key) {
        Require.name("key", key);
        return worlds.named(world)
                .read((state, shards) -> new FoundInstances(state.resources().spawners().stream()
                        .flatMap(spawner -> Stream.ofNullable(spawner.withKey(key)))
                        .map(InstanceRef::of)
                        .toList()));
    }

    @Operation(summary = "One instance, now or as it was at a time")
    @GetMapping("/spawners/{spawner}/instances/{index}")
    @Requires(Access.READ)
    CompletableFuture<InstanceView> instance(
            @PathVariable String world,
            @PathVariable String spawner,
            @PathVariable int index,
            @Parameter(description = "An instant, or a duration ago such as 2h")
                    @RequestParam(required = false)
                    @Nullable
                    String time) {
        if (time != null) {
            HostedWorld hosted = worlds.named(world);
            return hosted.history()
                    .instanceAt(spawner, index, QueryValues.time("time", time, worlds.systemMillis()))
                    .thenCompose(then -> hosted.read((state, shards) -> InstanceView.inThePast(state, then)));
        }
        return worlds.named(world)
                .read((state, shards) -> InstanceView.of(
                        state, state.resources().spawner(spawner).instance(index)));
    }

    @Operation(summary = "Plant an instance. The same key again changes nothing")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content = @Content(schema = @Schema(implementation = WorldFileSchemas.PlantBody.class)))
    @PostMapping("/spawners/{spawner}/instances")
    CompletableFuture<InstanceView> plant(
            @PathVariable String world,
            @PathVariable String spawner,
            @RequestParam(required = false) @Nullable String player,
            @RequestParam(required = false) @Nullable List<String> groups,
            @RequestBody JsonNode body,
            CommandCall<PlantCommand.Plant, Instance> call) {
        HostedWorld hosted = worlds.named(world);
        var command = new PlantCommand.Plant(
                Fragments.planting(spawner, body.toString()), QueryValues.player(player, groups));
        return call.send(hosted, command, InstanceView.class, (instance, state) -> InstanceView.of(state, instance));
    }

    @Operation(summary = "Take a planted instance away")
    @DeleteMapping("/spawners/{spawner}/instances/{index}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    CompletableFuture<Void> removePlanted(
            @PathVariable String world,
            @PathVariable String spawner,
            @PathVariable int index,
            @RequestParam(required = false) @Nullable String player,
            @RequestParam(required = false) @Nullable List<String> groups,
            CommandCall<PlantCommand.Remove, Instance> call) {
        return call.send(
                worlds.named(world),
                new PlantCommand.Remove(new Target.Indexed(spawner, index, null), QueryValues.player(player, groups)));
    }

    @Operation(summary = "Sweep now, by the rules or by force")
    @PostMapping("/respawn")
    CompletableFuture<Respawned> respawn(
            @PathVariable String world,
            @RequestBody(required = false) @Nullable RespawnBody given,
            CommandCall<RespawnCommand.Respawn, Integer> call) {
        RespawnBody body = requireNonNullElse(given, new RespawnBody(null, null, null, null));
        if (body.indices() != null) {
            body.indices().forEach(index -> Require.present("each of indices", index));
        }
        Area area = body.area() == null ? null : body.area().toArea();
        boolean force = requireNonNullElse(body.force(), false);
        var command = new RespawnCommand.Respawn(body.spawner(), body.indices(), area, force);
        return call.send(worlds.named(world), command, Respawned.class, Respawned::new);
    }
}
