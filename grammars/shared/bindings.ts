// Takes declarations away. Passes differ in what they then put in the place of each use.
import { choiceOf, type Offer } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, wholesOf } from "../../src/syntax/names.js";
import type { Node } from "../../src/syntax/tree.js";
import { type Edit, editOf, type Splice } from "../../src/text/edit.js";
import { holds, lengthOf, outermost } from "../../src/text/spans.js";

/** The bindings whose declarations can all go. */
export const removable = (draft: Draft, kinds: readonly string[]): Binding[] =>
  draft.names.bindings.filter(
    ({ kind, declarations, external }) =>
      kinds.includes(kind) && !external && declarations.length > 0 && declarations.every(({ whole }) => whole),
  );

/** Drops the declarations of some bindings, and mends each use that is left. */
export function withoutBindings(bindings: readonly Binding[], mend: (use: Node) => Splice | Edit, draft: Draft): Edit {
  const wholes = outermost(bindings.flatMap(wholesOf));
  const uses = bindings.flatMap((binding) => binding.uses).filter((use) => !holds(wholes, use));
  return editOf([...pruning(wholes, draft), ...uses.flatMap(mend)]);
}

/** The choice among the bindings of one kind that are used and can go. Each stands at its largest declaration. */
export function choiceOfBindings(kind: string, combine: (bindings: Binding[]) => Edit, draft: Draft): Offer[] {
  const parts = removable(draft, [kind])
    .filter(({ uses }) => uses.length > 0)
    .map((binding) => {
      const { start, end } = wholesOf(binding).reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
      return { start, end, binding };
    });
  return choiceOf(outermost(parts), (chosen) => combine(chosen.map(({ binding }) => binding)), { variant: kind });
}
