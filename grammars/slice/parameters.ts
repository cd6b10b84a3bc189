// The parameters whose readers have gone from a slice. One that nothing ever read stays, since a fix may read it.
import { findAll, isComment, type Node, namedChildren } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf } from "../shared/expressions.js";
import type { Accesses } from "./accesses.js";
import { isParameters, type Parts } from "./parts.js";
import type { Fact } from "./rules.js";

const isItem = (node: Node): boolean => !isComment(node);

/** Each such parameter that has a line of its own, with its arguments, which must have theirs too. */
export function parameterCutsIn(
  parts: Parts,
  accesses: Accesses,
  kept: ReadonlySet<Fact>,
): { node: Node; others: Node[] }[] {
  const isLeft = (node: Node): boolean => kept.has(parts.at(node));
  return parts.all
    .filter((part) => isParameters(part.parent) && kept.has(part))
    .flatMap((node) => {
      const name = accesses.calledNameOf(node.parent?.parent as Node);
      const place = namedChildren(node.parent).filter(isItem).indexOf(node);
      const calls = accesses.calls.filter((call) => accesses.calleeNameOf(call) === name && isLeft(call));
      const others = calls.flatMap((call) => argumentsOf(call).filter(isItem)[place] ?? []);
      const bindings = findAll(node, ({ children }) => children.length === 0)
        .flatMap((leaf) => parts.draft.names.of(leaf) ?? [])
        .filter(({ declarations }) => declarations.some(({ name }) => contains(node, name)));
      const uses = bindings.flatMap(({ uses }) => uses);
      // A function that calls itself may only hand it on.
      const isRead = uses.some((use) => isLeft(use) && !others.some((argument) => contains(argument, use)));
      const isSpare = uses.length > 0 && !isRead && others.length > 0 && others.every((other) => parts.has(other));
      return isSpare ? { node, others } : [];
    });
}
