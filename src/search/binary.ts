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
  /** Items are enough if the test passes with them, and not if it shows the bug. No candidate is then a result. */
  readonly seeksPassing?: boolean;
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
  { pass, candidateOf, settled = [], likelyEnough, most, seeksPassing, next }: BinaryOptions<Item, Candidate>,
): Search<Candidate> {
  type Then = () => Search<Candidate>;

  function* attempt(
    kept: readonly Item[],
    chance: number,
    [ifEnough, otherwise]: readonly [Then, Then],
    isProvisional = most !== undefined,
  ): Search<Candidate> {
    const candidate = candidateOf(kept);
    if (candidate !== undefined)
      yield seeksPassing
        ? { candidate, pass, chance: 1 - chance, isProvisional: true, ifShows: otherwise, ifGone: ifEnough }
        : { candidate, pass, chance, isProvisional, ifShows: ifEnough };
    yield* otherwise();
  }

  /** The first `low` items are too few, and the first `high` are enough. */
  function bisect(needed: readonly Item[], low: number, high: number, end: number, guess?: number): Search<Candidate> {
    // Where one needed item follows another, the next is likely to do so too.
    if (high - low <= 1)
      return extend([...needed, items[high - 1] as Item], high - 1, high === end ? high - 2 : undefined);
    const middle = guess !== undefined && guess > low && guess < high ? guess : (low + high) >>> 1;
    return attempt([...needed, ...items.slice(0, middle)], middle === likelyEnough ? CHANCE.likely : CHANCE.half, [
      () => bisect(needed, low, middle, end),
      () => bisect(needed, middle, high, end),
    ]);
  }

  function extend(needed: readonly Item[], end: number, guess: number | undefined): Search<Candidate> {
    if (most !== undefined && needed.length > most) return next(undefined);
    const goOn: Then = () => (end === 0 ? next(undefined) : bisect(needed, 0, end, end, guess));
    return attempt(needed, CHANCE.alone, [() => next(needed), goOn], false);
  }

  return extend(settled, items.length, likelyEnough);
}
