import { openSocket, PLATFORM } from "#platform";
import { AddressSelector } from "./address-selector.js";
import { ClientCore, silenceLimitMillis } from "./core.js";
import { type Answer, CloseCode } from "./generated/coppice_pb.js";
import type { ClientListener } from "./listener.js";
import type { ClientOptions, View } from "./options.js";
import { BROKEN_LINK, ClosedError, MalformedError, NORMAL_CLOSURE, SERVER_MESSAGE_BYTES } from "./protocol.js";
import type { RequestKind, RequestOptions } from "./request-queue.js";
import type { Replica } from "./state/replica.js";
import type { NetStats } from "./stats.js";
import type { Damage, Target, UseOptions, Vec3 } from "./targets.js";

const TICK_MILLIS = 100;
const STAT_MILLIS = 5000;
const FIRST_WAIT_MILLIS = 250;
const LONGEST_WAIT_MILLIS = 10_000;
/** A connection that lasts this long resets the backoff. */
const STEADY_AFTER_MILLIS = 5000;
/** For the token and the handshake together. */
const OPEN_WITHIN_MILLIS = 20_000;
/** A first connection is not retried, so its timeout must allow for a long queue of TLS handshakes. */
const FIRST_OPEN_WITHIN_MILLIS = 60_000;
/** Past this much unwritten, requests wait in the core, where they are bounded. */
const MAX_BUFFERED_BYTES = 256 * 1024;
const OPEN = 1;
/** The server is restarting or busy, or the link broke. Retrying after any other code would fail the same way. */
const RETRYABLE_CODES: ReadonlySet<number> = new Set([
  1005,
  BROKEN_LINK,
  1012,
  1013,
  CloseCode.GOING_AWAY,
  CloseCode.SERVER_ERROR,
  CloseCode.TRY_AGAIN_LATER,
  CloseCode.TOO_SLOW,
  CloseCode.WORLD_CHANGED,
  CloseCode.MOVED,
]);

interface Attempt {
  readonly beganAtMillis: number;
  socket?: WebSocket;
}

/** A `ClientCore` on a WebSocket, which it opens again when the link breaks. DESYNC and STAT lines go to the console. */
export class CoppiceClient {
  private readonly core: ClientCore;
  private readonly ticker: ReturnType<typeof setInterval>;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private attempt: Attempt | undefined;
  private waitMillis = FIRST_WAIT_MILLIS;
  private statAtMillis = performance.now();
  private sendIsDue = false;

  /**
   * Resolves once the layout is known, or rejects with a `ClosedError` that says why not. Only a client that has joined
   * reconnects by itself.
   */
  static connect(url: string | URL, options: ClientOptions, listener: ClientListener = {}): Promise<CoppiceClient> {
    return new Promise((resolve, reject) => {
      new CoppiceClient(new AddressSelector(String(url)), options, listener, resolve, reject).open();
    });
  }

  private constructor(
    private readonly addresses: AddressSelector,
    private readonly options: ClientOptions,
    private readonly listener: ClientListener,
    private readonly joined: (client: CoppiceClient) => void,
    private readonly failed: (why: ClosedError) => void,
  ) {
    this.core = new ClientCore(options, listener, { platform: PLATFORM, log: (line) => console.warn(line) });
    this.ticker = setInterval(() => this.tick(), TICK_MILLIS);
  }

  /** The world as this client holds it. It is another object once a reconnect has found a new layout. */
  get world(): Replica {
    return this.core.world;
  }

  get isConnected(): boolean {
    return this.core.isConnected;
  }

  /** The number by which the server's routes know the latest connection. */
  get clientId(): number {
    return this.core.clientId;
  }

  /** Who the server takes this client for. */
  get subject(): string {
    return this.core.subject;
  }

  get bytesReceived(): number {
    return this.core.bytesReceived;
  }

  /** Where to follow from, to get just the events that have not been delivered. In a callback, that event's cursor. */
  get eventCursor(): string {
    return this.core.eventCursor;
  }

  stats(): NetStats {
    return this.core.stats();
  }

