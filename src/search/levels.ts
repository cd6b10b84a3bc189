import { andThen, mapSearch } from "./compose.js";
import { halve } from "./halve.js";
import type { Search } from "./search.js";

type Group<Item> = readonly Item[];

/** One way to cut a list: into files, into hunks, into options with their values. */
export interface Level<Item> {
  readonly pass: string;
  /** The groups to try dropping. They may overlap, and an item that is in none stays. */
  readonly groups: (items: readonly Item[]) => readonly Group<Item>[];
}

/** Each group that is left is tried alone, unless there are more than this. */
const MOST_TRIED_ALONE = 32;

function without<Item>(items: readonly Item[], groups: readonly Group<Item>[]): Item[] {
  const dropped = new Set(groups.flat());
  return items.filter((item) => !dropped.has(item));
}

/**
 * Drops groups of items, one level after another. `someNeeded` says that the bug is known not to show with no items.
 * Where the last level is of single items, the result is 1-minimal.
 */
export function cutByLevels<Item>(
  items: readonly Item[],
  levels: readonly Level<Item>[],
  someNeeded: boolean,
): Search<readonly Item[]> {
  const [level, ...finer] = levels;
  if (!level) return [];
  const { pass } = level;
  const groups = level.groups(items);
  const keeping = (kept: readonly Group<Item>[]): Item[] => without(items, without(groups, [kept]));
  const options = { pass, weigh: (group: Group<Item>) => group.length, someNeeded: someNeeded && !keeping([]).length };
  const cut = (from: readonly Group<Item>[]): Search<readonly Group<Item>[]> =>
    andThen(halve(from, options), from, (kept) => untangle(kept, pass, cut));
  return andThen(mapSearch(cut(groups), keeping), items, (best) => cutByLevels(best, finer, someNeeded));
}

/**
 * A definition and its use can each be needed only because the other is there, so neither can be dropped alone. Without
 * such an item the test cannot tell, while without a cause the bug is gone. So this keeps just the causes, and for
 * tests that never say "cannot tell", each item alone. Halving has asked most of the first questions already.
 */
function* untangle<Item>(
  items: readonly Item[],
  pass: string,
  goOn: (items: readonly Item[]) => Search<readonly Item[]>,
  asked = 0,
  causes: readonly Item[] = [],
): Search<readonly Item[]> {
  if (items.length < 3) return;
  for (let index = asked; index < items.length; index++) {
    const candidate = items.toSpliced(index, 1);
    const ifGone = (): Search<readonly Item[]> =>
      untangle(items, pass, goOn, index + 1, [...causes, items[index] as Item]);
    yield { candidate, pass, chance: 0.01, ifShows: () => goOn(candidate), ifGone };
  }
  const alone = items.length > MOST_TRIED_ALONE ? [] : items.map((item) => [item]);
  for (const candidate of causes.length > 0 && causes.length < items.length ? [causes, ...alone] : alone) {
    yield { candidate, pass, chance: 0.1, ifShows: () => goOn(candidate) };
  }
}
