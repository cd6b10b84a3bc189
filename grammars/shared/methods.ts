// Makes a function of a method. Its type can then be inlined or dropped, which a method prevents.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, callOf, isSelection } from "./expressions.js";

/** How one method becomes a function. */
export interface Lifting {
  /** Rewrites the declaration, given the splices that mend the method's calls of itself. */
  readonly declared: (inside: readonly Splice[]) => Splice[];
  /** What a call writes before its object to pass it as the first argument. Undefined if the function does not take it. */
  readonly passing: string | undefined;
  /** The length of the type's declaration, if no other method needs that. */
  readonly frees: number;
}

/** `a.f(b)` → `f(a, b)`, or `f(b)` where the object is not passed. */
function calledFreely(use: Node, passing: string | undefined, draft: Draft): Splice[] {
  const selection = use.parent as Node;
  const call = isSelection(selection) ? callOf(selection) : undefined;
  const [object, list] = [selection.children[0] as Node, child(call, "arguments")];
  if (!call || !list || passing === undefined) return [remove({ start: selection.start, end: use.start })];
  return [
    insert(call.start, `${draft.textOf(use)}(${passing}`),
    replace({ start: object.end, end: list.start + 1 }, argumentsOf(call).length > 0 ? ", " : ""),
  ];
}

/** `func (a T) f(b int) {…} … c.f(1)` → `func f(a T, b int) {…} … f(c, 1)` */
export const liftMethods = (type: string, liftingOf: (method: Node, draft: Draft) => Lifting | undefined): Pass => ({
  name: "lift-members",
  on: [type],
  chance: 0.6,
  // Fields and wrappers are easier to drop while their type still has a name.
  stage: "polish",
  offers: (method, draft) => {
    const lifting = liftingOf(method, draft);
    if (!lifting) return [];
    // Of two calls that start at one place, the later is the outer, and has to open first.
    const uses = (draft.names.of(child(method, "name"))?.uses ?? []).toReversed();
    const mended = (isInside: boolean): Splice[] =>
      uses
        .filter((use) => contains(method, use) === isInside)
        .flatMap((use) => calledFreely(use, lifting.passing, draft));
    return [{ edit: editOf([...lifting.declared(mended(true)), ...mended(false)]), frees: lifting.frees }];
  },
});
