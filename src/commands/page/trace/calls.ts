// Which step each call in a trace is.
import { type Step, StepType } from "@puppeteer/replay";
import { USUAL_TIMEOUT_MS } from "../../../executors/browser/playwright/code.js";
import { type Call, type Expectation, testStep } from "../../../executors/browser/playwright/steps.js";
import { type LoggedCall, plainValue, type Serialized } from "./events.js";

type Params = LoggedCall["params"];

/** These read the page, wait on the test's side, or shape responses and cookies, which the trace has anyway. */
const WITHOUT_EFFECT =
  /^(?:(?:APIRequestContext|Route|Request|Response|Dialog|Tracing|Artifact|Download|Browser|Disposable|WebSocket\w*)\.|.*\.(?:is[A-Z]\w+|get[A-Z]\w+|query\w+|evalOnSelectorAll|textContent|inner(?:Text|HTML)|inputValue|content|title|boundingBox|\w*[sS]creenshot|ariaSnapshot\w*|pdf|highlight|dispose|jsonValue|waitForEventInfo|__waitInfo__|bringToFront|newPage|close|\w*[cC]ookies|storageState|setDefault\w+|setExtraHTTPHeaders|set\w+InterceptionPatterns|updateSubscription|(?:un)?registerLocatorHandler|resolveLocatorHandler\w*|consoleMessages|pageErrors|requests)$)/;
/** The options that change what an action does. */
const OPTIONS = ["button", "clickCount", "delay", "force", "modifiers", "position", "steps", "trial"];

function optionsOf(params: Params): unknown[] {
  const given = Object.entries(params).filter(([name]) => OPTIONS.includes(name));
  return given.length > 0 ? [Object.fromEntries(given)] : [];
}

const plainArgument = (argument: unknown): unknown => argument && plainValue((argument as { value: Serialized }).value);

function scriptOf({ expression, isFunction, arg }: Params, ...first: string[]): string {
  const given = [...first, JSON.stringify(plainArgument(arg))].filter(Boolean);
  return isFunction ? `(${expression})(${given.join(", ")})` : String(expression);
}

function optionsToSelect({ options = [], elements }: Params): unknown {
  if (elements) throw new Error("it is given a handle");
  const named = (options as { valueOrLabel?: string }[]).map((option) => option.valueOrLabel ?? option);
  return named.length === 1 ? named[0] : named;
}

function elementCall(method: string, params: Params): Omit<Call, "selector"> | undefined {
  if (/^(?:(?:dbl)?click|tap|hover|(?:un)?check|focus|blur|selectText|scrollIntoViewIfNeeded)$/.test(method))
    return { method, args: optionsOf(params) };
  switch (method) {
    case "fill":
      return { method, value: String(params.value) };
    case "type":
      return { method: "pressSequentially", value: String(params.text), args: optionsOf(params) };
    case "press":
      return { method, args: [params.key] };
    case "selectOption":
      return { method, args: [optionsToSelect(params)] };
    case "dispatchEvent":
      return { method, args: [params.type, plainArgument(params.eventInit) ?? {}] };
    case "evaluateExpression":
    case "evalOnSelector":
      return { method: "evaluate", args: [`return ${scriptOf(params, "element")}`] };
    case "waitForSelector":
      return { method: "waitFor", args: params.state ? [{ state: params.state }] : [] };
    default:
      return undefined;
  }
}

function pageCall(method: string, params: Params): Call | undefined {
  const [, device, action = ""] = /^(keyboard|mouse)(\w+)/.exec(method) ?? [];
  if (device) {
    const { key, text, x, y, deltaX, deltaY } = params;
    const args = [...[key, x, y, deltaX, deltaY].filter((it) => it !== undefined), ...optionsOf(params)];
    return { method: `${device}.${action.replace(/./, (it) => it.toLowerCase())}`, value: text as string, args };
  }
  if (/^(?:reload|goBack|goForward)$/.test(method)) return { method };
  switch (method) {
    case "evaluateExpression":
      return { method: "evaluate", args: [scriptOf(params)] };
    case "waitForFunction":
      return { method, args: [scriptOf(params)] };
    case "dragAndDrop":
      return { method, args: [params.source, params.target] };
    case "addInitScript":
      return { method, args: [params.source] };
    case "waitForTimeout":
      return { method, args: [params.waitTimeout ?? params.timeout] };
    case "setViewportSize":
      return { method, args: [params.viewportSize] };
    default:
      return undefined;
  }
}

export function expectationOf({ params }: LoggedCall): Expectation {
  const { expectedValue, timeout, selector, ...rest } = params as unknown as Expectation;
  const isOfPage = /^to\.have\.(?:url|title)$/.test(rest.expression);
  // In older releases, `toBeChecked` had no value, and a second expression.
  const isUnchecked = rest.expression === "to.be.unchecked";
  const isOlderCheck = isUnchecked || (rest.expression === "to.be.checked" && !plainArgument(expectedValue));
  return {
    ...rest,
    selector: isOfPage ? undefined : selector,
    expectedValue: plainArgument(expectedValue),
    ...(isOlderCheck && { expression: "to.be.checked", expectedValue: { checked: isUnchecked ? false : undefined } }),
    // With a timeout of 0, it would wait for as long as the test may take.
    timeout: timeout || USUAL_TIMEOUT_MS,
  };
}

/** A call on the page, as against on a locator, takes the first element that matches. */
const selectorOf = ({ selector, strict }: Params): string => (strict ? `${selector}` : `${selector} >> nth=0`);

/**
 * The step for a call, or none if it changes nothing. `earlier` are the calls before it. Throws if it cannot be played.
 */
export function stepsFor(call: LoggedCall, earlier: readonly LoggedCall[], baseUrl: string | undefined): Step[] {
  const { name, params } = call;
  if (WITHOUT_EFFECT.test(name)) return [];
  if (name === "Frame.goto") return [{ type: StepType.Navigate, url: new URL(String(params.url), baseUrl).href }];
  if (name === "Frame.expect") return [testStep("playwright expect", expectationOf(call))];
  const [owner = "", method = ""] = name.split(".");
  // A locator does some of its work on a handle, which it has just waited for.
  const found = owner.endsWith("Handle") ? earlier.at(-1) : call;
  const isOnElement =
    found?.params.selector !== undefined && (found === call || found.name === "Frame.waitForSelector");
  const own = isOnElement
    ? elementCall(method, params)
    : owner.endsWith("Handle")
      ? undefined
      : pageCall(method, params);
  if (!own) throw new Error("Coppice has no such step");
  return [testStep("playwright call", { ...own, selector: isOnElement ? selectorOf(found.params) : undefined })];
}
