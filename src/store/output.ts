import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { isOwnFile, isRealFolder, isWithin, linkStatOf, namesIn, ownFile, realPath, statOf } from "../inputs/paths.js";
import { EXIT, reasonOf, UserError } from "../report/errors.js";
import { digest } from "../text/digest.js";
import { onDisk } from "../text/file-names.js";
import type { OutputFile } from "../text/source.js";
import { type Audience, audienceOf, copyAccess } from "./access.js";

/** The digest of each of some files, by its absolute path. */
export type Contents = ReadonlyMap<string, string | undefined>;

/** Where the best result so far is kept. */
export interface Output {
  /** As the user would write it. */
  readonly path: string;
  /** What nothing else that the session writes may replace. */
  readonly inputs: readonly string[];
  /** Who may read the result, and all else that is made of the inputs. */
  readonly audience: Audience;
  /** If the result replaces the inputs: what they held when the call began, and where each one's backup goes. */
  readonly inPlace?: { readonly found: Contents; readonly backedUp: (path: string) => string };
  /** The file or folder that a path of the result belongs to, and a free name under which to keep edits of it. */
  shelfFor(path: string): { readonly root: string; readonly name: string };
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

export const contentAt = (path: string): string | undefined =>
  statOf(path)?.isFile() ? digest(fs.readFileSync(onDisk(path))) : undefined;

/** What a kill has left of Coppice's hidden files has no content that matters. */
export const contentsOf = (paths: readonly string[]): Contents =>
  new Map(paths.map((path) => [resolve(path), isOwnFile(path) ? undefined : contentAt(path)]));

const extensionOf = (path: string): string =>
  statOf(path)?.isDirectory() || path.endsWith(".orig") ? "" : extname(path);

/** The names `a.1.c`, `a.2.c` and so on, up to the first that is free. A backup and a folder take the number last. */
export function numberedNames(path: string, extension = extensionOf(path)): string[] {
  const names: string[] = [];
  do names.push(`${path.slice(0, path.length - extension.length)}.${names.length + 1}${extension}`);
  while (linkStatOf(names.at(-1) as string));
  return names;
}

export const numbered = (path: string, extension?: string): string => numberedNames(path, extension).at(-1) as string;

/** Moves what is at `path` to a numbered name, and says so. */
export function moveAside(path: string): string[] {
  if (!linkStatOf(path)) return [];
  const name = numbered(path);
  writing(name, () => fs.renameSync(onDisk(path), onDisk(name)));
  return [`Moved the earlier ${path} to ${name}.`];
}

/** What a new file may do, less the umask, unless its input says otherwise. */
const PLAIN_MODE = 0o666;

type Destination = Pick<Output, "audience" | "inPlace">;

function writeDraft({ path, bytes, mode = PLAIN_MODE }: OutputFile, { audience, inPlace }: Destination): void {
  const [draft, allowed, replaced] = [ownFile(path, "new"), audience(path), inPlace && linkStatOf(path)];
  fs.mkdirSync(onDisk(dirname(path)), { recursive: true, mode: allowed });
  // A draft that a kill has left would keep its permissions.
  fs.rmSync(onDisk(draft), { force: true });
  fs.writeFileSync(onDisk(draft), bytes, { mode: mode & allowed, flag: "wx" });
  if (replaced?.isFile()) copyAccess(replaced, draft);
}

/**
 * Writes every file under another name before it renames any, so that a full disk leaves the old ones whole. Each
 * renaming is left to `guard`.
 */
export function replaceFiles(
  files: readonly OutputFile[],
  destination: Destination,
  guard: (path: string, replace: () => void) => void = (_, replace) => replace(),
): void {
  try {
    for (const file of files) writing(file.path, () => writeDraft(file, destination));
    for (const { path } of files) {
      writing(path, () => guard(path, () => fs.renameSync(onDisk(ownFile(path, "new")), onDisk(path))));
    }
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
export function fileOutput(path: string, inputs: readonly string[], audience = audienceOf(inputs)): Output {
  checkFileOutput(path, inputs);
  return {
    path,
    inputs,
    audience,
    shelfFor: () => ({ root: path, name: numbered(path) }),
    top: dirname(path),
    list: () => (statOf(path) ? [path] : []),
    claim(isOurs) {
      writing(path, () => fs.mkdirSync(onDisk(dirname(path)), { recursive: true, mode: audience(path) }));
      return isOurs ? [] : moveAside(path);
    },
    placeOf: () => path,
  };
}

/** A result that is a folder of files. `inputs` are the paths that it must not replace. */
export function folderOutput(named: string, inputs: readonly string[], audience = audienceOf(inputs)): Output {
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
    audience,
    shelfFor: () => ({ root: path, name: numbered(path) }),
    top: path,
    list,
    claim(isOurs) {
      const notes = isOurs || list().length === 0 ? [] : moveAside(path);
      writing(path, () => {
        const allowed = audience(path);
        fs.mkdirSync(onDisk(path), { recursive: true, mode: allowed });
        // The inputs may have been closed since an earlier call made the folder.
        const { mode } = fs.statSync(onDisk(path));
        if (isOurs && mode & 0o777 & ~allowed) fs.chmodSync(onDisk(path), mode & allowed);
      });
      return notes;
    },
    placeOf: (inner) => join(path, inner),
  };
}
