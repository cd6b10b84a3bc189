// The last visits: the result in browsers that have just started, and the screenshots for a report.

import type { Engine } from "../../engine/engine.js";
import { portraitReading } from "../../executors/browser/looks.js";
import type { Scene, Visit, VisitReport } from "../../executors/browser/scene.js";
import { cropped } from "../../failures/pixels.js";
import type { PageTest } from "../../oracles/page-test.js";
import type { Screenshot } from "../../report/summary.js";

export interface Confirmation {
  /** The visit that showed the bug, if one did. */
  readonly report: VisitReport | undefined;
  /** It opened the page by a `file:` address. */
  readonly fromDisk: boolean;
}

/** A flaky bug gets this many cold starts to show in. */
const COLD_TRIES = { steady: 2, flaky: 8 };

const mayRun = (engine: Engine): boolean => !engine.signal.aborted && engine.hasRunsLeft;

/** Tries the result as its reader will: from disk if that can work, and else from a server. Nothing, after a stop. */
export async function confirmCold(
  engine: Engine,
  visit: Visit,
  test: PageTest,
  scene: Scene,
): Promise<Confirmation | undefined> {
  if (!mayRun(engine)) return undefined;
  const request = test.patient(scene);
  for (const fromDisk of scene.page !== undefined && !scene.capture ? [true, false] : [false]) {
    const tries = engine.isFlaky ? COLD_TRIES.flaky : fromDisk ? 1 : COLD_TRIES.steady;
    for (let left = tries; left > 0 && mayRun(engine); left--) {
      const cold = { ...request, options: { ...request.options, fromDisk }, isCold: true };
      const report = await engine.run((signal) => visit(cold, signal));
      if (test.outcomeOf(report) !== "shows") continue;
      const where = test.dispute
        ? "differs the same way in two browsers that have"
        : "fails the same way in a browser that has";
      const served = scene.capture ? " It needs its recorded addresses." : " It has to be served over HTTP.";
      engine.say(
        `The result ${where} just started${fromDisk ? ", opened from disk." : `.${scene.page ? served : ""}`}`,
      );
      return { report, fromDisk };
    }
  }
  const cause =
    test.kept?.kind === "hang" ? "It may be only slow: give a longer --timeout." : "It may depend on timing.";
  engine.say(`Warning: the result did not fail in a browser that had just started. ${cause}`);
  return { report: undefined, fromDisk: false };
}

/** What both browsers show before and after, with the disputed element outlined. */
export async function screenshotsOf(
  engine: Engine,
  visit: Visit,
  test: PageTest,
  original: Scene,
  best: Scene,
): Promise<Screenshot[]> {
  const { dispute } = test;
  if (!dispute) return [];
  const screenshots: Screenshot[] = [];
  for (const [title, scene, target] of [
    ["Before", original, dispute.unmarked ?? dispute.targetIn(original)],
    ["After", best, dispute.targetIn(best)],
  ] as const) {
    if (!mayRun(engine)) break;
    const request = test.quick(scene);
    const readings = [{ expression: portraitReading(target), takesScreenshot: true }];
    const report = await engine.run((signal) =>
      visit({ ...request, options: { ...request.options, readings } }, signal),
    );
    const taken = [report, report.rival as VisitReport].filter(({ answers }) => answers[0]?.screenshot);
    const pngs = cropped(taken.map(({ answers }) => answers[0]?.screenshot ?? ""));
    screenshots.push(...pngs.map((png, index) => ({ caption: `${title}, in ${taken[index]?.browser}`, png })));
  }
  return screenshots;
}
