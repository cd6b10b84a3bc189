// The steps that ask the browser something first: what is never used, where the page threw, and what its DOM has become.
import { CASCADE_READING } from "../../../grammars/page/cascade.js";
import { COVERAGE_PRELOAD, covered, type Unused } from "../../../grammars/page/coverage.js";
import { isData, isScript } from "../../../grammars/page/media-types.js";
import { preloadOf, writtenIn } from "../../../grammars/page/preload.js";
import { offsetOf } from "../../../grammars/page/source-maps.js";
import {
  carverAt,
  framesIn,
  type Place,
  SCOPE_PRELOAD,
  SCOPE_READING,
  STACK_PRELOAD,
  type Stack,
} from "../../../grammars/page/throw-site.js";
import type { Informant } from "../../engine/task.js";
import type { Scene, Visit, VisitOptions, VisitReport } from "../../executors/browser/scene.js";
import { type Snapshot, snapshotReading } from "../../executors/browser/snapshot.js";
import type { PageTest } from "../../oracles/page-test.js";
import { eventsIn } from "../../passes/events.js";
import { TRACE } from "../../search/auto/tracing.js";
import { mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";
import { editOf, replace } from "../../text/edit.js";
import { edited } from "../../text/source.js";
import { withoutActions } from "./cut-actions.js";
import { addressesOf, pageOf } from "./scenes.js";

const TOPICS = { coverage: "coverage", stack: "stack", scopes: "scopes", snapshot: "snapshot" } as const;
/** A page with probes is slower, so a late failure is waited for this much longer. */
const PROBED_SLOWDOWN = 3;
/** A snapshot has paid as soon as any of it can go. */
const SNAPSHOT_BUDGET = 12;

const ask = (topic: string, candidate: Scene, ifAnswered: (answer: string) => Search<Scene>): Search<Scene> => [
  {
    kind: "question",
    topic,
    candidate,
    ifAnswered: (answer) => (answer === "" ? ifAnswered("null") : ifAnswered(answer)),
  },
];

function dropParts(scene: Scene, unused: readonly Unused[]): Search<Scene> {
  return mapSearch(halve(unused, { pass: "drop what never ran", chance: 0.8, oneRound: true }), (spared) => {
    const gone = unused.filter((part) => !spared.includes(part));
    const editIn = (path: string) => editOf(gone.flatMap((part) => (part.path === path ? part.edit : [])));
    return { ...scene, files: scene.files.map((file) => edited(file, editIn(file.path))) };
  });
}

/** All code that never ran and all CSS that has no effect go in one run, or by halves if that loses the bug. */
export function dropUnused(scene: Scene, withStyles: boolean): Search<Scene> {
  const probed = covered(scene.files, withStyles);
  if (!probed) return [];
  return ask(TOPICS.coverage, { ...scene, files: probed.files }, (answer) =>
    dropParts(scene, probed.unused(new Set(JSON.parse(answer)))),
  );
}

/** Tries the code that threw as a page of its own. */
export const carveThrow: Strategy<Scene> = (scene) =>
  ask(TOPICS.stack, scene, (places) => {
    const carver = carverAt(JSON.parse(places) ?? [], scene.files, pageOf(scene));
    if (!carver) return [];
    return ask(TOPICS.scopes, { ...scene, files: carver.files }, (scopes) =>
      carver.pages(JSON.parse(scopes) ?? []).map((page) => ({
        candidate: { files: [page], page: scene.page, recording: withoutActions(scene.recording) },
        pass: "carve what threw",
        chance: 0.5,
        ifShows: () => [],
      })),
    );
  });

/** Tries the DOM that the scripts and the steps have made, in their place. `next` goes on from it, or else from the scene. */
export const viaSnapshot =
  (next: Strategy<Scene>): Strategy<Scene> =>
  (scene) =>
    ask(TOPICS.snapshot, scene, function* (answer) {
      const snapshot: Snapshot | null = JSON.parse(answer);
      if (snapshot) {
        const page = pageOf(scene);
        const frozen = edited(page, [replace({ start: 0, end: page.text.length }, snapshot.html)]);
        const files = scene.files.flatMap((file) =>
          file === page ? frozen : isScript(file) || isData(file) ? [] : file,
        );
        const candidate = { ...scene, files, recording: withoutActions(scene.recording), subject: snapshot.subject };
        const ifShows = (): Search<Scene> => next(candidate);
        yield { kind: "detour", candidate, pass: "snapshot the DOM", chance: 0.7, budget: SNAPSHOT_BUDGET, ifShows };
      }
      yield* next(scene);
    });

function placesIn({ events, thrown }: VisitReport, scene: Scene, { kept }: PageTest): Place[] {
  const isLogged = kept?.kind === "console";
  // A page's own view of an error is the better one, but it has none of what another origin's script throws.
  const own = writtenIn(events).map((text): Stack => JSON.parse(text));
  const stacks = [...own, ...thrown].filter((stack) => isLogged === (stack.isLogged ?? false));
  return framesIn(stacks, kept?.message ?? "").flatMap(({ address, line, column, isCaught }) => {
    const path = addressesOf(scene).pathOf(address);
    const file = scene.files.find((other) => other.path === path);
    return file ? { path: file.path, offset: offsetOf(file, line, column), isCaught } : [];
  });
}

/** Answers those questions, and that for run-time values, with a visit each. */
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
  const valueIn = ([{ answers }]: readonly [VisitReport, ...VisitReport[]]): string =>
    JSON.stringify(answers[0]?.value ?? null);
  const reachedIn = ({ events, answers }: VisitReport): string[] => [
    ...writtenIn(events),
    ...((answers[0]?.value ?? []) as string[]),
  ];
  return {
    [TOPICS.coverage]: informant({ preload: COVERAGE_PRELOAD, ...reading(CASCADE_READING) }, (reports) =>
      JSON.stringify([...new Set(reports.flatMap(reachedIn))].map(Number)),
    ),
    [TOPICS.stack]: informant({ preload: STACK_PRELOAD }, ([report], scene) =>
      JSON.stringify(placesIn(report, scene, test)),
    ),
    [TOPICS.scopes]: informant({ preload: SCOPE_PRELOAD, ...reading(SCOPE_READING) }, valueIn),
    [TOPICS.snapshot]: informant(reading(snapshotReading(test.dispute?.unmarked)), valueIn),
    [TRACE]: informant({ preload: preloadOf() }, (reports) => reports.map(({ events }) => eventsIn(events)).join("")),
  };
}
