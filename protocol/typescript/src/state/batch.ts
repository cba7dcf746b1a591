import { HOLE } from "../codec/cells.js";
import type { Value } from "../codec/items.js";
import type { Planted, Wall } from "../generated/coppice_pb.js";
import type { Vec3 } from "../targets.js";

/** Hide an instance in every state but `standing`. `unknown` is a state from a newer server. */
export type InstanceState = "standing" | "active" | "depleted" | "gone" | "removed" | "unknown";

const STATES: readonly InstanceState[] = ["standing", "active", "depleted", "gone", "removed"];

/** What the `state` of a planted instance, or of an instance in an event, stands for. */
export function stateOf(code: number): InstanceState {
  return STATES[code] ?? "unknown";
}

/** One cell of a wall. Erosion is in 255ths of the thickness. Sub-cell `row * subdivision + column` counts from the origin. */
export class WallCell {
  constructor(private readonly bytes: Value) {}

  get intact(): boolean {
    return this.bytes === undefined;
  }

  /** Whether it lost its support, rather than being shot away. */
  get fallen(): boolean {
    return (this.bytes?.[0] ?? 0) !== 0;
  }

  front(subCell: number): number {
    return this.bytes?.[1 + subCell] ?? 0;
  }

  back(subCell: number): number {
    return this.bytes?.[1 + (this.bytes.length >> 1) + subCell] ?? 0;
  }

  /** The 255ths of the thickness that a sub-cell still has. */
  left(subCell: number): number {
    return Math.max(0, HOLE - this.front(subCell) - this.back(subCell));
  }

  isHole(subCell: number): boolean {
    return this.left(subCell) === 0;
  }

  /** Its bytes in hex, or `intact`. */
  toString(): string {
    if (!this.bytes) return "intact";
    return Array.from(this.bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }
}

interface Change {
  /** Play effects only if this is set. Otherwise the client is catching up. */
  readonly live: boolean;
}

export interface InstanceChange extends Change {
  readonly spawner: string;
  readonly index: number;
  readonly before: InstanceState;
  readonly after: InstanceState;
}

export interface CellChange extends Change {
  readonly wall: string;
  readonly cell: number;
  readonly before: WallCell;
  readonly after: WallCell;
}

/** A wall that has been built, or else removed with all its cells. */
export interface WallChange extends Change {
  readonly wall: Wall;
  readonly built: boolean;
}

/** A wall whose material, thickness, owner, tags or open state has changed. Its grid and its cells stay. */
export interface WallRedefinition extends Change {
  readonly before: Wall;
  readonly after: Wall;
}

/** A planted instance that has appeared, grown, changed state or gone. Leaving the view counts as going. */
export interface PlantedChange extends Change {
  readonly index: number;
  readonly before: Planted | undefined;
  readonly after: Planted | undefined;
}

/** A hit that has just landed on a wall or an instance. With neither, it is the centre of a blast. */
export interface Impact {
  readonly at: Vec3;
  /** The way that it was travelling, of length 1, if that is known. */
  readonly direction: Vec3 | undefined;
  readonly damageType: string;
  readonly wall: string | undefined;
  readonly spawner: string | undefined;
  readonly index: number | undefined;
  /** Whether it was made by or for this client's player. For a game server, whether it sent the hit. */
  readonly own: boolean;
  /** Who made it, if the world allows that to be known. */
  readonly player: string | undefined;
  /** False if what it reached took no damage, so show sparks rather than debris. */
  readonly damaged: boolean;
  /** Whether a round came out of the other side of the wall. */
  readonly pierced: boolean;
  /** Of the blast that it belongs to, in metres, or else 0. */
  readonly radius: number;
}

/** What one message from the server changed. Apply `walls`, in order, before `redefinedWalls` and `cells`. */
export interface Batch {
  instances: InstanceChange[];
  walls: WallChange[];
  cells: CellChange[];
  redefinedWalls: WallRedefinition[];
  /** They are in no spawner's placements, and are never among `instances`. */
  planted: PlantedChange[];
  /** Oldest first. There are none unless the `impacts` option is set. */
  impacts: Impact[];
  /**
   * Whether the world has been reset to its layout. The changes that this made are listed first, and are not live. A
   * batch that says so is delivered even if it changes nothing.
   */
  reset: boolean;
}

export function emptyBatch(): Batch {
  return { instances: [], walls: [], cells: [], redefinedWalls: [], planted: [], impacts: [], reset: false };
}
