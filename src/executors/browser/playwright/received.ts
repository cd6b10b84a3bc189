// What a failed `expect` has received, in the same words whether a trace or a replay tells of it.
import { expectCode, USUAL_TIMEOUT_MS } from "./code.js";
import { type Expectation, isOfList } from "./steps.js";

export interface Judgement {
  readonly received?: { readonly value?: unknown } | undefined;
  readonly log?: readonly string[] | undefined;
  readonly errorMessage?: string | undefined;
}

/** A log has the values in every release, and a result only in some. It has no lists. */
const UNEXPECTED = /^[\s-]*(?:\d+ × )?unexpected value "(.*)"$/s;
/** A trace's error says no more than that the `expect` failed, or that the test ended first. */
const NOT_FOUND = /element\(s\) not found|Expect failed|ended first|has been closed|Test (?:ended|timeout)|^$/;
const AMBIGUOUS = /strict mode violation.*? resolved to (\d+ elements)/s;

/** Releases of Playwright have different words for a state, which the `expect` itself tells well enough. */
function stateOf({ expression, isNot = false, expectedValue }: Expectation): string {
  const isDenied = isNot !== ((expectedValue as { checked?: boolean } | undefined)?.checked === false);
  return `an element that is ${isDenied ? "" : "not "}${expression.split(".").slice(2).join(" ")}`;
}

export function receivedIn(expectation: Expectation, { received, log = [], errorMessage = "" }: Judgement): string {
  const { expression } = expectation;
  const [, several] = AMBIGUOUS.exec(errorMessage) ?? [];
  if (several) return several;
  if (isOfList(expression) && received?.value !== undefined) return JSON.stringify(received.value);
  const value = log.map((line) => UNEXPECTED.exec(line)?.[1]).findLast((found) => found !== undefined);
  if (value === undefined) return NOT_FOUND.test(errorMessage) ? "no element" : errorMessage;
  return expression.startsWith("to.be.")
    ? stateOf(expectation)
    : expression === "to.have.count"
      ? value
      : JSON.stringify(value);
}

export const expectMessage = (expectation: Expectation, received: string): string =>
  `${expectCode({ ...expectation, timeout: USUAL_TIMEOUT_MS })} received ${received}`;
