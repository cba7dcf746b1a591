// The TypeScript side of `bench remesh`. RemeshTimer, in load-tests, describes the arguments and the output.
import { readFileSync } from "node:fs";
import { type Batch, ClientCore, type Replica, WallGeometry } from "@coppice/client";

/** Sums over every shot that has been timed, in milliseconds. */
class Totals {
  passes = 0;
  shots = 0;
  triangles = 0;
  patches = 0;
  mesh = 0;
  wholePatches = 0;
  wholeMesh = 0;
  firstPatches = 0;

  toJSON(): Record<string, number> {
    const micros = (millis: number): number => (1000 * millis) / this.shots;
    return {
      shots: this.shots / this.passes,
      triangles: this.triangles,
      patches: micros(this.patches),
      mesh: micros(this.mesh),
      wholePatches: micros(this.wholePatches),
      wholeMesh: micros(this.wholeMesh),
      firstPatches: (1000 * this.firstPatches) / this.passes,
    };
  }
}

function readMessages(file: string): Uint8Array[] {
  const bytes = readFileSync(file);
  const messages: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + (at + 4 <= bytes.length ? bytes.readUInt32LE(at) : 0);
    if (end > bytes.length) throw new Error(`${file} is cut off`);
    messages.push(new Uint8Array(bytes.subarray(at + 4, end)));
    at = end;
  }
  return messages;
}

function runPass(messages: readonly Uint8Array[], totals: Totals): void {
  const shotsBefore = totals.shots;
  let geometry: WallGeometry;
  let wall = "";
  const onJoin = (world: Replica): void => {
    geometry = new WallGeometry(world);
    wall = world.walls()[0]?.name ?? "";
    geometry.mesh(wall);
  };
  const onBatch = (world: Replica, batch: Batch): void => {
    const isShot = batch.cells.some((change) => change.live);
    const start = performance.now();
    geometry.apply(batch);
    geometry.update();
    geometry.meshPatches(wall);
    const patched = performance.now();
    const remeshed = geometry.mesh(wall);
    const joined = performance.now();
    if (!isShot) return;
    const fresh = new WallGeometry(world);
    fresh.meshPatches(wall);
    const wholePatched = performance.now();
    const whole = fresh.mesh(wall);
    const wholeJoined = performance.now();

    if (remeshed.indices.length !== whole.indices.length) throw new Error("the remeshed wall differs from the whole");
    if (totals.shots++ === shotsBefore) totals.firstPatches += patched - start;
    totals.triangles = remeshed.indices.length / 3;
    totals.patches += patched - start;
    totals.mesh += joined - start;
    totals.wholePatches += wholePatched - joined;
    totals.wholeMesh += wholeJoined - joined;
  };
  const core = new ClientCore({ world: "bench", role: "observer", subject: "timer" }, { onJoin, onBatch });
  core.nextMessage();
  for (const message of messages) core.receive(message);
  if (totals.shots === shotsBefore) throw new Error("the recording has no shot");
  totals.passes++;
}

const [file, warmUpMillis = "", measureMillis = ""] = process.argv.slice(2);
if (!file || !/^\d+$/.test(warmUpMillis) || !/^\d+$/.test(measureMillis)) {
  throw new Error("usage: remesh FILE WARM_UP_MILLIS MEASURE_MILLIS");
}
const messages = readMessages(file);
for (const end = performance.now() + Number(warmUpMillis); performance.now() < end; ) runPass(messages, new Totals());
const totals = new Totals();
const end = performance.now() + Number(measureMillis);
do runPass(messages, totals);
while (performance.now() < end);
console.log(JSON.stringify(totals));
