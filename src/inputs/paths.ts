import * as fs from "node:fs";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { nameOf, onDisk } from "../text/file-names.js";

/** Does something to a path, or gives nothing where that has gone or is out of reach. */
export function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** What is at a path, through any link, or nothing if it cannot be reached. */
export const statOf = (path: string): fs.Stats | undefined =>
  ifPossible(() => fs.statSync(onDisk(path), { throwIfNoEntry: false }));

/** What is at a path, which may be a link, or nothing if it cannot be reached. */
export const linkStatOf = (path: string): fs.Stats | undefined =>
  ifPossible(() => fs.lstatSync(onDisk(path), { throwIfNoEntry: false }));

/** Whether a path is a folder, and not a link to one. */
export const isRealFolder = (path: string): boolean => linkStatOf(path)?.isDirectory() === true;

/** What a folder holds, sorted. */
export const namesIn = (folder: string): string[] => fs.readdirSync(onDisk(folder), "buffer").map(nameOf).sort();

/** Whether `path` is `folder` or lies under it. */
export const isWithin = (folder: string, path: string): boolean => !/^\.\.(?:\/|$)/.test(relative(folder, path));

/** Whether one of the folders holds a path. */
export const liesUnder = (folders: ReadonlySet<string>, path: string): boolean =>
  folders.size > 0 && dirname(path) !== path && (folders.has(dirname(path)) || liesUnder(folders, dirname(path)));

/** The paths that lie in none of the others, each once. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !liesUnder(all, path));
}

/** All the folders that hold some paths. */
export function foldersAround(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) for (let at = dirname(path); !folders.has(at); at = dirname(at)) folders.add(at);
  return folders;
}

/** The absolute path of what is there, with every link resolved, or else as `realPath` gives it. */
export const targetOf = (path: string): string =>
  ifPossible(() => nameOf(fs.realpathSync.native(onDisk(path), "buffer"))) ?? realPath(path);

/** The absolute path with the links among its folders resolved. The last part keeps its name, and need not exist. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const folder = dirname(absolute);
  if (folder === absolute) return absolute;
  const isResolvable = onDisk(folder) === folder && statOf(folder);
  return join(isResolvable ? fs.realpathSync.native(folder) : realPath(folder), basename(absolute));
}

/** A hidden file of Coppice's that belongs with `path`. */
export const ownFile = (path: string, role: "new" | "old" | "resume"): string =>
  join(dirname(resolve(path)), `.${basename(resolve(path))}.coppice-${role}`);

export const isOwnFile = (path: string): boolean => /\.coppice-(?:new|old|resume)$/.test(path);

export const VERSION_CONTROL = [".git", ".hg", ".svn"];

/** What Coppice neither reads nor changes nor copies in a folder. */
export const isPassedOver = (path: string): boolean => VERSION_CONTROL.includes(basename(path)) || isOwnFile(path);

/** A path as the user would write it: relative, if it lies under the current folder. */
export const shortPath = (path: string): string => (isWithin(".", path) && relative(".", path)) || path;

/** Whether a page may have this file: it is not hidden, and lies in the root even after symbolic links are followed. */
export const isOffered = (root: string, path: string): boolean =>
  !/(?:^|\/)\./.test(path) &&
  statOf(join(root, path))?.isFile() === true &&
  isWithin(fs.realpathSync(root), fs.realpathSync(join(root, path)));

/** The first bytes of a file, one character each. There are none where a path leads to no file that can be read. */
export function headOf(path: string, length: number): string {
  if (!statOf(path)?.isFile()) return "";
  let fd: number | undefined;
  try {
    fd = fs.openSync(onDisk(path), "r");
    const head = Buffer.allocUnsafe(length);
    return head.toString("latin1", 0, fs.readSync(fd, head));
  } catch {
    return "";
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

/** Whether a path leads to a file that starts with `#!`. */
export const isScript = (path: string): boolean => headOf(path, 2) === "#!";

function isProgram(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

const placesOf = (program: string): string[] =>
  program.includes("/")
    ? [resolve(program)]
    : (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));

/** The file that a shell would run for a program's name or path. */
export const programPath = (program: string): string | undefined => placesOf(program).find(isProgram);
