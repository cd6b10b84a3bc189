// Keeps what a build tool prints out of a comparison. Two builds print other flags, warnings and times on any program.
import type { Program, Runner, TestSpec } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import { succeeded } from "../../../failures/signature.js";
import type { Inspection } from "../../../passes/inspection.js";
import { UserError } from "../../../report/errors.js";
import { shellQuote } from "../../../report/text.js";
import { type Candidate, programFor } from "../candidate.js";
import { type Build, startOf } from "./build.js";

const MARK = "\ncoppice: the program alone\n";
const NOT_FOUND = "coppice: no such program";

/** The command, and after it the program that it has built once more, which the shell code `alone` runs. */
const withProgramAlone = (command: Program, alone: string): Program =>
  command.kind === "shell"
    ? {
        ...command,
        line: `(\n${command.line}\n) && { printf %s '${MARK}'; (${alone}) 2>/dev/null; [ $? != 127 ] || echo '${NOT_FOUND}' >&2; }`,
      }
    : command;

/** A command may build in a new folder each time, or remove its program. */
const lacksProgram = ({ stderr }: Run): boolean => stderr.includes(NOT_FOUND);

/** Parts what such a command printed from what the program printed alone. */
function printedIn({ stdout }: Run): { readonly whole: string; readonly own: string } {
  const [whole = "", alone] = stdout.split(MARK);
  if (alone === undefined || whole.includes(alone)) return { whole, own: alone ?? whole };
  // The command may sort the program's lines, or leave some out.
  const lines = new Set(alone.split("\n"));
  return { whole, own: (whole.match(/.*\n|.+/g) ?? []).filter((line) => lines.has(line.replace(/\n$/, ""))).join("") };
}

/** The candidate as a program that does nothing. */
export const idle = (candidate: Candidate, { sample }: Inspection): Candidate => ({
  ...candidate,
  sources: candidate.sources.map((source) => ({
    ...source,
    text: candidate.sources.length === 1 || /\bmain\s*\(/.test(source.text) ? `${sample}\n` : "",
  })),
});

const CHATTER =
  "the two commands print different things even for a program that does nothing, so the difference shows no bug.\n" +
  "Send what the builds print to standard error, as in: make >&2 && ./program";

export type RunOn = (candidate: Candidate, program: Program) => Promise<Run>;

/** The shell code that runs each of the two programs, unless the commands are best compared by all that they print. */
export async function linesToCompare(
  programs: readonly Program[],
  builds: readonly (Build | undefined)[],
  [original, blank]: readonly [Candidate, Candidate],
  runOn: RunOn,
): Promise<string[] | undefined> {
  const lines = builds.flatMap((build) => (build?.place ? startOf(build, shellQuote(build.place.program)) : []));
  if (lines.length < programs.length) return undefined;
  const runs = await Promise.all(programs.map((each, at) => runOn(original, withProgramAlone(each, lines[at] ?? ""))));
  const [good, bad] = runs.map(printedIn);
  const isApart = !runs.some(lacksProgram);
  if (isApart && good?.own === good?.whole && bad?.own === bad?.whole) return undefined;
  if (isApart && (good?.own !== bad?.own || !runs.every(succeeded))) return lines;
  if (!runs.every(succeeded)) return undefined;
  // The program may speak through a file or its status, which the command then prints.
  const [first, second] = await Promise.all(programs.map((each) => runOn(blank, each)));
  if (first?.stdout !== second?.stdout) throw new UserError(CHATTER);
  return undefined;
}

/** The same runner, in which a command of `--compare` prints only what its program does. */
export const withoutChatter =
  (call: TestSpec, run: Runner<Candidate>, lines: readonly string[] = []): Runner<Candidate> =>
  async (candidate, program, limits) => {
    const line = lines[[call.program, call.rival].indexOf(program)];
    if (line === undefined) return run(candidate, program, limits);
    const result = await run(candidate, withProgramAlone(programFor(call, program, candidate), line), limits);
    return { ...result, stdout: printedIn(result).own };
  };
