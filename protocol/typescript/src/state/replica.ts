import { plus } from "../codec/hashes.js";
import { parsePlanted } from "../codec/planted.js";
import type { Layout, Material, Planted, Spawner, Wall } from "../generated/coppice_pb.js";
import { type RayHit, raycast } from "../geometry/raycast.js";
import { WallShape } from "../geometry/wall-shape.js";
import { FIRST_PLANTED_INDEX } from "../protocol.js";
import type { Vec3 } from "../targets.js";
import { type InstanceState, stateOf, WallCell } from "./batch.js";
import type { ItemStore, WallItemStore } from "./item-store.js";
import { sorted } from "./shard-state.js";
import type { ShardTable } from "./shard-table.js";

/**
 * The client's copy of the world. Outside its view, everything reads as the layout has it. Asking for the items of a
 * spawner or a wall that it does not know throws a `RangeError`.
 */
export class Replica {
  /** The spawners that this game was built for another layout of. The server sends nothing about them. */
  readonly staleSpawners: ReadonlySet<string>;

  constructor(
    /** The world's types, spawners, walls and tools. */
    readonly layout: Layout,
    builtFor: ReadonlyMap<string, number>,
    private readonly shards: ShardTable,
    private readonly currentVersion: () => number,
    private readonly materials: () => readonly Material[],
  ) {
    const stale = [...builtFor].filter(([name, hash]) => this.spawner(name)?.layoutHash !== hash);
    this.staleSpawners = new Set(stale.map(([name]) => name));
  }

  /** It holds every change in its view up to this world version, which is 0 until the client has caught up. */
  get version(): number {
    return this.currentVersion();
  }

  /** The walls that stand now: the layout's, less those removed, and those built since. */
  walls(): Wall[] {
    return this.shards.walls
      .all()
      .filter((wall) => wall.stands)
      .map(({ wall }) => wall);
  }

  /** The wall that stands under this name, if there is one. */
  wall(name: string): Wall | undefined {
    return this.shards.walls.standing(name)?.wall;
  }

  /** The layout's spawner of this name, if there is one. */
  spawner(name: string): Spawner | undefined {
    return this.shards.spawners.get(name)?.spawner;
  }

  /** A planted instance that the client does not hold is `removed`. */
  state(spawner: string, index: number): InstanceState {
    const { items } = this.ofSpawner(spawner);
    if (index < FIRST_PLANTED_INDEX) return stateOf(items.get(index)?.[0] ?? 0);
    const instance = this.plantedInstance(index);
    return instance ? stateOf(instance.state) : "removed";
  }

  /** The indices of the planted instances in view, of all spawners, sorted. */
  planted(): number[] {
    return sorted(this.shards.planted.items.keys());
  }

  /** The planted instance with this index, if it is in view. */
  plantedInstance(index: number): Planted | undefined {
    const value = this.shards.planted.items.get(index);
    return value && parsePlanted(value);
  }

  /** The share of a wall's material that is left, which is 0 once it is wholly destroyed. It reads each damaged cell. */
  shareLeft(wall: string): number {
    return this.ofWall(wall).shareLeft();
  }

  /** The indices of a spawner's instances that are not standing, sorted. */
  hidden(spawner: string): number[] {
    return sorted(this.ofSpawner(spawner).items.keys());
  }

  /** Cell `row * columns + column`. */
  cell(wall: string, cell: number): WallCell {
    return new WallCell(this.ofWall(wall).items.get(cell));
  }

  /** The indices of a wall's cells that are not intact, sorted. */
  damagedCells(wall: string): number[] {
    return sorted(this.ofWall(wall).items.keys());
  }

  /** Whether any of a wall's cells is not intact. */
  isDamaged(wall: string): boolean {
    return this.ofWall(wall).items.size > 0;
  }

  /** The first wall material between two points. It is what the server would answer, for the walls in view. */
  raycast(from: Vec3, to: Vec3): RayHit | undefined {
    return raycast(this.walls(), (wall) => new WallShape(wall, (cell) => this.cell(wall.name, cell)), from, to);
  }

  /** The world's material of this name, if the server has described it. */
  material(name: string): Material | undefined {
    return this.materials().find((material) => material.name === name);
  }

  /** The world hash of what it holds. This reads every changed item. */
  hash(): number {
    const stores: ItemStore[] = [...this.shards.spawners.values(), ...this.shards.walls.all(), this.shards.planted];
    return stores.reduce(
      (sum, store) => plus(sum, store.shareOfWorldHash(plus(store.hash(), store.definitionHash))),
      0,
    );
  }

  private ofSpawner(name: string): ItemStore {
    return this.shards.spawners.get(name) ?? unknown("spawner", name);
  }

  private ofWall(name: string): WallItemStore {
    return this.shards.walls.standing(name) ?? unknown("wall", name);
  }
}

function unknown(kind: string, name: string): never {
  throw new RangeError(`there is no ${kind} named '${name}'`);
}
