import type { Engine, Versions } from "../engine/engine.js";
import { learnFailure } from "../engine/learn.js";
import type { Empty } from "../engine/task.js";
import type { Limits } from "../executors/process/launch.js";
import type { Runner, TestSpec } from "../executors/process/test-spec.js";
import { MUST_BE_THERE } from "../executors/worker/first-fit.js";
import { type Renames, stringWords } from "../failures/normalize.js";
import type { Ownership } from "../failures/ownership.js";
import type { Run } from "../failures/run.js";
import {
  commonSignature,
  describe,
  isNews,
  keyOf,
  losesValidity,
  outputsOf,
  SIGNATURE_VERSION,
  type Signature,
  sameFailure,
  signatureOf,
  succeeded,
} from "../failures/signature.js";
import { EXIT, UserError } from "../report/errors.js";
import { duration, indent } from "../report/text.js";
import type { Oracle, Outcome } from "../search/search.js";
import type { OutputFile } from "../text/source.js";
import {
  type Breakdown,
  breakdownOf,
  comparedOutcome,
  differenceInWords,
  patienceAfter,
  rightSecondsAfter,
} from "./comparison.js";
import { likelyCause, NOT_FOUND, transcript } from "./explain-process.js";
import type { Lab } from "./lab.js";
import { learnAndProve, type Standard } from "./proof.js";
import { bareWarning, type Crasher, failsAlike, type Located, locate, needsStack, withStackOf } from "./stack.js";

export interface Subject<Candidate> {
  readonly call: TestSpec;
  readonly original: Candidate;
  readonly run: Runner<Candidate>;
  /** A worker on which this shows the bug is unfit. */
  readonly empty?: Empty<Candidate>;
  /** The inputs' paths, which are no part of a failure. */
  readonly names?: readonly string[];
  /** The paths of a candidate's files, where edits can give a file another name. */
  readonly namesOf?: ((candidate: Candidate) => readonly string[]) | undefined;
  /** Whether a file that is no input may change with the candidate. */
  readonly moves?: (file: string) => boolean;
  /** Candidates are the tool's own source. No place in it lasts, and gdb is not asked. */
  readonly isTool?: boolean;
  readonly renames?: (candidate: Candidate) => Renames;
  /** What to save of a candidate that crashes in another way. */
  readonly files?: (candidate: Candidate) => readonly OutputFile[];
  /** What messages call the original. Default: "the input". */
  readonly what?: string;
  /** Is called once the original has shown the bug, before the user is told which failure is kept. */
  readonly onShown?: ((seconds: number) => Promise<void>) | undefined;
  /** Whether a candidate is to make the second command of `--compare` print otherwise, though the original makes it fail. */
  readonly isPrinting?: (candidate: Candidate) => boolean;
  /** Where the failure is a hang, whether a candidate gets only a few times as long as the runs that have ended. */
  readonly isHasty?: (candidate: Candidate) => boolean;
  /** Replaces the usual guess at why the original does not show the bug. */
  readonly explain?: (run: Run) => string | undefined;
}

