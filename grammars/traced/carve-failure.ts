// Makes a whole program of the operation that a run ended in.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, closest, type Node } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { contains, holds, outermost } from "../../src/text/spans.js";
import { isBlock, isCall, isStatement } from "../shared/expressions.js";
import { itemsReachedFrom, leavesOf } from "../shared/graph.js";
import { closing } from "./closing.js";
import { liveIn, seenOf, tracedPass } from "./observed.js";

/** How many of the last values lead to operations, and how many of those are tried. */
const MOST = { values: 4, operations: 4 };

const isOperation = (node: Node): boolean => inRole("call", "indexing")(node) || node.type === "binary_expression";

/** The operations that took one of the last values and gave none after it, the latest and innermost first. */
function unfinishedIn(draft: Draft): Node[] {
  const latest = liveIn(draft)
    .filter(({ seen }) => !seen.isStatement)
    .sort((a, b) => b.seen.last - a.seen.last)
    .slice(0, MOST.values);
  const unfinished = new Set<Node>();
  for (const { node, seen } of latest) {
    for (let outer = node.parent; outer && !isStatement(outer) && !isBlock(outer); outer = outer.parent) {
      if ((seenOf(outer, draft)?.samples.at(-1)?.time ?? 0) > seen.last) break;
      if (isOperation(outer)) unfinished.add(outer);
    }
  }
  return [...unfinished];
}

function carving(operation: Node, main: Node, discarding: (value: string) => string, draft: Draft): Proposal[] {
  const body = child(main, "body");
  const isItem = ({ parent }: Node): boolean => parent === main.parent || parent?.parent?.language !== main.language;
  const splices = closing(
    operation,
    (_, literals) => literals.at(-1),
    ({ name }) =>
      closest(name, isItem) === closest(operation, isItem) &&
      draft.names.of(name)?.home !== undefined &&
      !contains(operation, name),
    draft,
  );
  if (!splices || !body) return [];
  const names = [operation, ...main.children.filter((part) => part !== body)]
    .flatMap(leavesOf)
    .filter((leaf) => !holds(splices, leaf) && leaf !== child(main, "name"));
  const isOther = (node: Node): boolean => isItem(node) && !contains(node, main);
  const reached = itemsReachedFrom(names, isOther, draft);
  // Headers stay, since the literal of a value may name their types.
  const items = draft.names.bindings
    .filter(({ kind }) => kind !== "header")
    .flatMap(({ declarations }) => declarations.flatMap(({ name }) => closest(name, isOther) ?? []));
  const text = draft.printed(splices, operation);
  const program = replace(body, `{ ${isCall(operation) ? text : discarding(text)}; }`);
  const gone = outermost([...new Set(items)].filter((item) => !reached.has(item)));
  return [{ edit: editOf([program, ...pruning(gone, draft)]), variant: operation.type }];
}

/**
 * `f(a) { g(a.items[a.count]); } main() { … }` → `main() { [1, 2][7]; }`, where that index was the last thing to run.
 * `discarding` makes a statement of a value.
 */
export const carveFailure = (discarding: (value: string) => string): Pass =>
  tracedPass({ name: "carve-failure", chance: 0.4 }, (draft) => {
    const main = draft.names.bindings
      .filter(({ name, external }) => name === "main" && external)
      .flatMap(({ declarations }) => declarations.flatMap(({ whole }) => whole ?? []))[0];
    if (!main || draft.settings.mustPrint) return [];
    return unfinishedIn(draft)
      .flatMap((operation) => carving(operation, main, discarding, draft))
      .slice(0, MOST.operations);
  });
