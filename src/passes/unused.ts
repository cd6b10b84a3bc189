import { wholesOf } from "../syntax/names.js";
import { findOutermost, isComment, type Node } from "../syntax/tree.js";
import type { Pass } from "./pass.js";
import { prunings } from "./prune.js";

/** How many levels of nested declarations are guessed at in bulk. */
const LEVELS = 3;

/** Sorts nodes by how many of the others they lie in. Each level is in text order, without overlaps. */
export function levelsOf(nodes: Iterable<Node>): Node[][] {
  const levels: Node[][] = Array.from({ length: LEVELS }, () => []);
  const around: Node[] = [];
  for (const node of [...new Set(nodes)].sort((a, b) => a.start - b.start || b.end - a.end)) {
    while ((around.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.start) around.pop();
    levels[around.length]?.push(node);
    around.push(node);
  }
  return levels;
}

/** `a(); // why` → `a();`, for all comments at once. */
export const dropComments: Pass = {
  name: "drop-comments",
  on: "root",
  chance: 0.9,
  effect: "pruned",
  offers: (root, draft) => prunings(findOutermost(root, isComment), draft),
};

/** `int a, b; f() { a; } g() { b; } main() { g(); }` → `int b; g() { b; } main() { g(); }` */
export const dropUnused: Pass = {
  name: "drop-unused",
  on: "root",
  chance: 0.8,
  effect: "pruned",
  offers: (_, draft) => {
    const wholes = draft.names.bindings.filter(({ external }) => !external).flatMap(wholesOf);
    return levelsOf(wholes).flatMap((level) => prunings(draft.names.dispensable(level), draft));
  },
};
