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
const AMBIGUOUS = /strict mode violation.*? resolved to (\d+ elements)/s;

export function receivedIn(expression: string, { received, log = [], errorMessage = "" }: Judgement): string {
  const [, several] = AMBIGUOUS.exec(errorMessage) ?? [];
  if (several) return several;
  if (isOfList(expression) && received?.value !== undefined) return JSON.stringify(received.value);
  const value = log.map((line) => UNEXPECTED.exec(line)?.[1]).findLast((found) => found !== undefined);
  return value === undefined ? "no element" : expression === "to.have.count" ? value : JSON.stringify(value);
}

export const expectMessage = (expectation: Expectation, received: string): string =>
  `${expectCode({ ...expectation, timeout: USUAL_TIMEOUT_MS })} received ${received}`;
