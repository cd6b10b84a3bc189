import { copyFileSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { asArgument, fileRunner } from "../../executors/process/file-runner.js";
import { runProcess } from "../../executors/process/process.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Layout } from "../../inputs/files.js";
import { isWithin, statOf } from "../../inputs/paths.js";
import type { Session } from "../../session/session.js";
import type { OutputFile } from "../../text/source.js";

const INTERPRETER = /^(?:node|bun|python[\d.]*|ruby|perl|php|(?:ba|da|z)?sh)$/;
/** These can look like files, when Coppice's own streams are. */
const STREAM = /^\/(?:dev\/(?:std|fd\/)|proc\/)/;
/** The folder of a run for the copies that cannot lie at their own paths. */
const SPARE = "named";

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

/** The run's own copy of a file. One that the run reaches by a link, as in node_modules, is copied now. */
function copyOf(path: string, root: string): string {
  const usual = join(root, resolve(path));
  if (statOf(usual) && isWithin(realpathSync(root), realpathSync(usual))) return usual;
  const spare = join(root, SPARE, resolve(path));
  mkdirSync(dirname(spare), { recursive: true });
  copyFileSync(path, spare);
  return spare;
}

function stampOf(path: string): string {
  const stat = statOf(path);
  return `${stat?.ino} ${stat?.size} ${stat?.mtimeMs}`;
}

/**
 * Runs commands that have lost some arguments. Without `out`, `-o out in.c` writes over `in.c`, so each file that the
 * command names is a copy, whatever its path. A command that changes a copy which the whole command left alone counts
 * as passing: the user would paste it into a shell.
 */
export function guardedRunner(session: Session, layout: Layout, call: TestSpec): Runner<readonly OutputFile[]> {
  const words = call.program.kind === "command" ? call.program.argv : [];
  // A script finds its modules from where it really is.
  const script = words.slice(1)[scriptAt(words)];
  // The folders of a run hold what is named by a relative path.
  const relatives = words.slice(1).flatMap((word) => (word === script ? [] : (fileIn(word) ?? [])));
  const planned: TestSpec = { ...call, program: { kind: "command", argv: [...words, ...relatives.map(asArgument)] } };

  return fileRunner(session.scratch, layout, planned, async (scratch, launch, limits) => {
    const { root = "" } = launch;
    const [tool = "", ...args] = launch.argv;
    const copies = new Map<string, { readonly copy: string; readonly stamp: string }>();
    const guarded = args.map((word, index) => {
      // An output that the runner has already sent into its folder is watched under the user's name for it.
      const plain = word.replace(root, "");
      const path = fileIn(plain);
      if (!path || (word === script && index === scriptAt(launch.argv))) return word;
      const copy = copyOf(path, root);
      copies.set(resolve(path), { copy, stamp: stampOf(copy) });
      return isAbsolute(path) || copy !== join(root, resolve(path)) ? plain.slice(0, -path.length) + copy : word;
    });
    const run = await runProcess(scratch, { ...launch, argv: [tool, ...guarded] }, limits);
    const changed = [...copies].filter(([, { copy, stamp }]) => stampOf(copy) !== stamp).map(([path]) => path);
    // The first run is of the whole command.
    const expected = await session.once("written", async () => changed);
    if (changed.every((path) => expected.includes(path))) return run;
    return { ...run, status: 0, signal: undefined, exceeded: undefined, stdout: "", stderr: "" };
  });
}
