// The graph of declarations and uses, between the items of a file: its functions, types, variables and imports.
import type { Draft } from "../../src/syntax/draft.js";
import { closest, findAll, type Node } from "../../src/syntax/tree.js";
import { reachOf } from "./reach.js";

export const leavesOf = (node: Node): Node[] => findAll(node, ({ named, children }) => named && children.length === 0);

/** The items that some names need, however indirectly. */
export function itemsReachedFrom(names: readonly Node[], isItem: (node: Node) => boolean, draft: Draft): Set<Node> {
  const declaring = (some: readonly Node[]): Node[] =>
    [...new Set(some.flatMap((name) => draft.names.of(name) ?? []))]
      // Fields are linked by name alone, and their records are reached by their own names.
      .flatMap(({ kind, declarations }) => (kind === "field" ? [] : declarations))
      .flatMap(({ name }) => closest(name, isItem) ?? []);
  return new Set(reachOf(declaring(names), (item) => declaring(leavesOf(item))));
}
