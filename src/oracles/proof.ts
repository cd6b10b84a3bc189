// What a worker must do before its answers count: show the bug on the current best, and not on the empty candidate.

import type { Engine, Versions } from "../engine/engine.js";
import type { Empty } from "../engine/task.js";
import { MUST_BE_THERE, onFirstFit } from "../executors/worker/first-fit.js";
import type { Proof } from "../executors/worker/pool.js";
import { UserError } from "../report/errors.js";
import type { Lab } from "./lab.js";

/** The name in the profile of the runs that prove workers. */
const PROOFS = "proofs";
/** One miss may be chance. Sixteen tries miss a flaky bug that shows three times in ten once in 300 proofs. */
const TRIES = { steady: 3, flaky: 16 };
/** A test that gives false alarms does not give this many in a row. */
const EMPTY_TRIES = 4;

/** What a worker is held to. */
export interface Standard<Candidate> {
  readonly best: () => Candidate;
  readonly empty?: Empty<Candidate> | undefined;
  /** One run of the test. If the bug does not show, it says for a person what happened instead. */
  readonly missOn: (candidate: Candidate, signal: AbortSignal) => Promise<string | undefined>;
}

function missOn<Candidate>(
  engine: Engine,
  standard: Standard<Candidate>,
  candidate: Candidate,
  signal: AbortSignal,
): Promise<string | undefined> {
  engine.countRun(PROOFS);
  return standard.missOn(candidate, signal);
}

/** A test whose tool is missing often does, as `! tool FILE` would. */
async function acceptsEmpty<Candidate>(
  engine: Engine,
  standard: Standard<Candidate>,
  signal: AbortSignal,
): Promise<boolean> {
  const { empty } = standard;
  for (let tries = 0; tries < EMPTY_TRIES; tries++) {
    if (!empty || !engine.hasRunsLeft) return tries > 0;
    if ((await missOn(engine, standard, empty.candidate, signal)) !== undefined) return false;
  }
  return true;
}

/** `sound` has the places where the test has turned down the empty candidate. That is asked once in each. */
export function proofOf<Candidate>(engine: Engine, standard: Standard<Candidate>, sound = new Set<string>()): Proof {
  return async (place, signal) => {
    for (let tries = 1; ; tries++) {
      const miss = await missOn(engine, standard, standard.best(), signal);
      if (miss === undefined) break;
      if (tries >= (engine.isFlaky ? TRIES.flaky : TRIES.steady))
        return `the bug does not show there on the best result so far.\n${miss}\n${MUST_BE_THERE}`;
    }
    if (!sound.has(place) && (await acceptsEmpty(engine, standard, signal)))
      return `there, ${standard.empty?.refusal}\n${MUST_BE_THERE}`;
    sound.add(place);
    return undefined;
  };
}

/** As `engine.learn`. Where there are workers, it learns on the first that is fit, and holds the others to that. */
export async function learnAndProve<Baseline, Candidate>(
  { engine, site: { workers } }: Lab,
  name: string,
  study: () => Promise<Baseline>,
  versions: Versions<Baseline>,
  standardOf: (baseline: Baseline) => Standard<Candidate>,
): Promise<Baseline> {
  if (!workers) return engine.learn(name, study, versions);
  let isDemanded = false;
  const studyOnOne = async (place: string): Promise<Baseline> => {
    const baseline = await study();
    const standard = standardOf(baseline);
    // The others start on their proofs while this one ends its own. If that fails, theirs are void.
    workers.demand(proofOf(engine, standard, new Set([place])));
    if (await acceptsEmpty(engine, standard, engine.signal)) throw new UserError(standard.empty?.refusal ?? "");
    isDemanded = true;
    return baseline;
  };
  const baseline = await engine.learn(name, () => onFirstFit(workers, engine, studyOnOne), versions);
  if (!isDemanded) workers.demand(proofOf(engine, standardOf(baseline)));
  return baseline;
}
