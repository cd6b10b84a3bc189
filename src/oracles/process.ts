// Tells the failure that a process showed on the original from any other.
import type { Engine, Versions } from "../engine/engine.js";
import type { Runner, TestSpec } from "../executors/process/test-spec.js";
import { MUST_BE_THERE } from "../executors/worker/first-fit.js";
import { type Renames, stringWords } from "../failures/normalize.js";
import {
  describe,
  isNews,
  keyOf,
  losesValidity,
  SIGNATURE_VERSION,
  type Signature,
  sameFailure,
  signatureOf,
} from "../failures/signature.js";
import { duration, indent } from "../report/text.js";
import type { Oracle, Outcome } from "../search/search.js";
import { type Baseline, type Failure, study } from "./baseline.js";
import { differenceInWords, rightSecondsAfter } from "./comparison.js";
import { NOT_FOUND, transcript } from "./explain-process.js";
import type { Lab } from "./lab.js";
import { Patience } from "./patience.js";
import { learnAndProve, type Standard } from "./proof.js";
import { bareWarning, failsAlike, needsStack, withStackOf } from "./stack.js";
import {
  crasherOf,
  ownershipOf,
  type Runs,
  runCall,
  type Subject,
  statedOutcome,
  transcriptOf,
  type Unmet,
  unmetRequirement,
} from "./subject.js";

export interface Test<Candidate> {
  readonly oracle: Oracle<Candidate>;
  /** The same, but it soon gives up on a candidate that does not end. It is for a search, and confirms nothing. */
  readonly impatientOracle: Oracle<Candidate>;
  /** Whether the bug shows when the test is started in another way, as by a shell line. */
  readonly showsThrough: (run: Runner<Candidate>, candidate: Candidate, signal: AbortSignal) => Promise<boolean>;
  /** Hears each new best result, on which a worker that comes later is proven. */
  readonly onBest: (candidate: Candidate) => void;
  /** The failure that is kept, in words. */
  readonly failure: string;
  /** How the input's own code raises it, if that does. */
  readonly raised: Signature["raised"];
  /** The time limit for one run. */
  readonly seconds: number;
  /** Where the failure is a hang, the shorter limit that has been learned so far. */
  readonly hastySeconds: (() => number) | undefined;
  /** The second command of `--compare` crashes on the original, or ends with a failing status. */
  readonly rivalFails: boolean;
  /** Both commands of `--compare` succeed on the original, and differ in what they print. */
  readonly printsOtherwise: boolean;
}

/** How long a candidate must run to count as a hang, unless `--timeout` says. */
export const HANG_SECONDS = 10;

const knownStrings = new WeakMap<Signature, readonly string[]>();

/** The renamings that a failure's message may follow. */
function renamesIn<Candidate>(
  { renames, files, original }: Subject<Candidate>,
  signature: Signature,
  candidate: Candidate,
): Renames {
  const holds = (text: string): boolean =>
    (files?.(original) ?? []).some(({ bytes }) => Buffer.from(bytes).includes(text));
  const strings = knownStrings.get(signature) ?? stringWords(signature.lines[0] ?? "", holds);
  knownStrings.set(signature, strings);
  return (renames?.(candidate) ?? []).filter(([from]) => !strings.includes(from));
}

function failureOf({ match, rival, readStatus }: TestSpec, { signature, breakdown }: Baseline): string {
  if (readStatus) return "the test exits with a status from 1 to 127, other than 125";
  if (signature) return describe(signature);
  if (match) return `output that matches /${match.source}/`;
  return rival ? differenceInWords(breakdown) : "the test exits with status 0";
}

const secondsFor = (engine: Engine, { exceeded, seconds }: Baseline): number =>
  exceeded === "time" ? (engine.timeout ?? HANG_SECONDS) : engine.timeoutAfter(seconds);

const keptFor = <Candidate>({ isPrinting }: Subject<Candidate>, baseline: Baseline, candidate: Candidate): Failure =>
  isPrinting?.(candidate) ? { ...baseline, breakdown: undefined } : baseline;

interface Verdict {
  readonly outcome: Outcome;
  readonly runs: Runs;
  /** How it failed, if that was in another way. */
  readonly other?: Signature;
  /** The requirement that it failed, if that was all. */
  readonly unmet?: Unmet | undefined;
}

