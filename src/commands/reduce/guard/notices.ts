// What the user is told of the guard.
import { indent } from "../../../report/text.js";
import type { Findings } from "./check.js";
import type { Appointed } from "./inspect.js";

const LIFTED = "--no-guard lifts that.";

export const UNSTEADY =
  "Warning: the first command prints something else each time, such as an address or the time. " +
  "The two may differ by that alone, so leave it out of the output.";

/** The warning of a sanitizer's report on the input, if there is one. */
export function reportOnInput(checks: readonly (Appointed | undefined)[]): string[] {
  const report = checks.find((each) => each?.onInput.report && !each.inspector.mayErr)?.onInput.report;
  return report ? [`Warning: the input has undefined behaviour, which is probably the bug:\n${indent(report)}`] : [];
}

/** A sanitizer's report on the input comes before all else, since it is probably the user's bug. */
export function inspectionNotices(checks: readonly (Appointed | undefined)[]): string[] {
  const appointed = checks.flatMap((each) => each ?? []);
  if (checks.length === 0) return [];
  if (appointed.length === 0)
    return ["Warning: no installed compiler can check for undefined behaviour, so the result may come to have some."];
  const names = (list: readonly Appointed[]): string => list.map(({ inspector }) => inspector.name).join("; ");
  const blind = appointed.filter(({ onInput }) => onInput.isBlind);
  return [
    ...reportOnInput(appointed),
    `Refusing new undefined behaviour, by ${names(appointed)}. ${LIFTED}`,
    ...(blind.length > 0 ? [`Warning: ${names(blind)} cannot build the input, and checks nothing until it can.`] : []),
  ];
}

/** The flaws that the input had and the result still has. */
export function remainingFlaws(findings: readonly Findings[]): string | undefined {
  const kinds = new Set(findings.flatMap(({ kinds }) => kinds).filter((kind) => !/ \(\d+\)$/.test(kind)));
  return kinds.size > 0
    ? `Warning: the checks still find this in the result:\n${indent([...kinds].join("\n"))}`
    : undefined;
}
