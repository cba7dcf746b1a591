import { schema, t } from "@colyseus/schema";

/** A wall, a cell, and a brick cell's 16 bytes of erosion from the front and 16 from the back. */
const RECORD_BYTES = 2 + 2 + 32;

/** A cell is a string of its bytes, less the zeros at the end. That takes a tenth less than a schema of integers. */
export const Wall = schema({ cells: t.map("string") });

/** The room works out no damage: it is given Coppice's. */
export function setCells(walls: ArrayLike<InstanceType<typeof Wall>>, records: Buffer): void {
  for (let at = 0; at < records.length; at += RECORD_BYTES) {
    const erosion = records.subarray(at + 4, at + RECORD_BYTES);
    const { cells } = walls[records.readUInt16LE(at)] as InstanceType<typeof Wall>;
    const length = erosion.findLastIndex((depth) => depth > 0) + 1;
    cells.set(records.readUInt16LE(at + 2).toString(36), erosion.toString("latin1", 0, length));
  }
}
