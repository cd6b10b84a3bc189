// Decides where a candidate that is files lies in a run, and how a program is started on it.
import { basename, dirname, join, relative } from "node:path";
import type { Run } from "../../failures/run.js";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { isScript, isWithin, outermost, realPath, statOf, targetOf } from "../../inputs/paths.js";
import { UserError } from "../../report/errors.js";
import type { Executor } from "../executor.js";
import { executorAt, type Site } from "../site.js";
import { attended } from "./attendance.js";
import type { PlacedFile } from "./copying.js";
import { type FolderRequest, type FolderSetup, openFolders } from "./folder-executor.js";
import { type Limits, ROOT } from "./launch.js";
import { parcelOf, suppliesOf } from "./parcel.js";
import type { Project } from "./places/place.js";
import { argvOf, type Program, type Runner, type TestSpec } from "./test-spec.js";
import { asArgument, namedByBase, namedIn, namesInput, outputsIn, relocate } from "./words.js";

type Files = readonly PlacedFile[];
type Folders = Executor<FolderRequest, Run>;
/** The part of a request that follows from the candidate and the kind of program. */
type Placement = Pick<FolderRequest, "launch" | "files">;

export interface Programs extends Pick<TestSpec, "program" | "rival" | "requirements"> {
  /** Files that the command names, and that it may come to write over. */
  readonly atRisk?: readonly string[];
}

/** For a command that has no file to be reduced. */
export const NO_INPUTS: Layout = { base: process.cwd(), roots: [], paths: [], folder: undefined };

/** A larger file that a command names is data, which has to be on a worker already. */
const LARGEST_PARCEL = 16 * 2 ** 20;

/** A script finds the candidate, and nothing else, in its folder. */
function placeForScript(script: string, candidate: Files, layout: Layout): Placement {
  const top = join("/", layout.folder ?? "");
  const files = candidate.map((file) => ({ ...file, path: join(top, file.path) }));
  if (layout.roots.length !== 1) return { files, launch: { argv: [script], cwd: ROOT } };
  const isFile = layout.folder === undefined;
  const path = ROOT + (isFile ? files[0]?.path : top.replace(/\/$/, ""));
  return { files, launch: { argv: [script, path], cwd: ROOT, stdin: isFile ? path : undefined } };
}

/** Gives the place of an input. A folder that the user has named by a link is reduced where it really lies. */
function placesOf({ base, roots }: Layout): (path: string) => string {
  const linked = roots.filter((root) => statOf(root)?.isDirectory() && targetOf(root) !== root);
  return (path) => {
    const named = path.startsWith("/") ? path : join(base, path);
    const root = linked.find((each) => isWithin(each, named));
    return root === undefined ? named : join(targetOf(root), relative(root, named));
  };
}

/** A command finds the candidate where the input is. `files` are in their places. */
function placeForCommand(
  program: Program,
  files: Files,
  layout: Layout,
  isLeft: (input: string) => boolean,
): Placement {
  const locate = (input: string): string[] => (isLeft(input) ? [asArgument(input)] : []);
  const stdin = isOneFile(layout) && files[0] && !namesInput(program, layout) ? ROOT + files[0].path : undefined;
  const argv =
    program.kind === "command" ? relocate(program.argv, layout, locate) : argvOf(program, layout.roots.flatMap(locate));
  return { files, launch: { argv, cwd: ROOT + process.cwd(), stdin, root: ROOT } };
}

/** Setting up can take long, so the reductions of one call share what is the same. */
const OPENED = new WeakMap<Site, Map<string, Folders>>();

function foldersAt(site: Site, setup: FolderSetup): Folders {
  const [opened, key] = [OPENED.get(site) ?? new Map<string, Folders>(), JSON.stringify(setup)];
  const kit = { kind: "folder", setup, supplies: suppliesOf(setup.parcels) } as const;
  const folders = opened.get(key) ?? executorAt(site, kit, openFolders);
  OPENED.set(site, opened.set(key, folders));
  return folders;
}

function scriptFolders(site: Site, script: string, { folder = "" }: Layout): Folders {
  const { workers, writable } = site;
  const around = [process.cwd(), targetOf(dirname(script))];
  return foldersAt(site, { top: join("/", folder), parcels: workers ? [parcelOf(script)] : [], around, writable });
}

/** The folders that hold a command and its inputs. */
const foldersOf = ({ roots }: Layout): string[] =>
  outermost([process.cwd(), ...roots.map((root) => (statOf(root)?.isDirectory() ? targetOf(root) : dirname(root)))]);

