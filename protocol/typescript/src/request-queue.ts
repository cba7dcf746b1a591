import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type Answer, AnswerSchema, Outcome, type Request, RequestSchema } from "./generated/coppice_pb.js";
import { CLIENT_MESSAGE_BYTES, REQUESTS_PER_MESSAGE } from "./protocol.js";
import type { Vec3 } from "./targets.js";

/** The bound on unsent requests, and on unanswered ones. Reaching it means that the server is not keeping up. */
const CAPACITY = 4096;
const FIELD_OVERHEAD_BYTES = 4;

/** Any kind of request, such as `{ case: "repairWall", value: "gate" }`. */
export type RequestKind = NonNullable<MessageInitShape<typeof RequestSchema>["kind"]>;

/** For a game server's request that builds, changes or plants. */
export interface RequestOptions {
  /** The player whose rights are checked. With none, nothing is. */
  readonly player?: string;
  /** That player's groups, or those of a hit's player. */
  readonly groups?: readonly string[];
  /** Refuse if the wall has changed since this epoch or world version. */
  readonly ifEpoch?: number | bigint;
}

interface Sized {
  readonly request: Request;
  readonly bytes: number;
}

interface PendingRequest extends Sized {
  /** Whether it was resent after a reconnect, so the server may already have applied it. */
  resent: boolean;
  resolve(answer: Answer): void;
  reject(why: Error): void;
}

/** Unsent and unanswered requests, and the positions to replay after a reconnect. */
export class RequestQueue {
  private unsent: Sized[] = [];
  private deferred: Sized[] = [];
  private readonly unanswered = new Map<bigint, PendingRequest>();
  /** A game server's players, where they were last reported. */
  private readonly reports = new Map<string, Sized>();
  private position: Vec3 | undefined;
  private teleports = 0;
  private lastSequence = 0n;
  /** From a disconnect until the next welcome, which says whether requests are still for the same world. */
  private awaitingWelcome = false;

  get isEmpty(): boolean {
    return this.unsent.length === 0;
  }

  submit(kind: RequestKind, options?: RequestOptions): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.unanswered.size >= CAPACITY) throw new RangeError(`${CAPACITY} requests are waiting for their answers`);
      const pending = sized(kind, this.lastSequence + 1n, options);
      this.send(pending);
      this.unanswered.set(++this.lastSequence, { ...pending, resent: false, resolve, reject });
    });
  }

  move({ x, y, z }: Vec3): void {
    this.send(this.moveTo({ x, y, z }));
    this.position = { x, y, z };
  }

  teleported(to: Vec3, teleports: number): void {
    this.teleports = teleports;
    this.position = to;
  }

  report(player: string, at: Vec3 | undefined, viewRadius = 0): void {
    const report = sized({
      case: "reportPlayer",
      value: { player, at: at && { x: at.x, y: at.y, z: at.z }, viewRadius },
    });
    this.send(report);
    if (at) this.reports.set(player, report);
    else this.reports.delete(player);
  }

  /** As many as fit in that many bytes. */
  take(roomBytes: number): Request[] {
    let room = roomBytes;
    let count = 0;
    for (const { bytes } of this.unsent) {
      room -= bytes;
      if (room < 0 || count === REQUESTS_PER_MESSAGE) break;
      count++;
    }
    return this.unsent.splice(0, count).map(({ request }) => request);
  }

  answer(answer: Answer): void {
    const pending = this.unanswered.get(answer.sequence);
    if (pending?.resent && answer.outcome === Outcome.UNAVAILABLE) {
      // The first copy may have been applied, so retry under the same sequence. A new request could apply twice.
      this.deferred.push(pending);
    } else if (pending) {
      this.unanswered.delete(answer.sequence);
      pending.resolve(answer);
    }
  }

  retryDeferred(most: number): void {
    this.unsent.push(...this.deferred.splice(0, most));
  }

  disconnected(): void {
    this.awaitingWelcome = true;
    this.deferred = [];
    this.unsent = [];
    this.teleports = 0;
    for (const pending of this.unanswered.values()) pending.resent = true;
  }

  /** The player's position goes with the hello, since its view depends on it. */
  reconnecting(): void {
    if (this.awaitingWelcome && this.position) this.unsent = [this.moveTo(this.position)];
  }

  /** Resends the unanswered requests. The server deduplicates them by sequence. */
  welcomed(): void {
    if (this.awaitingWelcome) this.unsent = [...this.unsent, ...this.reports.values(), ...this.unanswered.values()];
    this.awaitingWelcome = false;
  }

  expireAll(): void {
    const message = "the world has been made anew since this was asked";
    for (const sequence of [...this.unanswered.keys()]) {
      this.answer(create(AnswerSchema, { sequence, outcome: Outcome.EXPIRED, message }));
    }
  }

  failAll(why: Error): void {
    for (const pending of this.unanswered.values()) pending.reject(why);
    this.unanswered.clear();
    this.unsent = [];
  }

  private moveTo(to: Vec3): Sized {
    return sized({ case: "move", value: { to, teleports: this.teleports } });
  }

  private send(next: Sized): void {
    if (next.bytes > CLIENT_MESSAGE_BYTES) throw new RangeError(`a request must fit in ${CLIENT_MESSAGE_BYTES} bytes`);
    if (this.unsent.length >= CAPACITY + this.reports.size)
      throw new RangeError(`${CAPACITY} requests are waiting to be sent`);
    if (!this.awaitingWelcome) this.unsent.push(next);
    else if (next.request.kind.case === "move") this.unsent = [next];
  }
}

function sized(kind: RequestKind, sequence = 0n, { player = "", groups = [], ifEpoch }: RequestOptions = {}): Sized {
  const request = create(RequestSchema, { sequence, kind, player, groups: [...groups] });
  if (ifEpoch !== undefined) request.ifEpoch = BigInt(ifEpoch);
  return { request, bytes: toBinary(RequestSchema, request).length + FIELD_OVERHEAD_BYTES };
}
