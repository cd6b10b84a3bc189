import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { languagesOf, type Registry, registryWith } from "../../grammars/index.js";
import { reasonOf, UserError } from "../report/errors.js";
import { onDisk } from "../text/file-names.js";
import type { OutputFile } from "../text/source.js";
import { bytesOf, type Sources, sourceOf } from "../text/source.js";
import { leavingTest } from "./leavings.js";
import { isPassedOver, isRealFolder, isWithin, namesIn, realPath, shortPath, statOf } from "./paths.js";

/** Where the inputs lie. Every path is absolute. */
export interface Layout {
  /** The folder that each source's path starts from. */
  readonly base: string;
  /** The files and folders that the user named. */
  readonly roots: readonly string[];
  /** Every file among and under them. */
  readonly paths: readonly string[];
  /** If the input is one folder, its name; "" for the current one. */
  readonly folder: string | undefined;
  /** The folders among the inputs that a command finds as they are, such as installed packages. */
  readonly spared?: readonly string[];
  /** What earlier calls have left among the inputs. */
  readonly leavings?: readonly string[];
}

export const isOneFile = ({ roots, folder }: Layout): boolean => roots.length === 1 && folder === undefined;

export interface Inputs {
  readonly sources: Sources;
  readonly layout: Layout;
  /** What no output may replace. */
  readonly paths: readonly string[];
  /** Each source's permissions, by its path. */
  readonly modes: ReadonlyMap<string, number>;
  /** The languages that the sources may be in. */
  readonly registry: Registry;
}

export interface ReadOptions {
  readonly lang?: string | undefined;
  /** The languages of the packages that the user named. */
  readonly added?: Registry;
  readonly mayBeEmpty?: boolean;
  /** The folder that the paths of the sources start from, if not the one around them. */
  readonly base?: string;
  readonly takesLeavings?: boolean;
  /** What in a folder is no input, such as the result. */
  readonly skip?: (path: string) => boolean;
  /** Where to read a named file or folder from instead, such as its backup. */
  readonly readFrom?: (root: string) => string;
}

export const MOST_MEGABYTES = 256;
/** What Node makes of a byte of an argument that is not UTF-8. */
const UNDECODED = "\ufffd";

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new UserError(`cannot read ${shortPath(path)}: ${reasonOf(error)}`);
  }
}

/** The files under a folder, from its top. A link to a file counts; a link to a folder is not followed. */
export function filesUnder(folder: string, skip: (path: string) => boolean = () => false): string[] {
  return reading(folder, () => namesIn(folder)).flatMap((name) => {
    const path = join(folder, name);
    if (isPassedOver(path) || skip(path)) return [];
    if (isRealFolder(path)) return filesUnder(path, skip).map((inner) => join(name, inner));
    return statOf(path)?.isFile() ? [name] : [];
  });
}

function baseOf(roots: readonly string[]): string {
  const [first = ""] = roots;
  if (roots.length === 1) return statOf(first)?.isDirectory() ? first : dirname(first);
  let base = roots.every((root) => isWithin(".", root)) ? process.cwd() : dirname(first);
  while (!roots.every((root) => isWithin(base, root))) base = dirname(base);
  return base;
}

/** The inputs in a named folder, which is read from `origin`. What earlier calls have left there joins `leavings`. */
function inputsUnder(root: string, origin: string, { skip, takesLeavings }: ReadOptions, leavings: string[]): string[] {
  const isLeaving = leavingTest(join(origin, relative(root, ".")));
  return filesUnder(origin, (path) => {
    const place = origin === root ? path : join(root, relative(origin, path));
    if (skip?.(place)) return true;
    const isLeft = !takesLeavings && isLeaving(path);
    if (isLeft) leavings.push(place);
    return isLeft;
  });
}

