// Builds and runs a candidate under warnings and sanitizers.
import { delimiter } from "node:path";
import type { Engine } from "../../../engine/engine.js";
import { argvOf, type Program } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import { endingOf, succeeded } from "../../../failures/signature.js";
import { ifPossible, namesIn } from "../../../inputs/paths.js";
import { FIRST_RUN_SECONDS } from "../../../oracles/subject.js";
import type { Inspection, Inspector } from "../../../passes/inspection.js";
import { shellLine, shellQuote } from "../../../report/text.js";
import { digest } from "../../../text/digest.js";
import { groupBy } from "../../../text/groups.js";
import type { Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import { type Build, isWatched, startOf } from "./build.js";
import { type Check, type Findings, remembered } from "./check.js";

/** A program that the test builds and runs. */
export interface Inspected {
  readonly engine: Engine;
  readonly inspection: Inspection;
  readonly original: Candidate;
  readonly buildOf: (candidate: Candidate) => Build;
  /** The files that the compiler is given, with their paths from the current folder. */
  readonly unitsOf: (candidate: Candidate) => Sources;
  readonly run: (candidate: Candidate, program: Program, seconds: number, signal: AbortSignal) => Promise<Run>;
  /** The test's own command, which makes any files that a watched build generates. */
  readonly command?: (candidate: Candidate) => Program;
  /** What a right build prints, where the test has one. */
  readonly rightOutput: ((candidate: Candidate, signal: AbortSignal) => Promise<string>) | undefined;
}

/** An inspector that works on this machine. */
export interface Appointed {
  readonly inspector: Inspector;
  readonly check: Check;
  readonly onInput: Findings;
}

/** Parts the compiler's errors from the program's. */
const BUILT = "coppice: built";
const PRODUCT = '"$TMPDIR/inspected"';
const ENVIRONMENT = {
  LC_ALL: "C",
  // A leak is no undefined behaviour, and symbols would take longer than all the rest.
  ASAN_OPTIONS: "detect_leaks=0:detect_stack_use_after_return=1:symbolize=0:max_malloc_fill_size=1048576",
  MSAN_OPTIONS: "symbolize=0",
  UBSAN_OPTIONS: "symbolize=0",
};
const REPORT = /^(?:.*: runtime error|ubsan): (.*)|^==\d+==\s*\w+: (\w+Sanitizer: [\w-]+)/gm;
export const OTHER_OUTPUT = "other output than the first command's";
/** Of the inspectors that work, this many get a try at building the input. Each may take long. */
const MOST_TRIED_ON_INPUT = 2;

/** The programs on the PATH whose names match. The system's default comes first, and then the newest. */
export function installed(pattern: RegExp): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = new Set(folders.flatMap((folder) => ifPossible(() => namesIn(folder)) ?? []));
  const versionOf = (name: string): number => Number(/\d+$/.exec(name)?.[0] ?? Number.MAX_SAFE_INTEGER);
  return [...names].filter((name) => pattern.test(name)).sort((a, b) => versionOf(b) - versionOf(a));
}

const compilation = ({ argv }: Inspector, words: readonly string[]): string =>
  `${shellLine([...argv, ...words])} -o ${PRODUCT} >&2`;

/** Builds the product by the shell code `compile`, and runs it as the test runs its own. */
function programOf({ isStatic }: Inspector, compile: string, build: Omit<Build, "words">): Program {
  const built = `${compile} && echo ${shellQuote(BUILT)} >&2`;
  return { kind: "shell", line: isStatic ? built : `${built} && ${startOf(build, PRODUCT)}`, env: ENVIRONMENT };
}

/** A build that fails may lack a header or a unit that the test generates, so it has a second try after the test. */
function withGenerated(compile: string, test: Program): string {
  const line = test.kind === "shell" ? test.line : shellLine(argvOf(test, ["{}"]));
  return `{ ${compile} || { (\n${line}\n) >/dev/null 2>&1; ${compile}; }; }`;
}

/** A second warning of one kind is a kind of its own, so that one which the input has excuses no others. */
const numbered = (kinds: readonly string[]): string[] =>
  groupBy(kinds, (kind) => kind).flatMap((same) => same.map((kind, at) => (at === 0 ? kind : `${kind} (${at + 1})`)));

