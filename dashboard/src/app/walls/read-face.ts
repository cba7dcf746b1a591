import type { PageCellView, WallView } from "@coppice/rest-types";
import { pathOf, read } from "../data/queries";
import type { Face } from "./draw-wall";

const ANSWER_WITHIN_MILLIS = 30_000;

/** A wall by REST, as it is or as it was at `time`. It has at most 65,536 cells, which is 7 pages. */
export async function readFace(
  world: string,
  name: string,
  signal: AbortSignal,
  time?: string,
): Promise<{ wall: WallView; face: Face }> {
  const when = time === undefined ? "" : `time=${encodeURIComponent(time)}`;
  const wall = await read<WallView>(`${pathOf(world, "walls", name)}?${when}`, signal, ANSWER_WITHIN_MILLIS);
  let cells: Face["cells"] = [];
  let after = "";
  do {
    const path = `${pathOf(world, "walls", name, "cells")}?limit=10000${after}&${when}`;
    const page = await read<PageCellView>(path, signal, ANSWER_WITHIN_MILLIS);
    cells = cells.concat(page.items);
    after = page.next === undefined ? "" : `&after=${page.next}`;
  } while (after);
  const openings = wall.definition?.openings.flatMap(({ at, size }) => [...at, ...size]) ?? [];
  return { wall, face: { columns: wall.grid[0], rows: wall.grid[1], subdivision: wall.subdivision, openings, cells } };
}
