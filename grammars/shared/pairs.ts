import type { Pass } from "../../src/passes/pass.js";
import { child, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, type Splice } from "../../src/text/edit.js";

const isList = ofType("pattern_list", "expression_list");

/** `a, b = f(), g()` → `b = g()` */
export const dropPairs: Pass = {
  name: "drop-pairs",
  on: ["assignment", "assignment_statement", "short_var_declaration"],
  chance: 0.6,
  effect: "pruned",
  offers: (assignment) => {
    const [targets = [], values = []] = ["left", "right"].map((side) =>
      [child(assignment, side)].filter(isList).flatMap(namedChildren),
    );
    // In Python a list of one with its comma is still a tuple, so the comma goes whatever the rule says.
    const without = (items: typeof targets, index: number): Splice =>
      remove(
        index > 0
          ? { start: items[index - 1]?.end ?? 0, end: items[index]?.end ?? 0 }
          : { start: items[0]?.start ?? 0, end: items[1]?.start ?? 0 },
      );
    if (targets.length < 2 || targets.length !== values.length) return [];
    return targets.map((_, index) => ({ edit: editOf([without(targets, index), without(values, index)]) }));
  },
};
