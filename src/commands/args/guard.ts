import { basename, isAbsolute, resolve } from "node:path";
import { asArgument, fileRunner } from "../../executors/process/file-runner.js";
import type { Guarded } from "../../executors/process/folder-executor.js";
import { ROOT } from "../../executors/process/launch.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Layout } from "../../inputs/files.js";
import { statOf } from "../../inputs/paths.js";
import type { Lab } from "../../oracles/lab.js";
import type { OutputFile } from "../../text/source.js";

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

/** The arguments that name files, other than the interpreter's `script`. */
function guardedIn(argv: readonly string[], script: string | undefined): Guarded[] {
  return argv.flatMap((word, index) => {
    // An output that the runner has already sent into its folder is watched under the user's name for it.
    const plain = word.replace(ROOT, "");
    const path = index === 0 ? undefined : fileIn(plain);
    if (!path || (word === script && index - 1 === scriptAt(argv))) return [];
    return { index, prefix: plain.slice(0, -path.length), path: resolve(path), isRelative: !isAbsolute(path) };
  });
}

/**
 * Runs commands that have lost some arguments. Without `out`, `-o out in.c` writes over `in.c`, so each file that the
 * command names is a copy, whatever its path. A command that changes a copy which the whole command left alone counts
 * as passing: the user would paste it into a shell.
 */
export function guardedRunner({ engine, site }: Lab, layout: Layout, call: TestSpec): Runner<readonly OutputFile[]> {
  const words = call.program.kind === "command" ? call.program.argv : [];
  // A script finds its modules from where it really is.
  const script = words.slice(1)[scriptAt(words)];
  // The folders of a run hold what is named by a relative path.
  const relatives = words.slice(1).flatMap((word) => (word === script ? [] : (fileIn(word) ?? [])));
  const planned: TestSpec = { ...call, program: { kind: "command", argv: [...words, ...relatives.map(asArgument)] } };

  const runFiles = fileRunner(site, layout, planned, (argv) => guardedIn(argv, script));
  return async (files, program, limits) => {
    const run = await runFiles(files, program, limits);
    const { changed = [] } = run;
    if (run.neverStarted) return run;
    // The first run is of the whole command.
    const expected = await engine.once("written", async () => changed);
    if (changed.every((path) => expected.includes(path))) return run;
    return { ...run, status: 0, signal: undefined, exceeded: undefined, stdout: "", stderr: "" };
  };
}
