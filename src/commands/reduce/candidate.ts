import type { Program } from "../../executors/process/test-spec.js";
import { digest, hashOf } from "../../text/digest.js";
import type { Sources } from "../../text/source.js";
import { withFlags } from "./compared-flags.js";

/** The files, and the words of COMMAND if there is one. With `--compare` and `--reduce-args`, the words are its flags. */
export interface Candidate {
  readonly sources: Sources;
  readonly argv: readonly string[];
}

export const hashOfCandidate = ({ sources, argv }: Candidate): string => digest(hashOf(sources), ...argv);

/** One of the test's programs, with the arguments that the candidate has left it. */
export function programFor(program: Program, { argv }: Candidate): Program {
  if (program.kind === "command") return { ...program, argv };
  return program.kind === "shell" && argv.length > 0 ? { ...program, line: withFlags(program.line, argv) } : program;
}