function commandFolders(site: Site, layout: Layout, { program, rival, requirements, atRisk = [] }: Programs): Folders {
  const { workers, writable } = site;
  const folders = foldersOf(layout);
  const opened = writable.find(
    (path) =>
      folders.includes(path) ||
      layout.roots.some((root) => isWithin(path, root) && folders.some((folder) => isWithin(folder, path))),
  );
  if (opened !== undefined) {
    throw new UserError(
      `--writable ${asArgument(opened)} would let a run change the input. Name the log or cache itself.`,
    );
  }
  const words = [program, rival].flatMap((each) => (each && each.kind !== "script" ? argvOf(each, []) : []));
  const [tool = ""] = program.kind === "command" ? words : [];
  const inputs = new Set(layout.paths);
  // A compiled tool runs where it is, since it finds its libraries from there.
  const isCompiled = (path: string): boolean => tool.includes("/") && path === realPath(tool) && !isScript(path);
  const named = namedIn([...words, ...requirements]).filter((path) => !inputs.has(path) && !isCompiled(path));
  const outputs = [...outputsIn(words), ...atRisk];
  const hidden = [
    ...(isOneFile(layout) ? [] : layout.paths.map(placesOf(layout))),
    ...outermost([...site.hidden, ...(layout.leavings ?? [])]),
  ];
  const project: Project = { cwd: process.cwd(), folders, hidden, named, outputs };
  const isSmallFile = (path: string): boolean =>
    statOf(path)?.isFile() === true && (statOf(path)?.size ?? 0) <= LARGEST_PARCEL;
  const needed = [...(tool.startsWith("/") && isScript(tool) ? [tool] : []), ...named.filter(isSmallFile)];
  const around = outputs.map((path) => dirname(path));
  return foldersAt(site, { project, parcels: workers ? needed.map(parcelOf) : [], around, writable });
}

function runPlaced(
  folders: Folders,
  placed: Omit<FolderRequest, "limits">,
  { env, isEnvWhole, under, watched, own, sideFiles }: Program,
  { signal, ...limits }: Limits,
): Promise<Run> {
  return folders.run(
    { ...placed, launch: { ...placed.launch, env, isEnvWhole, under, watched, own }, limits, sideFiles },
    signal,
  );
}

function scriptRunner(site: Site, layout: Layout, script: string): Runner<Files> {
  const [folders, moved] = [scriptFolders(site, script, layout), namedByBase(script, layout)];
  const flat = (file: PlacedFile): PlacedFile =>
    moved.includes(file.path) ? { ...file, path: basename(file.path) } : file;
  const run: Runner<Files> = (files, program, limits) =>
    runPlaced(folders, { ...placeForScript(script, files.map(flat), layout), dropped: [] }, program, limits);
  return attended(site, [], run);
}

function commandRunner(site: Site, layout: Layout, call: Programs): Runner<Files> {
  const [folders, placeOf, inputs] = [commandFolders(site, layout, call), placesOf(layout), new Set(layout.paths)];
  const known = new Set(isOneFile(layout) ? [] : layout.paths.map(placeOf));
  const moved = new Set<string>();
  return attended(site, foldersOf(layout), (candidate, program, limits) => {
    const files = candidate.map((file) => ({ ...file, path: placeOf(file.path) }));
    const present = new Set(files.map(({ path }) => path));
    for (const path of present) if (!known.has(path)) moved.add(path);
    const dropped = [...moved, ...(program.hides ?? [])].filter((path) => !present.has(path));
    const isLeft = (input: string): boolean => !inputs.has(input) || present.has(placeOf(input));
    return runPlaced(folders, { ...placeForCommand(program, files, layout, isLeft), dropped }, program, limits);
  });
}

/** Runs programs on candidates that are files. No run sees what another has written. */
export function fileRunner(site: Site, layout: Layout, call: Programs): Runner<Files> {
  let forScript: Runner<Files> | undefined;
  let forCommands: Runner<Files> | undefined;
  return (files, program, limits) => {
    if (program.kind === "script") forScript ??= scriptRunner(site, layout, program.path);
    else forCommands ??= commandRunner(site, layout, call);
    return ((program.kind === "script" ? forScript : forCommands) as Runner<Files>)(files, program, limits);
  };
}

/** Runs a command on any one of many files, which is given by its absolute path, and lies in one of the `folders`. */
export function eachFileRunner(site: Site, folders: readonly string[], call: Programs): Runner<PlacedFile> {
  const around = { ...NO_INPUTS, roots: folders.map((folder) => join(folder, ".any")) };
  const executor = commandFolders(site, around, call);
  return attended(site, foldersOf(around), (file, program, limits) => {
    const layout = { base: dirname(file.path), roots: [file.path], paths: [file.path], folder: undefined };
    // One input says little of the memory that the next may need.
    const allowance = limits.allowance && { ...limits.allowance, memory: Number.POSITIVE_INFINITY };
    const placed = { ...placeForCommand(program, [file], layout, () => true), dropped: [] };
    return runPlaced(executor, placed, program, { ...limits, allowance });
  });
}
