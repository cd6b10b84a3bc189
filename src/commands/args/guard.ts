import { basename } from "node:path";
import type { PlacedFile } from "../../executors/process/copying.js";
import { fileRunner } from "../../executors/process/file-runner.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Layout } from "../../inputs/files.js";
import { isWithin, statOf, targetOf } from "../../inputs/paths.js";
import type { Lab } from "../../oracles/lab.js";

const INTERPRETER = /^(?:node|bun|python[\d.]*|ruby|perl|php|(?:ba|da|z)?sh)$/;
/** These can look like files, when Coppice's own streams are. */
const STREAM = /^\/(?:dev\/(?:std|fd\/)|proc\/)/;

/** The file of the user's that a word names: as a whole, after `=` or `@`, or joined to an option as in `-Tfile`. */
function fileIn(word: string): string | undefined {
  const readings = [word, word.slice(word.indexOf("=") + 1), word.replace(/^(?:@|-[A-Za-z]+(?=\/)|-\w)/, "")];
  return readings.find((path) => statOf(path)?.isFile() && !STREAM.test(path));
}

/** Where an interpreter's script is among its arguments, or -1. Options that take a value hide it. */
function scriptAt([tool = "", ...args]: readonly string[]): number {
  const first = args.findIndex((word) => !word.startsWith("-"));
  const mayEdit = args.slice(0, first).some((word) => /^-[^-]/.test(word));
  return INTERPRETER.test(basename(tool)) && !mayEdit ? first : -1;
}

/**
 * Runs commands that have lost some arguments. Without `out`, `-o out in.c` writes over `in.c`. That harms nothing in a
 * run, but the user would paste the command into a shell. So one that changes a named file which the whole command left
 * alone counts as passing.
 */
export function guardedRunner({ engine, site }: Lab, layout: Layout, call: TestSpec): Runner<readonly PlacedFile[]> {
  const words = call.program.kind === "command" ? call.program.argv : [];
  // A script finds its modules from where it really is, so no copy may take its place.
  const args = words.slice(1).filter((_, index) => index !== scriptAt(words));
  const atRisk = args.flatMap((word) => fileIn(word) ?? []).map(targetOf);
  const runFiles = fileRunner(site, layout, { ...call, atRisk });
  return async (files, program, limits) => {
    const run = await runFiles(files, program, limits);
    if (run.neverStarted) return run;
    const changed = atRisk.filter((path) => run.written?.some((top) => isWithin(top, path)));
    // The first run is of the whole command.
    const expected = await engine.once("written", async () => changed);
    if (changed.every((path) => expected.includes(path))) return run;
    return { ...run, status: 0, signal: undefined, exceeded: undefined, stdout: "", stderr: "" };
  };
}