async function inspect(
  subject: Inspected,
  inspector: Inspector,
  candidate: Candidate,
  limit: number,
  signal: AbortSignal,
): Promise<Findings> {
  const { inspection, rightOutput } = subject;
  const build = subject.buildOf(candidate);
  const { flags, libraries } = inspection.flagsIn(build.words);
  const units = subject.unitsOf(candidate);
  const given = [...(inspector.optionsFor?.(units) ?? []), ...flags, ...inspection.operands(units), ...libraries];
  const [once, test] = [compilation(inspector, given), isWatched(build) && subject.command?.(candidate)];
  const program = programOf(inspector, test ? withGenerated(once, test) : once, build);
  const run = await subject.run(candidate, program, limit, signal);
  const { seconds } = run;
  const [building = "", running] = run.stderr.split(BUILT);
  if (running === undefined) return { kinds: ["an error in the build"], isBlind: true, seconds };
  const reports = Array.from(running.matchAll(REPORT));
  // What follows the kind of flaw are its values and types.
  const reported = reports.map(([, undefinedness, misuse]) =>
    (misuse ?? undefinedness?.replace(/:.*|'[^']*'|\S*\d\S*/g, "") ?? "").replace(/ +/g, " ").trim(),
  );
  // A program that is cut short has not printed all that it would.
  const isOtherwise =
    rightOutput && !inspector.isStatic && (!succeeded(run) || run.stdout !== (await rightOutput(candidate, signal)));
  const kinds = [
    ...numbered(inspection.warningsIn(building)),
    ...new Set(reported),
    ...(succeeded(run) ? [] : [endingOf(run)]),
    ...(isOtherwise ? [OTHER_OUTPUT] : []),
  ];
  return { kinds, report: reports[0]?.[2] ?? reports[0]?.[0], seconds };
}

/** Whether an inspector can build and run a program that does nothing. A compiler may lack its sanitizers' libraries. */
async function works(subject: Inspected, inspector: Inspector): Promise<boolean> {
  const { engine, inspection, original } = subject;
  const { flags } = inspection.flagsIn(subject.buildOf(original).words);
  const operands = inspection.operands([{ path: "-", language: subject.unitsOf(original)[0]?.language }]);
  const compile = `echo ${shellQuote(inspection.sample)} | ${compilation(inspector, [...flags, ...operands])}`;
  const program = programOf(inspector, compile, { rest: "" });
  return engine.once(`works ${digest(...inspector.argv)}`, async () =>
    succeeded(await subject.run(original, program, FIRST_RUN_SECONDS, engine.signal)),
  );
}

/** The first inspector that builds the input, or else the first that works: it may build a later candidate. */
async function appoint(subject: Inspected, choices: readonly Inspector[]): Promise<Appointed | undefined> {
  const { engine, original } = subject;
  const tried: Appointed[] = [];
  for (const inspector of choices) {
    if (tried.length === MOST_TRIED_ON_INPUT) break;
    if (!(await works(subject, inspector))) continue;
    const within = (seconds: number): Check =>
      remembered(engine, `flaws ${digest(...inspector.argv)}`, (candidate, signal) =>
        inspect(subject, inspector, candidate, seconds, signal),
      );
    const onInput = await within(FIRST_RUN_SECONDS)(original, engine.signal);
    // `--timeout` is meant for the test, which may be far quicker than a build with sanitizers.
    const seconds = Math.max(engine.timeoutAfter(onInput.seconds ?? 0), 2 * (onInput.seconds ?? 0));
    tried.push({ inspector, onInput, check: within(seconds) });
    if (!onInput.isBlind) return tried.at(-1);
  }
  return tried[0];
}

/** An inspector for each check that the input needs, or nothing for one that no installed compiler can make. */
export async function appointInspectors(subject: Inspected): Promise<(Appointed | undefined)[]> {
  const { inspection, original } = subject;
  const { flags, libraries } = inspection.flagsIn(subject.buildOf(original).words);
  const wanted = inspection.inspectors(subject.unitsOf(original), [...flags, ...libraries], installed);
  return Promise.all(wanted.map((choices) => appoint(subject, choices)));
}
