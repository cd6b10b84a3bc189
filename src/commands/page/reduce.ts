import { GRAMMARS } from "../../../grammars/index.js";
import type { DraftOf } from "../../../grammars/page/code.js";
import { reduce } from "../../engine/reduce.js";
import { failedExpectOf } from "../../executors/browser/playwright/steps.js";
import { numbered, printRecording } from "../../executors/browser/recording.js";
import type { Scene, Visit } from "../../executors/browser/scene.js";
import { failureInWords, isFatal } from "../../failures/page.js";
import { type PageTest, paceOf } from "../../oracles/page-test.js";
import { proofOf } from "../../oracles/proof.js";
import { listing } from "../../report/listing.js";
import { inTurn } from "../../search/compose.js";
import type { Oracle, Search, Strategy } from "../../search/search.js";
import { loadDrafts, loadLayout, loadStrategy, type Plan } from "../../search/strategies.js";
import type { Session } from "../../session/session.js";
import { digest, hashOf } from "../../text/digest.js";
import { cutActions } from "./cut-actions.js";
import { informantsOf } from "./informants.js";
import type { ResultFiles } from "./result-files.js";
import { pageStrategy } from "./search.js";

export interface Work {
  readonly original: Scene;
  readonly plan: Plan;
  readonly result: ResultFiles;
  /** What takes the place of the usual search, and leaves the files' layout as it is. */
  readonly strategy: Strategy<Scene> | undefined;
  /** What is tried on the smallest scene. */
  readonly finish: (scene: Scene, draftOf: DraftOf) => Search<Scene>;
  /** Whether a scene passes `--require`. */
  readonly isAllowed: (scene: Scene, signal: AbortSignal) => Promise<boolean>;
}

const hashOfScene = ({ files, recording, capture, subject }: Scene): string =>
  digest(
    hashOf(files),
    recording ? printRecording(recording) : "",
    ...(capture || subject ? [JSON.stringify([capture, subject])] : []),
  );

/** Reduces a scene in warm browsers. */
export async function reduceScene(session: Session, visit: Visit, test: PageTest, work: Work): Promise<Scene> {
  const { original, plan, result, finish, isAllowed, strategy } = work;
  let warmLimit: number | undefined;
  const oracle: Oracle<Scene> = async (scene, signal) => {
    const request = test.quick(scene);
    const report = await visit({ ...request, options: { ...request.options, warmLimit } }, signal);
    signal.throwIfAborted();
    const outcome = test.outcomeOf(report);
    if (outcome === "shows") {
      if (!(await isAllowed(scene, signal))) return "unknown";
      // Hangs cost less as the page shrinks. Where a hang is the failure, a shorter limit would change what that is.
      if (test.kept?.kind !== "hang") warmLimit = 1000 * session.engine.timeoutAfter(paceOf([report]).slowest / 1000);
      return outcome;
    }
    const other = [...report.failures, ...(report.rival?.failures ?? [])].find(isFatal);
    if (other?.kind === "hang") session.findings.cutShort();
    else if (other) session.findings.metCrash(failureInWords(other), result.files(scene));
    return outcome;
  };
  let best = original;
  const missOn = async (scene: Scene, signal: AbortSignal): Promise<string | undefined> => {
    const report = await visit(test.quick(scene), signal);
    if (test.outcomeOf(report) !== "shows")
      return `In ${report.browser}: ${report.obstacle ?? (report.failures.map(failureInWords).join("; ") || "no failure")}`;
    return (await isAllowed(scene, signal)) ? undefined : "It does not pass --require.";
  };
  session.site.workers?.demand(proofOf(session.engine, { best: () => best, missOn }));
  const keepFiles = original.page === undefined ? [] : [original.page];
  const cutText = await loadStrategy(original.files, { ...plan, keepFiles }, GRAMMARS);
  const layOut = strategy ? undefined : await loadLayout(original.files, plan, GRAMMARS);
  // Scripts are merged, swept and carved under any strategy.
  const draftOf = await loadDrafts(original.files, { ...plan, strategy: "auto", followsValues: true }, GRAMMARS);
  const blank = { ...original, files: original.files.map((file) => ({ ...file, text: "" })) };
  const refusal = test.dispute
    ? "the browsers differ in that way on an empty page too, so there is nothing to keep. Make --measure stricter."
    : "an empty page fails in that way too, so there is nothing to keep. Make --condition or --match stricter.";
  const isAlive = !test.kept || !isFatal(test.kept);
  return reduce<Scene>(session, {
    original,
    oracle,
    onBest(scene) {
      best = scene;
    },
    files: result.files,
    restore: result.restore,
    size: result.size,
    search:
      original.page === undefined
        ? cutActions
        : (strategy ?? inTurn(pageStrategy(cutText, draftOf, test), (scene) => finish(scene, draftOf))),
    informants: isAlive ? informantsOf(visit, test) : {},
    layOut: layOut && ((scene) => ({ ...scene, files: layOut(scene.files) })),
    hash: hashOfScene,
    preview: (scene) =>
      failedExpectOf(scene.recording) ? numbered(scene.recording) : listing(scene.files, scene.files.length > 1),
    ...(!original.recording && { empty: { candidate: blank, refusal } }),
  });
}
