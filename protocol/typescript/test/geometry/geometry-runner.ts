import { fromBinary } from "@bufbuild/protobuf";
import { itemHash, plus } from "../../src/codec/hashes.js";
import { PlacementsSchema } from "../../src/generated/coppice_pb.js";
import {
  type Box,
  ClientCore,
  fallenPieces,
  hex,
  InstanceFinder,
  type Mesh,
  type Replica,
  type Vec3,
  WallGeometry,
} from "../../src/index.js";
import { fromHex } from "../vector-client.js";

const millimetres = ({ x, y, z }: Vec3): number[] => [x, y, z].map((metres) => Math.floor(metres * 1000 + 0.5));
const boxOf = ({ min, max }: Box): number[] => [...millimetres(min), ...millimetres(max)];

function point(text = ""): Vec3 {
  const [x = 0, y = 0, z = 0] = text.split(",").map(Number);
  return { x, y, z };
}

/** Its triangles, how many of them are broken, and a hash that does not depend on their order. */
export function summary({ positions, normals, uvs, indices, brokenStart }: Mesh): string {
  let hash = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const numbers = [...indices.subarray(at, at + 3)].flatMap((vertex) => [
      ...positions.subarray(3 * vertex, 3 * vertex + 3),
      ...normals.subarray(3 * vertex, 3 * vertex + 3),
      ...uvs.subarray(2 * vertex, 2 * vertex + 2),
    ]);
    hash = plus(hash, itemHash(at < brokenStart ? 0 : 1, new Uint8Array(new Float32Array(numbers).buffer)));
  }
  return `${indices.length / 3} ${(indices.length - brokenStart) / 3} ${hex(hash)}`;
}

/** The geometry of one client, driven and described in the words of protocol/conformance/README.md. */
export class GeometryRunner {
  world!: Replica;
  geometry!: WallGeometry;
  private finder!: InstanceFinder;
  private readonly lines: string[] = [];
  private readonly lastPatches = new Map<string, Mesh[]>();
  private readonly core = new ClientCore(
    { world: "stage", role: "observer", subject: "ann" },
    {
      onJoin: (world) => {
        this.world = world;
        this.geometry = new WallGeometry(world);
      },
      onBatch: (world, batch) => {
        this.geometry.apply(batch);
        for (const { wall, cells, bounds, mesh } of fallenPieces(world, batch)) {
          this.addLine("piece", wall.name, cells.join(","), ...boxOf(bounds), summary(mesh));
        }
      },
    },
    { clock: () => 0 },
  );

  receive(message: Uint8Array): void {
    while (this.core.nextMessage());
    this.core.receive(message);
  }

  perform(action: string): string[] {
    const [verb, first = "", ...rest] = action.split(" ");
    if (verb === "receive") this.receive(fromHex(first));
    else if (verb === "update") this.addLine("changed", this.geometry.update().join(",") || "-");
    else if (verb === "mesh") this.describeMesh(first);
    else if (verb === "boxes") this.describeBoxes(first, Number(rest[0]));
    else if (verb === "raycast") this.describeRay(point(first), point(rest[0]));
    else if (verb === "predict") this.predict(first, rest);
    else if (verb === "settle") this.geometry.settle(Number(first), { version: BigInt(rest[0] ?? "") });
    else if (verb === "cancel") this.geometry.cancel(Number(first));
    else if (verb === "hash") this.addLine("hash", hex(this.world.hash()));
    else if (verb === "placements") this.finder = new InstanceFinder(fromBinary(PlacementsSchema, fromHex(first)));
    else if (verb === "find") this.addLine("found", this.finder.find(first, point(rest[0]), Number(rest[1])) ?? "-");
    else throw new Error(`unknown action: ${action}`);
    return this.lines.splice(0);
  }

  private describeMesh(wall: string): void {
    const [before, patches] = [this.lastPatches.get(wall) ?? [], this.geometry.meshPatches(wall)];
    this.lastPatches.set(wall, patches);
    const rebuilt = patches.filter((patch, index) => patch !== before[index]).length;
    this.addLine("mesh", patches.length, rebuilt, summary(this.geometry.mesh(wall)));
  }

  private describeBoxes(wall: string, minGap: number): void {
    for (const box of this.geometry.boxes(wall, minGap)) this.addLine("box", ...boxOf(box));
  }

  private describeRay(from: Vec3, to: Vec3): void {
    const hit = this.world.raycast(from, to);
    if (hit) this.addLine("hit", hit.wall, hit.cell, ...millimetres(hit.at));
    else this.addLine("clear");
  }

  private predict(type: string, [depth, radius, at, direction]: string[]): void {
    const damage = { type, amount: 0, depth: Number(depth), radius: Number(radius) };
    this.addLine("prediction", this.geometry.predict(damage, point(at), point(direction)));
  }

  private addLine(...words: (string | number)[]): void {
    this.lines.push(words.join(" "));
  }
}
