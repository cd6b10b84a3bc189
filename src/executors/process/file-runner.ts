// Decides how a candidate that is files lies in the folder of a run, and how a program is started on it.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import type { Run } from "../../failures/run.js";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { isOwnFile, isScript, isWithin, realPath, statOf } from "../../inputs/paths.js";
import { count, say } from "../../report/text.js";
import { onDisk } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";
import type { Executor } from "../executor.js";
import { executorAt, type Site } from "../site.js";
import { type FolderRequest, type Guarded, openFolders } from "./folder-executor.js";
import type { Plan } from "./folders.js";
import { type Limits, ROOT } from "./launch.js";
import { parcelOf, suppliesOf } from "./parcel.js";
import { surroundingsOf } from "./surroundings.js";
import { argvOf, hasPlaceholder, type Program, type Runner, type TestSpec } from "./test-spec.js";

type Files = readonly OutputFile[];
type Programs = Pick<TestSpec, "program" | "rival" | "requirements">;
type Folders = Executor<FolderRequest, Run>;
/** The part of a request that follows from the candidate and the kind of program. */
type Placement = Pick<FolderRequest, "launch" | "files" | "folders" | "guarded">;

/** For a command that has no file to be reduced. */
export const NO_INPUTS: Layout = { base: process.cwd(), roots: [], paths: [], folder: undefined };

const SCRIPT_FOLDER = "/work";
const OUTPUT_OPTION = /^(?:-o|--out(?:put|file|dir)?)$/;
/** A larger file that a command names is data, which has to be on a worker already. */
const LARGEST_PARCEL = 16 * 2 ** 20;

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
  return isScript(word) && isWithin(".", word) && !fs.lstatSync(onDisk(word)).isSymbolicLink() ? word : resolve(word);
}

