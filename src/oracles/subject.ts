// What a process is tested on, and how one candidate is put through the test.
import type { Empty } from "../engine/task.js";
import type { Limits } from "../executors/process/launch.js";
import type { Runner, TestSpec } from "../executors/process/test-spec.js";
import type { Renames } from "../failures/normalize.js";
import type { Ownership } from "../failures/ownership.js";
import type { Run } from "../failures/run.js";
import { outputsOf, succeeded } from "../failures/signature.js";
import type { Outcome } from "../search/search.js";
import type { OutputFile } from "../text/source.js";
import { type Breakdown, comparedOutcome } from "./comparison.js";
import { transcript } from "./explain-process.js";
import type { Crasher } from "./stack.js";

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
  /** The second command of `--compare` runs machine code, whose failure may depend on where its memory lies. */
  readonly isNative?: boolean;
  /** Where the failure is a hang, whether a candidate gets only a few times as long as the runs that have ended. */
  readonly isHasty?: (candidate: Candidate) => boolean;
  /** Replaces the usual guess at why the original does not show the bug. */
  readonly explain?: (run: Run) => string | undefined;
}

/** What a test that the user has spelled out is held to. */
export interface Kept {
  /** The limit that the original ran into, which is then the failure. */
  readonly exceeded: Run["exceeded"];
  /** With `--compare`, how the second command fails, where it does. */
  readonly breakdown?: Breakdown | undefined;
}

/** The run of the program, and of its rival if there is one and the first succeeded. */
export type Runs = readonly [Run, Run?];

export const FIRST_RUN_SECONDS = 300;
const CANNOT_TELL = 125;

export interface Unmet {
  readonly line: string;
  readonly run: Run;
}

/** The first requirement that the candidate fails, with its run. */
export async function unmetRequirement<Candidate>(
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

export async function runCall<Candidate>(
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
export function statedOutcome({ match, rival, readStatus }: TestSpec, [run, other]: Runs, kept: Kept): Outcome {
  if (run.exceeded && !(match && run.exceeded === kept.exceeded)) return "unknown";
  if (readStatus) return readStatus(run);
  if (match) return outputsOf(run).some((text) => match.test(text)) ? "shows" : "gone";
  if (rival) return comparedOutcome(run, other, kept.breakdown);
  return run.status === 0 ? "shows" : run.status === CANNOT_TELL ? "unknown" : "gone";
}

export function transcriptOf({ rival, program }: TestSpec, [run, other]: Runs): string {
  const who = rival ? "The first command" : program.kind === "script" ? "The test" : "The command";
  return [transcript(who, run), ...(other ? [transcript("The second command", other)] : [])].join("\n");
}

export const ownershipOf = <Candidate>(
  { names = [], namesOf, moves, isTool, files }: Subject<Candidate>,
  candidate: Candidate,
): Ownership => ({
  names: namesOf ? [...names, ...namesOf(candidate)] : names,
  contents: files && (() => files(candidate).map(({ bytes }) => bytes)),
  moves: isTool ? () => true : moves,
});

export const crasherOf = <Candidate>(subject: Subject<Candidate>, candidate: Candidate, limits: Limits): Crasher => ({
  program: subject.call.program,
  run: (program, within) => subject.run(candidate, program, within),
  ownership: ownershipOf(subject, candidate),
  limits,
});
