import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { hex } from "./codec/hashes.js";
import { EventFeed } from "./event-feed.js";
import {
  type Answer,
  type ClientMessage,
  ClientMessageSchema,
  type Hello,
  HelloSchema,
  type Layout,
  type LayoutPage,
  LayoutSchema,
  Outcome,
  ServerMessageSchema,
  type TargetSchema,
  ViewSchema,
  type Welcome,
  Role as WireRole,
  type View as WireView,
} from "./generated/coppice_pb.js";
import type { ClientListener } from "./listener.js";
import type { ClientOptions, Role, View } from "./options.js";
import { CLIENT_MESSAGE_BYTES, ClosedError, LIBRARY, MalformedError, PROTOCOL_VERSION } from "./protocol.js";
import { Rate } from "./rate.js";
import { ReplicaUpdater } from "./replica-updater.js";
import { type RequestKind, type RequestOptions, RequestQueue } from "./request-queue.js";
import type { Replica } from "./state/replica.js";
import type { NetStats } from "./stats.js";
import type { Damage, Target, UseOptions, Vec3 } from "./targets.js";
import { TokenState } from "./token-state.js";

const MAX_LAYOUT_BYTES = 256 << 20;
/** Three heartbeats. */
const SILENCE_MILLIS = 15_000;
/** One heartbeat and a margin. In a cluster, another node has the world of a frozen one by then. */
const CLUSTER_SILENCE_MILLIS = 6500;
/** Half of a player's request rate, so that retrying through an outage never gets it closed. */
const PLAYER_RETRIES_PER_TICK = 10;
const MAX_CIRCLES = 1024;
const ROLES: Readonly<Record<Role, WireRole>> = {
  player: WireRole.PLAYER,
  observer: WireRole.OBSERVER,
  server: WireRole.SERVER,
};

/** The clock, platform name and logger that a core uses. */
export interface CoreSurroundings {
  /** Milliseconds that never run backwards. */
  readonly clock?: () => number;
  readonly platform?: string;
  /** Takes each DESYNC line. */
  readonly log?: (line: string) => void;
}

/**
 * A client with no I/O. Give it the server's messages, call `tick` about ten times a second, and send what `nextMessage`
 * returns. It outlives its connections: after `disconnected`, its next message is a hello that resumes.
 */
export class ClientCore {
  private readonly clock: () => number;
  private readonly hello: Hello;
  private readonly builtFor: ReadonlyMap<string, number>;
  private readonly token: TokenState;
  private readonly requests = new RequestQueue();
  private readonly feed: EventFeed;
  private readonly bytesIn = new Rate();
  private readonly bytesOut = new Rate();
  private layout: Layout | undefined;
  private layoutPages: Uint8Array[] = [];
  private layoutBytes = 0;
  private view: WireView;
  private viewSent = false;
  private helloSent = false;
  private connected = false;
  private welcome: Welcome | undefined;
  private updater: ReplicaUpdater | undefined;
  private ended: ClosedError | undefined;
  private lastReceivedAtMillis = 0;
  private reconnects = 0;
  private redirectedTo = "";
  private otherNodes: readonly string[] = [];

  constructor(
    private readonly options: ClientOptions,
    private readonly listener: ClientListener = {},
    private readonly surroundings: CoreSurroundings = {},
  ) {
    this.clock = surroundings.clock ?? (() => performance.now());
    this.builtFor = new Map(Object.entries(options.builtFor ?? {}).map(([name, hash]) => [name, hash >>> 0]));
    this.token = new TokenState(typeof options.token === "string" ? options.token : "");
    this.layout = options.cachedLayout;
    this.feed = new EventFeed(listener);
    this.view = this.checked(options.view ?? {});
    const [random = 0n] = crypto.getRandomValues(new BigUint64Array(1));
    this.hello = create(HelloSchema, {
      protocolVersion: PROTOCOL_VERSION,
      world: options.world,
      role: ROLES[options.role],
      subject: options.subject,
      build: options.build,
      platform: surroundings.platform,
      library: LIBRARY,
      builtFor: [...this.builtFor].map(([spawner, hash]) => ({ spawner, hash })),
      senderId: (random >> 11n) | 1n,
      tools: [...(options.tools ?? [])],
      groups: [...(options.groups ?? [])],
      fastResync: options.fastResync ?? true,
      impacts: options.impacts,
    });
    if (options.startAt) this.requests.move(options.startAt);
  }

