// Rewrites that change a record's declaration together with the values that are made of it.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, findAll, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, remove, type Splice } from "../../src/text/edit.js";

export interface RecordTable {
  /** The node types that list a record's fields. */
  readonly lists: readonly string[];
  readonly fieldsIn: (list: Node) => Node[];
  /** The declaration that names the record. Default: the list's parent. */
  readonly ownerOf?: (list: Node) => Node | undefined;
  /** Each list of values, or of patterns, that a use of the record's name gives by position. */
  readonly valuesAfter: (use: Node) => Node[][];
}

/** Removes an item with a comma beside it. `_` is no named node, so it cannot be pruned. */
function withoutItem(item: Node): Splice {
  const siblings = item.parent?.children ?? [];
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(item) + step]);
  if (before?.type === ",") return remove({ start: before.start, end: item.end });
  return remove({ start: item.start, end: /^[,;]$/.test(after?.type ?? "") ? (after as Node).end : item.end });
}

const isUsed = (field: Node, draft: Draft): boolean =>
  Boolean(draft.names.of(child(field, "name") ?? (field.field === "name" ? field : undefined))?.uses.length);

/** `struct A(u8, u8); let A(b, _) = A(1, 2);` → `struct A(u8); let A(b) = A(1);` */
export const dropMembers = ({ lists, fieldsIn, ownerOf = ({ parent }) => parent, valuesAfter }: RecordTable): Pass => ({
  name: "drop-members",
  on: lists,
  chance: 0.6,
  // A field cannot go without its values, so this counts as a rewrite, and a failure to remove either alone says nothing of it.
  offers: (list, draft) => {
    const given = (draft.names.of(child(ownerOf(list), "name"))?.uses ?? []).flatMap(valuesAfter);
    return fieldsIn(list).flatMap((field, index) => {
      const items = given.flatMap((each) => each[index] ?? []);
      return items.length === 0 || isUsed(field, draft) ? [] : { edit: editOf([field, ...items].map(withoutItem)) };
    });
  },
});

export interface WrapperTable extends Pick<RecordTable, "lists" | "ownerOf"> {
  /** The splices that turn a record's declaration into an alias of `type`. There are none if that cannot be done. */
  readonly aliasing: (list: Node, type: string) => Splice[];
  /** The literal or the pattern that a use of the record's name starts, and the value that it has for the field. */
  readonly literalAt: (use: Node) => { readonly whole: Node; readonly value: Node } | undefined;
}

const isMember = inRole("member");

/** `struct A { b: u8 } … A { b: 1 }.b` → `type A = u8; … 1`, for a record of one field. */
export const dissolveWrappers = ({
  lists,
  ownerOf = ({ parent }) => parent,
  aliasing,
  literalAt,
}: WrapperTable): Pass => ({
  name: "dissolve-wrappers",
  on: lists,
  chance: 0.5,
  offers: (list, draft) => {
    const [field, ...others] = namedChildren(list);
    const record = draft.names.of(child(ownerOf(list), "name"));
    const aliased = field && others.length === 0 ? aliasing(list, draft.textOf(child(field, "type") ?? field)) : [];
    if (aliased.length === 0) return [];
    // A field with no name is known by its position.
    const uses = child(field, "name")
      ? (draft.names.of(child(field, "name"))?.uses ?? [])
      : findAll(draft.root, (node) => node.field === "field" && draft.textOf(node) === "0");
    const selections = uses.flatMap(({ parent, end }) =>
      isMember(parent) ? remove({ start: parent?.children[0]?.end ?? end, end }) : [],
    );
    // A struct that is written out as the type of a variable has no name of its own.
    const literals = (record?.kind === "type" ? record.uses : [])
      .flatMap((use) => literalAt(use) ?? [])
      .flatMap(({ whole, value }) => [
        remove({ start: whole.start, end: value.start }),
        remove({ start: value.end, end: whole.end }),
      ]);
    return [{ edit: editOf([...aliased, ...selections, ...literals]) }];
  },
});
