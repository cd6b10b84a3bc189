// What the oracles for pages share: what the user asks for, how long to wait, and the test that comes of it.

import type { Engine } from "../engine/engine.js";
import type { Target } from "../executors/browser/looks.js";
import type { Scene, VisitOptions, VisitReport, VisitRequest } from "../executors/browser/scene.js";
import type { Difference } from "../failures/difference.js";
import type { Failure, FailureFilter } from "../failures/page.js";
import type { Outcome } from "../search/search.js";

/** What the user has asked for. */
export interface PageRequest extends FailureFilter {
  readonly condition: string | undefined;
  /** `--wait`, in seconds. */
  readonly wait: number | undefined;
  /** The folder that the page's files come from. */
  readonly root: string | undefined;
  /** What Coppice has no response to gets a 404, and a failure that comes of that may be kept. */
  readonly allowMissing: boolean;
  readonly selector: string | undefined;
  readonly measure: string | undefined;
}

/** The element or the value that two browsers disagree on. */
export interface Dispute {
  readonly difference: Difference;
  /** The element in the original, if it has to be given an id to be found in a smaller page. */
  readonly unmarked: Target | undefined;
  targetIn(scene: Scene): Target;
  /** The difference that a visit shows, in words. */
  inWords(report: VisitReport): string | undefined;
}

export interface PageTest {
  /** The failure of one browser, or the dispute between two. */
  readonly kept: Failure | undefined;
  readonly dispute?: Dispute;
  /** Waits little longer than the original needed. */
  quick(scene: Scene): VisitRequest;
  /** Waits as long as the first visit did. */
  patient(scene: Scene): VisitRequest;
  outcomeOf(report: VisitReport): Outcome;
}

/** How long the original took, in milliseconds. */
export type Pace = Pick<VisitReport, "slowest" | "longestWait">;

const FIRST_SECONDS = { limit: 30, wait: 2, step: 5 };
/** A candidate gets twice the time that the original took, and at least this. */
const LEAST_MS = { target: 250, step: 1500 };

export function firstVisitOptions(
  engine: Engine,
  { recording }: Pick<Scene, "recording">,
  request: PageRequest,
): VisitOptions {
  const timeouts = [recording, ...(recording?.steps ?? [])].map((part) => part?.timeout ?? 0);
  const step = Math.max(1000 * FIRST_SECONDS.step, ...timeouts);
  const { kind, match, condition } = request;
  return {
    limit: 1000 * (engine.timeout ?? FIRST_SECONDS.limit),
    wait: 1000 * (request.wait ?? FIRST_SECONDS.wait),
    patience: { target: step, step },
    condition,
    prints: kind === "print" || (kind !== "expect" && { unless: { kind, match } }),
    holdsRequests: !request.allowMissing,
  };
}

export const paceOf = (reports: readonly VisitReport[]): Pace => {
  const all = reports.flatMap((report) => (report.rival ? [report, report.rival] : [report]));
  return {
    slowest: Math.max(...all.map(({ slowest }) => slowest)),
    longestWait: Math.max(...all.map(({ longestWait }) => longestWait)),
  };
};

/** The time limits for a candidate. */
export const limitsAt = (engine: Engine, { slowest, longestWait }: Pace): Pick<VisitOptions, "limit" | "patience"> => ({
  limit: 1000 * engine.timeoutAfter(slowest / 1000),
  patience: { target: Math.max(LEAST_MS.target, 2 * longestWait), step: Math.max(LEAST_MS.step, 2 * slowest) },
});
