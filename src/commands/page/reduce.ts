import { GRAMMARS } from "../../../grammars/index.js";
import { unusedParts } from "../../../grammars/page/coverage.js";
import { reduce } from "../../engine/reduce.js";
import type { Informant } from "../../engine/task.js";
import type { Jobs } from "../../executors/browser/job.js";
import { printRecording } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { failureInWords, isFatal } from "../../failures/page.js";
import type { PageTest } from "../../oracles/page.js";
import { listing } from "../../report/listing.js";
import type { Oracle } from "../../search/search.js";
import { loadStrategy, type Plan } from "../../search/strategies.js";
import type { Session } from "../../session/session.js";
import { digest, hashOf } from "../../text/digest.js";
import type { OutputFile } from "../../text/source.js";
import { COVERAGE, sceneStrategy, type Unused } from "./search.js";

export interface Work {
  readonly original: Scene;
  readonly plan: Plan;
  /** What is written of a scene. */
  readonly files: (scene: Scene) => readonly OutputFile[];
  readonly restore: (files: readonly OutputFile[]) => Scene;
  /** Whether a scene passes `--require`. */
  readonly isAllowed: (scene: Scene, signal: AbortSignal) => Promise<boolean>;
}

/** A flaky bug gets this many cold starts to show in. */
const COLD_TRIES = { steady: 2, flaky: 8 };

const actionsOf = ({ recording }: Scene): string => (recording ? printRecording(recording) : "");

/** Tells what a scene never uses. Only Chromium can, and only of a page that is still alive at the end. */
function coverageInformant(jobs: Jobs, test: PageTest): Informant<Scene> | undefined {
  if (jobs.setup.family !== "chromium" || isFatal(test.kept)) return undefined;
  return {
    usesTest: true,
    async answer(scene, signal) {
      const { coverage } = await jobs.warm(scene, { ...test.quick, until: () => false, coverage: true }, signal);
      const unused: Unused[] = [];
      for (const file of scene.files) {
        for (const edit of await unusedParts(file, coverage)) unused.push({ path: file.path, edit });
      }
      return JSON.stringify(unused);
    },
  };
}

async function showsCold(session: Session, jobs: Jobs, test: PageTest, scene: Scene): Promise<boolean | undefined> {
  if (session.signal.aborted || !session.hasRunsLeft) return undefined;
  for (let left = session.isFlaky ? COLD_TRIES.flaky : COLD_TRIES.steady; left > 0 && session.hasRunsLeft; left--) {
    const report = await session.run((signal) => jobs.cold(scene, test.patient, signal));
    if (test.outcomeOf(report) !== "shows") continue;
    session.say("The result fails the same way in a browser that has just started.");
    return true;
  }
  const cause =
    test.kept.kind === "hang" ? "It may be only slow: give a longer --timeout." : "It may depend on timing.";
  session.say(`Warning: the result did not fail in a browser that had just started. ${cause}`);
  return false;
}

/** Reduces a scene in warm browsers, and tries the result in a cold one unless the session has been stopped. */
export async function reduceScene(
  session: Session,
  jobs: Jobs,
  test: PageTest,
  { original, plan, files, restore, isAllowed }: Work,
): Promise<{ readonly best: Scene; readonly isConfirmed: boolean | undefined }> {
  let visitOptions = test.quick;
  const oracle: Oracle<Scene> = async (scene, signal) => {
    const report = await jobs.warm(scene, visitOptions, signal);
    signal.throwIfAborted();
    const outcome = test.outcomeOf(report);
    if (outcome === "shows") {
      if (!(await isAllowed(scene, signal))) return "unknown";
      visitOptions = test.quickAfter(report);
      return outcome;
    }
    const other = report.failures.find(isFatal);
    if (other?.kind === "hang") session.cutShort++;
    else if (other) session.results.saveAside(failureInWords(other), files(scene));
    return outcome;
  };
  const cutText = await loadStrategy(
    original.files,
    {
      ...plan,
      keepFiles: original.files.slice(0, 1).map(({ path }) => path),
    },
    GRAMMARS,
  );
  const blank = { ...original, files: original.files.map((file) => ({ ...file, text: "" })) };
  const refusal =
    "an empty page fails in that way too, so there is nothing to keep. Make --condition or --match stricter.";
  const best = await reduce<Scene>(session, {
    original,
    oracle,
    files,
    restore,
    search: sceneStrategy(original.page, cutText),
    informants: { [COVERAGE]: coverageInformant(jobs, test) },
    hash: (scene) => digest(hashOf(scene.files), actionsOf(scene)),
    size: (scene) => files(scene).reduce((sum, { bytes }) => sum + bytes.length, 0),
    preview: (scene) => listing(scene.files, scene.files.length > 1),
    ...(!original.recording && { empty: { candidate: blank, refusal } }),
  });
  await jobs.close();
  return { best, isConfirmed: await showsCold(session, jobs, test, best) };
}
