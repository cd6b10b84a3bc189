// Rewrites of variables and constants.

import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import { closest, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { isOperatedOn, isWritten } from "../shared/expressions.js";
import { declaratorOf, specifiersOf } from "./declarators.js";

export const scopeOf = (name: Node): Node | undefined =>
  closest(name, ofType("compound_statement", "for_statement", "function_definition"));

const ZEROS: readonly (readonly [RegExp, string])[] = [
  [/_Complex|__complex__/, "0i"],
  [/\bfloat\b/, "0.f"],
  [/\bdouble\b/, "0."],
  [/\bunsigned\b.*\blong\b|\bu\w*64/, "0ul"],
  [/\blong\b|64/, "0l"],
  [/\bunsigned\b|\bu\w*32/, "0u"],
];

/** `double a; f() { g(a); }` → `f() { g(0.); }`: a constant that keeps the type, where a plain 0 loses the bug. */
export const typedConstants: Pass = {
  name: "typed-constants",
  on: "root",
  chance: 0.5,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, declarations: [declaration], uses }) => {
      const declarator =
        declaration && (kind === "variable" || kind === "function") ? declaratorOf(declaration.name) : undefined;
      const specifiers = draft.textOf(declarator && specifiersOf(declarator.parent as Node));
      const zero = ZEROS.find(([type]) => type.test(specifiers))?.[1];
      if (!declaration || !zero || uses.length === 0 || uses.some(isWritten) || specifiers.includes("{")) return [];
      const reads = uses.map((use) => replace(isOperatedOn(use) ? (use.parent as Node) : use, zero));
      return { edit: editOf([...pruning([declaration.whole ?? (declarator?.parent as Node)], draft), ...reads]) };
    }),
};
