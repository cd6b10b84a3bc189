// Learns from the first runs how a process fails on the original.
import type { Engine } from "../engine/engine.js";
import { learnFailure } from "../engine/learn.js";
import type { TestSpec } from "../executors/process/test-spec.js";
import { commonSignature, SIGNATURE_VERSION, type Signature, sameFailure, signatureOf } from "../failures/signature.js";
import { EXIT, UserError } from "../report/errors.js";
import { duration } from "../report/text.js";
import { type Breakdown, breakdownOf, comparedOutcome, isCrash, patienceAfter } from "./comparison.js";
import { likelyCause, transcript } from "./explain-process.js";
import { type Crasher, type Located, locate, needsStack, withStackOf } from "./stack.js";

import {
  crasherOf,
  FIRST_RUN_SECONDS,
  type Kept,
  ownershipOf,
  type Runs,
  runCall,
  type Subject,
  statedOutcome,
  transcriptOf,
  unmetRequirement,
} from "./subject.js";

export interface Failure extends Kept {
  /** Nothing for a test that the user has spelled out. */
  readonly signature: Signature | undefined;
}

/** What the first runs taught. It is kept in the journal. */
export interface Baseline extends Failure {
  readonly version: number;
  /** The process that gdb follows, where the signature's stack is from gdb. */
  readonly child?: number;
  readonly seconds: number;
  readonly requirementSeconds: number;
}

const learnsSignature = ({ program, match, readStatus }: TestSpec): boolean =>
  program.kind === "command" && !match && !readStatus;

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

/**
 * How many more runs look for a second way in which the input goes wrong, and for how long. To overlook a wrong output
 * is the worse mistake, since most cuts turn an occasional crash into one.
 */
const MORE_LOOKS = { afterCrash: 10, afterOutput: 3, seconds: 5 };

/** How the second command breaks down, once it is known whether it crashes in some runs and prints otherwise in others. */
async function breakdownOver<Candidate>(
  engine: Engine,
  { call, original, run, names, isNative }: Subject<Candidate>,
  [right, wrong]: Runs,
): Promise<Breakdown | undefined> {
  const { rival, maxMemory: memory } = call;
  const first = breakdownOf(wrong, names);
  if (!rival || !wrong || !isNative || (first && !isCrash(first))) return first;
  const looks = Math.min(first ? MORE_LOOKS.afterCrash : MORE_LOOKS.afterOutput, MORE_LOOKS.seconds / wrong.seconds);
  const seconds = engine.timeoutAfter(wrong.seconds);
  for (let look = 0; look < looks && engine.hasRunsLeft; look++) {
    const again = await engine.run((signal) => run(original, rival, { seconds, memory, signal }));
    const crash = first ? comparedOutcome(right, again, undefined) === "shows" && first : breakdownOf(again, names);
    if (crash && isCrash(crash)) return { ...crash, isOccasional: true };
  }
  return first;
}

export async function study<Candidate>(engine: Engine, subject: Subject<Candidate>): Promise<Baseline> {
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

  const breakdown = await breakdownOver(engine, subject, seen[0]);

  const started = performance.now();
  const generous = { ...limits, seconds: Math.max(limits.seconds, FIRST_RUN_SECONDS), signal: engine.signal };
  const unmet = await unmetRequirement(subject.run, original, call.requirements, generous);
  if (unmet) throw new UserError(`${what} does not pass --require ${unmet.line}\n${transcript("It", unmet.run)}`);
  const seconds = Math.max(...seen[0].map((run, index) => (index > 0 && run?.exceeded ? 0 : (run?.seconds ?? 0))));
  const requirementSeconds = (performance.now() - started) / 1000;
  return { ...failure, ...located, breakdown, version: SIGNATURE_VERSION, seconds, requirementSeconds };
}
