// Empties the bodies of functions.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { levelsOf } from "../../src/passes/unused.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Node } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";

/** `f() { a(); } g() { b(); }` → `f() {} g() { b(); }`, for many functions at once. */
export const emptyFunctions = (bodiesOf: (draft: Draft) => Node[], empty: string): Pass => ({
  name: "empty-functions",
  on: "root",
  chance: 0.5,
  effect: "pruned",
  offers: (_, draft) =>
    levelsOf(bodiesOf(draft).filter((body) => lengthOf(body) > empty.length && !draft.isLocked(body))).flatMap(
      (bodies) =>
        choiceOf(bodies.length > 1 ? bodies : [], (parts) => editOf(parts.map((body) => replace(body, empty)))),
    ),
});
