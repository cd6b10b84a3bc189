// How a function in an `impl` comes to stand outside it.
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames } from "../../src/syntax/names.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { insert, replace, type Splice } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { textWith } from "../shared/expressions.js";
import type { Lifting } from "../shared/methods.js";

/** Gives a function the type parameters of its `impl`, before its own. */
function inheriting(impl: Node, method: Node, draft: Draft): Splice[] {
  const [outer, own] = [child(impl, "type_parameters"), child(method, "type_parameters")];
  if (!outer) return [];
  const text = draft.textOf(outer);
  return [own ? insert(own.start + 1, `${text.slice(1, -1)}, `) : insert((child(method, "name") as Node).end, text)];
}

/** `Self` as the type that it stands for. In a value, the type's arguments are left to be inferred. */
function spelledOut(word: Node, type: Node, draft: Draft): Splice {
  const isValue = word.type === "identifier" || word.parent?.type === "struct_expression";
  return replace(word, draft.textOf(isValue && type.type === "generic_type" ? child(type, "type") : type));
}

export function liftingOf(method: Node, draft: Draft): Lifting | undefined {
  const impl = method.parent?.parent;
  const type = impl?.type === "impl_item" ? child(impl, "type") : undefined;
  if (!impl || !type) return undefined;
  const receiver = namedChildren(child(method, "parameters")).find(ofType("self_parameter"));
  const marks = draft.textOf(receiver).slice(0, -"self".length);
  const reference = marks.startsWith("&") ? marks : "";
  const name = freshNames(draft.text).next().value;
  const words = (word: string): Node[] =>
    findAll(method, (node) => node.children.length === 0 && draft.textOf(node) === word);
  const own = [
    ...inheriting(impl, method, draft),
    ...(receiver ? [replace(receiver, `${reference ? "" : marks}${name}: ${reference}${draft.textOf(type)}`)] : []),
    ...words("self").map((word) => replace(word, name)),
    ...words("Self").map((word) => spelledOut(word, type, draft)),
  ];
  const isOnlyMember = namedChildren(method.parent).length === 1;
  const owner = draft.names.of(child(type, "type") ?? type)?.declarations.find(({ whole }) => whole !== impl)?.whole;
  return {
    declared: (inside) => [
      insert(impl.start, `${textWith(method, [...inside, ...own], draft)}\n`),
      ...pruning([isOnlyMember ? impl : method], draft),
    ],
    passing: receiver && reference.replace(/'\w+\s*/, ""),
    frees: isOnlyMember && owner ? lengthOf(owner) : 0,
  };
}