export interface Test<Candidate> {
  readonly oracle: Oracle<Candidate>;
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

interface Failure {
  /** Nothing for a test that the user has spelled out. */
  readonly signature: Signature | undefined;
  /** The limit that the original ran into, which is then the failure. */
  readonly exceeded: Run["exceeded"];
  /** With `--compare`, how the second command fails, where it does. */
  readonly breakdown?: Breakdown | undefined;
}

/** What the first runs taught. It is kept in the journal. */
interface Baseline extends Failure {
  readonly version: number;
  /** The process that gdb follows, where the signature's stack is from gdb. */
  readonly child?: number;
  readonly seconds: number;
  readonly requirementSeconds: number;
}

/** The run of the program, and of its rival if there is one and the first succeeded. */
type Runs = readonly [Run, Run?];

export const FIRST_RUN_SECONDS = 300;
/** How long a candidate must run to count as a hang, unless `--timeout` says. */
export const HANG_SECONDS = 10;
/** In haste, a run hangs if it takes this many times as long as the slowest that has ended, and these seconds more. */
const HASTE = { multiple: 3, more: 0.3 };
const CANNOT_TELL = 125;

interface Unmet {
  readonly line: string;
  readonly run: Run;
}

/** The first requirement that the candidate fails, with its run. */
async function unmetRequirement<Candidate>(
  run: Runner<Candidate>,
  candidate: Candidate,
  lines: readonly string[],
  limits: Limits,
): Promise<Unmet | undefined> {
  for (const line of lines) {
    const result = await run(candidate, { kind: "shell", line }, limits);
    if (!succeeded(result)) return { line, run: result };
  }
  return undefined;
}

/** Whether the candidate passes each `--require` command. */
export const requirementsHold = async <Candidate>(
  ...check: Parameters<typeof unmetRequirement<Candidate>>
): Promise<boolean> => (await unmetRequirement(...check)) === undefined;

const learnsSignature = ({ program, match, readStatus }: TestSpec): boolean =>
  program.kind === "command" && !match && !readStatus;

async function runCall<Candidate>(
  { call, run }: Subject<Candidate>,
  candidate: Candidate,
  limits: Limits,
  rivalSeconds = (_: Run): number => limits.seconds,
): Promise<Runs> {
  const first = await run(candidate, call.program, limits);
  if (!call.rival || !succeeded(first)) return [first];
  return [first, await run(candidate, call.rival, { ...limits, seconds: rivalSeconds(first) })];
}

/** The outcome under a test that the user has spelled out: a script, `--match` or `--compare`. */
function statedOutcome(
  { match, rival, readStatus }: TestSpec,
  [run, other]: Runs,
  kept: Omit<Failure, "signature">,
): Outcome {
  if (run.exceeded && !(match && run.exceeded === kept.exceeded)) return "unknown";
  if (readStatus) return readStatus(run);
  if (match) return outputsOf(run).some((text) => match.test(text)) ? "shows" : "gone";
  if (rival) return comparedOutcome(run, other, kept.breakdown);
  return run.status === 0 ? "shows" : run.status === CANNOT_TELL ? "unknown" : "gone";
}

function transcriptOf({ rival, program }: TestSpec, [run, other]: Runs): string {
  const who = rival ? "The first command" : program.kind === "script" ? "The test" : "The command";
  return [transcript(who, run), ...(other ? [transcript("The second command", other)] : [])].join("\n");
}

function noBug<Candidate>(subject: Subject<Candidate>, runs: Runs): UserError {
  const { call, names = [], what = "the input" } = subject;
  const [run, other] = runs;
  const lines = [
    `${what} does not show the bug.`,
    transcriptOf(call, runs),
    subject.explain?.(run) ?? likelyCause(call.program, other ?? run, names, call.match !== undefined),
  ];
  return new UserError(lines.join("\n"), EXIT.noBug);
}

const ownershipOf = <Candidate>(
  { names = [], namesOf, moves, isTool, files }: Subject<Candidate>,
  candidate: Candidate,
): Ownership => ({
  names: namesOf ? [...names, ...namesOf(candidate)] : names,
  contents: files && (() => files(candidate).map(({ bytes }) => bytes)),
  moves: isTool ? () => true : moves,
});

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

const crasherOf = <Candidate>(subject: Subject<Candidate>, candidate: Candidate, limits: Limits): Crasher => ({
  program: subject.call.program,
  run: (program, within) => subject.run(candidate, program, within),
  ownership: ownershipOf(subject, candidate),
  limits,
});

/** The original's signature with a stack, if it needs one and gdb finds the same in two runs. */
async function steadyStack(
  engine: Engine,
  crasher: Crasher,
  bare: Signature | undefined,
): Promise<Located | undefined> {
  const located = bare && needsStack(bare) ? await locate(engine, crasher, bare) : undefined;
  if (!bare || !located || !engine.hasRunsLeft) return located;
  const again = await engine.run(() => withStackOf(crasher, bare, located.child));
  // Where the bug does not show at all, the test is flaky, which the search allows for.
  return !again || sameFailure(located.signature, again) ? located : undefined;
}

async function study<Candidate>(engine: Engine, subject: Subject<Candidate>): Promise<Baseline> {
  const { call, original, what = "the input" } = subject;
  const limits = { seconds: engine.timeout ?? FIRST_RUN_SECONDS, memory: call.maxMemory };
  const runOriginal = (signal: AbortSignal): Promise<Runs> =>
    runCall(
      subject,
      original,
      { ...limits, signal },
      (first) => engine.timeout ?? patienceAfter(first, limits.seconds),
    );
  const failureIn = (runs: Runs): Failure | undefined => {
    const signature = learnsSignature(call) ? signatureOf(runs[0], ownershipOf(subject, original)) : undefined;
    const failure = { signature, exceeded: runs[0].exceeded, breakdown: breakdownOf(runs[1], subject.names) };
    const shows = learnsSignature(call) ? signature : statedOutcome(call, runs, failure) === "shows";
    return shows && !runs[0].neverStarted ? failure : undefined;
  };
  const { failure, seen } = await learnFailure<Runs, Failure>(engine, {
    waitingFor: `the first run on ${what} (at most ${duration(limits.seconds)}; --timeout sets that)`,
    first: runOriginal,
    failureIn,
    isHopeless: ([run]) => run.exceeded !== undefined || run.status === 126 || run.status === 127,
    refusal: (runs) => (runs[0].neverStarted ? new UserError(runs[0].stderr) : noBug(subject, runs)),
    again: {
      run: ({ signature, exceeded }) => (signature && !exceeded ? runOriginal : undefined),
      common(first, runs) {
        const again = failureIn(runs)?.signature;
        const signature = first.signature && again && commonSignature(first.signature, again);
        return signature && { ...first, signature };
      },
    },
  });

  const crasher = crasherOf(subject, original, { ...limits, signal: engine.signal });
  const located = subject.isTool ? undefined : await steadyStack(engine, crasher, failure.signature);

  const started = performance.now();
  const generous = { ...limits, seconds: Math.max(limits.seconds, FIRST_RUN_SECONDS), signal: engine.signal };
  const unmet = await unmetRequirement(subject.run, original, call.requirements, generous);
  if (unmet) throw new UserError(`${what} does not pass --require ${unmet.line}\n${transcript("It", unmet.run)}`);
  const seconds = Math.max(...seen[0].map((run, index) => (index > 0 && run?.exceeded ? 0 : (run?.seconds ?? 0))));
  const requirementSeconds = (performance.now() - started) / 1000;
  return { ...failure, ...located, version: SIGNATURE_VERSION, seconds, requirementSeconds };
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

  let slowest: number | undefined;
  const hastySeconds = (): number => Math.min(seconds, HASTE.multiple * (slowest ?? seconds) + HASTE.more);
  const oracle: Oracle<Candidate> = async (candidate, signal) => {
    const limit = subject.isHasty?.(candidate) ? hastySeconds() : seconds;
    const { outcome, runs, other } = await judge(engine, subject, baseline, candidate, signal, limit);
    for (const run of runs) if (run && !run.exceeded) slowest = Math.max(slowest ?? 0, run.seconds);
    if (runs.some((run) => run?.exceeded && run.exceeded !== keptLimit)) findings.cutShort();
    if (other && isNews(other) && subject.files) findings.metCrash(describe(other), subject.files(candidate));
    return outcome;
  };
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
  const rivalFails = baseline.breakdown !== undefined && !baseline.breakdown.exceeded;
  const printsOtherwise = call.rival !== undefined && baseline.breakdown === undefined;
  return {
    oracle,
    showsThrough,
    failure,
    raised: signature?.raised,
    seconds,
    onBest,
    rivalFails,
    printsOtherwise,
    hastySeconds: keptLimit === "time" ? hastySeconds : undefined,
  };
}
