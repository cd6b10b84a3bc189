import { setTimeout as sleep } from "node:timers/promises";
import {
  PuppeteerRunnerExtension,
  type Selector,
  type Step,
  StepType,
  type StepWithFrame,
  selectorToPElementSelector,
} from "@puppeteer/replay";
import type { Frame, Page } from "puppeteer-core";

/** How long a step may take, in milliseconds. */
export interface Patience {
  /** For its element to appear. */
  readonly target: number;
  /** For all the rest, such as a navigation that it starts. */
  readonly step: number;
}

const POLL_MS = 25;

async function isShown(frame: Frame, selector: Selector): Promise<boolean> {
  try {
    const element = await frame.$(selectorToPElementSelector(selector));
    return (await element?.isVisible()) ?? false;
  } catch {
    // The selector is one that this browser does not know, or the frame is between two pages.
    return false;
  }
}

/** A field that shows its password on request is still marked as one for the browser to fill in. */
export const PASSWORD_FIELD = "[type=password], [autocomplete$=password], [autocomplete=one-time-code]";

async function isPasswordField(frame: Frame, [selector]: readonly Selector[]): Promise<boolean> {
  if (!selector) return false;
  const asked = frame.$eval(
    selectorToPElementSelector(selector),
    (field, kinds) => field.matches(kinds),
    PASSWORD_FIELD,
  );
  // If the field has gone, the step will say so.
  return asked.catch(() => false);
}

/** Whether keys go into a password field, in any frame. */
export async function isInPasswordField(page: Page): Promise<boolean> {
  const answers = await Promise.all(page.frames().map((frame) => isPasswordField(frame, ["pierce/input:focus"])));
  return answers.includes(true);
}

/** The frame that a step is played in, which may be in a pop-up. */
async function frameOf(page: Page, { target = "main", frame: path = [] }: StepWithFrame): Promise<Frame | undefined> {
  const frames =
    target === "main" ? [page.mainFrame()] : (await page.browserContext().pages()).flatMap((it) => it.frames());
  const top = frames.find((frame) => target === "main" || frame.url() === target);
  return path.reduce((frame, index) => frame?.childFrames()[index], top);
}

/** Asks until there is an answer, and says how long that took. */
async function poll<Answer>(
  ask: () => Promise<Answer | undefined>,
  patience: number,
): Promise<[Answer | undefined, number]> {
  const started = performance.now();
  for (let waited = 0; ; waited = performance.now() - started) {
    const answer = await ask();
    if (answer !== undefined || waited >= patience) return [answer, waited];
    await sleep(POLL_MS);
  }
}

/** Where a step can be played now: its frame, and the step with only the first of its selectors that matches. */
async function aim(page: Page, step: Step): Promise<{ frame: Frame; step: Step } | undefined> {
  const frame = await frameOf(page, step as StepWithFrame);
  if (!frame) return undefined;
  if (!("selectors" in step && step.selectors) || step.type === StepType.WaitForElement) return { frame, step };
  for (const selector of step.selectors) {
    if (await isShown(frame, selector)) return { frame, step: { ...step, selectors: [selector] } };
  }
  return undefined;
}

/**
 * Plays a step as DevTools does, and says how long its target took to appear. Unlike DevTools it gives up early on a
 * target that is not there, and takes the first selector that matches, not the fastest, so that runs are repeatable.
 */
export async function playStep(
  page: Page,
  step: Step,
  patience: Patience,
  onPassword: (typed: string) => void,
): Promise<number> {
  const [aimed, waited] = await poll(() => aim(page, step), patience.target);
  if (!aimed) throw new Error("its target is not on the page");
  if (aimed.step.type === StepType.Change && (await isPasswordField(aimed.frame, aimed.step.selectors))) {
    onPassword(aimed.step.value);
  }
  // The library's types are those of another copy of puppeteer.
  const player = new PuppeteerRunnerExtension(page.browser() as never, page as never);
  // The library would leave its own wait for a navigation behind when the step fails, to be rejected unheard.
  const navigates = step.type !== StepType.Navigate && (step.assertedEvents?.length ?? 0) > 0;
  await Promise.all([
    navigates && aimed.frame.waitForNavigation({ timeout: patience.step }),
    player.runStep({ ...aimed.step, assertedEvents: [], timeout: patience.step }),
  ]);
  return waited;
}