  /** Whether the layout is known. */
  get hasJoined(): boolean {
    return this.updater !== undefined;
  }

  /** Whether this connection has been welcomed, and the layout is known. */
  get isConnected(): boolean {
    return this.connected;
  }

  /** The world as this client holds it. Throws before the join. */
  get world(): Replica {
    return this.joined().replica;
  }

  /** The number by which the server's routes know the latest connection, or 0 before the join. */
  get clientId(): number {
    return Number(this.welcome?.clientId ?? 0n);
  }

  /** Who the server takes this client for. */
  get subject(): string {
    return this.welcome?.subject ?? this.hello.subject;
  }

  get bytesReceived(): number {
    return this.bytesIn.total;
  }

  /** Whether the server has been silent for so long that the connection should be given up and made again. */
  get isSilent(): boolean {
    return this.helloSent && this.clock() - this.lastReceivedAtMillis >= silenceLimitMillis(this);
  }

  /** Empty, unless the server has said that the world is at this URL. Then close the connection, and make one there. */
  get redirect(): string {
    return this.redirectedTo;
  }

  /** Other nodes of a cluster, to try when a connection is lost. */
  get otherUrls(): readonly string[] {
    return this.otherNodes;
  }

  /** Where to follow from, to get just the events that have not been delivered. In a callback, that event's cursor. */
  get eventCursor(): string {
    return this.feed.cursor;
  }

  /** Throws before the join. */
  stats(): NetStats {
    const updater = this.joined();
    const now = this.clock();
    return updater.stats({
      connected: this.connected,
      role: this.options.role,
      pingMillis: updater.pingMillis,
      bytesInPerSecond: this.bytesIn.perSecond(now),
      bytesOutPerSecond: this.bytesOut.perSecond(now),
      itemsPerSecond: updater.items.perSecond(now),
      maxBytesPerSecond: updater.settings?.maxBytesPerSecond ?? 0,
      reconnects: this.reconnects,
    });
  }

  /** The STAT line, in the same form as the server's. Throws before the join. */
  statLine(): string {
    const { link, totals } = this.stats();
    const state = `version=${totals.version} hash=${hex(this.world.hash())} items=${totals.items}`;
    const traffic = `bytesPerSecond=${link.bytesInPerSecond} desyncs=${totals.desyncs}`;
    return `STAT world=${this.hello.world} ${state} ${traffic} from=client-${this.clientId}`;
  }

  /** Tells the server where this player is. */
  moveTo(to: Vec3): void {
    if (!this.ended) this.requests.move(to);
  }

  /** Changes what part of the world this client is sent. */
  setView(view: View): void {
    this.view = this.checked(view);
    this.viewSent = false;
  }

  /** Sends a newer token, now or with the next hello. */
  setToken(token: string): void {
    this.token.replace(token);
  }

  /** Whether it is time to get a newer token. */
  takeTokenReminder(): boolean {
    return this.token.takeReminder(this.clock());
  }

  /**
   * For a game server: says where one of its players is, or with no position that the player has left. A radius also
   * pins the view of each observer with the player's subject to that circle.
   */
  reportPlayer(player: string, at?: Vec3, viewRadius?: number): void {
    if (!this.ended) this.requests.report(player, at, viewRadius);
  }

  /** Sends any kind of request, such as a game server's for walls and blockers. A refusal is an outcome in the answer. */
  request(kind: RequestKind, options?: RequestOptions): Promise<Answer> {
    return this.ended ? Promise.reject(this.ended) : this.requests.submit(kind, options);
  }

  /** For a player: uses one of the world's tools. */
  use(tool: string, target: Target, options?: UseOptions): Promise<Answer> {
    return this.request({ case: "useTool", value: { tool, target: this.withLayout(target), ...options } });
  }

  /** For a game server: hits for any player, with any damage. */
  hit(player: string, damage: Damage, target: Target, groups: readonly string[] = []): Promise<Answer> {
    return this.request({ case: "hit", value: { player, damage, target: this.withLayout(target) } }, { groups });
  }

