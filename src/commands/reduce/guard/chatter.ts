// Keeps what a build tool prints out of a comparison. Two builds print other flags, warnings and times on any program.
import type { Program } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";

const MARK = "\ncoppice: the program alone\n";
const NOT_FOUND = "coppice: no such program";

/** The command, and after it the program that it has built once more, which the shell code `start` runs. */
export const withProgramAlone = (command: Program, start: string): Program =>
  command.kind === "shell"
    ? {
        ...command,
        line: `(\n${command.line}\n) && { printf %s '${MARK}'; (${start}) 2>/dev/null; [ $? != 127 ] || echo '${NOT_FOUND}' >&2; }`,
      }
    : command;

/** A command may build in a new folder each time, or remove its program. */
export const lacksProgram = ({ stderr }: Run): boolean => stderr.includes(NOT_FOUND);

/** Parts what such a command printed from what the program printed alone. */
export function printedIn({ stdout }: Run): { readonly whole: string; readonly own: string } {
  const [whole = "", alone] = stdout.split(MARK);
  if (alone === undefined || whole.includes(alone)) return { whole, own: alone ?? whole };
  // The command may sort the program's lines, or leave some out.
  const lines = new Set(alone.split("\n"));
  return { whole, own: (whole.match(/.*\n|.+/g) ?? []).filter((line) => lines.has(line.replace(/\n$/, ""))).join("") };
}