  /** Tells the server where this player is. */
  moveTo(to: Vec3): void {
    this.sending(this.core.moveTo(to));
  }

  /** Changes what part of the world this client is sent. */
  setView(view: View): void {
    this.sending(this.core.setView(view));
  }

  /** Sends a newer token now, such as one that names a tool that the player has just picked up. */
  setToken(token: string): void {
    this.sending(this.core.setToken(token));
  }

  /**
   * For a game server: says where one of its players is, or with no position that the player has left. A radius also
   * pins the view of each observer with the player's subject to that circle.
   */
  reportPlayer(player: string, at?: Vec3, viewRadius?: number): void {
    this.sending(this.core.reportPlayer(player, at, viewRadius));
  }

  /** Sends any kind of request. A refusal is an outcome in the answer. */
  request(kind: RequestKind, options?: RequestOptions): Promise<Answer> {
    return this.sending(this.core.request(kind, options));
  }

  /** For a player: uses one of the world's tools. */
  use(tool: string, target: Target, options?: UseOptions): Promise<Answer> {
    return this.sending(this.core.use(tool, target, options));
  }

  /** For a game server: hits for any player, with any damage. */
  hit(player: string, damage: Damage, target: Target, groups: readonly string[] = []): Promise<Answer> {
    return this.sending(this.core.hit(player, damage, target, groups));
  }

  /** For a game server: puts the whole world back to its layout. Every client gets a batch with `reset` set. */
  reset(): Promise<Answer> {
    return this.sending(this.core.reset());
  }

  /**
   * For a game server: gives `onFeedEvent` each event after a cursor, once and in order, across reconnects. An empty
   * cursor means the oldest event that is kept, and "now" only those yet to come. No kinds means all. It takes the place
   * of any earlier call.
   */
  followEvents(after: string, kinds: readonly string[] = []): void {
    this.sending(this.core.followEvents(after, kinds));
  }

  /** No more events are delivered, not even the rest of a page. */
  stopFollowingEvents(): void {
    this.core.stopFollowingEvents();
  }

  /** Calls `onClose`, and fails the requests that are waiting. */
  close(): void {
    this.end(NORMAL_CLOSURE, "closed by the game");
  }

  /** Requests made in one turn of the event loop go in one message. */
  private sending<T>(result: T): T {
    if (!this.sendIsDue) {
      this.sendIsDue = true;
      queueMicrotask(() => {
        this.sendIsDue = false;
        this.send();
      });
    }
    return result;
  }

  private send(): void {
    const socket = this.attempt?.socket;
    while (socket?.readyState === OPEN && socket.bufferedAmount < MAX_BUFFERED_BYTES) {
      const message = this.core.nextMessage();
      if (!message) return;
      socket.send(message);
    }
  }

  private async open(): Promise<void> {
    const attempt: Attempt = { beganAtMillis: performance.now() };
    this.attempt = attempt;
    try {
      if (typeof this.options.token === "function") this.core.setToken(await this.options.token());
      if (this.attempt !== attempt) return;
      const socket = openSocket(this.addresses.current);
      attempt.socket = socket;
      socket.binaryType = "arraybuffer";
      socket.onopen = () => this.send();
      socket.onmessage = (event) => this.receive(attempt, event.data);
      socket.onclose = (event) => this.lost(attempt, event.code, event.reason || "the link broke");
      // Only Node says why.
      socket.onerror = (event) => {
        const { error, message = "the link broke" } = event as ErrorEvent;
        const tooLarge = error?.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH";
        this.lost(attempt, tooLarge ? CloseCode.MALFORMED : BROKEN_LINK, message);
      };
    } catch (failure) {
      this.lost(attempt, BROKEN_LINK, `cannot connect: ${failure}`);
    }
  }

