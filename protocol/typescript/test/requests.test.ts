import { fromBinary } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { type ClientMessage, ClientMessageSchema } from "../src/generated/coppice_pb.js";
import { ClientCore, Outcome, type Role } from "../src/index.js";
import { encode, layout, welcome } from "./messages.js";

const at = (x: number) => ({ x, y: 0, z: 0 });
const chop = (core: ClientCore) => core.use("axe", { spawner: "grove", index: 3 });

function joined(role: Role = "player"): ClientCore {
  const core = new ClientCore({ world: "dell", role, cachedLayout: layout }, {}, { clock: () => 0 });
  core.nextMessage();
  core.receive(encode(welcome()));
  return core;
}

function sent(core: ClientCore): ClientMessage[] {
  const bytes = core.nextMessage();
  if (!bytes) return [];
  expect(bytes.length).toBeLessThanOrEqual(64 * 1024);
  return [fromBinary(ClientMessageSchema, bytes), ...sent(core)];
}

const requests = (core: ClientCore) => sent(core).flatMap((message) => message.requests);

function reconnect(core: ClientCore, incarnation?: bigint): void {
  core.disconnected();
  sent(core);
  core.receive(encode(welcome(incarnation)));
}

test("an index names its layout, and an answer finds its request", async () => {
  const core = joined();
  const [first, second] = [chop(core), chop(core)];
  expect(requests(core)[0]?.kind).toMatchObject({ value: { target: { index: 3, layout: 0xfedcba98 } } });
  core.receive(
    encode({
      answers: [
        { sequence: 2n, outcome: Outcome.TOO_SOON },
        { sequence: 1n, outcome: Outcome.UNAVAILABLE },
      ],
    }),
  );
  expect([(await first).outcome, (await second).outcome]).toEqual([Outcome.UNAVAILABLE, Outcome.TOO_SOON]);
});

test("requests are bounded in number and size, and split into messages that the server takes", async () => {
  const core = joined("server");
  await expect(core.request({ case: "repairWall", value: "w".repeat(70_000) })).rejects.toThrow("must fit");
  for (let n = 0; n < 4096; n++) void core.request({ case: "repairWall", value: "w".repeat(n < 2048 ? 1 : 200) });
  await expect(chop(core)).rejects.toThrow("4096 requests");

  const messages = sent(core);
  expect(Math.max(...messages.map((message) => message.requests.length))).toBe(1024);
  const sequences = messages.flatMap((message) => message.requests.map((request) => Number(request.sequence)));
  expect(sequences).toEqual(Array.from({ length: 4096 }, (_, n) => n + 1));
});

test("the last position goes with the next hello, and unanswered requests wait for its welcome", () => {
  const core = joined();
  void chop(core);
  sent(core);
  core.disconnected();
  core.moveTo(at(1));
  void chop(core);
  core.moveTo(at(2));
  expect(sent(core)).toMatchObject([{ hello: { world: "dell" }, requests: [{ kind: { value: { to: at(2) } } }] }]);
  core.receive(encode(welcome()));
  expect(requests(core).map((request) => request.sequence)).toEqual([1n, 2n]);
});

test("a game server's players are reported again, but not those that have left", () => {
  const core = joined("server");
  core.reportPlayer("ann", at(1));
  core.reportPlayer("bob", at(2));
  core.reportPlayer("ann");
  reconnect(core);
  expect(requests(core)).toMatchObject([{ kind: { value: { player: "bob", at: at(2) } } }]);
});

test.each([
  ["player", 10],
  ["server", 25],
] as const)("a %s retries resent requests that are refused, %i a tick", async (role, count) => {
  const core = joined(role);
  const [first] = Array.from({ length: 25 }, () => chop(core));
  reconnect(core);
  core.receive(encode({ answers: requests(core).map(({ sequence }) => ({ sequence, outcome: Outcome.UNAVAILABLE })) }));
  expect(requests(core)).toEqual([]);
  core.tick();
  expect(requests(core)).toHaveLength(count);
  core.receive(encode({ answers: [{ sequence: 1n, outcome: Outcome.DESTROYED }] }));
  expect((await first)?.outcome).toBe(Outcome.DESTROYED);
});

test("requests expire rather than go to a world that has been made anew", async () => {
  const core = joined();
  const answer = chop(core);
  reconnect(core, 2n);
  expect((await answer).outcome).toBe(Outcome.EXPIRED);
  expect(requests(core)).toEqual([]);
});

test("a move says which teleport it follows", () => {
  const core = joined();
  core.receive(encode({ answers: [{ outcome: Outcome.TELEPORTED, at: at(50), teleports: 3 }] }));
  core.moveTo(at(51));
  expect(requests(core)).toMatchObject([{ kind: { value: { teleports: 3 } } }]);
});

test("waiting and later requests fail once the client has ended", async () => {
  const core = joined();
  const waiting = chop(core);
  core.closed(4010, "by an admin");
  await expect(waiting).rejects.toMatchObject({ code: 4010 });
  await expect(chop(core)).rejects.toMatchObject({ code: 4010 });
});

test("a view that the server would close the socket for is refused at once", () => {
  const circles = Array.from({ length: 1025 }, () => ({ x: 0, y: 0, radius: 1 }));
  expect(() => joined().setView({ circles })).toThrow("at most 1024 circles");
  expect(() => joined("observer").setView({ radius: 5 })).toThrow("only a player");
});
