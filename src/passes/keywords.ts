import { remove } from "../text/edit.js";
import type { Pass } from "./pass.js";
import { withSpace } from "./prune.js";

/** `export async function f(a?: T)` → `export function f(a: T)`: drops a keyword or a mark that its rule can do without. */
export const dropKeywords: Pass = {
  name: "drop-keywords",
  chance: 0.5,
  effect: "unwrapped",
  offers: (node, draft) => {
    const shape = node.children.length > 1 ? draft.languageOf(node)?.shapes.of(node) : undefined;
    return (
      node.children
        // A line's end may be a token that the tree hides, so its rule cannot tell whether a semicolon may go.
        .filter((token) => !token.named && /[^;\s]/.test(token.type) && shape?.admits(token, []))
        .map((token) => ({
          edit: [remove(/\w/.test(token.type) ? withSpace(token, draft) : token)],
          variant: token.type,
        }))
    );
  },
};