  private receive(from: Attempt, data: unknown): void {
    if (from !== this.attempt) return;
    if (typeof data === "string" || (data as ArrayBuffer).byteLength > SERVER_MESSAGE_BYTES) {
      this.end(CloseCode.MALFORMED, "the server sent text, or a message over 16 KiB");
      return;
    }
    this.runOrClose(() => this.core.receive(new Uint8Array(data as ArrayBuffer)));
    if (this.core.hasJoined) this.joined(this);
    if (this.core.redirect && from === this.attempt) this.follow(from, this.core.redirect);
    else this.send();
  }

  private follow(from: Attempt, url: string): void {
    const wasConnected = this.core.isConnected;
    if (wasConnected) this.addresses.joined(this.core.otherUrls);
    const refusal = this.addresses.redirect(url);
    if (refusal) {
      this.lost(from, CloseCode.MOVED, refusal);
      return;
    }
    this.dropSocket();
    this.core.disconnected();
    void this.open();
    if (wasConnected) this.runOrClose(() => this.listener.onDisconnect?.(CloseCode.MOVED, `the world is at ${url}`));
  }

  private tick(): void {
    const { attempt, core } = this;
    const now = performance.now();
    this.runOrClose(() => core.tick());
    if (core.takeTokenReminder()) void this.refreshToken();
    if (attempt && core.isSilent) {
      this.lost(
        attempt,
        BROKEN_LINK,
        `the server has been silent for ${Math.floor(silenceLimitMillis(core) / 1000)} s`,
      );
    }
    const openWithinMillis = attempt?.socket && !core.hasJoined ? FIRST_OPEN_WITHIN_MILLIS : OPEN_WITHIN_MILLIS;
    if (attempt && !attempt.socket?.readyState && now - attempt.beganAtMillis >= openWithinMillis) {
      this.lost(attempt, BROKEN_LINK, "the connection took too long to open");
    }
    if (this.options.statLines && core.isConnected && now - this.statAtMillis >= STAT_MILLIS) {
      this.statAtMillis = now;
      console.info(core.statLine());
    }
    this.send();
  }

  private async refreshToken(): Promise<void> {
    try {
      if (typeof this.options.token === "function") this.setToken(await this.options.token());
    } catch (failure) {
      // The core will ask again while the last token lasts.
      console.warn(`Coppice cannot get a newer token: ${failure}`);
    }
  }

  private runOrClose(work: () => void): void {
    try {
      work();
    } catch (failure) {
      if (failure instanceof MalformedError) {
        this.end(CloseCode.MALFORMED, failure.message);
        return;
      }
      // The game has missed an event, so its state may no longer match the replica.
      console.error(failure);
      this.end(NORMAL_CLOSURE, `a callback threw ${failure}`);
    }
  }

  private lost(from: Attempt, code: number, reason: string): void {
    if (from !== this.attempt) return;
    const freshTokenHelps = typeof this.options.token === "function" && code === CloseCode.TOKEN_EXPIRED;
    if (this.options.reconnect === false || !this.core.hasJoined || !(freshTokenHelps || RETRYABLE_CODES.has(code))) {
      this.end(code, reason);
      return;
    }
    if (this.core.isConnected && performance.now() - from.beganAtMillis >= STEADY_AFTER_MILLIS) {
      this.waitMillis = FIRST_WAIT_MILLIS;
    }
    if (this.core.isConnected) this.addresses.joined(this.core.otherUrls);
    this.addresses.failed();
    this.dropSocket();
    this.core.disconnected();
    // The jitter keeps many clients from reconnecting at the same moment.
    this.retry = setTimeout(() => void this.open(), this.waitMillis * (0.5 + Math.random() / 2));
    this.waitMillis = Math.min(LONGEST_WAIT_MILLIS, 2 * this.waitMillis);
    this.runOrClose(() => this.listener.onDisconnect?.(code, reason));
  }

  private end(code: number, reason: string): void {
    clearInterval(this.ticker);
    clearTimeout(this.retry);
    this.dropSocket();
    this.failed(new ClosedError(code, reason));
    this.core.closed(code, reason);
  }

  private dropSocket(): void {
    const socket = this.attempt?.socket;
    this.attempt = undefined;
    socket?.close(NORMAL_CLOSURE);
  }
}