/** Sends `-o /an/absolute/path` into the run's folder, like a relative one. There it needs its `folders`. */
function confineOutputs(words: readonly string[]): { readonly argv: string[]; readonly folders: string[] } {
  const folders: string[] = [];
  const argv = words.map((word, index) => {
    const [prefix, path] = splitValue(word);
    const option = prefix ? prefix.slice(0, -1) : (words[index - 1] ?? "");
    if (!OUTPUT_OPTION.test(option) || !isAbsolute(path) || isWithin("/dev", path)) return word;
    folders.push(dirname(resolve(path)));
    return prefix + ROOT + resolve(path);
  });
  return { argv, folders };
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

const within = (folder: string, files: Files): OutputFile[] =>
  files.map((file) => ({ ...file, path: join(folder, file.path) }));

/** A script finds the candidate, and nothing else, in its folder. */
function placeForScript(script: string, candidate: Files, layout: Layout): Placement {
  const [cwd, top] = [ROOT + SCRIPT_FOLDER, join(SCRIPT_FOLDER, layout.folder ?? "")];
  const placed = { files: within(top, candidate), folders: layout.folder ? [top] : [] };
  if (layout.roots.length !== 1) return { ...placed, launch: { argv: [script], cwd } };
  const path = ROOT + (layout.folder === undefined ? join(top, candidate[0]?.path ?? "") : top);
  return { ...placed, launch: { argv: [script, path], cwd, stdin: layout.folder === undefined ? path : undefined } };
}

/** A command finds the candidate where the input is, in a copy of the user's folders. */
function placeForCommand(program: Program, candidate: Files, layout: Layout): Placement {
  const inputs = within(layout.base, candidate);
  const only = isOneFile(layout) ? inputs[0] : undefined;
  const files = only ? [only, { ...only, path: resolve(basename(only.path)), ifAbsent: true }] : inputs;

  const isLeft = (input: string): boolean => !layout.paths.includes(input) || inputs.some(({ path }) => path === input);
  const locate = (input: string): string[] => (isLeft(input) ? [asArgument(input)] : []);
  const stdin = only && !namesInput(program, layout) ? ROOT + only.path : undefined;
  const launch = { cwd: ROOT + resolve("."), stdin, root: ROOT };
  if (program.kind !== "command")
    return { files, folders: [], launch: { ...launch, argv: argvOf(program, layout.roots.flatMap(locate)) } };
  const { argv, folders } = confineOutputs(relocate(program.argv, layout, locate));
  const [tool = "", ...args] = argv;
  return { files, folders, launch: { ...launch, argv: [inputNamedBy(tool, layout) ? tool : toolPath(tool), ...args] } };
}

/** `needed` are the files that a worker is sent if it lacks them. */
function foldersAt(site: Site, plan: Plan, needed: readonly string[]): Folders {
  const parcels = site.workers ? needed.map(parcelOf) : [];
  return executorAt(site, { kind: "folder", setup: { plan, parcels }, supplies: suppliesOf(parcels) }, openFolders);
}

function commandFolders(site: Site, layout: Layout, { program, rival, requirements }: Programs): Folders {
  const words = [program, rival].flatMap((each) => (each && each.kind !== "script" ? argvOf(each, []) : []));
  const tool = program.kind === "command" ? toolPath(words[0] ?? "") : "";
  // A compiled tool is not copied.
  if (isAbsolute(tool)) words.shift();
  const ignored = (path: string): boolean =>
    isOwnFile(path) || path === site.scratch.path || layout.isSpare?.(path) === true;
  const { plan, named, tooLarge } = surroundingsOf([...words, ...requirements], layout.paths, ignored);
  if (tooLarge.length > 0) {
    const more = tooLarge.length > 3 ? ` and ${count(tooLarge.length - 3, "other")}` : "";
    say(
      `Too much to copy for each run: ${tooLarge.slice(0, 3).map(asArgument).join(", ")}${more}. ` +
        "If the command writes there, start Coppice in a smaller folder.",
    );
  }
  const small = named.filter((path) => (statOf(path)?.size ?? 0) <= LARGEST_PARCEL);
  return foldersAt(site, plan, isAbsolute(tool) && isScript(tool) ? [tool, ...small] : small);
}

function runPlaced(folders: Folders, placed: Placement, program: Program, { signal, ...limits }: Limits): Promise<Run> {
  const { env, isEnvWhole, under, sideFiles } = program;
  return folders.run({ ...placed, launch: { ...placed.launch, env, isEnvWhole, under }, limits, sideFiles }, signal);
}

/** Runs programs on candidates that are files, each run in a fresh folder. `guard` picks the arguments to be guarded. */
export function fileRunner(
  site: Site,
  layout: Layout,
  call: Programs,
  guard?: (argv: readonly string[]) => Guarded[],
): Runner<Files> {
  const moved = call.program.kind === "script" ? namedByBase(call.program.path, layout) : [];
  const flat = (file: OutputFile): OutputFile =>
    moved.includes(file.path) ? { ...file, path: basename(file.path) } : file;
  let forScripts: Folders | undefined;
  let forCommands: Folders | undefined;
  return async (files, program, limits) => {
    if (program.kind === "script") {
      forScripts ??= foldersAt(site, new Map([[SCRIPT_FOLDER, "folder"]]), [program.path]);
      return runPlaced(forScripts, placeForScript(program.path, files.map(flat), layout), program, limits);
    }
    forCommands ??= commandFolders(site, layout, call);
    const placed = placeForCommand(program, files, layout);
    return runPlaced(forCommands, { ...placed, guarded: guard?.(placed.launch.argv) }, program, limits);
  };
}

/** Runs a command on any one of many files, which is given by its absolute path. `around` has a path in each of their folders. */
export function eachFileRunner(site: Site, around: Layout, call: Programs): Runner<OutputFile> {
  const folders = commandFolders(site, around, call);
  return async (file, program, limits) => {
    const layout = { base: dirname(file.path), roots: [file.path], paths: [file.path], folder: undefined };
    const placed = placeForCommand(program, [{ ...file, path: basename(file.path) }], layout);
    return runPlaced(folders, placed, program, limits);
  };
}
