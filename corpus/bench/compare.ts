// Sets a result against the peers' results.
import type { Figures, Recorded } from "./cases.js";

export interface Comparison {
  readonly best?: Figures & { readonly name: string };
  /** Size and runs against the best peer's, and size against the smallest known. */
  readonly size?: number;
  readonly runs?: number;
  readonly known: number;
}

/** The peer to beat has the smallest result, and among equals the fewest runs. */
export function compare(own: Figures, { peers, smallestKnown }: Recorded): Comparison {
  const known = own.size / smallestKnown;
  const [best] = Object.entries(peers)
    .map(([name, figures]) => ({ name, ...figures }))
    .sort((a, b) => a.size - b.size || a.runs - b.runs);
  if (best === undefined) return { known };
  // A capped peer needs at least that many runs, but its size says nothing of where it would have ended.
  return { best, known, runs: own.runs / best.runs, size: best.capped ? undefined : own.size / best.size };
}

/** The geometric mean of the values that there are. */
export function geometricMean(values: readonly (number | undefined)[]): number | undefined {
  const logs = values.filter((value) => value !== undefined).map(Math.log);
  return logs.length === 0 ? undefined : Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}
