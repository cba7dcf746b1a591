/** Metres. Z is up, and the axes are right-handed. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** An instance by index or key, or a point, which with a direction is a ray. */
export type Target =
  | { readonly spawner: string; readonly index: number; readonly layout?: number }
  | { readonly spawner: string; readonly key: string }
  | { readonly at: Vec3; readonly direction?: Vec3; readonly wall?: string };

/** What a hit deals: `amount` to an instance, and `depth` metres into a wall. It reaches `radius` metres. */
export interface Damage {
  readonly type: string;
  readonly amount: number;
  readonly depth?: number;
  readonly radius?: number;
}

/** For a tool that builds or plants at its target's point. */
export interface UseOptions {
  readonly yaw?: number;
  /** One of the player's groups. Without it, the player is the owner. */
  readonly owner?: string;
}
