import { diffArrays } from "diff";

/** Items of the old list and the items that take their place in the new one. */
export interface Match<Item> {
  readonly old: readonly Item[];
  readonly new: readonly Item[];
  /** The first of the likenesses that the two share, where each side is one item. Absent for what is left between. */
  readonly likeness?: number;
}

/** Comparing takes time by the square of the edits. Lists that differ by more are matched only at their ends. */
const MOST_EDITS = 2000;

/**
 * Lines up two lists, in order and leaving nothing out. Items are paired by the first likeness, what lies between
 * those pairs by the second, and so on.
 */
export function align<Item>(
  old: readonly Item[],
  now: readonly Item[],
  likenesses: readonly ((a: Item, b: Item) => boolean)[],
  likeness = 0,
): Match<Item>[] {
  const isLike = likenesses[likeness];
  if (old.length + now.length === 0) return [];
  if (!isLike || old.length === 0 || now.length === 0) return [{ old, new: now }];
  const matches: Match<Item>[][] = [];
  let [oldDone, newDone] = [0, 0];
  const fillTo = (oldAt: number, newAt: number): void => {
    matches.push(align(old.slice(oldDone, oldAt), now.slice(newDone, newAt), likenesses, likeness + 1));
    [oldDone, newDone] = [oldAt + 1, newAt + 1];
  };
  for (const [oldAt, newAt] of commonPlaces(old, now, isLike)) {
    fillTo(oldAt, newAt);
    matches.push([{ old: [old[oldAt] as Item], new: [now[newAt] as Item], likeness }]);
  }
  fillTo(old.length, now.length);
  return matches.flat();
}

function* commonPlaces<Item>(
  old: readonly Item[],
  now: readonly Item[],
  comparator: (a: Item, b: Item) => boolean,
): Generator<[number, number]> {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  for (; head < shorter && comparator(old[head] as Item, now[head] as Item); head++) yield [head, head];
  while (head + tail < shorter && comparator(old.at(-1 - tail) as Item, now.at(-1 - tail) as Item)) tail++;
  const middle = (items: readonly Item[]): Item[] => items.slice(head, items.length - tail);
  let [oldAt, newAt] = [head, head];
  for (const run of diffArrays(middle(old), middle(now), { comparator, maxEditLength: MOST_EDITS }) ?? []) {
    if (run.removed) oldAt += run.count;
    else if (run.added) newAt += run.count;
    else for (let step = 0; step < run.count; step++) yield [oldAt++, newAt++];
  }
  for (; tail > 0; tail--) yield [old.length - tail, now.length - tail];
}

/** Pairs the sides of a match by position, so that each piece has at most one item a side. */
export const zip = <Item>(match: Match<Item>): Match<Item>[] =>
  Array.from({ length: Math.max(match.old.length, match.new.length) }, (_, index) => ({
    old: match.old.slice(index, index + 1),
    new: match.new.slice(index, index + 1),
  }));
