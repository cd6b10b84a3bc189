// Drops a declaration together with all the code that uses it. In a typed language no one value fits every place, so a
// use cannot simply become a constant.

import type { Pass } from "../../src/passes/pass.js";
import { isOptional } from "../../src/passes/places.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { wholesOf } from "../../src/syntax/names.js";
import { inRole } from "../../src/syntax/roles.js";
import { closest, type Node } from "../../src/syntax/tree.js";
import { holds, outermost } from "../../src/text/spans.js";
import { choiceOfBindings } from "./bindings.js";
import { isBlock, isStatement } from "./expressions.js";
import { leavesOf } from "./graph.js";
import { perDraft } from "./per-draft.js";
import { reachOf } from "./reach.js";

const isEntry = inRole("entry");

const wholesIn = perDraft(({ names }) => new Set(names.bindings.flatMap(wholesOf)));

/** The least that has to go for a use to be gone: the entry of a record that it is the key of, a statement or a declaration. */
function holderOf(use: Node, draft: Draft): Node[] {
  const isKey = (node: Node): boolean => isEntry(node) && node.start === use.start;
  const isWhole = (node: Node): boolean =>
    isOptional(node, draft) && (isStatement(node) || isBlock(node.parent) || wholesIn(draft).has(node));
  return [closest(use.parent, (node) => isKey(node) || isWhole(node)) ?? []].flat();
}

/** The nodes that have to go if some bindings do, including those that need them only through other declarations. */
function dependantsOf(bindings: readonly Binding[], draft: Draft): Node[] {
  const partsOf = (binding: Binding): Node[] => [
    ...wholesOf(binding),
    ...binding.uses.flatMap((use) => holderOf(use, draft)),
  ];
  const lostWith = (binding: Binding): Binding[] => {
    const parts = outermost(partsOf(binding));
    return [...new Set(parts.flatMap(leavesOf).flatMap((leaf) => draft.names.of(leaf) ?? []))].filter(
      ({ declarations, uses }) =>
        declarations.length > 0 &&
        declarations.every(({ name }) => holds(parts, name)) &&
        !uses.every((use) => holds(parts, use)),
    );
  };
  return outermost(reachOf(bindings, lostWith).flatMap(partsOf));
}

/** `struct A { b: u8, c: u8 } … let a = A { b: 1, c: 2 }; a.b += 1;` → `struct A { c: u8 } … let a = A { c: 2 };` */
export const dropWithDependants: Pass = {
  name: "drop-with-dependants",
  on: "root",
  chance: 0.3,
  effect: "pruned",
  offers: (_, draft) =>
    ["type", "function", "property", "variable"].flatMap((kind) =>
      choiceOfBindings(kind, (bindings) => pruning(dependantsOf(bindings, draft), draft), draft),
    ),
};
