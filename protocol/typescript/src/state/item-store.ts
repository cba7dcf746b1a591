import { create, equals, toBinary } from "@bufbuild/protobuf";
import { BitReader } from "../codec/bits.js";
import { decodeCells, encodeCells, HOLE } from "../codec/cells.js";
import { itemHash, plus, worldHashTerm } from "../codec/hashes.js";
import { decodeInstances, encodeInstances, instanceValue } from "../codec/instances.js";
import type { Item, ItemUpdate, Value } from "../codec/items.js";
import { encodePlanted, parsePlanted, readPlanted } from "../codec/planted.js";
import { PlantedSchema, type Spawner, type Wall, WallSchema } from "../generated/coppice_pb.js";
import { MAX_INDEX, MalformedError } from "../protocol.js";
import { type Batch, stateOf, WallCell } from "./batch.js";

const GONE = 3;
const MAX_SUBDIVISION = 8;

/** The items of one spawner or one wall that differ from the layout, or all the planted instances, by index. */
export abstract class ItemStore {
  readonly items = new Map<number, Uint8Array>();

  /** `size` is how many items there can be. */
  constructor(
    readonly name: string,
    readonly size: number,
  ) {}

  /** In each of a wall's cells, or 0 for a spawner. */
  abstract readonly subCells: number;

  abstract decode(encoded: Uint8Array): ItemUpdate[];
  abstract encode(items: readonly Item[]): Uint8Array;
  /** A value for an item other than the one that it has. */
  abstract corrupted(index: number): Value;
  abstract shareOfWorldHash(hash: number): number;
  abstract report(batch: Batch, index: number, before: Value, after: Value, live: boolean): void;

  /** What its shard's hash has besides the items. */
  get definitionHash(): number {
    return 0;
  }

  /** From the items themselves: a running sum would miss corruption. */
  hash(indices: Iterable<number> = this.items.keys()): number {
    let sum = 0;
    for (const index of indices) {
      const value = this.items.get(index);
      if (value) sum = plus(sum, itemHash(index, value));
    }
    return sum;
  }
}

export class SpawnerItemStore extends ItemStore {
  readonly subCells = 0;

  constructor(readonly spawner: Spawner) {
    super(spawner.name, spawner.instances);
  }

  decode(encoded: Uint8Array): ItemUpdate[] {
    return decodeInstances(encoded, this.size);
  }

  encode(items: readonly Item[]): Uint8Array {
    return encodeInstances(items);
  }

  corrupted(index: number): Value {
    return this.items.has(index) ? undefined : instanceValue(GONE);
  }

  shareOfWorldHash(hash: number): number {
    return worldHashTerm("s", this.name, hash);
  }

  report(batch: Batch, index: number, before: Value, after: Value, live: boolean): void {
    batch.instances.push({
      spawner: this.name,
      index,
      before: stateOf(before?.[0] ?? 0),
      after: stateOf(after?.[0] ?? 0),
      live,
    });
  }
}

export class PlantedItemStore extends ItemStore {
  readonly subCells = 0;

  constructor() {
    super("(planted)", MAX_INDEX);
  }

  decode(encoded: Uint8Array): ItemUpdate[] {
    return encoded.length === 0 ? [] : readPlanted(new BitReader(encoded));
  }

  encode(items: readonly Item[]): Uint8Array {
    return encodePlanted(items);
  }

  corrupted(index: number): Value {
    return this.items.has(index) ? undefined : toBinary(PlantedSchema, create(PlantedSchema, { state: GONE }));
  }

  shareOfWorldHash(hash: number): number {
    return worldHashTerm("p", "", hash);
  }

  report(batch: Batch, index: number, before: Value, after: Value, live: boolean): void {
    batch.planted.push({ index, before: before && parsePlanted(before), after: after && parsePlanted(after), live });
  }
}

export class WallItemStore extends ItemStore {
  readonly subCells: number;
  /** Whether the server has said that it is removed. */
  removed = false;
  /** Whether it is the current wall of this name, which is the one that the game sees. */
  stands = false;
  /** As it first came, which for a wall of the layout is what it goes back to. */
  readonly original: Wall;

  constructor(
    public wall: Wall,
    readonly inLayout: boolean,
  ) {
    super(wall.name, wall.columns * wall.rows);
    if (wall.subdivision < 1 || wall.subdivision > MAX_SUBDIVISION) {
      throw new MalformedError(`a wall has a subdivision of ${wall.subdivision}`);
    }
    if (this.size < 1 || this.size >= 2 ** 31) {
      throw new MalformedError(`a wall has a grid of ${wall.columns} by ${wall.rows}`);
    }
    this.subCells = wall.subdivision ** 2;
    this.original = wall;
  }

  override get definitionHash(): number {
    return this.wall.definitionHash;
  }

  redefine(after: Wall, batch: Batch, live: boolean): void {
    const before = this.wall;
    if (this.stands && !equals(WallSchema, before, after)) batch.redefinedWalls.push({ before, after, live });
    this.wall = after;
  }

  /** From 0 to 1. */
  shareLeft(): number {
    const { columns, rows, openings } = this.wall;
    const absent = new Set<number>();
    for (let at = 0; at + 3 < openings.length; at += 4) {
      const [left = 0, bottom = 0, width = 0, height = 0] = openings.slice(at, at + 4);
      for (let row = bottom; row < Math.min(rows, bottom + height); row++) {
        for (let column = left; column < Math.min(columns, left + width); column++) absent.add(row * columns + column);
      }
    }
    let missing = 0;
    for (const value of this.items.values()) {
      const cell = new WallCell(value);
      for (let subCell = 0; subCell < this.subCells; subCell++) missing += HOLE - cell.left(subCell);
    }
    return Math.max(0, 1 - missing / (HOLE * this.subCells * Math.max(1, this.size - absent.size)));
  }

  /** Whether items that were decoded for the other would fit this. */
  isShapedLike(other: ItemStore): boolean {
    return (
      other instanceof WallItemStore &&
      other.name === this.name &&
      other.size === this.size &&
      other.subCells === this.subCells
    );
  }

  decode(encoded: Uint8Array): ItemUpdate[] {
    return decodeCells(encoded, this.size, this.subCells);
  }

  encode(items: readonly Item[]): Uint8Array {
    return encodeCells(items);
  }

  corrupted(index: number): Value {
    return this.items.has(index) ? undefined : new Uint8Array(1 + 2 * this.subCells).fill(HOLE, 1);
  }

  shareOfWorldHash(hash: number): number {
    const presence = this.removed
      ? worldHashTerm("-", this.name, 1)
      : this.inLayout
        ? 0
        : worldHashTerm("+", this.name, 1);
    return plus(worldHashTerm("w", this.name, hash), presence);
  }

  report(batch: Batch, cell: number, before: Value, after: Value, live: boolean): void {
    if (this.stands) {
      batch.cells.push({ wall: this.name, cell, before: new WallCell(before), after: new WallCell(after), live });
    }
  }
}
