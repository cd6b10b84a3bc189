// Until the failure is known, no worker can be proven. So the first on which it can be learned sets the standard.
import { UserError } from "../../report/errors.js";
import type { Pool } from "./pool.js";
import { Lost, type Worker } from "./worker.js";

/** A prefix may lead to many machines. When this many of its workers have refused, the rest would too. */
const MOST_REFUSALS = 3;
/** How long to wait for another worker of a prefix that has had a refusal. It may be queued behind the one that refused. */
const PATIENCE_MS = 5000;
/** How often to ask whether there is still a worker to wait for. */
const WATCH_MS = 50;

export const MUST_BE_THERE =
  "A worker is sent the candidate and the test script. What else the test reads or runs must be on the worker, at the same path.";

interface Refusal {
  readonly worker: Worker;
  readonly error: UserError;
  readonly at: number;
}

const refusalOf = ({ worker, error }: Refusal): UserError =>
  new UserError(`${error.message}\nThat was on ${worker.name}. ${MUST_BE_THERE}`, error.status);

/** Does `learn` on one worker after another, until it does not fail with a `UserError`. */
export async function onFirstFit<Result>(
  pool: Pool,
  { signal, say }: { readonly signal: AbortSignal; readonly say: (text: string) => void },
  learn: (place: string) => Promise<Result>,
): Promise<Result> {
  const refusals: Refusal[] = [];
  const refusalsOf = (via: string): number => refusals.filter(({ worker }) => worker.via === via).length;
  const suits = (worker: Worker): boolean =>
    refusalsOf(worker.via) < MOST_REFUSALS && refusals.every((refusal) => refusal.worker !== worker);
  const hasHope = (): boolean => {
    const isPatient = performance.now() - (refusals.at(-1)?.at ?? 0) < PATIENCE_MS;
    return (
      [...pool.prefixes].some((via) => refusalsOf(via) === 0) ||
      pool.present.some((worker) => suits(worker) && (worker.isUp || isPatient))
    );
  };

  const earlier = pool.proof;
  const despair = new AbortController();
  const watch = setInterval(() => refusals.length > 0 && !hasHope() && despair.abort(), WATCH_MS);
  try {
    for (;;) {
      let lent: Worker | undefined;
      const work = (worker: Worker): Promise<Result> => {
        lent = worker;
        return learn(worker.place);
      };
      try {
        const result = await pool.lend(suits, work, AbortSignal.any([signal, despair.signal]));
        for (const { worker, error } of refusals)
          worker.end({ state: "set aside", why: `there, ${error.message}\n${MUST_BE_THERE}` });
        return result;
      } catch (error) {
        if (error instanceof Lost) continue;
        if (!lent && refusals[0] && !signal.aborted) throw refusalOf(refusals[0]);
        if (!lent || !(error instanceof UserError)) throw error;
        refusals.push({ worker: lent, error, at: performance.now() });
        if (hasHope()) say(`The test does not work on ${lent.name}. Trying another worker.`);
      }
    }
  } catch (error) {
    // A triage goes on, with its other bugs.
    pool.demand(earlier);
    throw error;
  } finally {
    clearInterval(watch);
  }
}
