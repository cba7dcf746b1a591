import type { RevisionView } from "@coppice/rest-types";
import type { ReactNode } from "react";
import { count, plural } from "../format";
import { Notice } from "../ui/primitives";
import { ChangeMapView } from "./ChangeMapView";
import { ChangeTables } from "./ChangeTables";
import { dropsState, removals, tallyText } from "./report-text";
import { LostInstanceList, StateLosses } from "./StateLosses";

const MAX_NAMES = 20;

/** It is green only for a new world, since any edit deserves to be read. */
function Verdict({ report }: { report: RevisionView }): ReactNode {
  const { name, created, changed, changes } = report;
  const size = `It has ${plural(report.instances, "instance")} and ${plural(report.walls, "wall")}.`;
  if (created)
    return (
      <Notice tone="good" title={`This makes a new world, ${name}.`}>
        {size}
      </Notice>
    );
  if (!changed)
    return (
      <Notice tone="idle" title="Nothing would change.">
        The world already has these files.
      </Notice>
    );
  const level = changes
    ? `${tallyText("Instances", changes.instanceTotals)} ${tallyText("Walls", changes.wallTotals)}`
    : size;
  const removed = removals(report);
  if (dropsState(report))
    return (
      <Notice tone="bad" title={`This would drop saved state${removed && `, and remove ${removed}`}.`}>
        {level}
      </Notice>
    );
  return (
    <Notice
      tone={removed || !changes ? "warn" : "idle"}
      title={removed ? `This would remove ${removed}.` : `This would change ${name}.`}
    >
      {level} No saved state is listed as dropped.
    </Notice>
  );
}

export function UploadReport({ report }: { report: RevisionView }): ReactNode {
  const { changes, lostInstances, map, staleSpawners, warnings } = report;
  return (
    <>
      <Verdict report={report} />
      {(report.created || report.changed) && (
        <div className="halves">
          <div className="stack">
            {changes && <ChangeTables changes={changes} />}
            <StateLosses report={report} />
            {lostInstances && <LostInstanceList lost={lostInstances} />}
          </div>
          {map?.bounds && <ChangeMapView map={map} lost={lostInstances?.instances} />}
        </div>
      )}
      {staleSpawners.length > 0 && (
        <Notice tone="warn" title="Placements change.">
          A game that ships its own must be built again for {staleSpawners.slice(0, MAX_NAMES).join(", ")}
          {staleSpawners.length > MAX_NAMES && ` and ${count(staleSpawners.length - MAX_NAMES)} more`}.
        </Notice>
      )}
      {[...new Set(warnings)].map((warning) => (
        <Notice key={warning} tone="warn" title="Warning:">
          {warning}
        </Notice>
      ))}
    </>
  );
}
