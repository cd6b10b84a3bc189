import type { Program, TestSpec } from "../../executors/process/test-spec.js";
import type { Package } from "../../inputs/packages.js";
import { digest, hashOf } from "../../text/digest.js";
import type { Sources } from "../../text/source.js";
import { withFlags } from "./compared-flags.js";

/** The files, and the words of COMMAND if there is one. With `--compare` and `--reduce-args`, the words are its flags. */
export interface Candidate {
  readonly sources: Sources;
  readonly argv: readonly string[];
  /** It prints a value that the input checks, so under `--compare` the outputs differ where the second command failed. */
  readonly isPrinting?: boolean;
  /** A hang of it is taken on trust after a short time. Each turn at that has its own number, and so its own outcomes. */
  readonly haste?: number;
  /** The folder in which Node may keep the code that it compiles. It is taken to change no outcome. */
  readonly compileCache?: string;
  /** What a run is not to see of the installed packages, by absolute paths. */
  readonly hides?: readonly string[];
  /** The packages that the result names, once they are known better than from the first run. */
  readonly needs?: readonly Package[];
}

export const hashOfCandidate = ({ sources, argv, hides = [], isPrinting, haste }: Candidate): string =>
  digest(hashOf(sources), ...argv, ...hides, ...(isPrinting ? ["printing"] : []), ...(haste ? [`haste ${haste}`] : []));

/** A program with the arguments that the candidate has left it, if it is one of the test's own. */
export function programFor(call: TestSpec, program: Program, { argv, compileCache }: Candidate): Program {
  if (program.kind === "command" && compileCache !== undefined)
    return { ...program, argv, env: { ...program.env, NODE_COMPILE_CACHE: compileCache }, own: [compileCache] };
  if (program.kind === "command") return { ...program, argv };
  if (program.kind === "script" || argv.length === 0) return program;
  const isCompared = [call.program, call.rival].some((each) => each?.kind === "shell" && each.line === program.line);
  return isCompared ? { ...program, line: withFlags(program.line, argv) } : program;
}

export const callFor = (call: TestSpec, candidate: Candidate): TestSpec => ({
  ...call,
  program: programFor(call, call.program, candidate),
  rival: call.rival && programFor(call, call.rival, candidate),
});

/** The test's commands, as `--json` gives them. */
export const commandsOf = ({ program, rival }: TestSpec): Record<string, readonly string[]> =>
  program.kind === "command"
    ? { command: program.argv }
    : { compare: [program, rival].flatMap((each) => (each?.kind === "shell" ? each.line : [])) };
