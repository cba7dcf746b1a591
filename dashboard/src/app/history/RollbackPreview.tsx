import type { RollbackBody, RollbackView } from "@coppice/rest-types";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { ApiError, api, newIdempotencyKey } from "../../common/api";
import { plural } from "../format";
import { select } from "../route";
import { dateTime, toTimeText } from "../time-text";
import { Action } from "../ui/Action";
import { Notice } from "../ui/primitives";
import { RollbackDetails } from "./RollbackDetails";

interface Props {
  world: string;
  /** The route of a rollback, or of an undo. */
  path: string;
  /** Makes a rollback's body, or throws if it cannot. An undo has none. */
  body?(): RollbackBody;
  /** The button, and the question that it asks first. */
  label: string;
  question: string;
  onUndo(rollback: number): void;
}

/** Runs a dry run when it is mounted, and offers to apply just that. Give it a new key to preview again. */
export function RollbackPreview({ world, path, body, label, question, onUndo }: Props): ReactNode {
  // Not under "read": a preview must not change by itself between being read and being applied.
  const preview = useQuery({
    queryKey: ["preview", useId()],
    queryFn: async ({ signal }) => {
      const asked = body?.();
      const report = await api<RollbackView>(`${path}?dryRun`, { method: "POST", body: asked, signal });
      // "2h" and "now" would mean other times by the time that it is applied.
      const exact = asked && { ...asked, since: report.since ?? asked.since, until: report.until ?? asked.until };
      return { report, exact, idempotencyKey: newIdempotencyKey() };
    },
    staleTime: Infinity,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  const [applied, setApplied] = useState<RollbackView>();

  if (preview.isError) {
    return (
      <div className="body">
        <Notice
          tone="bad"
          title="The preview failed, and nothing has changed."
          actions={
            <button type="button" onClick={() => void preview.refetch()}>
              Try again
            </button>
          }
        >
          {preview.error.message}
        </Notice>
      </div>
    );
  }
  if (!preview.data) return <p className="loading">Working out what would change…</p>;
  const { report: previewed, exact, idempotencyKey } = preview.data;
  const report = applied ?? previewed;
  const { id, since, until, completeSince } = report;

  async function apply(): Promise<undefined> {
    try {
      setApplied(await api<RollbackView>(path, { method: "POST", body: exact, idempotencyKey }));
      // A wall that stayed at an earlier time would look as if nothing had happened.
      select({ time: undefined, event: undefined });
    } catch (failure) {
      if (!(failure instanceof ApiError) || (failure.status !== 0 && failure.status <= 500)) throw failure;
      const advice = `It may have been applied. Press "${label}" again to find out, which cannot apply it twice.`;
      throw new Error(`${failure.message} ${advice}`, { cause: failure });
    }
  }

  const summary = summaryOf(report);
  const differs = summary !== summaryOf(previewed) || report.skippedCount !== previewed.skippedCount;
  const changesNothing = applied ? id === undefined : report.eventCount + report.wallCount + report.instanceCount === 0;
  const period = since && until && ` It covers ${toTimeText(since)} to ${toTimeText(until)}.`;
  return (
    <div className="body">
      {changesNothing ? (
        <Notice tone="idle" title={applied ? "Nothing was changed." : "There is nothing to undo."}>
          What it selects is already undone, cannot be undone, or has left no trace.{period}
        </Notice>
      ) : id !== undefined ? (
        <Notice
          tone={report.skippedCount > 0 ? "warn" : "good"}
          title={`Applied as rollback ${id}.`}
          actions={
            <button type="button" onClick={() => onUndo(id)}>
              Undo…
            </button>
          }
        >
          It undid {summary}
          {period}
        </Notice>
      ) : (
        <Notice
          tone="idle"
          title="Preview: nothing has changed yet."
          actions={
            <Action
              label={label}
              needs="server"
              look="danger"
              run={apply}
              confirm={{ title: question, text: `This undoes ${summary} Every player sees it, and it can be undone.` }}
            />
          }
        >
          This would undo {summary}
          {period}
        </Notice>
      )}
      {id !== undefined && differs && (
        <Notice tone="warn" title="The result differs from the preview.">
          The preview was to undo {summaryOf(previewed)} The lists below say what was done.
        </Notice>
      )}
      {completeSince && (
        <Notice tone="warn" title={`History begins at ${dateTime(completeSince)}.`}>
          Anything that happened before then stays.
        </Notice>
      )}
      <RollbackDetails world={world} report={report} />
    </div>
  );
}

/** Such as `20 events, on 3 walls and 1 instance.` */
function summaryOf({ eventCount, wallCount, instanceCount }: RollbackView): string {
  const things = [wallCount > 0 && plural(wallCount, "wall"), instanceCount > 0 && plural(instanceCount, "instance")];
  const on = things.filter(Boolean).join(" and ");
  return `${plural(eventCount, "event")}${on && `, on ${on}`}.`;
}
