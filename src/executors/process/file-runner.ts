import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { isOwnFile, isWithin, realPath, statOf } from "../../inputs/paths.js";
import { count, say } from "../../report/text.js";
import { onDisk } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";
import { freshFolders, type Lend } from "./folders.js";
import type { Launch } from "./launch.js";
import { runProcess } from "./process.js";
import type { Scratch } from "./scratch.js";
import { surroundingsOf } from "./surroundings.js";
import { argvOf, hasPlaceholder, type Program, type Runner, type TestSpec } from "./test-spec.js";

type Files = readonly OutputFile[];
type Programs = Pick<TestSpec, "program" | "rival" | "requirements">;

/** For a command that has no file to be reduced. */
export const NO_INPUTS: Layout = { base: process.cwd(), roots: [], paths: [], folder: undefined };

const SCRIPT_FOLDER = "/work";
const OUTPUT_OPTION = /^(?:-o|--out(?:put|file|dir)?)$/;

function write(path: string, { bytes, mode }: OutputFile): void {
  fs.mkdirSync(onDisk(dirname(path)), { recursive: true });
  fs.writeFileSync(onDisk(path), bytes, { mode });
}

/** A path from the current folder that no tool takes for an option. */
export const asArgument = (path: string): string => (relative(".", path) || ".").replace(/^-/, "./-");

/** Splits `--input=a.c` after its `=`. */
function splitValue(word: string): readonly [prefix: string, value: string] {
  const cut = statOf(word) ? 0 : word.indexOf("=") + 1;
  return [word.slice(0, cut), word.slice(cut)];
}

/** The input, or the folder of inputs, that a word names. */
function inputNamedBy(word: string, { roots, paths }: Layout): string | undefined {
  const path = word === "" ? "" : realPath(word);
  return roots.includes(path) || paths.includes(path) ? path : undefined;
}

