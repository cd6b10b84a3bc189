// Whether a visit of an app shows the bug, with nothing else newly wrong.
import type { VisitReport } from "../../../executors/browser/scene.js";
import { type Failure, sameAs } from "../../../failures/page.js";
import type { PageRequest, PageTest } from "../../../oracles/page-test.js";
import type { Outcome } from "../../../search/search.js";
import { isHandedOn } from "./api.js";
import { type FirstLoad, throwerOf } from "./first-load.js";

/** A visit, with the paths that the server has asked other servers for meanwhile. */
export interface Sighting {
  readonly report: VisitReport;
  readonly calls: readonly string[];
}

/** How Vue, Svelte and others mark a warning about the app. */
const WARNING = /warn|svelte\.dev\/e\//i;
/** A property has to lose its declaration or its value first, so one of those two warnings must pass. */
const SPARE_PROPERTY = /Extraneous non-/;
const QUOTED = /"[^"]*"|'[^']*'|`[^`]*`|<[^>]*>/g;
const TELLING_WORDS = 4;
/** A request that has lost its effect or its condition is made again each time that the page renders. */
const SPARE_REQUESTS = 2;

/** The kind of an error or a warning. Edits rename what it speaks of, so only its first few plain words count. */
function complaintIn({ kind, message }: Failure): string[] {
  if (kind !== "exception" && kind !== "console" && !(kind === "log" && WARNING.test(message))) return [];
  if (SPARE_PROPERTY.test(message)) return [];
  return [(message.replace(QUOTED, "").match(/[a-z]+/gi) ?? []).slice(0, TELLING_WORDS).join(" ")];
}

export function judgeOf(
  test: PageTest,
  first: FirstLoad,
  request: PageRequest,
  isGuarded: boolean,
): (sighting: Sighting) => Outcome {
  const { kept } = test;
  const isKept = (failure: Failure): boolean => kept !== undefined && sameAs({ kept, filter: request })(failure);
  const known = new Set(first.load.failures.flatMap(complaintIn));
  const thrower = request.match ? null : (first.throwers[first.load.failures.findIndex(isKept)] ?? null);
  return ({ report, calls }) => {
    const served = [report, report.rival].flatMap((each) => each?.served ?? []);
    if (served.some(({ isRefused, key }) => isRefused && !first.refused.includes(key))) return "gone";
    const outcome = test.outcomeOf(report);
    if (outcome !== "shows") return outcome;
    const [failure] = report.failures.filter(isKept);
    const isMoved = thrower !== null && failure !== undefined && throwerOf(failure, report.thrown) !== thrower;
    const needsApi = served.some(({ isData, url }) => isData && isHandedOn(url, calls));
    const isFlawed =
      isGuarded && report.failures.some((it) => !isKept(it) && complaintIn(it).some((kind) => !known.has(kind)));
    const isLooping = isGuarded && (report.dataRequests ?? 0) > 2 * first.dataRequests + SPARE_REQUESTS;
    return isMoved || needsApi || isFlawed || isLooping ? "unknown" : "shows";
  };
}
