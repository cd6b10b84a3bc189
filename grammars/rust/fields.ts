// Rewrites of structs and enums that reach their values and patterns too.
import { choiceOf, type Offer, type Pass } from "../../src/passes/pass.js";
import { isOptional } from "../../src/passes/places.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, remove, type Splice } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { argumentsOf, callOf } from "../shared/expressions.js";

/** The values, or the patterns, that follow a use of a tuple struct or variant. */
function itemsAfter(use: Node): Node[] {
  const path = use.field === "name" ? (use.parent as Node) : use;
  const call = callOf(path);
  if (call) return argumentsOf(call);
  return path.parent?.type === "tuple_struct_pattern"
    ? path.parent.children.filter(({ named, type }) => named || type === "_").slice(1)
    : [];
}

/** Removes an item with a comma beside it. `_` is no named node, so it cannot be pruned. */
function withoutItem(item: Node): Splice {
  const siblings = item.parent?.children ?? [];
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(item) + step]);
  if (before?.type === ",") return remove({ start: before.start, end: item.end });
  return remove({ start: item.start, end: after?.type === "," ? after.end : item.end });
}

function positionalDrops(list: Node, draft: Draft): Offer[] {
  const uses = draft.names.of(child(list.parent, "name"))?.uses ?? [];
  const types = namedChildren(list).filter(({ field }) => field === "type");
  return types.map((type, index) => ({
    edit: editOf([type, ...uses.flatMap((use) => itemsAfter(use)[index] ?? [])].map(withoutItem)),
  }));
}

const isMention = ofType("field_initializer", "field_pattern", "field_expression");

/** `struct A(u8, u8); let A(b, _) = A(1, 2);` → `struct A(u8); let A(b) = A(1);`, and a named field with its uses. */
export const dropMembers: Pass = {
  name: "drop-members",
  on: ["ordered_field_declaration_list", "field_declaration_list"],
  chance: 0.45,
  effect: "pruned",
  offers: (list, draft) =>
    list.type === "ordered_field_declaration_list"
      ? positionalDrops(list, draft)
      : choiceOf(namedChildren(list).filter(ofType("field_declaration")), (fields) => {
          const uses = fields.flatMap((field) => draft.names.of(child(field, "name"))?.uses ?? []);
          const mentions = uses.flatMap(({ parent }) => (parent && isMention(parent) ? parent : []));
          const gone = mentions.flatMap((node) => closest(node, (outer) => isOptional(outer, draft)) ?? []);
          return pruning(outermost([...fields, ...gone]), draft);
        }),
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
