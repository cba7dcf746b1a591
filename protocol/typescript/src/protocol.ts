export const PROTOCOL_VERSION = 2;
/** Added to the shard number of a spawner's chunk `k`, it gives that of its range `k`. */
export const FIRST_RANGE_SHARD = 0x7f000000;
/** Planted instances have the shards from here up to the ranges: one for each square of ground. */
export const FIRST_PLANTED_SHARD = 0x60000000;
/** Planted instances are numbered from here, across all spawners. */
export const FIRST_PLANTED_INDEX = 10_000_000;
export const MAX_INDEX = 2 ** 31 - 1;
export const LIBRARY = "coppice-typescript 1.1.0";
export const CLIENT_MESSAGE_BYTES = 64 * 1024;
export const SERVER_MESSAGE_BYTES = 16 * 1024;
export const REQUESTS_PER_MESSAGE = 1024;

export const NORMAL_CLOSURE = 1000;
/** WebSocket's code for a link that ended without a close. */
export const BROKEN_LINK = 1006;

export function isPlantedShard(shard: number): boolean {
  return shard >= FIRST_PLANTED_SHARD && shard < FIRST_RANGE_SHARD;
}

/** The server sent something that makes no sense. Close the connection. */
export class MalformedError extends Error {
  override name = "MalformedError";
}

/** The client has ended for good. A request that fails with this may or may not have been applied. */
export class ClosedError extends Error {
  override name = "ClosedError";

  constructor(
    readonly code: number,
    readonly reason: string,
  ) {
    super(`closed with ${code}: ${reason}`);
  }
}
