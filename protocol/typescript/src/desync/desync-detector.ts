import { create } from "@bufbuild/protobuf";
import {
  type Probe,
  type ProbeReply,
  ProbeReplySchema,
  type ShardUpdate,
  UpdateKind,
} from "../generated/coppice_pb.js";
import type { ShardState } from "../state/shard-state.js";
import type { ShardObserver, ShardTable } from "../state/shard-table.js";
import type { Desync, DesyncReporter } from "./desync-reporter.js";

/** Every quiet shard is checked within this time, a few at each tick. */
const ROTATION_MILLIS = 4000;
const MAX_LISTED_SHARDS = 4096;

/** A shard is `settling` while data is arriving or a second hash check is due. */
export type ShardStatus = "settling" | "match" | "mismatch";

/**
 * Compares each shard with its published hash: when the hash arrives, and round-robin while the shard is quiet. A shard
 * that fails two checks is a desync.
 */
export class DesyncDetector implements ShardObserver {
  /** Shards that have failed one check, with the time of that check. */
  private readonly suspects = new Map<number, number>();
  private rotation: number[] = [];
  private rotationEndsAtMillis: number;
  private tickedAtMillis: number;

  constructor(
    private readonly shards: ShardTable,
    private readonly reporter: DesyncReporter,
    private readonly onDesync: (desync: Desync) => void,
    private readonly clock: () => number,
  ) {
    this.tickedAtMillis = clock();
    this.rotationEndsAtMillis = this.tickedAtMillis;
  }

  status(shard: ShardState): ShardStatus {
    if (this.reporter.mismatching.has(shard.id) && !shard.isBeingReplaced) return "mismatch";
    return shard.comparable && !this.suspects.has(shard.id) ? "match" : "settling";
  }

  /** Whether a shard's items may be wrong, so that a resume must ask for all of them. */
  isUntrusted(shard: ShardState): boolean {
    return shard.isBeingReplaced || this.reporter.mismatching.has(shard.id);
  }

  updated(shard: ShardState, kind: UpdateKind, sizeBytes: number): void {
    shard.bytes.add(sizeBytes, this.clock());
    if (kind === UpdateKind.LIVE) shard.liveBytes.add(sizeBytes, this.clock());
    if (kind === UpdateKind.REPLACE) {
      this.reporter.resent(shard.id);
      this.suspects.delete(shard.id);
    }
  }

  hashArrived(shard: ShardState): void {
    this.check(shard.id, true);
  }

  batchChecked(checked: readonly ShardState[], matches: boolean): void {
    if (matches) {
      for (const shard of checked) this.passed(shard);
      return;
    }
    // Any of them may be the wrong one. The audit brings each one's own hash.
    for (const shard of checked) {
      shard.comparable = false;
      shard.awaitsHash = true;
    }
    this.reporter.setViewSuspect(true);
  }

  dropped(shard: number): void {
    this.suspects.delete(shard);
    this.reporter.matches(shard);
  }

  unknown({ shard, hash, epoch }: ShardUpdate): void {
    if (!this.reporter.mismatching.has(shard)) {
      this.confirm({ shard, name: "", clientHash: 0, serverHash: hash ?? 0, epoch: Number(epoch) }, undefined);
    }
  }

  /** Returns whether the hash of the whole view matches. */
  checkView(publishedHash: number): boolean {
    // A shard is still settling here only if the batch with its hash was lost, so its last check is out of date.
    for (const shard of this.shards.byId.values()) if (!shard.comparable) shard.takeRunningHash();
    const matches = this.shards.computedHash() === publishedHash;
    if (matches || this.suspects.size + this.reporter.mismatching.size === 0) this.reporter.setViewSuspect(!matches);
    for (const shard of this.shards.byId.values()) {
      // A match cancels the audit, so this shard would get no hash. The view's vouches for it.
      shard.comparable ||= matches && shard.awaitsHash;
      // Only an audit brings a hash that was lost. Without it, the shard would never be checked again.
      if (!shard.comparable) this.reporter.setViewSuspect(true);
    }
    return matches;
  }

  tick(checkDelayMillis: number): void {
    const now = this.clock();
    for (const [id, failedAtMillis] of [...this.suspects]) {
      if (now - failedAtMillis >= checkDelayMillis) this.check(id, true);
    }
    if (this.rotation.length === 0 && now >= this.rotationEndsAtMillis) {
      this.rotation = this.shards.ids(() => true);
      this.rotationEndsAtMillis = now + ROTATION_MILLIS;
    }
    const share = (now - this.tickedAtMillis) / Math.max(1, this.rotationEndsAtMillis - this.tickedAtMillis);
    for (const id of this.rotation.splice(0, Math.ceil(this.rotation.length * share))) this.check(id, false);
    this.tickedAtMillis = now;
  }

  answer({ id, from }: Probe, publishedViewHash: number | undefined): ProbeReply {
    const { shards } = this;
    if (from) {
      return create(ProbeReplySchema, { id, snapshot: shards.byId.get(from.shard)?.snapshot(from.index) ?? {} });
    }
    const suspects = shards.ids((shard) => shard.rehash() !== shard.publishedHash && shard.comparable);
    const viewHash = shards.computedHash();
    const differs = publishedViewHash !== undefined && publishedViewHash !== viewHash;
    const listed = differs ? shards.ids((shard) => !shard.isEmpty).slice(0, MAX_LISTED_SHARDS) : [];
    return create(ProbeReplySchema, {
      id,
      viewHash,
      suspects: suspects.slice(0, MAX_LISTED_SHARDS),
      shards: listed,
      hashes: listed.map((shard) => shards.byId.get(shard)?.computedHash ?? 0),
    });
  }

  /** For a shard that may be new since this round of checks began, and has had no update to check. */
  addToRotation(shard: number): void {
    if (!this.rotation.includes(shard)) this.rotation.push(shard);
  }

  allDropped(): void {
    this.suspects.clear();
    this.reporter.allMatch();
  }

  reset(): void {
    this.suspects.clear();
  }

  private check(id: number, canConfirm: boolean): void {
    const shard = this.shards.byId.get(id);
    if (!shard?.comparable) return;
    if (shard.rehash() === shard.publishedHash) {
      this.passed(shard);
    } else if (!this.reporter.mismatching.has(id) && !this.suspects.has(id)) {
      this.suspects.set(id, this.clock());
    } else if (canConfirm && this.suspects.delete(id)) {
      const { store, computedHash, publishedHash, epoch } = shard;
      this.confirm({ shard: id, name: store.name, clientHash: computedHash, serverHash: publishedHash, epoch }, shard);
    }
  }

  private passed(shard: ShardState): void {
    this.dropped(shard.id);
    this.shards.removeIfEmpty(shard);
  }

  private confirm(desync: Desync, shard: ShardState | undefined): void {
    this.reporter.mismatch(desync, () => shard?.snapshot(0));
    this.onDesync(desync);
  }
}
