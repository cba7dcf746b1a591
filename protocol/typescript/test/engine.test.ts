import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Engine } from "../src/index.js";

interface Pose {
  engine: "unreal" | "unity" | "godot";
  ours: { at: number[]; angles: number[]; scale: number[] };
  theirs: { at: number[]; quaternion: number[]; scale: number[] };
}

const poses: Pose[] = JSON.parse(readFileSync(new URL("../../conformance/axes.json", import.meta.url), "utf8"));
const point = ([x = 0, y = 0, z = 0]: number[]) => ({ x, y, z });
const near = (numbers: number[]) =>
  Object.fromEntries(numbers.map((value, at) => ["xyzw"[at], expect.closeTo(value, 3)]));

test.each(poses)("a pose converts to $engine and back", ({ engine, ours, theirs }) => {
  const [yaw = 0, pitch = 0, roll = 0] = ours.angles;

  expect(Engine[engine].rotationFromCoppice({ yaw, pitch, roll })).toEqual(near(theirs.quaternion));
  expect(Engine[engine].positionFromCoppice(point(ours.at))).toEqual(near(theirs.at));
  expect(Engine[engine].positionToCoppice(point(theirs.at))).toEqual(near(ours.at));
  expect(Engine[engine].scaleFromCoppice(point(ours.scale))).toEqual(near(theirs.scale));
});
