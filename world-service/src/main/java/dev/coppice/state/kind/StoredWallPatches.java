package dev.coppice.state.kind;

import dev.coppice.state.PieceKey;
import dev.coppice.state.Records;
import dev.coppice.state.Saved;
import dev.coppice.state.kind.MigrationReport.What;
import dev.coppice.state.kind.StoredKind.BackupDifference;
import dev.coppice.world.World;
import dev.coppice.world.WorldDefinition;
import dev.coppice.world.change.Change;
import dev.coppice.world.change.StateKind;
import dev.coppice.world.wall.Material;
import dev.coppice.world.wall.Wall;
import dev.coppice.world.wall.WallPatch;
import dev.coppice.world.wall.WallPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How walls have been changed in place: a piece for each. It holds only what differs, so a level edit can change the rest. */
final class StoredWallPatches implements StoredKind<Wall, Wall.Revision> {
    @Override
    public StateKind<Wall, Wall.Revision> kind() {
        return Wall.REVISION_KIND;
    }

    @Override
    public List<Saved.Kind> savedAs() {
        return List.of(Saved.Kind.KIND_WALL_PATCH);
    }

    @Override
    public void write(Change<Wall, Wall.Revision> change, Records records) {
        records.clear(pieceOf(change.key()));
        Wall.Revision revision = change.after();
        if (revision != null) {
            records.put(pieceOf(change.key()), encode(change.key().asBuilt(), revision));
        }
    }

    static Saved.WallPatch encode(WallPlan asBuilt, Wall.Revision revision) {
        WallPatch patch = WallPatch.between(asBuilt, revision.plan());
        var record = Saved.WallPatch.newBuilder().setMaxThickness(revision.maxThickness());
        Optional.ofNullable(patch.material())
                .ifPresent(material -> record.getMaterialBuilder()
                        .setName(material.name())
                        .setResistance(material.resistance())
                        .setThickness(material.thickness())
                        .setThreshold(material.threshold())
                        .setOverhang(material.overhang()));
        Optional.ofNullable(patch.owner()).ifPresent(record::setOwner);
        Optional.ofNullable(patch.tags())
                .ifPresent(tags -> record.getTagsBuilder().addAllNames(tags));
        Optional.ofNullable(patch.open()).ifPresent(record::setOpen);
        return record.build();
    }

    @Override
    public void restore(Records.Item item, World world, long savedAtMillis) {
        Saved.WallPatch record = item.as(Saved.WallPatch.parser());
        Wall wall = world.walls().named(item.name());
        world.walls().restorePatch(wall, decode(record, wall.material(), world.definition()), record.getMaxThickness());
    }

    static WallPatch decode(Saved.WallPatch record, Material grid, WorldDefinition world) {
        return new WallPatch(
                record.hasMaterial() ? decode(record.getMaterial(), grid, world) : null,
                record.hasOwner() ? record.getOwner() : null,
                record.hasTags() ? List.copyOf(record.getTags().getNamesList()) : null,
                record.hasOpen() ? record.getOpen() : null);
    }

    @Override
    public void migrate(MigrationContext migration) {
        migration.saved.items(Saved.Kind.KIND_WALL_PATCH).forEach(item -> {
            if (migration.walls.containsKey(item.name())) {
                Saved.WallPatch patch = item.as(Saved.WallPatch.parser());
                if (patch.hasMaterial()) {
                    migration.warnIfUnknown(patch.getMaterial().getName());
                }
                migration.keep(item, What.PATCHED_WALLS);
            } else {
                migration.report.drop(What.PATCHED_WALLS, item.name(), "the wall is gone");
            }
        });
    }

    @Override
    public void reportLoss(Records.Item item, BackupDifference difference, MigrationReport report) {
        report.drop(What.PATCHED_WALLS, item.name(), BackupDifference.CHANGED.reason());
    }

    @Override
    public boolean isWipedBy(Wipe wipe) {
        return wipe.has(Wipe.Part.WALLS);
    }

    static PieceKey pieceOf(Wall wall) {
        return PieceKey.of(Saved.Kind.KIND_WALL_PATCH, wall.name());
    }

    private static Material decode(Saved.WallPatch.Material record, Material grid, WorldDefinition world) {
        Material named = world.material(record.getName());
        return new Material(
                record.getName(),
                record.getResistance(),
                record.getThickness(),
                grid.cellSize(),
                grid.subdivision(),
                record.getThreshold(),
                record.getOverhang(),
                named == null ? null : named.mask(),
                named == null ? Map.of() : named.damageFactors());
    }
}
