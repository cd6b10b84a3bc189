// The first visits: how the page fails, and how long to wait for that.

import { learnFailure } from "../engine/learn.js";
import type { Jobs } from "../executors/browser/job.js";
import type { Scene, VisitOptions, VisitReport } from "../executors/browser/scene.js";
import {
  choose,
  type Failure,
  failureInWords,
  isFatal,
  listing,
  otherFailures,
  sameAs,
  seenAgain,
} from "../failures/page.js";
import { SIGNATURE_VERSION } from "../failures/signature.js";
import { EXIT, UserError } from "../report/errors.js";
import { duration, indent } from "../report/text.js";
import type { Outcome } from "../search/search.js";
import type { Session } from "../session/session.js";
import { type PageRequest, whatWasWithheld, whyNoFailure } from "./explain-page.js";

/** What the first visits taught. It is kept in the journal. Times are in milliseconds. */
export interface Baseline {
  readonly version: number;
  readonly kept: Failure;
  readonly slowest: number;
  readonly longestWait: number;
}

export interface PageTest {
  readonly kept: Failure;
  /** Waits little longer than the original needed. */
  readonly quick: VisitOptions;
  /** Waits as long as the first visit did. */
  readonly patient: VisitOptions;
  /** The quick options once a candidate has shown the failure, so that hangs cost less as the page shrinks. */
  quickAfter(shown: VisitReport): VisitOptions;
  outcomeOf(report: VisitReport): Outcome;
}

const FIRST_SECONDS = { limit: 30, wait: 2, step: 5 };
/** Each takes seconds, so a page that does not fail gets fewer tries than a command does. */
const FIRST_TRIES = 4;
/** A candidate gets twice the time that the original took, and at least this. */
const LEAST_MS = { wait: 50, target: 250, step: 1500 };

function firstVisitOptions(session: Session, { recording }: Scene, request: PageRequest): VisitOptions {
  const timeouts = [recording, ...(recording?.steps ?? [])].map((part) => part?.timeout ?? 0);
  const step = Math.max(1000 * FIRST_SECONDS.step, ...timeouts);
  return {
    limit: 1000 * (session.options.timeout ?? FIRST_SECONDS.limit),
    wait: 1000 * (request.wait ?? FIRST_SECONDS.wait),
    patience: { target: step, step },
    condition: request.condition,
    prints: (failures) => request.kind === "print" || choose(failures, request) === undefined,
  };
}

async function study(session: Session, jobs: Jobs, scene: Scene, request: PageRequest): Promise<Baseline> {
  const options = firstVisitOptions(session, scene, request);
  const { failure: kept, seen } = await learnFailure<VisitReport, Failure>(session, {
    waitingFor: `the first load of the page (a hang is ${duration(options.limit / 1000)} without an answer; --timeout sets that)`,
    first: (signal) => jobs.cold(scene, options, signal),
    failureIn: ({ failures }) => choose(failures, request),
    isHopeless: ({ failures, obstacle }, tries) =>
      obstacle !== undefined || failures.some(isFatal) || tries >= FIRST_TRIES,
    refusal: (report) => new UserError(whyNoFailure(report, request, options), EXIT.noBug),
    again: {
      // A warm browser loads sooner, so that a failure on a timer comes later after the load.
      run: (first) =>
        first.kind === "hang"
          ? undefined
          : (signal) =>
              jobs.warm(scene, { ...options, prints: () => first.printing, until: sameAs(first, request) }, signal),
      common: (first, { failures }) => seenAgain(first, failures, request),
    },
  });
  const [first] = seen;
  const others = listing(
    "The page fails in several ways. Besides the one that is kept:",
    otherFailures(first.failures, choose(first.failures, request)),
  );
  // A failure that is only there for want of a file is seldom the one that the user means.
  for (const line of [...others, ...whatWasWithheld(first, request)]) session.say(line);
  if (first.obstacle) session.say(`The recording stops early: ${first.obstacle}`);
  return {
    version: SIGNATURE_VERSION,
    kept,
    slowest: Math.max(...seen.map(({ slowest }) => slowest)),
    longestWait: Math.max(...seen.map(({ longestWait }) => longestWait)),
  };
}

/** Visits the original, and learns to tell its failure from any other. */
export async function learnPage(session: Session, jobs: Jobs, scene: Scene, request: PageRequest): Promise<PageTest> {
  const { kept, slowest, longestWait } = await session.learn<Baseline>(
    "page",
    () => study(session, jobs, scene, request),
    {
      isOutdated: (stored) => stored.kept.kind === "crash" && stored.version !== SIGNATURE_VERSION,
      isStricter: (stored, learned) => stored.kept.message !== learned.kept.message,
    },
  );
  const until = sameAs(kept, request);
  const patient = { ...firstVisitOptions(session, scene, request), prints: () => kept.printing, until };
  const quick = {
    ...patient,
    limit: 1000 * session.timeoutAfter(slowest / 1000),
    wait: request.wait !== undefined ? patient.wait : kept.delay > 0 ? LEAST_MS.wait + 2 * kept.delay : 0,
    patience: { target: Math.max(LEAST_MS.target, 2 * longestWait), step: Math.max(LEAST_MS.step, 2 * slowest) },
  };

  session.failure = request.match ? `a message that matches /${request.match.source}/` : failureInWords(kept);
  session.say(`Keeping this failure:\n${indent(session.failure)}`);
  if (kept.kind === "hang")
    session.say(`${duration(quick.limit / 1000)} without an answer counts as that hang; --timeout sets the time.`);
  if (!request.match && !request.kind)
    session.say("To keep another, or to be less strict, give --failure KIND or --match REGEX.");

  const outcomeOf = ({ failures, obstacle }: VisitReport): Outcome =>
    failures.some(until) ? "shows" : obstacle || failures.some(isFatal) ? "unknown" : "gone";
  // Where a hang is the failure, a shorter limit would change what the failure is.
  const quickAfter = (shown: VisitReport): VisitOptions =>
    kept.kind === "hang" ? quick : { ...quick, warmLimit: 1000 * session.timeoutAfter(shown.slowest / 1000) };
  return { kept, quick, patient, quickAfter, outcomeOf };
}
