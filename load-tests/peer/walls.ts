import { schema, t } from "@colyseus/schema";
import { words } from "./trees.ts";

/** A brick cell: 16 bytes of erosion from the front, and 16 from the back. */
const cell = words(8);
const RECORD_BYTES = 4 + 4 * cell.names.length;

export const Wall = schema({ cells: t.map(cell.Words) });

/** Takes records of a wall, a cell and its value. The room works out no damage: it is given Coppice's. */
export function setCells(walls: ArrayLike<InstanceType<typeof Wall>>, records: Buffer): void {
  for (let at = 0; at < records.length; at += RECORD_BYTES) {
    const { cells } = walls[records.readUInt16LE(at)] as InstanceType<typeof Wall>;
    const key = records.readUInt16LE(at + 2).toString(36);
    const fields = cells.get(key) ?? new cell.Words();
    cell.names.forEach((name, word) => {
      const value = records.readUInt32LE(at + 4 + 4 * word);
      if (value !== (fields[name] ?? 0)) {
        fields[name] = value;
      }
    });
    if (!cells.has(key)) {
      cells.set(key, fields);
    }
  }
}
