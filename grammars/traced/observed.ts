// The nodes of a draft with what its trace says of them.
import type { Offer, Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Observation } from "../../src/syntax/trace.js";
import { type Node, walk } from "../../src/syntax/tree.js";
import { isStatement } from "../shared/expressions.js";
import { perDraft } from "../shared/per-draft.js";

export interface Observed {
  readonly node: Node;
  readonly seen: Observation;
}

const isCode = (node: Node): boolean => node.type === "statement_block" || isStatement(node);

export const seenOf = (node: Node | undefined, { trace }: Draft): Observation | undefined =>
  node && (isCode(node) ? trace?.ofStatement(node) : trace?.ofExpression(node));

/** All nodes that had a probe, in text order. */
export const observedIn = perDraft((draft): readonly Observed[] => {
  const found: Observed[] = [];
  walk(draft.root, (node) => {
    const seen = node.named ? seenOf(node, draft) : undefined;
    if (seen) found.push({ node, seen });
  });
  return found;
});

/** The nodes that ran, in text order. */
export const liveIn = perDraft((draft) => observedIn(draft).filter(({ seen }) => seen.hits > 0));

/** The index of the first of some items, which are in order, whose key is at least `least`. */
export function firstFrom<Item>(items: readonly Item[], keyOf: (item: Item) => number, least: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle] as Item) < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The nodes that ran, at or below a node. */
export function liveWithin({ start, end }: Node, draft: Draft): readonly Observed[] {
  const live = liveIn(draft);
  const from = (position: number): number => firstFrom(live, ({ node }) => node.start, position);
  return live.slice(from(start), from(end)).filter(({ node }) => node.end <= end);
}

/** A pass that offers nothing without a trace. With one, its edits may gain much, so they are worked out at once. */
export const tracedPass = (
  pass: Pick<Pass, "name" | "chance" | "stage">,
  offers: (draft: Draft) => Iterable<Offer>,
): Pass => ({
  ...pass,
  on: "root",
  isUrgent: true,
  readsTrace: true,
  offers: (_, draft) => (draft.trace ? offers(draft) : []),
});
