// What a worker must do before its answers count: show the bug on the current best, and not on the empty candidate.
import type { Empty } from "../engine/task.js";
import { MUST_BE_THERE, onFirstFit } from "../executors/worker/first-fit.js";
import type { Proof } from "../executors/worker/pool.js";
import { UserError } from "../report/errors.js";
import type { Session, Versions } from "../session/session.js";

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
  session: Session,
  standard: Standard<Candidate>,
  candidate: Candidate,
  signal: AbortSignal,
): Promise<string | undefined> {
  session.countRun(PROOFS);
  return standard.missOn(candidate, signal);
}

/** A test whose tool is missing often does, as `! tool FILE` would. */
async function acceptsEmpty<Candidate>(
  session: Session,
  standard: Standard<Candidate>,
  signal: AbortSignal,
): Promise<boolean> {
  const { empty } = standard;
  for (let tries = 0; tries < EMPTY_TRIES; tries++) {
    if (!empty || !session.hasRunsLeft) return tries > 0;
    if ((await missOn(session, standard, empty.candidate, signal)) !== undefined) return false;
  }
  return true;
}

/** `sound` has the places where the test has turned down the empty candidate. That is asked once in each. */
export function proofOf<Candidate>(session: Session, standard: Standard<Candidate>, sound = new Set<string>()): Proof {
  return async (place, signal) => {
    for (let tries = 1; ; tries++) {
      const miss = await missOn(session, standard, standard.best(), signal);
      if (miss === undefined) break;
      if (tries >= (session.isFlaky ? TRIES.flaky : TRIES.steady))
        return `the bug does not show there on the best result so far.\n${miss}\n${MUST_BE_THERE}`;
    }
    if (!sound.has(place) && (await acceptsEmpty(session, standard, signal)))
      return `there, ${standard.empty?.refusal}\n${MUST_BE_THERE}`;
    sound.add(place);
    return undefined;
  };
}

/** As `session.learn`. Where there are workers, it learns on the first that is fit, and holds the others to that. */
export async function learnAndProve<Baseline, Candidate>(
  session: Session,
  name: string,
  study: () => Promise<Baseline>,
  versions: Versions<Baseline>,
  standardOf: (baseline: Baseline) => Standard<Candidate>,
): Promise<Baseline> {
  const { workers } = session;
  if (!workers) return session.learn(name, study, versions);
  let isDemanded = false;
  const studyOnOne = async (place: string): Promise<Baseline> => {
    const baseline = await study();
    const standard = standardOf(baseline);
    // The others start on their proofs while this one ends its own. If that fails, theirs are void.
    workers.demand(proofOf(session, standard, new Set([place])));
    if (await acceptsEmpty(session, standard, session.signal)) throw new UserError(standard.empty?.refusal ?? "");
    isDemanded = true;
    return baseline;
  };
  const baseline = await session.learn(name, () => onFirstFit(workers, session, studyOnOne), versions);
  if (!isDemanded) workers.demand(proofOf(session, standardOf(baseline)));
  return baseline;
}
