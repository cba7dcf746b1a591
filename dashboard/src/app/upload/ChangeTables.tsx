import type { EntryChange, LevelChanges, SpawnerChange } from "@coppice/rest-types";
import type { ReactNode } from "react";
import { ReportTable } from "./ReportTable";
import { CHANGES, words } from "./report-text";

function describe({ change, fields }: EntryChange): string {
  return fields.length > 0 ? `${change}: ${fields.join(", ")}` : change;
}

function labelOf({ name, change, was }: SpawnerChange): string {
  if (was) return `${name} (was ${was})`;
  return change === "added" || change === "removed" ? `${name} (${change})` : name;
}

/** What differs between the two levels, whatever has been played in them. */
export function ChangeTables({ changes }: { changes: LevelChanges }): ReactNode {
  const { spawners, spawnerCount, wallTotals, walls, others, otherCount } = changes;
  const mostRemovedFirst = spawners.toSorted((a, b) => b.instanceTotals.removed - a.instanceTotals.removed);
  return (
    <>
      <ReportTable
        title="Spawners"
        columns={["Spawner", "Before", "After", "Added", "Removed", "Moved", "Changed"]}
        rows={mostRemovedFirst.map((spawner) => [
          labelOf(spawner),
          ...(["before", "after", ...CHANGES] as const).map((column) => spawner.instanceTotals[column]),
        ])}
        total={spawnerCount}
      />
      <ReportTable
        title="Walls"
        columns={["Wall", "Change"]}
        rows={walls.map((wall) => [wall.name, describe(wall)])}
        total={CHANGES.reduce((sum, change) => sum + wallTotals[change], 0)}
      />
      <ReportTable
        title="Rules and settings"
        columns={["Name", "Among", "Change"]}
        rows={others.map((entry) => [entry.name, words(entry.section), describe(entry)])}
        total={otherCount}
      />
    </>
  );
}
