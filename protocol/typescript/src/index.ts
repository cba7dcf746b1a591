export { CoppiceClient } from "./client.js";
export { hex } from "./codec/hashes.js";
export { ClientCore, type CoreSurroundings } from "./core.js";
export type { ShardStatus } from "./desync/desync-detector.js";
export type { Desync } from "./desync/desync-reporter.js";
export { Engine, type Quaternion } from "./engine.js";
export {
  type Answer,
  type BlockingCheck,
  CloseCode,
  type DamageFactor,
  type DryRun,
  type Event as FeedEvent,
  type EventInstance,
  type EventWall,
  type Layout,
  LayoutSchema,
  type Material,
  Outcome,
  type Placements,
  type Planted,
  type ResourceType,
  type Reward,
  type Spawner,
  type TargetResult,
  type Tool,
  type Wait,
  type Wall,
} from "./generated/coppice_pb.js";
export type { Box } from "./geometry/collider-boxes.js";
export { type FallenPiece, fallenPieces } from "./geometry/fallen-pieces.js";
export { InstanceFinder } from "./geometry/instance-finder.js";
export type { Mesh } from "./geometry/mesh.js";
export type { RayHit } from "./geometry/raycast.js";
export { WallFrame } from "./geometry/wall-frame.js";
export { WallGeometry } from "./geometry/wall-geometry.js";
export type { ClientListener } from "./listener.js";
export type { ClientOptions, Role, TokenSource, View } from "./options.js";
export { type Placement, type PlacementCache, PlacementSource, placement } from "./placements.js";
export { ClosedError, MalformedError } from "./protocol.js";
export type { RequestKind, RequestOptions } from "./request-queue.js";
export type {
  Batch,
  CellChange,
  Impact,
  InstanceChange,
  InstanceState,
  PlantedChange,
  WallCell,
  WallChange,
  WallRedefinition,
} from "./state/batch.js";
export { stateOf } from "./state/batch.js";
export type { Replica } from "./state/replica.js";
export type { LinkStats, NetStats, ShardStats } from "./stats.js";
export type { Damage, Target, UseOptions, Vec3 } from "./targets.js";
