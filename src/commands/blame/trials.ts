// Runs the user's test with its compiler's call changed, and keeps each answer in the journal.
import type { PlacedFile } from "../../executors/process/copying.js";
import { LONGEST_SIDE_FILE } from "../../executors/process/folder-executor.js";
import { sideFile } from "../../executors/process/launch.js";
import type { Program, Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { signatureOf, succeeded } from "../../failures/signature.js";
import type { Lab } from "../../oracles/lab.js";
import { learnTest } from "../../oracles/process.js";
import { requirementsHold } from "../../oracles/subject.js";
import type { Outcome } from "../../search/search.js";
import { digest } from "../../text/digest.js";
import { asking, withoutRemarks } from "./asking.js";
import { type Bench, TEXT_VARIABLE } from "./compilers/family.js";
import { complaintOf, patiently } from "./judging.js";

/** The commands and the files of one run. Each that is left out is the user's. */
export interface Trial {
  /** The first command of `--compare`. */
  readonly right?: Program | undefined;
  /** The command that fails. */
  readonly wrong?: Program;
  readonly files?: readonly PlacedFile[];
}

export interface Reply {
  readonly outcome: Outcome;
  /** How the compiler crashed, less all that differs between two builds of it. */
  readonly crash: string | undefined;
  /** How the command failed, if it did. */
  readonly complaint: string | undefined;
}

export interface Trials extends Pick<Bench, "ask" | "outputOf"> {
  /** What is known of the user's own command. */
  readonly first: Reply & { readonly stderr: string; readonly rightOutput: string | undefined };
  readonly reply: (trial: Trial) => Promise<Reply>;
  /** Repeats the last run without the bug of each of some stages. If it shows after all, each such run is retried from now on. */
  readonly turnsOutFlaky: (stages: readonly string[]) => Promise<boolean>;
  /** The outcome with a program of another build, whose crash has other places. */
  readonly looseOutcome: (trial: Trial) => Promise<Outcome>;
  /** Whether the first command succeeds and the second fails. */
  readonly breaks: (trial: Trial) => Promise<boolean>;
  readonly textOf: (line: string) => Promise<string | undefined>;
}

export interface Subject {
  readonly call: TestSpec;
  readonly files: readonly PlacedFile[];
  readonly run: Runner<readonly PlacedFile[]>;
  readonly what: string;
  /** What the runs count towards. */
  readonly stage: () => string;
}

const COMPILER_CRASH =
  /internal compiler error|^Stack dump|LLVM ERROR|compiler unexpectedly panicked|rustc interrupted by/m;
/** A report of a crash has its pass, and any errors, at its start. */
const KEPT_OF_STDERR = 4000;
const TEXT = "text";

/** A shell line that finds a text in the file that `TEXT_FILE` names. */
export const withText = (line: string, text: string): Program => ({
  kind: "shell",
  line,
  env: { [TEXT_VARIABLE]: sideFile(TEXT) },
  sideFiles: { [TEXT]: text },
});

/** A debugger stays around the program that takes another's place. */
const inPlaceOf = (program: Program, other: Program): Program => ({
  ...other,
  under: program.under,
  env: { ...program.env, ...other.env },
  sideFiles: { ...program.sideFiles, ...other.sideFiles },
});

function crashOf(run: Run, names: readonly string[]): string | undefined {
  const signature = COMPILER_CRASH.test(run.stderr) ? signatureOf(run, { names, moves: () => true }) : undefined;
  return signature?.lines.join("\n").replace(/, at \S+/g, "");
}

/**
 * Whether two crashes of one input are one. After a use of freed memory a compiler dies a few calls sooner or later from
 * run to run, so it is enough that they say the same and share a function.
 */
function areAlike(first: string | undefined, other: string | undefined): boolean {
  if (first === undefined || other === undefined) return false;
  const [[message, ...frames], [said, ...seen]] = [first.split("\n"), other.split("\n")];
  return first === other || (message === said && frames.some((frame) => /^in /.test(frame) && seen.includes(frame)));
}

export async function learnTrials(lab: Lab, { call, files, run: runFiles, what, stage }: Subject): Promise<Trials> {
  const { engine } = lab;
  const names = files.map(({ path }) => path);
  const seen = new WeakMap<Trial, { right?: Run; wrong?: Run }>();
  const rightRuns = new Map<string, Run>();
  const keyOf = ({ right, wrong, files: own = [] }: Trial): string =>
    digest(JSON.stringify([right, wrong]), ...own.map(({ bytes }) => bytes));

  const run: Runner<Trial> = async (trial, program, limits) => {
    const start = (own: Program | undefined): Promise<Run> =>
      runFiles(trial.files ?? files, own ? inPlaceOf(program, own) : program, limits);
    if (call.rival && program === call.program) {
      // Most trials share their first command.
      const key = keyOf({ ...trial, wrong: program });
      const right = rightRuns.get(key) ?? (await start(trial.right));
      if (succeeded(right)) rightRuns.set(key, right);
      seen.set(trial, { right });
      return right;
    }
    if (program !== call.rival && program.kind !== "command") return start(undefined);
    const wrong = withoutRemarks(await start(trial.wrong));
    if (!program.under) seen.set(trial, { ...seen.get(trial), wrong });
    return wrong;
  };

  const original: Trial = {};
  const test = await learnTest(lab, { call, original, run, names, what });
  const replyTo = (trial: Trial, outcome: Outcome): Reply => {
    const { right, wrong } = seen.get(trial) ?? {};
    const last = wrong ?? right;
    return { outcome, crash: wrong && crashOf(wrong, names), complaint: last && complaintOf(last) };
  };
  const first = await engine.once("first", async () => ({
    ...replyTo(original, "shows"),
    stderr: seen.get(original)?.wrong?.stderr.slice(0, KEPT_OF_STDERR) ?? "",
    rightOutput: seen.get(original)?.right?.stdout,
  }));
  const limits = { seconds: test.seconds, memory: call.maxMemory };
  const counted = <Value>(key: string, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> =>
    engine.once(key, () => engine.run(work, stage()));

  async function judge(trial: Trial, signal: AbortSignal): Promise<Reply> {
    const strict = await test.oracle(trial, signal);
    const { right, wrong } = seen.get(trial) ?? {};
    const crash = strict === "unknown" && wrong ? crashOf(wrong, names) : undefined;
    const hasWandered =
      crash !== first.crash &&
      areAlike(first.crash, crash) &&
      (await requirementsHold(run, trial, call.requirements, { ...limits, signal }));
    const outcome = hasWandered ? "shows" : strict;
    // Without a flag, the program may be another one. And one that no longer crashes may be wrong still.
    const isMuddled =
      right && (right.stdout !== first.rightOutput || (outcome === "gone" && wrong?.stdout !== right.stdout));
    // `--match` takes any other failure for a pass.
    const failsOtherwise = outcome === "gone" && wrong && !succeeded(wrong);
    return replyTo(trial, isMuddled || failsOtherwise ? "unknown" : outcome);
  }
  const lastGone = new Map<string, Trial>();
  async function reply(trial: Trial): Promise<Reply> {
    const runOnce = (): Promise<Reply> => engine.run((signal) => judge(trial, signal), stage());
    const plain = await engine.once(`trial ${keyOf(trial)}`, runOnce);
    if (plain.outcome !== "gone") return plain;
    lastGone.set(stage(), trial);
    return engine.isFlaky ? engine.once(`retrial ${keyOf(trial)}`, () => patiently(engine, runOnce)) : plain;
  }

  return {
    first,
    reply,
    ask: asking(engine, (program, within) => runFiles(files, program, within)),
    async turnsOutFlaky(stages) {
      for (const [index, each] of stages.entries()) {
        const trial = lastGone.get(each);
        if (engine.isFlaky) return false;
        if (
          trial &&
          (await counted(`check ${index} ${keyOf(trial)}`, (signal) => judge(trial, signal))).outcome === "shows"
        ) {
          engine.isFlaky = true;
          return true;
        }
      }
      return false;
    },
    async looseOutcome(trial) {
      const { outcome, crash } = await reply(trial);
      return outcome === "unknown" && areAlike(first.crash, crash) ? "shows" : outcome;
    },
    breaks: (trial) =>
      counted(`breaks ${keyOf(trial)}`, async (signal) => {
        const works = async (program: Program): Promise<boolean> =>
          succeeded(await run(trial, program, { ...limits, signal }));
        return (await works(call.program)) && call.rival !== undefined && !(await works(call.rival));
      }),
    outputOf: (line) =>
      counted(
        `output of ${line}`,
        async (signal) => (await runFiles(files, { kind: "shell", line }, { ...limits, signal })).stdout,
      ),
    textOf: (line) =>
      counted(`text of ${line}`, async (signal) => {
        const text =
          (await runFiles(files, withText(line, ""), { ...limits, signal })).sideFiles?.[TEXT] ?? Buffer.of();
        return text.length < LONGEST_SIDE_FILE ? text.toString() : undefined;
      }),
  };
}