/** Runs the test on a candidate, and holds what comes of it against the baseline. */
async function judge<Candidate>(
  engine: Engine,
  subject: Subject<Candidate>,
  baseline: Baseline,
  candidate: Candidate,
  signal: AbortSignal,
  seconds = secondsFor(engine, baseline),
): Promise<Verdict> {
  const { call } = subject;
  const { signature, child } = baseline;
  const limits = { seconds, memory: call.maxMemory, signal };
  const first = call.rival && engine.timeout === undefined ? rightSecondsAfter(baseline.seconds) : limits.seconds;
  const runs = await runCall(subject, candidate, { ...limits, seconds: first }, () => limits.seconds);
  if (signature) {
    const told = signatureOf(runs[0], ownershipOf(subject, candidate));
    if (!told) return { outcome: "gone", runs };
    const isAsked = child !== undefined && needsStack(told);
    const seen = (isAsked && (await withStackOf(crasherOf(subject, candidate, limits), told, child))) || told;
    if (!sameFailure(signature, seen, renamesIn(subject, signature, candidate)))
      return { outcome: "unknown", runs, other: seen };
    if (losesValidity(signature, seen)) return { outcome: "unknown", runs };
  } else {
    const outcome = statedOutcome(call, runs, keptFor(subject, baseline, candidate));
    if (outcome !== "shows") return { outcome, runs };
  }
  const allowed = { ...limits, seconds: engine.timeoutAfter(baseline.requirementSeconds) };
  const unmet = await unmetRequirement(subject.run, candidate, call.requirements, allowed);
  return { outcome: unmet ? "unknown" : "shows", runs, unmet };
}

/** Runs the test on the original and learns how it fails there. The oracle then knows that failure from any other. */
export async function learnTest<Candidate>(lab: Lab, subject: Subject<Candidate>): Promise<Test<Candidate>> {
  const { engine, site, findings } = lab;
  const { call, empty } = subject;
  let best = subject.original;
  const standardOf = (learned: Baseline): Standard<Candidate> => ({
    best: () => best,
    empty,
    async missOn(candidate, signal) {
      const { outcome, runs, unmet } = await judge(engine, subject, learned, candidate, signal);
      if (outcome === "shows") return undefined;
      return unmet ? transcript(`--require ${unmet.line}`, unmet.run) : transcriptOf(call, runs);
    },
  });
  const versions: Versions<Baseline> = {
    isOutdated: ({ signature, version }) => signature !== undefined && version !== SIGNATURE_VERSION,
    isStricter: ({ signature: old }, { signature: now }) => !old || !now || now.isCrash || keyOf(old) !== keyOf(now),
  };
  const baseline = await learnAndProve(lab, "test", () => study(engine, subject), versions, standardOf);
  const { signature } = baseline;
  const seconds = secondsFor(engine, baseline);

  const failure = failureOf(call, baseline);
  await subject.onShown?.(seconds);
  findings.learned(failure);
  if (call.program.kind !== "script") engine.say(`Keeping this failure:\n${indent(failure)}`);
  const keptLimit = baseline.exceeded ?? baseline.breakdown?.exceeded;
  if (keptLimit === "time")
    engine.say(`A run of over ${duration(seconds)} counts as that hang; --timeout sets the time.`);
  if (signature && site.workers && NOT_FOUND.test(failure))
    engine.say(`Warning: that failure was seen on a worker, which may only lack a file. ${MUST_BE_THERE}`);
  if (signature?.isBare) engine.say(bareWarning(signature));
  if (signature) engine.say("To keep another, or to be less strict, give --match REGEX.");

  const patience = new Patience(seconds);
  patience.hear(baseline);
  const oracleWithin =
    (limit: () => number): Oracle<Candidate> =>
    async (candidate, signal) => {
      const allowed = subject.isHasty?.(candidate) ? patience.hasty() : limit();
      const { outcome, runs, other } = await judge(engine, subject, baseline, candidate, signal, allowed);
      for (const run of runs) if (run) patience.hear(run);
      if (runs.some((run) => run?.exceeded && run.exceeded !== keptLimit)) findings.cutShort();
      if (other && isNews(other) && subject.files) findings.metCrash(describe(other), subject.files(candidate));
      return outcome;
    };
  const oracle = oracleWithin(() => seconds);
  // A hang needs its whole limit to count, and a limit that the user has set stands.
  const isLimitFixed = keptLimit === "time" || engine.timeout !== undefined;
  const onBest = (candidate: Candidate): void => {
    best = candidate;
  };
  const showsThrough: Test<Candidate>["showsThrough"] = async (run, candidate, signal) => {
    const runs = await runCall({ ...subject, run }, candidate, { seconds, memory: call.maxMemory, signal });
    if (!signature) return statedOutcome(call, runs, keptFor(subject, baseline, candidate)) === "shows";
    return failsAlike(
      signature,
      signatureOf(runs[0], ownershipOf(subject, candidate)),
      renamesIn(subject, signature, candidate),
    );
  };
  const breakdown = baseline.breakdown?.isOccasional ? undefined : baseline.breakdown;
  const rivalFails = breakdown !== undefined && !breakdown.exceeded;
  const printsOtherwise = call.rival !== undefined && breakdown === undefined;
  return {
    oracle,
    impatientOracle: isLimitFixed ? oracle : oracleWithin(() => patience.forSearch()),
    showsThrough,
    failure,
    raised: signature?.raised,
    seconds,
    onBest,
    rivalFails,
    printsOtherwise,
    hastySeconds: keptLimit === "time" ? patience.hasty : undefined,
  };
}
