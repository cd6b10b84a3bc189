// Chrome DevTools Recorder files: reading them, and telling their steps in words.
import { parse, parseStep, type Step, StepType, type UserFlow } from "@puppeteer/replay";
import { reasonOf, UserError } from "../../report/errors.js";
import { variablesIn } from "./passwords.js";
import { testStepCode } from "./playwright/code.js";
import { isWellFormed, type TestStep, useOf } from "./playwright/steps.js";

const KINDS: readonly string[] = Object.values(StepType).filter((kind) => kind !== StepType.CustomStep);

function checkStep(step: unknown, index: number): void {
  const kind = (step as { type?: unknown } | null)?.type;
  try {
    if (typeof kind === "string" && !KINDS.includes(kind) && !(kind === StepType.CustomStep && isWellFormed(step))) {
      throw new Error(`its kind, "${kind}", is unknown. Coppice replays ${KINDS.join(", ")}`);
    }
    parseStep(step);
  } catch (error) {
    throw new Error(`step ${index + 1}: ${reasonOf(error)}`);
  }
}

/** A page of the browser's own, such as a new tab's. Another browser, or a headless one, does not have it. */
const INTERNAL = /^(?:about|chrome(?:-[a-z]+)?|edge|brave|opera|vivaldi):/i;

const opensInternalPage = (step: Step): boolean => step.type === StepType.Navigate && INTERNAL.test(step.url);
const destinationOf = (step: Step): string | undefined =>
  step.type === StepType.Navigate ? step.url : step.assertedEvents?.find(({ url }) => url)?.url;

/** The steps from one that opens a page of the browser's own, up to the one that leaves it for a real page. */
function stayOnInternalPage(steps: readonly Step[]): { readonly start: number; readonly end: number } | undefined {
  const start = steps.findIndex((step) => step.type === StepType.Navigate);
  const end = steps.findIndex((step, index) => index > start && !INTERNAL.test(destinationOf(step) ?? "about:"));
  return steps[start] && opensInternalPage(steps[start]) ? { start, end: end < 0 ? start + 1 : end } : undefined;
}

/** Where a click or a key has led from a new tab to the page, that step now opens the page. */
function withPlainOpening(recording: UserFlow): UserFlow {
  const end = stayOnInternalPage(recording.steps)?.end ?? -1;
  const leaving = recording.steps[end];
  const url = leaving && leaving.type !== StepType.Navigate ? destinationOf(leaving) : undefined;
  return url ? { ...recording, steps: recording.steps.with(end, { type: StepType.Navigate, url }) } : recording;
}

/** These set the browser up, whatever page it is on. */
export const isSetting = (step: Step): boolean =>
  step.type === StepType.SetViewport || step.type === StepType.EmulateNetworkConditions || useOf(step) !== undefined;

/** The steps, less what was done on a page of the browser's own before the first real one. */
export function playableSteps({ steps }: UserFlow): Step[] {
  const { start = 0, end = 0 } = stayOnInternalPage(steps) ?? {};
  return steps.filter((step, index) => index < start || index >= end || isSetting(step));
}

/** Reads the text of a recording. `name` is for the error that a broken one gets. */
export function parseRecording(text: string, name: string): UserFlow {
  try {
    const data = JSON.parse(text.replace(/^\ufeff/, ""));
    if (Array.isArray(data?.steps)) data.steps.forEach(checkStep);
    return withPlainOpening(parse(data));
  } catch (error) {
    const reason = error instanceof SyntaxError ? `it is not JSON: ${error.message}` : reasonOf(error);
    throw new UserError(`cannot replay ${name}: ${reason}`);
  }
}

export const printRecording = (recording: UserFlow): string => `${JSON.stringify(recording, null, 2)}\n`;

/** The step that opens the page. */
export const openingOf = ({ steps }: UserFlow): (Step & { readonly url: string }) | undefined =>
  steps.filter((step) => step.type === StepType.Navigate).find((step) => !opensInternalPage(step));

/** Whether a recording does more than open a page. */
export const hasActions = (recording: UserFlow | undefined): boolean =>
  recording?.steps.some((step) => step !== openingOf(recording) && !useOf(step)) ?? false;

/** The addresses of all pages that the recording reaches. */
export const addressesOf = ({ steps }: UserFlow): string[] =>
  steps
    .flatMap((step) => ["url" in step ? step.url : undefined, ...(step.assertedEvents ?? []).map(({ url }) => url)])
    .filter((url) => url !== undefined)
    .filter((url) => URL.canParse(url) && !INTERNAL.test(url));

