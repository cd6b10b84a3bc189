import type { Search } from "./search.js";

export interface BinaryOptions<Item, Candidate> {
  readonly pass: string;
  /** The candidate of some items, with all that they bring. Nothing, if that is not worth a run. */
  readonly candidateOf: (items: readonly Item[]) => Candidate | undefined;
  /** Items that are taken as needed from the start. */
  readonly settled?: readonly Item[];
  /** How many of the first items are likely to be enough. */
  readonly likelyEnough?: number;
  /** The search gives up once it needs more items than this. Until its end, no candidate is then a result. */
  readonly most?: number;
  /** What follows, given the items that are needed, or nothing if it has given up. */
  readonly next: (needed: readonly Item[] | undefined) => Search<Candidate>;
}

const CHANCE = { alone: 0.3, half: 0.5, likely: 0.9 };

/**
 * Binary reduction, after Kalhauge and Palsberg. The last item of the shortest prefix that shows the bug is needed, and
 * the search goes on before it. So it takes a logarithm of runs for each needed item. All items together show the bug.
 */
export function binaryReduction<Item, Candidate>(
  items: readonly Item[],
  { pass, candidateOf, settled = [], likelyEnough, most, next }: BinaryOptions<Item, Candidate>,
): Search<Candidate> {
  function* attempt(
    kept: readonly Item[],
    chance: number,
    ifShows: () => Search<Candidate>,
    isProvisional = most !== undefined,
  ): Search<Candidate> {
    const candidate = candidateOf(kept);
    if (candidate !== undefined) yield { candidate, pass, chance, isProvisional, ifShows };
  }

  /** With the first `low` items the bug is gone, and with the first `high` it shows. */
  function* bisect(needed: readonly Item[], low: number, high: number, end: number, guess?: number): Search<Candidate> {
    for (let [gone, hint] = [low, guess]; high - gone > 1; hint = undefined) {
      const middle = hint !== undefined && hint > gone && hint < high ? hint : (gone + high) >>> 1;
      const [from, chance] = [gone, middle === likelyEnough ? CHANCE.likely : CHANCE.half];
      yield* attempt([...needed, ...items.slice(0, middle)], chance, () => bisect(needed, from, middle, end));
      gone = middle;
    }
    // Where one needed item follows another, the next is likely to do so too.
    yield* extend([...needed, items[high - 1] as Item], high - 1, high === end ? high - 2 : undefined);
  }

  function* extend(needed: readonly Item[], end: number, guess: number | undefined): Search<Candidate> {
    if (most !== undefined && needed.length > most) return yield* next(undefined);
    yield* attempt(needed, CHANCE.alone, () => next(needed), false);
    yield* end === 0 ? next(undefined) : bisect(needed, 0, end, end, guess);
  }

  return extend(settled, items.length, likelyEnough);
}
