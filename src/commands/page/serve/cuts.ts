// The search for a small app: its steps, and then its files. Those are sliced where the app's own code throws.
import { ODD_MARKUP } from "../../../../grammars/html/components.js";
import { PAGE_LANGUAGE } from "../../../../grammars/page/media-types.js";
import { hasActions } from "../../../executors/browser/recording.js";
import { failureInWords } from "../../../failures/page.js";
import type { PageTest } from "../../../oracles/page-test.js";
import { ifTaken, inTurn, mapSearch } from "../../../search/compose.js";
import type { Search, Strategy } from "../../../search/search.js";
import { loadLayout, loadStrategy, type Plan } from "../../../search/strategies.js";
import { loadSlicer, type Slicer } from "../../../slice/program.js";
import { sliceStrategy } from "../../../slice/search.js";
import type { Source, Sources } from "../../../text/source.js";
import { type Job, ownPathsOf, planOf } from "../../reduce/job.js";
import { projectPlan } from "../../reduce/project/plan.js";
import { cutActions, dropActions } from "../cut-actions.js";
import { cutMessages } from "../cut-messages.js";
import { ASSERTION } from "../slice.js";
import { makeStatic } from "./api.js";
import { type App, onScene, onSources } from "./app.js";
import type { Setting } from "./stage.js";

export interface Cuts {
  readonly search: Strategy<App>;
  readonly layOut: ((app: App) => App) | undefined;
  /** Only where the result is a slice. */
  readonly slicer: Slicer | undefined;
}

/** These would take hundreds of loads to gain a few bytes, and make an app that nobody would write. */
const FINICKY = ["cut-bytes", "slide-windows", "trim-tokens", "shorten-words", "drop-semicolons"];

/** A load takes half a second, which a likely gain of fewer bytes is not worth. */
const LEAST_WORTH = 3;

function planFor(job: Job, { framing }: Setting): Plan {
  const { inputs } = framing;
  const plan = { ...planOf(job.options), ...projectPlan(job.call, inputs, ownPathsOf(job.options)), ...framing.plan };
  // The page that starts an app is as good as a setting.
  const pages = inputs.sources.filter(({ language }) => language === PAGE_LANGUAGE).map(({ path }) => path);
  return {
    ...plan,
    configurationFiles: [...(plan.configurationFiles ?? []), ...pages],
    leastWorth: LEAST_WORTH,
    isGuarded: job.options.guard !== false,
    skippedPasses: [...ODD_MARKUP, ...FINICKY],
  };
}

/** The server's settings are no part of what leads to the failure. They are cut afterwards, like those of any tool. */
async function slicing(
  { stage: { inputs, isSetUp } }: Setting,
  plan: Plan,
  kept: NonNullable<PageTest["kept"]>,
): Promise<[Strategy<Sources>, Slicer]> {
  const { sources, registry } = inputs;
  const pathsOf = (isWanted: (source: Source) => boolean): string[] => sources.filter(isWanted).map(({ path }) => path);
  const criterion = {
    failure: failureInWords(kept),
    isAssertion: ASSERTION.test(kept.message),
    entries: plan.entries,
    fixedFiles: pathsOf(isSetUp),
    librariesIn: (source: Source) => (isSetUp(source) ? [{ start: 0, end: source.text.length }] : []),
  };
  const fixedFiles = [...(plan.fixedFiles ?? []), ...pathsOf((source) => !isSetUp(source))];
  const [slicer, cutSettings] = await Promise.all([
    loadSlicer(sources, criterion, registry),
    loadStrategy(sources, { ...plan, fixedFiles, keepNames: true, mayMoveTo: undefined }, registry),
  ]);
  return [inTurn(sliceStrategy(slicer), cutSettings), slicer];
}

/** An element that is known by its place would be lost with the first cut before it, so it is known by its tag and classes. */
function* nameSubject(app: App, { dispute }: PageTest): Search<App> {
  const subject = dispute?.unmarked && dispute.difference.box?.label;
  if (subject) yield { candidate: { ...app, subject }, pass: "name the element", chance: 0.9, ifShows: () => [] };
}

export async function loadCuts(job: Job, setting: Setting, test: PageTest): Promise<Cuts> {
  const { framing, kind, stage } = setting;
  const [{ sources, registry }, { capture }, plan] = [stage.inputs, stage.api, planFor(job, setting)];
  const [cutText, slicer] =
    "raiser" in kind && test.kept
      ? await slicing(setting, plan, test.kept)
      : [await loadStrategy(sources, plan, registry)];
  const layOut = slicer ? undefined : await loadLayout(sources, plan, registry);
  const onApp =
    (strategy: ReturnType<typeof onSources>): Strategy<App> =>
    (app) =>
      mapSearch(strategy(app), (next) => ({ ...app, ...next }));
  const cutSteps = onScene(capture, inTurn(slicer ? dropActions : cutActions, cutMessages));
  return {
    search: inTurn(
      (app) => nameSubject(app, test),
      cutSteps,
      onApp(framing.around(onSources(cutText), slicer !== undefined)),
      // A slice's steps stay the fewest on the real app. In another result, a step that goes may free what it has clicked.
      ...(slicer
        ? []
        : [ifTaken(cutSteps, (app) => (hasActions(app.recording) ? onApp(onSources(cutText))(app) : []))]),
      (app) => makeStatic(app, capture),
    ),
    layOut: layOut && ((app) => ({ ...app, sources: layOut(app.sources) })),
    slicer,
  };
}
