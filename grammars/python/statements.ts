import type { Pass } from "../../src/passes/pass.js";
import { prunings } from "../../src/passes/prune.js";
import { findAll, type Node } from "../../src/syntax/tree.js";

export const isDocstring = ({ type, language, children }: Node): boolean =>
  language === "python" && type === "expression_statement" && children[0]?.type === "string";

/** `def f(): "Why."; g()` → `def f(): g()`, for all at once. */
export const dropDocstrings: Pass = {
  name: "drop-docstrings",
  on: "root",
  chance: 0.9,
  effect: "pruned",
  offers: (root, draft) => prunings(findAll(root, isDocstring), draft),
};
