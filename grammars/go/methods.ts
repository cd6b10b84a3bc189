// How a method of Go becomes a function.
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { insert, remove } from "../../src/text/edit.js";
import { contains, lengthOf } from "../../src/text/spans.js";
import type { Lifting } from "../shared/methods.js";
import { instantiating } from "./instances.js";

const isInReceiver = (node: Node): boolean => closest(node, ({ field }) => field === "receiver") !== undefined;

/** The type's list of parameters, under the names that a receiver gives them. */
function typeParametersFor(spec: Node | undefined, names: readonly Node[], draft: Draft): string {
  const bounds = namedChildren(child(spec, "type_parameters")).flatMap((item) =>
    item.children.filter(({ field, named }) => named && field === "name").map(() => child(item, "type")),
  );
  const items = names.map((name, index) => `${draft.textOf(name)} ${draft.textOf(bounds[index]) || "any"}`);
  return items.length > 0 ? `[${items.join(", ")}]` : "";
}

export function liftingOf(method: Node, draft: Draft): Lifting | undefined {
  const [list, name, parameters] = ["receiver", "name", "parameters"].map((field) => child(method, field));
  const [receiver] = namedChildren(list);
  if (!list || !name || !parameters || !receiver) return undefined;
  const [type, ...typeArguments] = findAll(receiver, ofType("type_identifier"));
  const { declarations: [owner] = [], uses = [] } = draft.names.of(type) ?? {};
  // A call infers the type arguments from the object, so a generic function takes it even if it is not used.
  const isPassed = typeArguments.length > 0 || Boolean(draft.names.of(child(receiver, "name"))?.uses.length);
  const isOnlyMethod = uses.filter(isInReceiver).every((use) => contains(method, use));
  const isCalled = Boolean(draft.names.of(name)?.uses.length);
  const first = `${child(receiver, "name") ? "" : "_ "}${draft.textOf(receiver)}`;
  const splices = [
    remove({ start: list.start, end: name.start }),
    insert(name.end, typeParametersFor(owner?.name.parent, typeArguments, draft)),
    ...(isPassed ? [insert(parameters.start + 1, first + (namedChildren(parameters).length > 0 ? ", " : ""))] : []),
    // A method is compiled with each instance of its type, so one that nothing calls now has to be named.
    ...(isCalled ? [] : instantiating(method, typeArguments.length, uses, draft)),
  ];
  return {
    declared: (inside) => [...splices, ...inside],
    passing: isPassed ? "" : undefined,
    frees: isOnlyMethod && owner?.whole ? lengthOf(owner.whole) : 0,
  };
}
