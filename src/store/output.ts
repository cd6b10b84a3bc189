import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { isRealFolder, isWithin, namesIn, ownFile, realPath, statOf } from "../inputs/paths.js";
import { EXIT, reasonOf, UserError } from "../report/errors.js";
import { onDisk } from "../text/file-names.js";
import type { OutputFile } from "../text/source.js";

/** Where the best result so far is kept. */
export interface Output {
  /** As the user would write it. */
  readonly path: string;
  /** What nothing else that the session writes may replace. */
  readonly inputs: readonly string[];
  /** The files that are there now. */
  list(): readonly string[];
  /**
   * Clears the way for the first result, and returns what it has to tell the user. `isOurs` says that what lies there
   * is the untouched result of the run that is being resumed.
   */
  claim(isOurs: boolean): readonly string[];
  /** Where a file of the result goes. */
  placeOf(inner: string): string;
  /** The folder in which other folders go when their last file does. */
  readonly top: string;
  /** The path beside which the journal and other crashes go, if not `path`. */
  readonly home?: string;
  /** The files and folders that the result takes up, if not `path`. */
  readonly places?: readonly string[];
}

/** Does something to the disk, and turns its failure into an error for the user. */
export function writing<Result>(path: string, write: () => Result, status: number = EXIT.cannotGoOn): Result {
  try {
    return write();
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`cannot write ${path}: ${reasonOf(error)}`, status);
  }
}

const exists = (path: string): boolean => fs.lstatSync(onDisk(path), { throwIfNoEntry: false }) !== undefined;

/** The names `a.1.c`, `a.2.c` and so on, up to the first that is free. A backup and a folder take the number last. */
export function numberedNames(path: string): string[] {
  const extension = statOf(path)?.isDirectory() || path.endsWith(".orig") ? "" : extname(path);
  const names: string[] = [];
  do names.push(`${path.slice(0, path.length - extension.length)}.${names.length + 1}${extension}`);
  while (exists(names.at(-1) as string));
  return names;
}

export const numbered = (path: string): string => numberedNames(path).at(-1) as string;

/** Moves what is at `path` to a numbered name, and says so. */
export function moveAside(path: string): string[] {
  if (!exists(path)) return [];
  const name = numbered(path);
  writing(name, () => fs.renameSync(onDisk(path), onDisk(name)));
  return [`Moved the earlier ${path} to ${name}.`];
}

/** Writes every file under another name before it renames any, so that a full disk leaves the old ones whole. */
export function replaceFiles(files: readonly OutputFile[]): void {
  try {
    for (const { path, bytes, mode } of files) {
      writing(path, () => {
        fs.mkdirSync(onDisk(dirname(path)), { recursive: true });
        fs.writeFileSync(onDisk(ownFile(path, "new")), bytes, { mode });
      });
    }
    for (const { path } of files) writing(path, () => fs.renameSync(onDisk(ownFile(path, "new")), onDisk(path)));
  } catch (error) {
    for (const { path } of files) if (statOf(ownFile(path, "new"))?.isFile()) fs.rmSync(onDisk(ownFile(path, "new")));
    throw error;
  }
}

/** Tries the nearest folder that exists, since permissions alone do not tell. */
export function checkWritable(path: string): void {
  let top = resolve(path);
  while (!statOf(dirname(top))) top = dirname(top);
  // Not the draft of a result, which another call may be writing.
  const trial = ownFile(`${top}.${process.pid}`, "new");
  const probe = (): void => {
    fs.writeFileSync(onDisk(trial), "");
    fs.rmSync(onDisk(trial));
  };
  writing(path, probe, EXIT.wrongCall);
}

/** Refuses a path for a file that is an input, is something else than a file, or cannot be written. */
export function checkFileOutput(path: string, inputs: readonly string[]): void {
  const stat = statOf(path);
  if (stat && inputs.map(statOf).some((input) => input?.ino === stat.ino && input.dev === stat.dev)) {
    throw new UserError(`the output ${path} is an input. Name another path.`);
  }
  if (stat?.isDirectory() || path.endsWith("/")) throw new UserError(`cannot write ${path}: it is a folder`);
  if ((stat && !stat.isFile()) || /^\/dev\/(?:std|fd\/)/.test(path)) {
    throw new UserError(`cannot write ${path}: it is not a regular file`);
  }
  checkWritable(path);
}

/** A result that is one file. `inputs` are the paths that it must not replace. */
export function fileOutput(path: string, inputs: readonly string[]): Output {
  checkFileOutput(path, inputs);
  return {
    path,
    inputs,
    top: dirname(path),
    list: () => (statOf(path) ? [path] : []),
    claim: (isOurs) => (isOurs ? [] : moveAside(path)),
    placeOf: () => path,
  };
}

/** A result that is a folder of files. `inputs` are the paths that it must not replace. */
export function folderOutput(named: string, inputs: readonly string[]): Output {
  const path = named.replace(/(?<=.)\/+$/, "");
  const stat = statOf(path);
  const real = stat ? fs.realpathSync(path) : realPath(path);
  const held = [...inputs, ".", tmpdir(), homedir()].find((other) => isWithin(real, realPath(other)));
  if (held !== undefined) {
    const what = inputs.includes(held) ? `the input ${held}` : resolve(held);
    throw new UserError(`the output ${path} is or holds ${what}. Name a folder of its own with -o.`);
  }
  if (stat && !stat.isDirectory()) throw new UserError(`cannot write the folder ${path}: a file is in the way`);
  checkWritable(path);
  const list = (folder = path): string[] =>
    (statOf(folder) ? namesIn(folder) : [])
      .map((name) => join(folder, name))
      .flatMap((inner) => (isRealFolder(inner) ? list(inner) : statOf(inner)?.isFile() ? [inner] : []));
  return {
    path,
    inputs,
    top: path,
    list,
    claim(isOurs) {
      const notes = isOurs || list().length === 0 ? [] : moveAside(path);
      writing(path, () => fs.mkdirSync(onDisk(path), { recursive: true }));
      return notes;
    },
    placeOf: (inner) => join(path, inner),
  };
}