  /** For a game server: puts the whole world back to its layout. Every client gets a batch with `reset` set. */
  reset(): Promise<Answer> {
    return this.request({ case: "reset", value: true });
  }

  /**
   * For a game server: gives `onFeedEvent` each event after a cursor, once and in order, across reconnects. An empty
   * cursor means the oldest event that is kept, and "now" only those yet to come. No kinds means all. It takes the place
   * of any earlier call.
   */
  followEvents(after: string, kinds: readonly string[] = []): void {
    if (!this.ended) this.feed.follow(after, kinds);
  }

  /** No more events are delivered, not even the rest of a page. */
  stopFollowingEvents(): void {
    this.feed.stop();
  }

  /** The next message to send, if any. Call it only while a connection is open. Waiting requests share one. */
  nextMessage(): Uint8Array<ArrayBuffer> | undefined {
    const message =
      (this.connected ? (this.updater?.nextMessage() ?? this.nextFeedMessage()) : undefined) ?? this.nextOwnMessage();
    const bytes = message && toBinary(ClientMessageSchema, message);
    if (bytes) this.bytesOut.add(bytes.length, this.clock());
    return bytes?.length ? bytes : undefined;
  }

  /** Takes one whole WebSocket message. After a `MalformedError`, close the connection. */
  receive(bytes: Uint8Array): void {
    this.lastReceivedAtMillis = this.clock();
    this.bytesIn.add(bytes.length, this.lastReceivedAtMillis);
    const message = parse(ServerMessageSchema, bytes);
    if (message.welcome) this.welcomed(message.welcome);
    if (message.layoutPage) this.takePage(message.layoutPage);
    for (const answer of message.answers) this.answered(answer);
    if (message.batch && !this.connected) throw new MalformedError("a batch came before the layout");
    if (message.batch) this.joined().receive(message.batch);
    for (const check of message.blockingChecks) this.listener.onBlockingCheck?.(check);
    if (message.events) this.feed.receive(message.events);
    this.redirectedTo ||= message.redirect;
    if (message.otherUrls.length > 0) this.otherNodes = message.otherUrls;
    if (message.tokenMillisLeft !== undefined) this.token.setLifetime(Number(message.tokenMillisLeft), this.clock());
  }

  /** Re-checks suspect and quiet shards, and retries deferred requests. */
  tick(): void {
    if (this.connected) {
      this.joined().tick();
      this.requests.retryDeferred(this.options.role === "server" ? Infinity : PLAYER_RETRIES_PER_TICK);
    }
  }

  /** Call when a connection has ended and another will be made. State and unanswered requests are kept for it. */
  disconnected(): void {
    this.helloSent = false;
    this.connected = false;
    this.redirectedTo = "";
    this.layoutPages = [];
    this.layoutBytes = 0;
    this.requests.disconnected();
    this.feed.disconnected();
    this.token.disconnected();
  }

  /** Call when the client ends for good. Requests that are still waiting fail with `ClosedError`. */
  closed(code: number, reason: string): void {
    if (this.ended) return;
    this.ended = new ClosedError(code, reason);
    this.connected = false;
    this.feed.stop();
    this.requests.failAll(this.ended);
    this.listener.onClose?.(code, reason);
  }

  private joined(): ReplicaUpdater {
    if (!this.updater) throw new Error("the client has not joined yet");
    return this.updater;
  }

  private checked({ radius = 0, circles = [] }: View): WireView {
    if (radius > 0 && this.options.role !== "player") throw new RangeError("only a player's view can have a radius");
    if (circles.length > MAX_CIRCLES) throw new RangeError(`a view can have at most ${MAX_CIRCLES} circles`);
    const numbers = [radius, ...circles.flatMap((circle) => [circle.x, circle.y, circle.radius])];
    if (radius < 0 || !numbers.every(Number.isFinite) || circles.some((circle) => circle.radius <= 0)) {
      throw new RangeError("a view needs finite numbers, and radii above 0");
    }
    return create(ViewSchema, { radius, circles: [...circles] });
  }

  private nextFeedMessage(): ClientMessage | undefined {
    const readEvents = this.feed.nextRequest();
    return readEvents && create(ClientMessageSchema, { readEvents });
  }

