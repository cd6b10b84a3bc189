// The steps of a Playwright test, which a recording holds as custom steps.
import { type CustomStep, type Step, StepType, type UserFlow } from "@puppeteer/replay";

/** A call of a locator's method or, with no selector, of the page's, as in `keyboard.press`. */
export interface Call {
  readonly selector?: string | undefined;
  readonly method: string;
  /** What is typed. It comes before the other arguments. */
  readonly value?: string | undefined;
  readonly args?: readonly unknown[];
}

export interface ExpectedText {
  readonly string?: string;
  readonly regexSource?: string;
  readonly regexFlags?: string;
  readonly matchSubstring?: boolean;
  readonly ignoreCase?: boolean;
}

/** An `expect` in the terms of Playwright's protocol. With no selector it is of the page. */
export interface Expectation {
  readonly selector?: string | undefined;
  readonly expression: string;
  readonly isNot?: boolean;
  readonly expressionArg?: string;
  readonly expectedText?: readonly ExpectedText[];
  readonly expectedNumber?: number;
  readonly expectedValue?: unknown;
  readonly useInnerText?: boolean;
  readonly timeout: number;
}

/** The options of the test's browser that change what a page does. */
export interface Use {
  readonly viewport?: { readonly width: number; readonly height: number } | undefined;
  readonly isMobile?: boolean | undefined;
  readonly hasTouch?: boolean | undefined;
  readonly userAgent?: string | undefined;
  readonly locale?: string | undefined;
  readonly timezoneId?: string | undefined;
  readonly colorScheme?: string | undefined;
}

interface Parameters {
  readonly "playwright use": Use;
  readonly "playwright call": Call;
  readonly "playwright expect": Expectation;
  readonly "playwright failed expect": Expectation;
}

export type TestStep = {
  [Name in keyof Parameters]: Omit<CustomStep, "name" | "parameters"> & { name: Name; parameters: Parameters[Name] };
}[keyof Parameters];

/** A recording may come from anyone, so its steps can only act on the page, and cannot read or write a file. */
const METHODS = {
  locator:
    "click dblclick tap hover check uncheck fill press pressSequentially selectOption selectText focus blur dispatchEvent scrollIntoViewIfNeeded evaluate waitFor",
  page: "reload goBack goForward dragAndDrop evaluate addInitScript waitForFunction waitForTimeout setViewportSize keyboard.press keyboard.down keyboard.up keyboard.type keyboard.insertText mouse.click mouse.move mouse.down mouse.up mouse.wheel",
};

export const testStep = <Name extends keyof Parameters>(name: Name, parameters: Parameters[Name]): Step => ({
  type: StepType.CustomStep,
  name,
  parameters,
});

export const asTestStep = (step: Step | undefined): TestStep | undefined =>
  step?.type === StepType.CustomStep ? (step as TestStep) : undefined;

/** Whether a custom step is one that Coppice has made of a trace. */
export function isWellFormed(step: unknown): boolean {
  const { name, parameters } = step as TestStep;
  if (!(parameters instanceof Object)) return false;
  if (name === "playwright call") {
    const { selector, method, args = [] } = parameters;
    const isListed = METHODS[selector === undefined ? "page" : "locator"].split(" ").includes(method);
    return isListed && Array.isArray(args) && (method !== "addInitScript" || typeof args[0] === "string");
  }
  if (name === "playwright use") return true;
  return /^playwright (?:failed )?expect$/.test(name) && /^to(?:\.[a-z]+)+$/.test(parameters.expression);
}

/** Such a call's argument is the body of a function of `element`. */
export const isElementScript = ({ selector, method }: Call): boolean => selector !== undefined && method === "evaluate";

export const isOfList = (expression: string): boolean => /\.(?:array|values)$/.test(expression);

export const isFailedExpect = (step: Step): boolean => asTestStep(step)?.name === "playwright failed expect";

/** The `expect` that is the recording's failure. */
export const failedExpectOf = (recording: UserFlow | undefined): Expectation | undefined =>
  asTestStep(recording?.steps.find(isFailedExpect))?.parameters as Expectation | undefined;

export function callOf(step: Step): Call | undefined {
  const own = asTestStep(step);
  return own?.name === "playwright call" ? own.parameters : undefined;
}

export function useOf(step: Step): Use | undefined {
  const own = asTestStep(step);
  return own?.name === "playwright use" ? own.parameters : undefined;
}
