import { extname, join, relative } from "node:path";
import type { Layout } from "../inputs/files.js";
import { isWithin, shortPath, statOf } from "../inputs/paths.js";
import { audienceOf } from "./access.js";
import { copyWhole, hasCopyAt } from "./backup.js";
import { checkWritable, contentsOf, moveAside, numbered, type Output, writing } from "./output.js";

/** Each lock takes a file descriptor, and a shell pattern can name thousands of inputs. */
const MOST_LOCKED = 64;

export const backupOf = (path: string): string => `${path}.orig`;

/** The first free name of `a.edited.1.c`, `a.edited.2.c` and so on. By that word a later call knows it for no input. */
function editedName(root: string): string {
  const extension = statOf(root)?.isDirectory() ? "" : extname(root);
  return numbered(`${root.slice(0, root.length - extension.length)}.edited${extension}`, extension);
}

function backUp(root: string, isResumed: boolean): string[] {
  const backup = backupOf(root);
  if (hasCopyAt(root, backup)) return [];
  if (isResumed && statOf(backup)) {
    // The backup is the original, and the input has been edited since the run stopped.
    if (!statOf(root)) return [];
    const name = editedName(root);
    writing(name, () => copyWhole(root, name));
    return [`Kept the edited ${root} as ${name}.`];
  }
  const notes = moveAside(backup);
  writing(backup, () => copyWhole(root, backup));
  return [...notes, `The original is kept as ${backup}.`];
}

/** A result that replaces the inputs. Each file or folder that the user named is first copied to `NAME.orig`. */
export function inPlaceOutput({ base, roots, paths }: Layout, isResumed: boolean): Output {
  const named = roots.map(shortPath);
  for (const root of named) checkWritable(backupOf(root));
  const rootOf = (path: string): string => roots.find((root) => isWithin(root, path)) ?? path;
  const backedUp = (path: string): string => join(backupOf(rootOf(path)), relative(rootOf(path), path));
  const list = (): string[] => paths.filter(statOf);
  return {
    path: shortPath(roots.length === 1 ? (roots[0] as string) : base),
    inputs: paths,
    audience: audienceOf(isResumed ? [...paths, ...paths.map(backedUp)] : paths),
    inPlace: { found: contentsOf(list()), backedUp },
    top: base,
    home: named[0] as string,
    places: named.toSorted().slice(0, MOST_LOCKED),
    list,
    claim: (isOurs) => (isOurs ? [] : named.flatMap((root) => backUp(root, isResumed))),
    placeOf: (inner) => join(base, inner),
    shelfFor: (path) => ({ root: rootOf(path), name: editedName(rootOf(path)) }),
  };
}