  private nextOwnMessage(): ClientMessage | undefined {
    if (this.helloSent && this.viewSent && !this.token.isUnsent && this.requests.isEmpty) return undefined;
    const message = create(ClientMessageSchema);
    if (!this.helloSent) message.hello = this.nextHello();
    else if (!this.viewSent) message.view = this.view;
    if (this.token.isUnsent) message.token = this.token.send();
    this.helloSent = true;
    this.viewSent = true;
    message.requests = this.requests.take(CLIENT_MESSAGE_BYTES - toBinary(ClientMessageSchema, message).length);
    return message;
  }

  private nextHello(): Hello {
    const { updater, welcome } = this;
    this.lastReceivedAtMillis = this.clock();
    this.requests.reconnecting();
    const hello: Hello = { ...this.hello, token: this.token.send(), view: this.view, cachedLayout: this.layout?.hash };
    const resume =
      welcome && updater?.replica.layout.hash === welcome.layout ? updater.resume(welcome.incarnation) : undefined;
    return toBinary(HelloSchema, { ...hello, resume }).length < CLIENT_MESSAGE_BYTES - 16
      ? { ...hello, resume }
      : hello;
  }

  /** Adds the spawner's layout hash, so that the server refuses an index from another layout. */
  private withLayout(target: Target): MessageInitShape<typeof TargetSchema> {
    if (!("index" in target)) return target;
    const laidOut = this.updater?.replica.spawner(target.spawner)?.layoutHash;
    return { ...target, layout: target.layout ?? this.builtFor.get(target.spawner) ?? laidOut };
  }

  private welcomed(welcome: Welcome): void {
    const earlier = this.welcome;
    this.welcome = welcome;
    if (earlier) this.reconnects++;
    // A new incarnation cannot deduplicate requests that the old one may have applied.
    if (earlier && earlier.incarnation !== welcome.incarnation) this.requests.expireAll();
    this.requests.welcomed();
    if (this.updater?.replica.layout.hash === welcome.layout) {
      this.connected = true;
      this.updater.reconnected(welcome);
    } else if (this.layout?.hash === welcome.layout) {
      this.join(this.layout);
    }
  }

  private takePage(page: LayoutPage): void {
    if (page.data.length > 0) this.layoutPages.push(page.data.slice());
    this.layoutBytes += page.data.length;
    if (!this.welcome || this.layoutBytes > Math.min(page.totalBytes, MAX_LAYOUT_BYTES)) {
      throw new MalformedError("the layout came before the welcome, or is larger than it said or than 256 MiB");
    }
    if (this.layoutBytes < page.totalBytes) return;
    const whole = new Uint8Array(this.layoutBytes);
    this.layoutPages.splice(0).reduce((offset, data) => {
      whole.set(data, offset);
      return offset + data.length;
    }, 0);
    this.layoutBytes = 0;
    this.join(parse(LayoutSchema, whole));
  }

  private join(layout: Layout): void {
    this.updater = new ReplicaUpdater(
      layout,
      this.builtFor,
      () => this.welcome?.materials ?? [],
      this.hello.fastResync,
      this.listener,
      this.clock,
      this.surroundings.log,
    );
    this.layout = layout;
    this.connected = true;
    this.listener.onJoin?.(this.updater.replica);
  }

  private answered(answer: Answer): void {
    if (answer.outcome === Outcome.TELEPORTED) {
      const { x = 0, y = 0, z = 0 } = answer.at ?? {};
      this.requests.teleported({ x, y, z }, answer.teleports);
      this.listener.onTeleport?.({ x, y, z });
    } else if (answer.sequence === 0n) {
      this.listener.onMoveRefused?.(answer);
    } else {
      this.requests.answer(answer);
    }
  }
}

/** How long the server may be silent. A hello can wait for a world that is moving, so it has the longer limit. */
export function silenceLimitMillis(core: ClientCore): number {
  return core.isConnected && core.otherUrls.length > 0 ? CLUSTER_SILENCE_MILLIS : SILENCE_MILLIS;
}

function parse<Schema extends DescMessage>(schema: Schema, bytes: Uint8Array): MessageShape<Schema> {
  try {
    return fromBinary(schema, bytes);
  } catch (failure) {
    throw new MalformedError(`the server's message is not valid protobuf: ${failure}`);
  }
}
