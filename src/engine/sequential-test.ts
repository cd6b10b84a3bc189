// How many runs it takes to believe a test that does not always give the same answer.

/** The runs of one candidate, or of several that all hold the bug. */
export interface Tally {
  readonly shows: number;
  readonly unknowns: number;
  readonly runs: number;
}

export const addTallies = (a: Tally, b: Tally): Tally => ({
  shows: a.shows + b.shows,
  unknowns: a.unknowns + b.unknowns,
  runs: a.runs + b.runs,
});

export interface Doubt {
  /** How often a candidate that holds the bug shows it. */
  readonly rate: number;
  /** The accepted chance of turning down a candidate that holds the bug. */
  readonly miss: number;
  /** The test has said yes to a harmless candidate, so one yes is not proof. */
  readonly falseAlarms: boolean;
  /** The test has answered "cannot tell" for a candidate that holds the bug, so that answer is worth a retry too. */
  readonly retriesUnknown: boolean;
}

/** A candidate that shows the bug this much less often than the input is taken for harmless. */
const HARMLESS_SHARE = 1 / 4;
/** The accepted chance of keeping such a candidate. */
const FALSE_KEEP = 0.005;

/** The accepted odds that a candidate which is turned down holds the bug after all. */
const WRONG_REJECTION = 0.0005;
/** A search's guess at a candidate's chance is trusted only this far. */
const CHANCE = { least: 0.03, most: 0.7 };

/** The chance of a miss to accept. A candidate that was unlikely to hold the bug anyway gets fewer retries. */
export function missFor(guess: number): number {
  const chance = Math.min(Math.max(guess, CHANCE.least), CHANCE.most);
  return (WRONG_REJECTION * (1 - chance)) / chance;
}

/** The rate that the runs bear out, on the low side: Wilson's lower bound, at one standard deviation. */
export function cautiousRate({ shows, runs }: Tally): number {
  const bound = (shows + 0.5 - Math.sqrt((shows * (runs - shows)) / runs + 0.25)) / (runs + 1);
  return Math.max(bound, 0.02);
}

/** Whether a candidate holds the bug, or nothing while it needs another run: Wald's sequential test. */
export function holdsBug({ shows, unknowns, runs }: Tally, doubt: Doubt): boolean | undefined {
  const { rate, miss, falseAlarms, retriesUnknown } = doubt;
  if (unknowns > 0 && shows === 0 && !retriesUnknown) return false;
  if (!falseAlarms && shows > 0) return true;
  const harmless = falseAlarms ? rate * HARMLESS_SHARE : 0;
  const forBug = shows > 0 ? shows * Math.log(rate / harmless) : 0;
  const evidence = forBug + (runs - shows) * Math.log((1 - rate) / (1 - harmless));
  if (evidence >= -Math.log(FALSE_KEEP)) return true;
  return evidence <= Math.log(miss) ? false : undefined;
}
