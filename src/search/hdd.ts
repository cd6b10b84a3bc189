import { isPrunable } from "../passes/places.js";
import { pruning } from "../passes/prune.js";
import type { Draft } from "../syntax/draft.js";
import type { Node } from "../syntax/tree.js";
import { keepApart, shrinks } from "../text/order.js";
import type { Sources } from "../text/source.js";
import { lengthOf } from "../text/spans.js";
import { andThen, mapSearch } from "./compose.js";
import { halve } from "./halve.js";
import type { Search } from "./search.js";

const below = (nodes: readonly Node[]): Node[] => nodes.flatMap(({ children }) => children);

function levelAt(depth: number, draft: Draft): Node[] {
  let nodes = [draft.root];
  for (let level = 0; level < depth; level++) nodes = below(nodes);
  return nodes;
}

/** A choice of nodes whose edit would not shrink the files gives the files as they are. */
function pruneLevel(nodes: readonly Node[], draft: Draft): Search<Sources> {
  const prunable = nodes.filter((node) => !draft.isLocked(node) && isPrunable(node, draft));
  const options = { pass: "hdd", weigh: lengthOf, oneRound: true, someNeeded: nodes[0]?.parent === draft.root };
  return mapSearch(halve(prunable, options), (kept) => {
    const staying = new Set(kept);
    const edit = keepApart(
      draft.text,
      pruning(
        prunable.filter((node) => !staying.has(node)),
        draft,
      ),
    );
    return shrinks(draft.text, edit) ? draft.print(edit) : draft.sources;
  });
}

/** `changed` says whether this sweep from the top has removed anything so far. */
function* sweep(draft: Draft, from: number, changed: boolean): Search<Sources> {
  let nodes = levelAt(from, draft);
  for (let depth = from; nodes.length > 0; depth++) {
    const deeper = depth + 1;
    const goOn = (best: Sources): Search<Sources> => sweep(draft.next(best), deeper, true);
    for (const step of pruneLevel(nodes, draft)) {
      if (!("ifShows" in step) || step.candidate === draft.sources) continue;
      yield { ...step, ifShows: () => andThen(step.ifShows(), step.candidate, goOn) };
    }
    nodes = below(nodes);
  }
  if (changed) yield* sweep(draft, 1, false);
}

/**
 * Hierarchical delta debugging (Misherghi and Su), to a fixpoint: it prunes the tree level by level, and starts again
 * from the top until nothing goes. In the result no single node can go, or become its smallest stand-in.
 */
export const hdd = (draft: Draft): Search<Sources> => sweep(draft, 1, false);