/** An address as it is when the page that the recording opens is at `page`. Its neighbours move with it. */
function movedAddress(recording: UserFlow, address: string, page: string): string {
  const opened = openingOf(recording)?.url ?? "";
  const bare = page.replace(/[?#].*/, "");
  if (address === opened) return page === bare ? page + (/[?#].*/.exec(opened)?.[0] ?? "") : page;
  const folder = opened.replace(/[^/?#]*(?:[?#].*)?$/, "");
  if (folder === "" || !address.startsWith(folder)) return address;
  const [own, rest] = [opened.replace(/[?#].*/, ""), address.slice(folder.length)];
  const isSamePage = address.replace(/[?#].*/, "") === own;
  return isSamePage ? bare + address.slice(own.length) : new URL(`./${rest}`, page).href;
}

/** The recording as it would be of the same page at another address. It opens that page, if it opened none. */
export function movedTo(recording: UserFlow, page: string): UserFlow {
  if (!openingOf(recording)) {
    const [opening, { steps }] = [{ type: StepType.Navigate, url: page } as const, recording];
    const blank = steps.findIndex(opensInternalPage);
    return { ...recording, steps: blank < 0 ? [opening, ...steps] : steps.with(blank, opening) };
  }
  const moved = (key: string, value: unknown): unknown =>
    (key === "url" || key === "target") && typeof value === "string" ? movedAddress(recording, value, page) : value;
  return JSON.parse(JSON.stringify(recording), moved);
}

/** The recording, with the page opened by an address that has no query and no fragment, and is not redirected. */
export function withBareOpening(recording: UserFlow): UserFlow {
  const opening = openingOf(recording);
  const bare = { type: StepType.Navigate, url: opening?.url.replace(/[?#].*/, "") ?? "" } as const;
  return { ...recording, steps: recording.steps.map((step) => (step === opening ? bare : step)) };
}

/** A step's element, by its label where the recording has one. */
function elementOf(step: Step): string {
  const selectors = ("selectors" in step ? (step.selectors ?? []) : []).map((parts) => [parts].flat().join(" "));
  const label = selectors.map((selector) => /^(?:aria|text)\/([^[]+)/.exec(selector)?.[1]).find((found) => found);
  return label ? JSON.stringify(label) : (selectors[0] ?? "the page");
}

const CLICKS: Readonly<Record<string, string>> = { secondary: "Right-click", auxiliary: "Middle-click" };

export function stepInWords(step: Step): string {
  const element = elementOf(step);
  switch (step.type) {
    case StepType.Navigate:
      return `Open ${step.url}`;
    case StepType.Click:
      return `${CLICKS[step.button ?? ""] ?? "Click"} ${element}`;
    case StepType.DoubleClick:
      return `Double-click ${element}`;
    case StepType.Hover:
      return `Point at ${element}`;
    case StepType.Change:
      return step.value === "" ? `Clear ${element}` : `Type ${JSON.stringify(step.value)} into ${element}`;
    case StepType.KeyDown:
      return variablesIn(step.key).length > 0 ? `Type ${JSON.stringify(step.key)}` : `Press the ${step.key} key`;
    case StepType.KeyUp:
      return `Release the ${step.key} key`;
    case StepType.Scroll:
      return `Scroll ${element} to ${step.x ?? 0}, ${step.y ?? 0}`;
    case StepType.SetViewport:
      return `Size the window to ${step.width} by ${step.height}`;
    case StepType.WaitForElement:
      return `Wait for ${element}`;
    case StepType.WaitForExpression:
      return `Wait until ${step.expression}`;
    case StepType.EmulateNetworkConditions:
      return step.download || step.upload ? `Slow the network to ${step.download} bytes a second` : "Go offline";
    case StepType.Close:
      return "Close the tab";
    case StepType.CustomStep:
      return testStepCode(step as TestStep);
  }
}

/** The steps that a reader follows. A test's options are none. */
export const stepsInWords = (recording: UserFlow | undefined): string[] | undefined =>
  recording?.steps.filter((step) => !useOf(step)).map(stepInWords);

export const numbered = (recording: UserFlow | undefined): string =>
  (stepsInWords(recording) ?? []).map((step, index) => `${index + 1}. ${step}\n`).join("");
