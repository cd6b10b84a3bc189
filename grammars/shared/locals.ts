// Makes a parameter of a local variable. A compiler's bug often needs only the variable's type, and not the code that
// computes its value.
import type { Offer, Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, remove } from "../../src/text/edit.js";
import { contains, holds, lengthOf, outermost } from "../../src/text/spans.js";
import { callThrough } from "./declarations.js";

/** If a variable's type is not written, this many of the types nearby are tried. */
const MOST_GUESSES = 3;
/** A longer function has so many variables that the guesses would cost too many runs. */
const LONGEST_FUNCTION = 400;

const isType = ofType("generic_type", "type_identifier", "primitive_type", "integral_type");
const bodyOf = (node: Node): Node | undefined => child(node, "body") ?? child(node, "consequence");

/** Takes away what gives a local its value: its declaration, or the head of a loop or a condition. */
function withoutSource({ declarations: [first] }: Binding, owner: Node, draft: Draft): Edit | undefined {
  if (first?.whole) return pruning([first.whole], draft);
  const host = closest(first?.name, (node) => bodyOf(node) !== undefined);
  const body = host && host !== owner ? bodyOf(host) : undefined;
  if (!host || !body || !first || contains(body, first.name)) return undefined;
  return [remove({ start: host.start, end: body.start }), remove({ start: body.end, end: host.end })];
}

/** `fn f(a: &[T]) { for b in a { g(b) } }` → `fn f(b: T) { g(b) }`, in a function that nothing calls. */
export const localsToParameters = (
  functions: readonly string[],
  parameter: (name: string, type: string) => string,
): Pass => ({
  name: "locals-to-parameters",
  on: functions,
  chance: 0.4,
  offers: (owner, draft) => {
    const [list, body] = [child(owner, "parameters"), child(owner, "body")];
    const isCalled = draft.names.of(child(owner, "name"))?.uses.some(callThrough);
    if (!list || !body || lengthOf(owner) > LONGEST_FUNCTION || isCalled) return [];
    const locals = new Set(findAll(body, ofType("identifier")).flatMap((leaf) => draft.names.of(leaf) ?? []));
    const declaredTypes = draft.names.bindings.filter(
      ({ kind, declarations }) => kind === "type" && declarations.length > 0,
    );
    const types = [
      ...new Set([
        ...[...findOutermost(owner, isType), ...findAll(owner, isType)].map((type) => draft.textOf(type)),
        ...declaredTypes.map(({ name }) => name),
      ]),
    ];
    return [...locals].flatMap((local): Offer[] => {
      const isOwn = local.home && local.uses.length > 0 && local.declarations.every(({ name }) => contains(body, name));
      const source = isOwn ? withoutSource(local, owner, draft) : undefined;
      if (!source) return [];
      const isSpent = (item: Node): boolean =>
        findAll(item, ofType("identifier")).every((name) =>
          draft.names.of(name)?.uses.every((use) => holds(source, use)),
        );
      const spent = namedChildren(list).filter(isSpent);
      const comma = spent.length < namedChildren(list).length ? ", " : "";
      const declared = child(
        closest(local.declarations[0]?.name, (node) => child(node, "type") !== undefined || node === body),
        "type",
      );
      return (declared ? [draft.textOf(declared)] : types.slice(0, MOST_GUESSES)).map((type) => ({
        edit: editOf([
          ...source,
          ...pruning(outermost(spent), draft),
          insert(list.end - 1, comma + parameter(local.name, type)),
        ]),
        variant: type,
      }));
    });
  },
});
