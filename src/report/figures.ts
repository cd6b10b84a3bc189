import { count, duration } from "./text.js";
import type { WorkerFigures } from "./workers.js";

export interface PassProfile {
  runs: number;
  kept: number;
  gained: number;
}

export interface Figures {
  /** What sizes count, in the singular. */
  readonly unit: string;
  readonly runs: number;
  readonly seconds: number;
  /** Each result's size, with the runs spent by then. */
  readonly curve: readonly (readonly [runs: number, size: number])[];
  /** The size of the input with all that it includes, where the search went on from that. */
  readonly preprocessedSize?: number | undefined;
  readonly passes: Readonly<Record<string, PassProfile>>;
  /** With `--via`, every worker so far. */
  readonly workers?: readonly WorkerFigures[] | undefined;
}

export function statusLine({ unit, runs, seconds, curve, preprocessedSize = 0 }: Figures): string {
  const [original, size] = [curve[0]?.[1] ?? 0, curve.at(-1)?.[1] ?? 0];
  const first = size > original ? preprocessedSize : original;
  return `${count(size, unit)} (${percentSmaller(first, size)}), ${count(runs, "run")}, ${duration(seconds)}`;
}

/** Rounded down, so that 100% means that nothing is left. */
export const percentSmaller = (before: number, after: number): string =>
  after > before ? "larger" : `${(Math.floor((1000 * (before - after)) / (before || 1)) / 10).toFixed(1)}% smaller`;
