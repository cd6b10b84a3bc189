// Rewrites that change a struct or an enum together with its values and patterns.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, replace } from "../../src/text/edit.js";
import { argumentsOf, callOf } from "../shared/expressions.js";
import type { RecordTable, WrapperTable } from "../shared/records.js";

/** The values, or the patterns, that follow a use of a tuple struct or variant. */
function itemsAfter(use: Node): Node[] {
  const path = use.field === "name" ? (use.parent as Node) : use;
  const call = callOf(path);
  if (call) return argumentsOf(call);
  return path.parent?.type === "tuple_struct_pattern"
    ? path.parent.children.filter(({ named, type }) => named || type === "_").slice(1)
    : [];
}

export const RUST_RECORDS: RecordTable = {
  lists: ["ordered_field_declaration_list"],
  fieldsIn: (list) => namedChildren(list).filter(({ field }) => field === "type"),
  valuesAfter: (use) => [itemsAfter(use)],
};

export const RUST_WRAPPERS: WrapperTable = {
  lists: ["ordered_field_declaration_list", "field_declaration_list"],
  aliasing({ parent, start }, type) {
    const keyword = parent?.children.find(ofType("struct"));
    return parent && keyword ? [replace(keyword, "type"), replace({ start, end: parent.end }, `= ${type};`)] : [];
  },
  literalAt(use) {
    const [entry] = namedChildren(child(use.parent, "body"));
    const value = use.parent?.type === "struct_expression" ? (child(entry, "value") ?? entry) : itemsAfter(use)[0];
    return value && { whole: use.parent as Node, value };
  },
};

/** `match a { B => f(), C => g(), D => h() }` → `match a { B => f(), _ => loop {} }`, since a match must cover all cases. */
export const widenArms: Pass = {
  name: "widen-arms",
  on: ["match_block"],
  chance: 0.5,
  effect: "pruned",
  offers: (block, draft) =>
    choiceOf(namedChildren(block).filter(ofType("match_arm")), (arms) => {
      const rest = pruning(arms, draft);
      const last = namedChildren(block).at(-1) as Node;
      const comma = arms.includes(last) || /[,}]$/.test(draft.textOf(last)) ? "" : ",";
      return editOf([...rest, insert(block.end - 1, `${comma}_=>loop{}`)]);
    }),
};
