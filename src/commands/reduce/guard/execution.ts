// Finds out whether a test builds the input and runs it, and how.
import { join } from "node:path";
import type { Engine } from "../../../engine/engine.js";
import type { Program, Runner, TestSpec } from "../../../executors/process/test-spec.js";
import { asArgument } from "../../../executors/process/words.js";
import type { Run } from "../../../failures/run.js";
import { succeeded } from "../../../failures/signature.js";
import type { Inputs } from "../../../inputs/files.js";
import { realPath, statOf } from "../../../inputs/paths.js";
import { FIRST_RUN_SECONDS } from "../../../oracles/process.js";
import type { Inspection } from "../../../passes/inspection.js";
import { UserError } from "../../../report/errors.js";
import { shellQuote } from "../../../report/text.js";
import type { Sources } from "../../../text/source.js";
import { type Candidate, programFor } from "../candidate.js";
import { type Build, buildIn, isSpelledOut, isWatched, startOf } from "./build.js";
import { lacksProgram, printedIn, withProgramAlone } from "./chatter.js";
import { installed } from "./inspect.js";
import { startsIn, watched } from "./starts.js";
import { buildAmong } from "./watched-build.js";

/** The test builds the input and runs it. */
export interface Execution {
  readonly inspection: Inspection;
  readonly build: Build;
  /** Where the commands of `--compare` print more than their programs do, the shell code that runs each program. */
  readonly starts?: readonly string[] | undefined;
}

const C_COMPILER = /^(?:cc|gcc|clang)(?:-\d+)?$/;

const inspectionOf = ({ sources, registry }: Inputs): Inspection | undefined =>
  registry.find(({ name, inspection }) => inspection && sources.some(({ language }) => language === name))?.inspection;

/** The execution that a test's shell code shows. */
export function executionIn({ program, rival }: TestSpec, inputs: Inputs): Execution | undefined {
  const inspection = inspectionOf(inputs);
  const build = inspection && (buildIn(program, inspection) ?? (rival && buildIn(rival, inspection)));
  return inspection && build && { inspection, build };
}

export interface Tested {
  readonly call: TestSpec;
  readonly inputs: Inputs;
  readonly original: Candidate;
  readonly run: Runner<Candidate>;
}

/** The candidate as a program that does nothing. */
const idle = (candidate: Candidate, { sample }: Inspection): Candidate => ({
  ...candidate,
  sources: candidate.sources.map((source) => ({
    ...source,
    text: candidate.sources.length === 1 || /\bmain\s*\(/.test(source.text) ? `${sample}\n` : "",
  })),
});

const CHATTER =
  "the two commands print different things even for a program that does nothing, so the difference shows no bug.\n" +
  "Send what the builds print to standard error, as in: make >&2 && ./program";

type RunOn = (candidate: Candidate, program: Program) => Promise<Run>;

/** The starts of the two programs, unless the commands are best compared by all that they print. */
async function startsToCompare(
  programs: readonly Program[],
  builds: readonly (Build | undefined)[],
  [original, blank]: readonly [Candidate, Candidate],
  runOn: RunOn,
): Promise<string[] | undefined> {
  const starts = builds.flatMap((build) => (build?.place ? startOf(build, shellQuote(build.place.program)) : []));
  if (starts.length < programs.length) return undefined;
  const runs = await Promise.all(programs.map((each, at) => runOn(original, withProgramAlone(each, starts[at] ?? ""))));
  const [good, bad] = runs.map(printedIn);
  const isApart = !runs.some(lacksProgram);
  if (isApart && good?.own === good?.whole && bad?.own === bad?.whole) return undefined;
  if (isApart && (good?.own !== bad?.own || !runs.every(succeeded))) return starts;
  if (!runs.every(succeeded)) return undefined;
  // The program may speak through a file or its status, which the command then prints.
  const [first, second] = await Promise.all(programs.map((each) => runOn(blank, each)));
  if (first?.stdout !== second?.stdout) throw new UserError(CHATTER);
  return undefined;
}

/** Like `executionIn`, but a command that does not spell its build out is watched. */
export async function executionOf(
  engine: Engine,
  { call, inputs, original, run }: Tested,
): Promise<Execution | undefined> {
  const [inspection, spelled] = [inspectionOf(inputs), executionIn(call, inputs)];
  const programs = [call.program, ...(call.rival ? [call.rival] : [])];
  if (!inspection || programs.every((program) => isSpelledOut(program, inspection))) return spelled;
  const [compiler] = installed(C_COMPILER);
  // Without `--compare`, only an inspector has a use for the build.
  if (!compiler || (!call.rival && inspection.inspectors(inputs.sources, [], installed).length === 0)) return spelled;
  const within =
    (seconds: number): RunOn =>
    (candidate, program) =>
      run(candidate, program, { seconds, memory: call.maxMemory, signal: engine.signal });
  const buildOf = (seen: Run): Build | undefined => buildAmong(startsIn(seen), inspection, inputs.layout.paths);
  const { build = spelled?.build, starts } = await engine.once("watched build", async () => {
    const first = await within(engine.timeout ?? FIRST_RUN_SECONDS)(original, watched(call.program, compiler));
    if (!call.rival) return { build: buildOf(first) };
    // The second program may hang.
    const runOn = within(engine.timeoutAfter(first.seconds));
    const builds = [first, await runOn(original, watched(call.rival, compiler))].map(buildOf);
    const starts = await startsToCompare(programs, builds, [original, idle(original, inspection)], runOn);
    return { build: builds[0] ?? builds[1], starts };
  });
  return build && { inspection, build, starts };
}

/** The same runner, in which a command of `--compare` prints only what its program does. */
export const withoutChatter =
  ({ call, run }: Pick<Tested, "call" | "run">, starts: readonly string[] = []): Runner<Candidate> =>
  async (candidate, program, limits) => {
    const start = starts[[call.program, call.rival].indexOf(program)];
    if (start === undefined) return run(candidate, program, limits);
    const result = await run(candidate, withProgramAlone(programFor(call, program, candidate), start), limits);
    return { ...result, stdout: printedIn(result).own };
  };

/** The files that a build compiles: those that it names, whether inputs or not, and all inputs if it names none. */
export function unitsOf({ sources }: Candidate, { inspection, build }: Execution, inputs: Inputs): Sources {
  const { layout, registry } = inputs;
  const named = build.words
    .filter((word) => inspection.isUnit(word) && (isWatched(build) || statOf(word)))
    .map(realPath);
  const placed = sources
    .filter(({ language }) => registry.find(({ name }) => name === language)?.inspection === inspection)
    .map((source) => ({ ...source, path: join(layout.base, source.path) }))
    .filter(({ path }) => inputs.sources.length === 1 || inspection.isUnit(path));
  const takesAll = build.words.includes("{}") || named.length === 0;
  const own = placed.filter(({ path }) => takesAll || named.includes(path));
  const others = [...new Set(named)].filter((path) => !layout.paths.includes(path));
  return [...own, ...others.flatMap((path) => placed.slice(0, 1).map((like) => ({ ...like, path, text: "" })))].map(
    (unit) => ({ ...unit, path: asArgument(unit.path) }),
  );
}
