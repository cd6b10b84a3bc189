// Finds out whether a test builds the input and runs it, and how.
import { join } from "node:path";
import type { Engine } from "../../../engine/engine.js";
import type { Runner, TestSpec } from "../../../executors/process/test-spec.js";
import { asArgument } from "../../../executors/process/words.js";
import type { Run } from "../../../failures/run.js";
import type { Inputs } from "../../../inputs/files.js";
import { realPath, statOf } from "../../../inputs/paths.js";
import { FIRST_RUN_SECONDS } from "../../../oracles/subject.js";
import type { Inspection } from "../../../passes/inspection.js";
import type { Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import { type Build, buildIn, isSpelledOut, isWatched } from "./build.js";
import { idle, linesToCompare, type RunOn } from "./chatter.js";
import { installed } from "./inspect.js";
import { startsIn, watched } from "./starts.js";
import { buildAmong } from "./watched-build.js";

/** The test builds the input and runs it. */
export interface Execution {
  readonly inspection: Inspection;
  readonly build: Build;
  /** Where the commands of `--compare` print more than their programs do, the shell code that runs each program. */
  readonly programLines?: readonly string[] | undefined;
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
  const { build = spelled?.build, programLines } = await engine.once("watched build", async () => {
    const first = await within(engine.timeout ?? FIRST_RUN_SECONDS)(original, watched(call.program, compiler));
    if (!call.rival) return { build: buildOf(first) };
    // The second program may hang.
    const runOn = within(engine.timeoutAfter(first.seconds));
    const builds = [first, await runOn(original, watched(call.rival, compiler))].map(buildOf);
    const programLines = await linesToCompare(programs, builds, [original, idle(original, inspection)], runOn);
    return { build: builds[0] ?? builds[1], programLines };
  });
  return build && { inspection, build, programLines };
}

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
