import type { Counts, LossView, LostInstance, LostInstances, RevisionView } from "@coppice/rest-types";
import type { ReactNode } from "react";
import { count, plural, position } from "../format";
import { Notice } from "../ui/primitives";
import { ReportTable } from "./ReportTable";
import { sentence, words } from "./report-text";

/** The service's limit. */
const MAX_LISTED_LOSSES = 100;

/** Typed so that a new kind of state cannot be left out of the report. */
const KINDS: Readonly<Record<keyof Counts, string>> = {
  instances: "Felled or damaged instances",
  planted: "Planted instances",
  cells: "Wall cells",
  builtWalls: "Built walls",
  patchedWalls: "Patched walls",
  removedWalls: "Removed walls",
  blockers: "Blockers",
  territories: "Territories",
  season: "Season",
};

export function StateLosses({ report: { kept, dropped, losses } }: { report: RevisionView }): ReactNode {
  const kinds = (Object.keys(KINDS) as (keyof Counts)[]).filter((kind) => kept[kind] || dropped[kind]);
  return (
    <>
      <ReportTable
        title="Saved state"
        columns={["Kind", "Kept", "Dropped"]}
        rows={kinds.map((kind) => [KINDS[kind], kept[kind], dropped[kind]])}
      />
      {losses.length > 0 && <LossList losses={losses} />}
    </>
  );
}

export function LossList({ losses }: { losses: readonly LossView[] }): ReactNode {
  return (
    <ul className="scroll losses" aria-label="Losses">
      {losses.map(({ what, name, count: lost, why }) => (
        <li key={`${what} ${name} ${why}`}>
          <strong>{name}</strong> loses {count(lost)} ({(KINDS[what as keyof Counts] ?? words(what)).toLowerCase()}):{" "}
          {why}
        </li>
      ))}
      {losses.length >= MAX_LISTED_LOSSES && <li className="muted">Only the first {MAX_LISTED_LOSSES} are listed.</li>}
    </ul>
  );
}

function fateOf({ standsAgain, to }: LostInstance): string {
  if (standsAgain === "yes") return to ? `Stands again at ${position(to)}` : "Stands again";
  return standsAgain === "maybe" ? "May stand again" : "Is removed";
}

/** The felled or damaged instances that the new level does not recognise. */
export function LostInstanceList({ lost }: { lost: LostInstances }): ReactNode {
  const { standAgain, mayStandAgain, advice } = lost;
  const fates = [
    standAgain > 0 && `${plural(standAgain, "felled or damaged instance")} will stand again, whole.`,
    mayStandAgain > 0 && `${plural(mayStandAgain, "felled or damaged instance")} may stand again elsewhere.`,
  ].filter(Boolean);
  return (
    <>
      {fates.length > 0 && (
        <Notice tone="warn" title={fates.join(" ")}>
          {advice && sentence(advice)}
        </Notice>
      )}
      <ReportTable
        title="Instances that lose their state"
        columns={["Instance", "Mesh", "Now", "At (m)", "Afterwards"]}
        rows={lost.instances.map((each) => [
          `${each.spawner} ${each.key ?? `#${each.index}`}`,
          each.mesh,
          each.state,
          position(each.at),
          fateOf(each),
        ])}
        total={lost.count}
      />
    </>
  );
}