/** Reads the files and folders that the user named, or says what is wrong with them. */
export function readInputs(named: readonly string[], options: ReadOptions = {}): Inputs {
  const roots = [...new Set(named.map(realPath))];
  const origins = new Map<string, string>();
  const leavings: string[] = [];
  for (const root of roots) {
    const origin = options.readFrom?.(root) ?? root;
    if (origin.includes(UNDECODED) && !statOf(origin)) {
      throw new UserError(`cannot read ${shortPath(origin)}: its name is not UTF-8. Name its folder, or rename it.`);
    }
    const stat = reading(origin, () => fs.statSync(onDisk(origin)));
    if (!stat.isFile() && !stat.isDirectory()) throw new UserError(`${root} is neither a file nor a folder`);
    for (const inner of stat.isFile() ? [""] : inputsUnder(root, origin, options, leavings)) {
      origins.set(join(root, inner), join(origin, inner));
    }
  }

  const files = Array.from(origins, ([path, origin]) => ({ path, origin, stat: fs.statSync(onDisk(origin)) }));
  const size = files.reduce((sum, { stat }) => sum + stat.size, 0);
  const subject = `${named.join(", ")} ${named.length > 1 ? "are" : "is"}`;
  if (size === 0 && !options.mayBeEmpty) throw new UserError(`${subject} empty, so there is nothing to reduce`);
  if (size > MOST_MEGABYTES * 2 ** 20) {
    throw new UserError(`${subject} ${Math.ceil(size / 2 ** 20)} MB, over the limit of ${MOST_MEGABYTES} MB`);
  }

  const base = options.base ?? baseOf(roots);
  const folder = base !== roots[0] || roots.length > 1 ? undefined : base === process.cwd() ? "" : basename(base);
  const languages = languagesOf(
    files.map(({ path }) => path),
    options.added,
  );
  const sources = files.map(({ path, origin }, index) => {
    const bytes = reading(origin, () => fs.readFileSync(onDisk(origin)));
    return sourceOf(relative(base, path), bytes, options.lang ?? languages[index]);
  });
  const paths = [...origins.keys()];
  const modes = new Map(files.map(({ path, stat }) => [relative(base, path), (stat.mode & 0o777) | 0o200]));
  return {
    sources,
    layout: {
      base,
      roots,
      paths,
      folder,
      leavings: leavings.filter((path) => !roots.some((root) => isWithin(path, root))),
    },
    paths,
    modes,
    registry: registryWith(options.added ?? []),
  };
}

export const filesOf = (sources: Sources, modes?: Inputs["modes"]): OutputFile[] =>
  sources.map((source) => ({ path: source.path, bytes: bytesOf(source), mode: modes?.get(source.path) }));

/** Whether the sources quote a file's name, as an include or a line marker does. Its lines may then move into them. */
export function quotedIn(sources: Sources): (file: string) => boolean {
  const known = new Map<string, boolean>();
  return (file) => {
    const name = basename(file);
    if (!known.has(name)) known.set(name, name !== "" && sources.some(({ text }) => text.includes(`${name}"`)));
    return known.get(name) === true;
  };
}

/** Whether each word of `best` that has not been renamed lies in `rejected` in the same order. */
export function covers(rejected: Sources, best: Sources): boolean {
  return best.every(({ path, text, renames }) => {
    const other = rejected.find((file) => file.path === path)?.text ?? "";
    const renamed = new Set(renames.map(([, now]) => now));
    let at = 0;
    return (text.match(/\w+|\S/g) ?? []).every((word) => {
      if (renamed.has(word)) return true;
      const found = other.indexOf(word, at);
      at = found + word.length;
      return found >= 0;
    });
  });
}

/**
 * The sources that a saved result is of. What was renamed on the way is not saved, so any word of the `failure` that a
 * file has lost may now be any of its short names.
 */
export function restored(originals: Sources, saved: readonly OutputFile[], failure = ""): Sources {
  const wordsOf = (text: string): Set<string> => new Set(text.match(/[A-Za-z_$][\w$]*/g));
  return originals.flatMap(({ path, language, text: before }) => {
    const file = saved.find((other) => other.path === path);
    if (!file) return [];
    const source = sourceOf(path, file.bytes, language);
    const words = wordsOf(source.text);
    const lost = [...wordsOf(failure)].filter((word) => !words.has(word) && before.includes(word));
    const short = [...words].filter((word) => /^[A-Za-z]\d?$/.test(word));
    return { ...source, renames: lost.flatMap((from) => short.map((to) => [from, to] as const)) };
  });
}
