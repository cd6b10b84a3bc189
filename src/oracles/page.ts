// The first visits: how the page fails, and how long to wait for that.

import type { Engine } from "../engine/engine.js";
import { learnFailure } from "../engine/learn.js";
import type { Scene, Visit, VisitOptions, VisitReport, Withheld } from "../executors/browser/scene.js";
import {
  choose,
  type Failure,
  failureInWords,
  isFatal,
  listing,
  otherFailures,
  sameAs,
  seenAgain,
  WORDING,
} from "../failures/page.js";
import { SIGNATURE_VERSION } from "../failures/signature.js";
import { duration, indent } from "../report/text.js";
import { noFailure, ownFailure, unplayable, whatWasWithheld } from "./explain-page.js";
import type { Lab } from "./lab.js";
import { firstVisitOptions, limitsAt, type Pace, type PageRequest, type PageTest, paceOf } from "./page-test.js";

/** What the first visits taught. It is kept in the journal. */
interface Baseline extends Pace {
  readonly version: number;
  readonly wording?: number;
  readonly kept: Failure;
}

export interface Original {
  readonly scene: Scene;
  /** How the page failed with its real servers, if it was loaded from them. */
  readonly live: readonly Failure[] | undefined;
}

/** Each takes seconds, so a page that does not fail gets fewer tries than a command does. */
const FIRST_TRIES = 4;
/** A failure that came after the load is waited for twice as long, and this much more. */
const SPARE_WAIT_MS = 50;
/** What a page says when it lacks one of its scripts. */
const LACKS_SCRIPT = /is not defined|dynamically imported module|Loading (?:CSS )?chunk|importScripts/;
/** A shorter address, such as `/a`, may be in a message by chance. */
const SHORTEST_NAMED = 5;

const blames = ({ message }: Failure, { address, role }: Withheld): boolean =>
  (role === "script" && LACKS_SCRIPT.test(message)) || (address.length >= SHORTEST_NAMED && message.includes(address));

/** The failures of a visit that are the page's own, and do not come of the way that Coppice serves it. */
function genuine({ failures, withheld }: VisitReport, { live }: Original, request: PageRequest): Failure[] {
  if (request.allowMissing) return [...failures];
  return failures.filter((failure) =>
    live
      ? seenAgain(failure, live, request)
      : failure.kind === "condition" || !withheld.some((it) => blames(failure, it)),
  );
}

async function study(engine: Engine, visit: Visit, original: Original, request: PageRequest): Promise<Baseline> {
  const { scene, live } = original;
  const options = firstVisitOptions(engine, scene, request);
  const failureIn = (report: VisitReport): Failure | undefined => choose(genuine(report, original, request), request);
  const seeking = (kept: Failure): VisitOptions => ({
    ...options,
    prints: kept.printing,
    until: { kept, filter: request },
  });
  const { failure: kept, seen } = await learnFailure<VisitReport, Failure>(engine, {
    waitingFor: `the first load of the page (a hang is ${duration(options.limit / 1000)} without an answer; --timeout sets that)`,
    first: (signal) => visit({ scene, options, isCold: true }, signal),
    failureIn: (report) => (report.obstacle === undefined ? failureIn(report) : undefined),
    isHopeless: ({ failures, obstacle, withheld }, tries) =>
      obstacle !== undefined ||
      failures.some(isFatal) ||
      (live ? !choose(live, request) : withheld.some(({ role }) => role !== "other") && tries > 1) ||
      tries >= FIRST_TRIES,
    refusal: (report) => {
      const own = choose(report.failures, request);
      if (report.obstacle) return unplayable(report, whatWasWithheld(report, request));
      return own
        ? ownFailure(own, report, request)
        : noFailure(report, request, options, live && choose(live, request));
    },
    again: {
      // A warm browser loads sooner, so that a failure on a timer comes later after the load.
      run: (first) =>
        first.kind === "hang" ? undefined : (signal) => visit({ scene, options: seeking(first) }, signal),
      common: (first, { failures }) => seenAgain(first, failures, request),
    },
  });
  const [first] = seen;
  // A request that is left waiting can cause a failure too, such as a timeout. The page's own shows either way.
  const hasHeld = options.holdsRequests && first.withheld.some(({ role }) => role === "data");
  if (hasHeld && !live && kept.kind !== "expect" && !engine.isFlaky && engine.hasRunsLeft) {
    const refused = await engine.run((signal) =>
      visit({ scene, options: { ...seeking(kept), holdsRequests: false } }, signal),
    );
    if (!seenAgain(kept, refused.failures, request)) throw ownFailure(kept, first, request);
  }
  const others = listing(
    "The page fails in several ways. Besides the one that is kept:",
    otherFailures(genuine(first, original, request), failureIn(first)),
  );
  for (const line of [...others, ...whatWasWithheld(first, request)]) engine.say(line);
  return { version: SIGNATURE_VERSION, wording: WORDING, kept, ...paceOf(seen) };
}

/** Visits the original, and learns to tell its failure from any other. */
export async function learnPage(
  { engine, findings }: Lab,
  visit: Visit,
  original: Original,
  request: PageRequest,
): Promise<PageTest> {
  const baseline = await engine.learn<Baseline>("page", () => study(engine, visit, original, request), {
    isOutdated: ({ kept, version, wording }) =>
      kept.kind === "crash"
        ? version !== SIGNATURE_VERSION || wording !== WORDING
        : wording !== WORDING && /[%\n]/.test(kept.message),
    isStricter: (stored, learned) => stored.kept.message !== learned.kept.message,
  });
  const { kept } = baseline;
  const until = { kept, filter: { kind: request.kind, match: request.match } };
  const patient = { ...firstVisitOptions(engine, original.scene, request), prints: kept.printing, until };
  const quick = {
    ...patient,
    ...limitsAt(engine, baseline),
    wait: request.wait !== undefined ? patient.wait : kept.delay > 0 ? SPARE_WAIT_MS + 2 * kept.delay : 0,
  };

  const failure = request.match ? `a message that matches /${request.match}/` : failureInWords(kept);
  findings.learned(failure);
  engine.say(`Keeping this failure:\n${indent(failure)}`);
  if (kept.kind === "hang")
    engine.say(`${duration(quick.limit / 1000)} without an answer counts as that hang; --timeout sets the time.`);
  if (!request.match && (request.kind ?? "expect") === "expect")
    engine.say("To keep another, or to be less strict, give --failure KIND or --match REGEX.");

  return {
    kept,
    quick: (scene) => ({ scene, options: quick }),
    patient: (scene) => ({ scene, options: patient }),
    outcomeOf: ({ failures, obstacle }) =>
      failures.some(sameAs(until)) ? "shows" : obstacle || failures.some(isFatal) ? "unknown" : "gone",
  };
}
