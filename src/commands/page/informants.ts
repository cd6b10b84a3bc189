// Answers a search's questions about a page, with one visit each.
import { CASCADE_READING } from "../../../grammars/page/cascade.js";
import type { Usage } from "../../../grammars/page/coverage.js";
import { preloadOf, writtenIn } from "../../../grammars/page/preload.js";
import { offsetOf } from "../../../grammars/page/source-maps.js";
import { framesIn, STACK_PRELOAD, type Stack } from "../../../grammars/page/stacks.js";
import type { Place } from "../../../grammars/page/throw-site.js";
import type { Informant } from "../../engine/task.js";
import type { Scene, Visit, VisitOptions, VisitReport } from "../../executors/browser/scene.js";
import { type Snapshot, snapshotReading } from "../../executors/browser/snapshot.js";
import type { PageTest } from "../../oracles/page-test.js";
import { eventsIn } from "../../passes/events.js";
import { TRACE } from "../../search/auto/tracing.js";
import { TOPICS } from "./knowledge.js";
import { addressesOf } from "./scenes.js";

/** A page with probes is slower, so a late failure is waited for this much longer. */
const PROBED_SLOWDOWN = 3;

function placesIn({ events, thrown }: VisitReport, scene: Scene, { kept }: PageTest): Place[] {
  const isLogged = kept?.kind === "console";
  // A page's own view of an error is the better one, but it has none of what another origin's script throws.
  const own = writtenIn(events).map((text): Stack => JSON.parse(text));
  const stacks = [...own, ...thrown].filter((stack) => isLogged === (stack.isLogged ?? false));
  return framesIn(stacks, kept?.message ?? "").flatMap(({ address, line, column, ...fate }) => {
    const path = addressesOf(scene).pathOf(address);
    const file = scene.files.find((other) => other.path === path);
    return file ? { path: file.path, offset: offsetOf(file, line, column), ...fate } : [];
  });
}

export function informantsOf(visit: Visit, test: PageTest): Record<string, Informant<Scene>> {
  const informant = (
    inquiry: Pick<VisitOptions, "preload" | "readings">,
    answerIn: (reports: readonly [VisitReport, ...VisitReport[]], scene: Scene) => string,
  ): Informant<Scene> => ({
    usesTest: true,
    async answer(scene, signal) {
      const request = test.quick(scene);
      const wait = PROBED_SLOWDOWN * request.options.wait;
      const options = { ...test.patient(scene).options, wait, readings: [], ...inquiry };
      const report = await visit({ ...request, options }, signal);
      return answerIn(report.rival ? [report, report.rival] : [report], scene);
    },
  });
  const reading = (expression: string): Pick<VisitOptions, "readings"> => ({ readings: [{ expression }] });
  const eventsOf = (reports: readonly VisitReport[]): string => reports.map(({ events }) => eventsIn(events)).join("");
  const usageIn = (reports: readonly VisitReport[]): Usage => ({
    events: eventsOf(reports),
    reached: reports.flatMap(({ answers }) => (answers[0]?.value ?? []) as string[]).map(Number),
  });
  return {
    [TOPICS.usage.name]: informant({ preload: preloadOf(), ...reading(CASCADE_READING) }, (reports) =>
      TOPICS.usage.write(usageIn(reports)),
    ),
    [TOPICS.stack.name]: informant({ preload: STACK_PRELOAD }, ([report], scene) =>
      TOPICS.stack.write(placesIn(report, scene, test)),
    ),
    [TOPICS.snapshot.name]: informant(reading(snapshotReading(test.dispute?.unmarked)), ([{ answers }]) =>
      TOPICS.snapshot.write(answers[0]?.value as Snapshot | undefined),
    ),
    [TRACE]: informant({ preload: preloadOf() }, eventsOf),
  };
}
