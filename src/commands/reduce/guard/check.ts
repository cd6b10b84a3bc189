// A check finds flaws in a candidate by running something. Its findings are facts, kept in the journal.
import type { Engine } from "../../../engine/engine.js";
import { type Candidate, hashOfCandidate } from "../candidate.js";

export interface Findings {
  /** The kinds of flaw. */
  readonly kinds: readonly string[];
  /** The check could not look at the program, which may thus have any flaw. */
  readonly isBlind?: boolean;
  /** A sanitizer's first report. */
  readonly report?: string | undefined;
  readonly seconds?: number;
}

export type Check = (candidate: Candidate, signal: AbortSignal) => Promise<Findings>;

/** The same check, made once for each candidate. */
export const remembered =
  (engine: Engine, name: string, check: Check): Check =>
  (candidate, signal) =>
    engine.once(`${name} on ${hashOfCandidate(candidate)}`, () => check(candidate, signal));

/** Whether a check finds a kind of flaw in the candidate that its base lacks. */
export async function addsFlaw(
  checks: readonly Check[],
  candidate: Candidate,
  base: Candidate,
  signal: AbortSignal,
): Promise<boolean> {
  const addsTo = async (check: Check): Promise<boolean> => {
    const { kinds } = await check(candidate, signal);
    const before = kinds.length === 0 ? undefined : await check(base, signal);
    return before !== undefined && !before.isBlind && kinds.some((kind) => !before.kinds.includes(kind));
  };
  // Most candidates that show the bug pass them all, so none waits for another.
  return (await Promise.all(checks.map(addsTo))).includes(true);
}