/** Whether a program names its input. If not, it gets the input on standard input. */
export function namesInput(program: Program, layout: Layout): boolean {
  if (program.kind === "script") return false;
  const words = program.kind === "shell" ? program.line.split(/[\s;&|<>()'"]+/) : program.argv;
  if (program.kind === "shell" && hasPlaceholder(program.line)) return true;
  return words.map((word) => splitValue(word)[1]).some((value) => value === "{}" || inputNamedBy(value, layout));
}

/** A command's words, with each input's path replaced by what `locate` gives: nothing for a file that has gone. */
export function relocate(argv: readonly string[], layout: Layout, locate: (input: string) => string[]): string[] {
  return argv.flatMap((word, index) => {
    const [prefix, value] = splitValue(word);
    const input = inputNamedBy(value, layout);
    const paths = value === "{}" ? layout.roots.flatMap(locate) : input ? locate(input) : [value];
    return paths.map((path) => (index === 0 && input && !path.includes("/") ? `./${path}` : prefix + path));
  });
}

/** A compiled or linked tool runs where it is, since it finds its libraries from there. A script runs as its copy. */
function toolPath(word: string): string {
  if (!word.includes("/") || !statOf(word)?.isFile()) return word;
  const [start, fd] = [Buffer.alloc(2), fs.openSync(onDisk(word), "r")];
  fs.readSync(fd, start);
  fs.closeSync(fd);
  return start.toString() === "#!" && isWithin(".", word) && !fs.lstatSync(onDisk(word)).isSymbolicLink()
    ? word
    : resolve(word);
}

/** Sends `-o /an/absolute/path` into the run's folder, like a relative one. */
function confineOutputs(argv: readonly string[], root: string): string[] {
  return argv.map((word, index) => {
    const [prefix, path] = splitValue(word);
    const option = prefix ? prefix.slice(0, -1) : (argv[index - 1] ?? "");
    if (!OUTPUT_OPTION.test(option) || !isAbsolute(path) || isWithin("/dev", path)) return word;
    fs.mkdirSync(onDisk(dirname(root + resolve(path))), { recursive: true });
    return prefix + root + resolve(path);
  });
}

/** C-Reduce and C-Vise give a script its files by base name. These are the inputs that this script names only so. */
export function namedByBase(script: string, { base, roots, paths }: Layout): string[] {
  const words = new Set(
    fs
      .readFileSync(script, "utf8")
      .match(/[\p{L}\p{N}_./+-]+/gu)
      ?.map((word) => normalize(word)),
  );
  const isAlone = (path: string): boolean =>
    paths.every((other) => other === path || basename(other) !== basename(path));
  return roots
    .filter((root) => words.has(basename(root)) && paths.includes(root) && isAlone(root))
    .map((root) => relative(base, root))
    .filter((path) => !words.has(path) && !words.has(dirname(path)) && path !== basename(path));
}

/** A script finds the candidate, and nothing else, in its folder. */
function scriptLaunch(script: string, files: Files, layout: Layout, root: string): Launch {
  const cwd = root + SCRIPT_FOLDER;
  const top = join(cwd, layout.folder ?? "");
  if (layout.folder) fs.mkdirSync(onDisk(top), { recursive: true });
  for (const file of files) write(join(top, file.path), file);
  if (layout.roots.length !== 1) return { argv: [script], cwd };
  const path = layout.folder === undefined ? join(cwd, files[0]?.path ?? "") : top;
  return { argv: [script, path], cwd, stdin: layout.folder === undefined ? path : undefined };
}

/** A command finds the candidate where the input is, in a copy of the user's folders. */
function commandLaunch(program: Program, files: Files, layout: Layout, root: string): Launch {
  const cwd = join(root, process.cwd());
  for (const file of files) write(join(root, layout.base, file.path), file);
  const only = isOneFile(layout) ? files[0] : undefined;
  if (only && !statOf(join(cwd, basename(only.path)))) write(join(cwd, basename(only.path)), only);

  const locate = (input: string): string[] => (statOf(root + input) ? [asArgument(input)] : []);
  const stdin = only && !namesInput(program, layout) ? join(root, layout.base, only.path) : undefined;
  if (program.kind !== "command") return { argv: argvOf(program, layout.roots.flatMap(locate)), cwd, stdin, root };
  const [tool = "", ...args] = confineOutputs(relocate(program.argv, layout, locate), root);
  return { argv: [inputNamedBy(tool, layout) ? tool : toolPath(tool), ...args], cwd, stdin, root };
}

function commandFolders(scratch: Scratch, layout: Layout, { program, rival, requirements }: Programs): Lend {
  const words = [program, rival].flatMap((each) => (each && each.kind !== "script" ? argvOf(each, []) : []));
  // A compiled tool is not copied.
  if (program.kind === "command" && isAbsolute(toolPath(words[0] ?? ""))) words.shift();
  const ignored = (path: string): boolean =>
    isOwnFile(path) || path === scratch.path || layout.isSpare?.(path) === true;
  const { plan, tooLarge } = surroundingsOf([...words, ...requirements], layout.paths, ignored);
  if (tooLarge.length > 0) {
    const more = tooLarge.length > 3 ? ` and ${count(tooLarge.length - 3, "other")}` : "";
    say(
      `Too much to copy for each run: ${tooLarge.slice(0, 3).map(asArgument).join(", ")}${more}. ` +
        "If the command writes there, start Coppice in a smaller folder.",
    );
  }
  return freshFolders(scratch, plan);
}

/** Runs programs on candidates that are files, each run in a fresh folder. */
export function fileRunner(scratch: Scratch, layout: Layout, call: Programs, runCommand = runProcess): Runner<Files> {
  const forScripts = freshFolders(scratch, new Map([[SCRIPT_FOLDER, "folder"]]));
  const moved = call.program.kind === "script" ? namedByBase(call.program.path, layout) : [];
  const placed = (file: OutputFile): OutputFile =>
    moved.includes(file.path) ? { ...file, path: basename(file.path) } : file;
  let forCommands: Lend | undefined;
  return (files, program, limits) => {
    const { env, under } = program;
    if (program.kind === "script") {
      return forScripts((root) =>
        runProcess(scratch, { ...scriptLaunch(program.path, files.map(placed), layout, root), env }, limits),
      );
    }
    forCommands ??= commandFolders(scratch, layout, call);
    return forCommands((root) =>
      runCommand(scratch, { ...commandLaunch(program, files, layout, root), env, under }, limits),
    );
  };
}

/** Runs a command on any one of many files, which is given by its absolute path. `around` has a path in each of their folders. */
export function eachFileRunner(scratch: Scratch, around: Layout, call: Programs): Runner<OutputFile> {
  const lend = commandFolders(scratch, around, call);
  return (file, program, limits) =>
    lend((root) => {
      const layout = { base: dirname(file.path), roots: [file.path], paths: [file.path], folder: undefined };
      // As a neighbour of the others it may be there already, as a link to the user's file.
      fs.rmSync(root + file.path, { force: true });
      const launch = commandLaunch(program, [{ ...file, path: basename(file.path) }], layout, root);
      return runProcess(scratch, { ...launch, env: program.env, under: program.under }, limits);
    });
}
