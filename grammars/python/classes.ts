// Takes a class apart, as if it had only one instance.
import { marginAt, realigned } from "../../src/passes/indentation.js";
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { placesOf } from "../../src/syntax/names.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains, holds } from "../../src/text/spans.js";
import { callOf } from "../shared/expressions.js";

const isAssigned = ({ field, parent }: Node): boolean => field === "left" && /assignment$/.test(parent?.type ?? "");

/** Takes the receiver from a method. The attributes that the method assigns to become global variables. */
function freed(method: Node, owner: Node, draft: Draft): Splice[] {
  const [receiver] = namedChildren(child(method, "parameters"));
  const body = child(method, "body");
  if (!receiver || !body) return [];
  const uses = draft.names.of(receiver)?.uses ?? [];
  const selections = uses.flatMap((use) => (use.field === "object" ? (use.parent as Node) : []));
  const globals = new Set(selections.filter(isAssigned).map((each) => draft.textOf(child(each, "attribute"))));
  const margin = marginAt(owner.start, draft) + marginAt(body.start, draft).slice(marginAt(method.start, draft).length);
  const end = draft.text.slice(method.start, body.start).includes("\n") ? `\n${margin}` : "; ";
  return [
    ...pruning([receiver], draft),
    ...uses.filter(({ field }) => field !== "object").map((use) => replace(use, "0")),
    ...selections.map((each) => remove({ start: each.start, end: (child(each, "attribute") as Node).start })),
    ...(globals.size > 0 ? [insert(body.start, `global ${[...globals].join(", ")}${end}`)] : []),
  ];
}

/** Takes the object from each use of a member outside the class. A call that makes the object stays, if `isMade`. */
function usesOutside(owner: Node, isMade: boolean, draft: Draft): Splice[] {
  const members = new Set(findAll(owner, ofType("identifier")).flatMap((name) => draft.names.of(name) ?? []));
  return [...members]
    .filter(({ kind, declarations }) => kind === "property" && declarations.some(({ name }) => contains(owner, name)))
    .flatMap(placesOf)
    .filter((place) => place.field === "attribute" && !contains(owner, place))
    .flatMap((place) => {
      const object = child(place.parent, "object") as Node;
      return isMade && object.type === "call"
        ? [insert(object.start, "("), replace({ start: object.end, end: place.start }, " or "), insert(place.end, ")")]
        : [remove({ start: object.start, end: place.start })];
    });
}

/** `class A: b = 1; def f(self): self.b` and `A().f()` → `b = 1; def f(): b` and `f()`. `__init__` takes the class's name. */
export const dissolveClasses: Pass = {
  name: "dissolve-classes",
  on: ["class_definition"],
  chance: 0.5,
  offers: (owner, draft) => {
    const [name, statements] = [child(owner, "name"), namedChildren(child(owner, "body"))];
    const methods = statements.filter(ofType("function_definition"));
    const [first] = statements;
    if (!first || owner.field === "definition") return [];
    const maker = methods.map((method) => child(method, "name")).find((each) => draft.textOf(each) === "__init__");
    const selected = editOf(usesOutside(owner, maker !== undefined, draft));
    const instances = (maker ? [] : (draft.names.of(name)?.uses ?? [])).map((use) => callOf(use) ?? use);
    const splices = [
      remove({ start: owner.start, end: first.start }),
      ...realigned(statements, owner.start, draft),
      ...methods.flatMap((method) => freed(method, owner, draft)),
      ...(maker ? [replace(maker, draft.textOf(name))] : []),
      ...selected,
      ...instances.filter((each) => !holds(selected, each)).map((each) => replace(each, "0")),
    ];
    return [{ edit: editOf(splices) }];
  },
};
