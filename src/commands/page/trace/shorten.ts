// A test that fails at an `expect` is made shorter, and its page is left whole. A page that is cut until it only shows
// the wrong value would say nothing of the bug.
import type { Step } from "@puppeteer/replay";
import type { Engine } from "../../../engine/engine.js";
import { type Exchange, headerOf, isWrite } from "../../../executors/browser/exchanges.js";
import { callOf } from "../../../executors/browser/playwright/steps.js";
import type { Answered, Scene, Visit } from "../../../executors/browser/scene.js";
import { sameWords } from "../../../failures/normalize.js";
import type { PageTest } from "../../../oracles/page-test.js";
import { EXIT, UserError } from "../../../report/errors.js";
import { indent } from "../../../report/text.js";
import { mapSearch } from "../../../search/compose.js";
import type { Strategy } from "../../../search/search.js";
import { dropSteps, isLoose } from "../cut-actions.js";

export interface Shortening {
  readonly test: PageTest;
  readonly strategy: Strategy<Scene>;
}

const UNCAUSED = `The expect fails in the same way with no steps at all, so the failure does not tell which of them matter.
The last action is kept, with what it needs. Check that the shorter test still asks for the right thing.`;

/** The last two labels of a host. A write to another site, such as a counter of visits, changes nothing of the app's. */
const siteOf = (url: string): string => new URL(url).hostname.split(".").slice(-2).join(".");

const isStateful = ({ method, headers }: Exchange): boolean =>
  isWrite(method) || /html|json/.test(headerOf(headers, "content-type") ?? "");

/**
 * Whether the real server would have answered so too. A recorded response holds only if the writes before it were
 * made, with the bodies that they had. Otherwise a shorter test could skip its login, or what fills its cart.
 */
export function isFaithful(answered: readonly Answered[], original: readonly Answered[], { capture }: Scene): boolean {
  const { address = "", exchanges = [] } = capture ?? {};
  const isOwn = (has: (exchange: Exchange) => boolean) => (one: Answered) =>
    exchanges.slice(one.index, one.index + 1).some((it) => has(it) && siteOf(it.url) === siteOf(address));
  const last = Math.max(...answered.filter(isOwn(isStateful)).map(({ index }) => index));
  return original
    .filter(isOwn(({ method }) => isWrite(method)))
    .every(
      (write) =>
        write.index > last ||
        answered.some(({ index, isExact }) => index === write.index && (isExact || !write.isExact)),
    );
}

function checkIsTraced({ kept }: PageTest, traced: string | undefined): void {
  if (traced === undefined || sameWords(kept?.message ?? "", traced)) return;
  const causes = "The app may be another build than the traced one, or depend on the time or on a missing response.";
  throw new UserError(`that is not how the test failed. In the trace:\n${indent(traced)}\n${causes}`, EXIT.noBug);
}

const isAction = (step: Step): boolean => !(callOf(step)?.method ?? "wait").startsWith("wait");

/** Gives nothing unless the failure is an `expect`. `traced` is that failure as the trace has it. */
export async function shorteningFor(
  engine: Engine,
  { visit, test, original }: { visit: Visit; test: PageTest; original: Scene },
  traced: string | undefined,
): Promise<Shortening | undefined> {
  const { recording } = original;
  if (test.kept?.kind !== "expect" || !recording) return undefined;
  checkIsTraced(test, traced);
  const writes = original.capture?.exchanges.some(({ method }) => isWrite(method))
    ? await engine.once(
        "answered",
        async () => (await engine.runIfAllowed((signal) => visit(test.quick(original), signal)))?.answered ?? [],
      )
    : [];
  const outcomeOf: PageTest["outcomeOf"] = (report) => {
    const outcome = test.outcomeOf(report);
    return outcome === "shows" && !isFaithful(report.answered, writes, original) ? "unknown" : outcome;
  };
  const lastAction = recording.steps.findLast(isAction);
  const actions = recording.steps.filter((step) => step.type === "navigate" || !isLoose(step, recording));
  const bare = { ...original, recording: { ...recording, steps: actions } };
  const isUncaused =
    lastAction !== undefined &&
    (await engine.once("uncaused", async () => {
      const report = await engine.runIfAllowed((signal) => visit(test.quick(bare), signal));
      return report !== undefined && outcomeOf(report) === "shows";
    }));
  if (isUncaused) engine.say(UNCAUSED);
  return {
    test: { ...test, outcomeOf },
    strategy: (scene) => {
      const own = scene.recording ?? recording;
      const cuts = dropSteps(own, isUncaused ? own.steps.findLast(isAction) : undefined);
      return mapSearch(cuts, (shorter) => ({ ...scene, recording: shorter }));
    },
  };
}
