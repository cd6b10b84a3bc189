// Calls whose effects no name shows: those of callbacks, of collaborators that were handed in, and of functions that throw.
import { closest, FILE, type Node, ofType } from "../../src/syntax/tree.js";
import { isCall } from "../shared/expressions.js";
import { isShortCircuit } from "../shared/logic.js";
import { CATCHES } from "./control.js";
import {
  CONSTRUCTOR,
  hostOf,
  isDiscarded,
  isFunction,
  isInline,
  isRegistration,
  isReturn,
  isThrow,
  nameOf,
} from "./roles.js";
import type { Fact, Rules } from "./rules.js";

/** That a function of this name has such an effect. */
const hiddenFact = (name: string): Fact => `hidden effects of ${name}`;

/** A call is made for its effect, as in `handlers.forEach((handler) => handler(event))`, or leaves that to its caller. */
function purposeOf(call: Node): "effect" | "result" | undefined {
  const outer = closest(call.parent, (each) => !isShortCircuit(each) && !/^await/.test(each.type)) as Node;
  if (isFunction(outer) && isInline(outer)) return isDiscarded(closest(outer, isCall) as Node) ? "effect" : undefined;
  if (outer.type === "expression_statement") return "effect";
  return isFunction(outer) || isReturn(outer) ? "result" : undefined;
}

/** Such a call stays with its function, and so does a call of that function, in its turn. */
export function addCallbacks(rules: Rules): void {
  const { accesses, coverage, draft } = rules;
  const passOn = (premises: readonly Fact[], node: Node): void => {
    const host = hostOf(node);
    const name = accesses.isEntry(host) ? "" : draft.textOf(nameOf(host));
    // A function that was never entered is admitted by its call.
    const omission = coverage.omissionAt(node);
    if (name && !CONSTRUCTOR.test(name))
      rules.add(
        [
          ...premises,
          closest(node, ofType(FILE)),
          omission?.kind === "function" ? undefined : rules.admitted(omission),
        ],
        hiddenFact(name),
      );
  };
  for (const call of accesses.calls.filter((each) => !isRegistration(each))) {
    const [name, isCallback, purpose] = [accesses.calleeNameOf(call), accesses.isCallback(call), purposeOf(call)];
    if (!purpose || !(isCallback || accesses.functions.has(name))) continue;
    const premises = isCallback ? [] : [hiddenFact(name)];
    if (purpose === "effect") rules.keepInHost(premises, call);
    passOn(premises, call);
  }
  for (const statement of rules.nodes.filter(isThrow)) passOn([CATCHES], statement);
}
