// To build a candidate with sanitizers takes several times as long as a run, and nearly all candidates pass. So the search
// goes on from candidates that have not been inspected, and only now and then is the latest one inspected. Only those
// become the result. If one has a flaw, the edit that brought it in is found by halving, and the search goes back there.
import { plainSteps } from "../../../engine/detours.js";
import { mapStep } from "../../../search/compose.js";
import { Replayable } from "../../../search/replayable.js";
import type { Search, Trial } from "../../../search/search.js";

export interface Inspections<Candidate> {
  readonly addsFlaw: (candidate: Candidate, base: Candidate, signal: AbortSignal) => Promise<boolean>;
  /** Such a trial is not inspected, and its flaws are put up with from then on. */
  readonly isExempt: (trial: Trial<Candidate>) => boolean;
  readonly sizeOf: (candidate: Candidate) => number;
}

/** A candidate that has shown the bug, and has not been inspected. */
interface Pending<Candidate> extends Pick<Trial<Candidate>, "candidate" | "isProvisional"> {
  /** The search that would have gone on, had the candidate been turned down. */
  readonly wayBack: Search<Candidate>;
}

interface Stretch<Candidate> {
  /** The last result, whose flaws are put up with. */
  readonly base: Candidate;
  readonly pending: readonly Pending<Candidate>[];
  /** The trials since the first that is pending. A flaw may waste them all. */
  readonly atStake: number;
  /** The trials since the last flaw. */
  readonly calm: number;
}

const PASS = "inspection";
const CHANCE = { atFirst: 0.85, whileHalving: 0.5 };
/**
 * Some programs are always one edit away from a flaw. So only this share of the trials since the last flaw may be at stake,
 * up to a limit. A search starts as if some had been made.
 */
const STAKE = { share: 0.25, most: 24, credit: 32 };
/** A candidate that is this many times smaller than the result is inspected at once, so that a stop loses little. */
const INSPECTED_AT = 4;

const wouldBeResult = ({ isProvisional }: Pending<unknown>): boolean => !isProvisional;

/** The stretch that is left once the pending candidate at an index has passed. */
function afterPass<Candidate>(stretch: Stretch<Candidate>, at: number): Stretch<Candidate> {
  const passed = stretch.pending[at] as Pending<Candidate>;
  const base = wouldBeResult(passed) ? passed.candidate : stretch.base;
  return { ...stretch, base, pending: stretch.pending.slice(at + 1), atStake: 0 };
}

const upTo = <Candidate>(stretch: Stretch<Candidate>, at: number): Stretch<Candidate> => ({
  ...stretch,
  pending: stretch.pending.slice(0, at + 1),
});

export function inspectingLater<Candidate>(
  search: Search<Candidate>,
  start: Candidate,
  { addsFlaw, isExempt, sizeOf }: Inspections<Candidate>,
): Search<Candidate> {
  /** The engine knows that the candidate shows the bug, so this costs no run. */
  function inspection({ base, pending }: Stretch<Candidate>, at: number, chance: number): Trial<Candidate> {
    const { wayBack: _, ...trial } = pending[at] as Pending<Candidate>;
    return { ...trial, pass: PASS, chance, veto: (signal) => addsFlaw(trial.candidate, base, signal) };
  }

  /** Goes back to the first candidate that has a flaw, given that the last has one. */
  function* goBack(stretch: Stretch<Candidate>): Search<Candidate> {
    const [first, ...later] = stretch.pending;
    if (first && later.length === 0) return yield* goOn(first.wayBack, { ...stretch, pending: [], atStake: 0 });
    const at = Math.floor(stretch.pending.length / 2) - 1;
    yield { ...inspection(stretch, at, CHANCE.whileHalving), ifShows: () => goBack(afterPass(stretch, at)) };
    yield* goBack(upTo(stretch, at));
  }

  /** Inspects the latest candidate that would be a result, or else the latest. If it passes, the rest is taken up. */
  function* settle(rest: Search<Candidate>, stretch: Stretch<Candidate>): Search<Candidate> {
    const { pending } = stretch;
    const at = pending.some(wouldBeResult) ? pending.findLastIndex(wouldBeResult) : pending.length - 1;
    yield { ...inspection(stretch, at, CHANCE.atFirst), ifShows: () => goOn(rest, afterPass(stretch, at)) };
    yield* goBack({ ...upTo(stretch, at), calm: 0 });
  }

  /** Whether the pending candidates must be inspected before so many more trials. */
  function isDue({ base, pending, atStake, calm }: Stretch<Candidate>, trials: number): boolean {
    const latest = pending.at(-1);
    if (!latest) return false;
    const hasShrunk = wouldBeResult(latest) && INSPECTED_AT * sizeOf(latest.candidate) <= sizeOf(base);
    return hasShrunk || atStake + trials > Math.min(STAKE.most, STAKE.share * calm);
  }

  function* goOn(rest: Search<Candidate>, first: Stretch<Candidate>): Search<Candidate> {
    let [stretch, steps] = [first, new Replayable(plainSteps(rest))];
    while (!isDue(stretch, 1)) {
      const { step, later = steps } = steps.split() ?? {};
      const isAttempt = step && step.kind !== "round" && step.kind !== "question";
      const isBoundary = !step || (isAttempt && isExempt(step));
      if (isBoundary && stretch.pending.some(wouldBeResult)) break;
      if (!step) return;
      const trials = step.kind === "round" ? step.trials.length : Number(isAttempt && !step.isRefused);
      if (isDue(stretch, trials)) break;
      const atStake = stretch.pending.length > 0 ? stretch.atStake + trials : 0;
      const now = { ...stretch, atStake, calm: stretch.calm + trials };
      const after = ({ candidate, isProvisional = false }: Trial<Candidate>): Stretch<Candidate> =>
        isBoundary
          ? { ...now, base: candidate, pending: [], atStake: 0 }
          : { ...now, pending: [...now.pending, { candidate, isProvisional, wayBack: later }] };
      yield mapStep(
        step,
        (trial) => (isBoundary ? trial : { ...trial, isProvisional: true }),
        (next, { reached }) => goOn(next, reached ? after(reached) : now),
      );
      [stretch, steps] = [now, later];
    }
    yield* settle(steps, stretch);
  }

  return goOn(search, { base: start, pending: [], atStake: 0, calm: STAKE.credit });
}
