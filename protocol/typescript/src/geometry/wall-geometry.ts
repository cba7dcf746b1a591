import type { Answer, Wall } from "../generated/coppice_pb.js";
import { type Batch, WallCell } from "../state/batch.js";
import type { Replica } from "../state/replica.js";
import type { Damage, Vec3 } from "../targets.js";
import { type Box, colliderBoxes, MIN_GAP_METRES } from "./collider-boxes.js";
import { HitEstimate, type PredictedCells } from "./hit-estimate.js";
import { joinMeshes, type Mesh } from "./mesh.js";
import { meshIntact, WallMesher } from "./wall-mesher.js";
import { WallShape } from "./wall-shape.js";

/** Beyond this, the oldest is dropped. */
const MAX_PREDICTIONS = 64;

interface Prediction {
  readonly cells: PredictedCells;
  readonly versionBefore: number;
  /** The world version that shows the real hit, once it has been answered. */
  shownAt: number;
}

/**
 * The meshes and colliders of a replica's walls, with the player's own hits shown before the server has answered. It
 * only reads the replica, so no prediction enters a hash. Asking for a wall that does not stand throws a `RangeError`.
 */
export class WallGeometry {
  /** A wall that stands is in one of these two once its mesh has been asked for. */
  private readonly meshers = new Map<string, WallMesher>();
  private readonly intactMeshes = new Map<string, Mesh>();
  private readonly predictions = new Map<number, Prediction>();
  /** At most the walls that stand now, and those that stood at the last `update`. */
  private readonly changed: Set<string>;
  /** Those of `changed` that did not stand at the last `update`. */
  private readonly appeared = new Set<string>();
  private lastPrediction = 0;

  constructor(private readonly world: Replica) {
    this.changed = new Set(world.walls().map((wall) => wall.name));
  }

  /** Call it with every batch. */
  apply(batch: Batch): void {
    for (const { wall, built } of batch.walls) {
      for (const prediction of this.predictions.values()) prediction.cells.delete(wall.name);
      if (built && !this.changed.has(wall.name)) this.appeared.add(wall.name);
      this.forget(wall.name);
      if (!built && this.appeared.delete(wall.name)) this.changed.delete(wall.name);
    }
    if (batch.reset) for (const id of this.predictions.keys()) this.cancel(id);
    for (const { after } of batch.redefinedWalls) this.forget(after.name);
    for (const { wall, cell, after } of batch.cells) {
      this.invalidate(wall, cell);
      // A wall that is whole again goes back to one patch.
      if (after.intact && this.meshers.has(wall) && !this.world.isDamaged(wall)) this.forget(wall);
    }
  }

  /**
   * Call it on every frame. It returns the sorted names of the walls that have appeared, changed or gone since the last
   * call, and at first those of all walls. A wall that has both come and gone since then is left out.
   */
  update(): string[] {
    const version = this.world.version;
    for (const [id, { shownAt, versionBefore }] of this.predictions) {
      // The version goes back only when the client starts afresh.
      if (version >= shownAt || version < versionBefore) this.cancel(id);
    }
    const names = [...this.changed].sort();
    this.changed.clear();
    this.appeared.clear();
    return names;
  }

  /** What is left of a wall, as one closed mesh. */
  mesh(wall: string): Mesh {
    return joinMeshes(this.meshPatches(wall));
  }

  /** The same triangles in up to 144 parts. A part that has not changed is the same object as before. */
  meshPatches(wall: string): Mesh[] {
    const known = this.meshers.get(wall);
    if (known) return known.patches();
    const shape = this.shown(this.standing(wall));
    if (this.world.isDamaged(wall) || [...this.predictions.values()].some(({ cells }) => cells.has(wall))) {
      const mesher = new WallMesher(shape);
      this.meshers.set(wall, mesher);
      return mesher.patches();
    }
    const mesh = this.intactMeshes.get(wall) ?? meshIntact(shape);
    this.intactMeshes.set(wall, mesh);
    return [mesh];
  }

  /** A few boxes for a physics engine. They ignore predictions, and close gaps narrower than `minGap` metres. */
  boxes(wall: string, minGap: number = MIN_GAP_METRES): Box[] {
    return colliderBoxes(new WallShape(this.standing(wall), (cell) => this.world.cell(wall, cell)), minGap);
  }

  /**
   * Shows a hit at once: a blast at a point if the damage has a radius, and otherwise a round that is fired from there.
   * Pass the number that it returns to `settle` or `cancel`.
   */
  predict(damage: Damage, at: Vec3, direction?: Vec3): number {
    const estimate = new HitEstimate(this.world, (wall) => this.shown(wall), damage);
    if (damage.radius) estimate.addBlast(at, damage.radius);
    else if (direction) estimate.addRound(at, direction);
    const id = ++this.lastPrediction;
    this.cancel(id - MAX_PREDICTIONS);
    this.predictions.set(id, { cells: estimate.cells, versionBefore: this.world.version, shownAt: Infinity });
    this.invalidateAll(estimate.cells);
    return id;
  }

  /** Keeps a prediction until the server's own cells have arrived. After a refusal, the next `update` drops it. */
  settle(prediction: number, answer: Pick<Answer, "version">): void {
    const pending = this.predictions.get(prediction);
    if (pending) pending.shownAt = Number(answer.version);
  }

  /** Drops a prediction now, as when its request has failed. */
  cancel(prediction: number): void {
    const pending = this.predictions.get(prediction);
    this.predictions.delete(prediction);
    if (!pending) return;
    this.invalidateAll(pending.cells);
    for (const wall of pending.cells.keys()) {
      if (this.world.wall(wall) && !this.world.isDamaged(wall)) this.forget(wall);
    }
  }

  private standing(name: string): Wall {
    const wall = this.world.wall(name);
    if (!wall) throw new RangeError(`there is no wall named '${name}'`);
    return wall;
  }

  private shown(wall: Wall): WallShape {
    return new WallShape(wall, (index) => {
      let cell = this.world.cell(wall.name, index);
      for (const { cells } of this.predictions.values()) {
        const predicted = cells.get(wall.name)?.get(index);
        if (predicted) cell = deeperOf(cell, predicted);
      }
      return cell;
    });
  }

  private invalidateAll(cells: PredictedCells): void {
    for (const [wall, ofWall] of cells) {
      for (const cell of ofWall.keys()) this.invalidate(wall, cell);
    }
  }

  private invalidate(wall: string, cell: number): void {
    this.meshers.get(wall)?.invalidate(cell);
    this.intactMeshes.delete(wall);
    this.changed.add(wall);
  }

  private forget(wall: string): void {
    this.meshers.delete(wall);
    this.intactMeshes.delete(wall);
    this.changed.add(wall);
  }
}

/** Not the sum, since the server's cell can already hold the same hit. */
function deeperOf(cell: WallCell, predicted: Uint8Array): WallCell {
  const subCells = predicted.length >> 1;
  const bytes = predicted.slice();
  for (let subCell = 0; subCell < subCells; subCell++) {
    bytes[1 + subCell] = Math.max(cell.front(subCell), bytes[1 + subCell] ?? 0);
    bytes[1 + subCells + subCell] = Math.max(cell.back(subCell), bytes[1 + subCells + subCell] ?? 0);
  }
  return new WallCell(bytes);
}
