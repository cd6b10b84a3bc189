// What a test does through a library, and the elements that it does that to. The bug may be just that it has no effect.
import { closest, type Node } from "../../src/syntax/tree.js";
import { isCall } from "../shared/expressions.js";
import { isInMarkup } from "./parts.js";
import { CHECK, hostOf, isDiscarded, isFunction, MUTATOR, nameOf, OBSERVER, subjectOf } from "./roles.js";
import type { Rules } from "./rules.js";

/** That a test which stays has an action, such as a click. */
const ACTS = "acts";
/** That one has thrown before its check was made, so that no value tells which elements it wants. */
const SEEKS_ELEMENT = "seeks an element";
const HANDLER = /^on[A-Z]/;

export function addActions(rules: Rules): void {
  const { accesses, coverage, draft, parts } = rules;
  const isCheck = (node: Node): boolean => CHECK.test(draft.textOf(node));
  /** A test is a function that is named as one, or that is given to `test` or `it`. */
  const isTest = (host: Node): boolean => {
    const runner = host.parent?.field === "arguments" ? closest(host, isCall) : undefined;
    return isFunction(host) && /^(?:test|it\b)/.test(draft.textOf(runner ? subjectOf(runner) : nameOf(host)));
  };
  const isUnknown = (call: Node): boolean => {
    const name = accesses.calleeNameOf(call);
    return !accesses.functions.has(name) && !MUTATOR.test(name) && !OBSERVER.test(draft.textOf(subjectOf(call)));
  };
  for (const call of accesses.calls) {
    if (!isDiscarded(call) || !isTest(hostOf(call)) || !isUnknown(call) || isCheck(call)) continue;
    rules.keepInHost([], call);
    rules.add([rules.stays(call)], ACTS);
  }
  for (const node of rules.nodes)
    if (coverage.isBrokenOff(node) && !isCheck(node) && (isTest(hostOf(node)) || isCheck(parts.at(node))))
      rules.add([rules.stays(node)], SEEKS_ELEMENT);
  for (const part of parts.all.filter((each) => isInMarkup(each, draft))) {
    rules.add([SEEKS_ELEMENT, rules.stays(part.parent)], part);
    if (HANDLER.test(draft.textOf(part))) rules.add([ACTS, rules.stays(part.parent)], part);
  }
}
