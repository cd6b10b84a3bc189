// Drops a function's result type together with the values that it returns. In a typed language neither can go alone.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import { child, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, insert, replace } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { hasEffects, isReturn, isStatement } from "./expressions.js";

/** `func f() int { g(); return 1 }` → `func f() { g() }`. The type is in `field`, and `none` stands for no result. */
export const dropResults = (functions: readonly string[], field: string, none?: string): Pass => ({
  name: "drop-results",
  on: functions,
  chance: 0.6,
  effect: "unwrapped",
  offers: (node, draft) => {
    const [type, body] = [child(node, field), child(node, "body")];
    if (!type || !body || draft.textOf(type) === none) return [];
    const returns = findOutermost(body, (inner) => isReturn(inner) || functions.includes(inner.type)).filter(isReturn);
    const last = namedChildren(body).at(-1);
    const tail =
      last && !isStatement(last) && !/^statement_list$|^block$/.test(last.type) && !isReturn(last) ? [last] : [];
    const idle = [
      ...returns.filter((each) => !hasEffects(each)).flatMap((each) => (each === last ? each : namedChildren(each))),
      ...tail.filter((each) => !hasEffects(each)),
    ];
    const edit = editOf([
      ...(none ? [replace(type, none)] : pruning([type], draft)),
      ...pruning(outermost(idle), draft),
      ...returns.filter(hasEffects).map(({ children: [keyword] }) => replace(keyword as Node, "")),
      ...tail.filter(hasEffects).map(({ end }) => insert(end, ";")),
    ]);
    return [{ edit }];
  },
});
