import type { Search } from "./search.js";

interface Chunk<Item> {
  readonly items: readonly Item[];
  /** The chunk holds something that must stay, so trying to drop it whole would waste a run. */
  readonly needed: boolean;
  /** The other half of the needed chunk that this one came from. */
  readonly twin?: Chunk<Item>;
}

export interface HalvingOptions<Item> {
  readonly pass: string;
  /** How likely all items are to go at once. */
  readonly chance?: number;
  /** What dropping an item gains. Chunks are balanced by it, and the heaviest is tried first. */
  readonly weigh?: (item: Item) => number;
  /** The bug is known not to show without any of the items, so the empty list is not tried. */
  readonly someNeeded?: boolean;
  /** Stop after one round of halving, without the sweeps that make the result 1-minimal. */
  readonly oneRound?: boolean;
  /** Stop once this many tries have failed. */
  readonly patience?: number;
}

/** Later items tend to need earlier ones, so a later half goes a little more often. */
const CHANCE = { laterHalf: 0.4, other: 0.3 };

/** Where to cut a list of two or more weights so that the halves weigh about the same. */
export function middleOf(weights: readonly number[]): number {
  const half = weights.reduce((sum, weight) => sum + weight, 0) / 2;
  let [cut, before] = [1, weights[0] ?? 0];
  while (cut < weights.length - 1 && before + (weights[cut] ?? 0) / 2 < half) before += weights[cut++] ?? 0;
  return cut;
}

/**
 * Drops items from a list in few runs: all of them, then halves, later ones first. When one half of a needed chunk
 * goes, the other is split without a run. Sweeps over single items follow until the list is 1-minimal.
 * Each candidate is the items that stay, which must be distinct values.
 */
export function halve<Item>(items: readonly Item[], options: HalvingOptions<Item>): Search<readonly Item[]> {
  const { pass, weigh = () => 1 } = options;
  const chanceOf = (chunk: Chunk<Item>): number =>
    (chunk.items === items && options.chance) || (chunk.twin ? CHANCE.laterHalf : CHANCE.other);
  const weightOf = (chunk: Chunk<Item>): number => chunk.items.reduce((sum, item) => sum + weigh(item), 0);

  /** `stale` holds the items that have not been tried alone since the last one went. */
  function* run(
    kept: readonly Item[],
    chunks: readonly Chunk<Item>[],
    stale: readonly Item[],
    patience: number,
  ): Search<readonly Item[]> {
    let left = patience;
    const queue = [...chunks];
    const untried = new Set(stale);
    for (let chunk = queue.shift(); chunk; chunk = queue.shift()) {
      if (!chunk.needed) {
        const dropped = new Set(chunk.items);
        const candidate = kept.filter((item) => !dropped.has(item));
        const later = queue.map((other) => (other === chunk.twin ? { ...other, needed: true } : other));
        const ifShows = run.bind(undefined, candidate, later, candidate, left);
        yield { candidate, pass, chance: chanceOf(chunk), ifShows };
        if (--left === 0) return;
        if (chunk.items.length === 1) untried.delete(chunk.items[0] as Item);
      }
      if (chunk.items.length < 2) continue;
      const cut = middleOf(chunk.items.map(weigh));
      const front = { items: chunk.items.slice(0, cut), needed: false };
      for (const half of [{ items: chunk.items.slice(cut), needed: false, twin: front }, front]) {
        const weight = weightOf(half);
        const place = queue.findIndex((other) => weightOf(other) < weight);
        queue.splice(place < 0 ? queue.length : place, 0, half);
      }
    }
    if (options.oneRound || untried.size === 0 || (options.someNeeded && kept.length === 1)) return;
    yield* run(kept, Array.from(untried, (item) => ({ items: [item], needed: false })).reverse(), [], left);
  }

  return run(
    items,
    items.length > 0 ? [{ items, needed: options.someNeeded ?? false }] : [],
    [],
    options.patience ?? Number.POSITIVE_INFINITY,
  );
}
