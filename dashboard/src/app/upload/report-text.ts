import type { RevisionView, Tally } from "@coppice/rest-types";
import { count, plural } from "../format";

export const CHANGES = ["added", "removed", "moved", "changed"] as const;

/** The service's messages are clauses, with no capital or full stop. */
export function sentence(clause: string): string {
  return clause.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
}

/** `builtWalls` becomes `built walls`. */
export function words(camelCase: string): string {
  return camelCase.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A restore can lose settings and files, which are listed but not counted. */
export function dropsState({ dropped, losses }: RevisionView): boolean {
  return losses.length > 0 || Object.values(dropped).some((each) => each > 0);
}

/** Such as `2,970 of 3,000 instances and 1 of 2 walls`, or "" if nothing is removed. */
export function removals({ changes }: RevisionView): string {
  const part = (tally: Tally | undefined, noun: string): string =>
    tally?.removed ? `${count(tally.removed)} of ${plural(tally.before, noun)}` : "";
  return [part(changes?.instanceTotals, "instance"), part(changes?.wallTotals, "wall")].filter(Boolean).join(" and ");
}

/** Such as `Instances go from 3,000 to 30: 2,970 removed.` */
export function tallyText(subject: string, tally: Tally): string {
  const parts = CHANGES.filter((change) => tally[change] > 0).map((change) => `${count(tally[change])} ${change}`);
  if (parts.length === 0) return `${subject} stay as they are.`;
  const total =
    tally.before === tally.after
      ? `still number ${count(tally.after)}`
      : `go from ${count(tally.before)} to ${count(tally.after)}`;
  return `${subject} ${total}: ${parts.join(", ")}.`;
}
