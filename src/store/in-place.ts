import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { filesUnder, type Layout } from "../inputs/files.js";
import { ownFile, shortPath, statOf } from "../inputs/paths.js";
import { onDisk } from "../text/file-names.js";
import { checkWritable, moveAside, numbered, type Output, writing } from "./output.js";

/** Each lock takes a file descriptor, and a shell pattern can name thousands of inputs. */
const MOST_LOCKED = 64;

export const backupOf = (path: string): string => `${path}.orig`;

function sameContent(a: string, b: string): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  if (first?.isFile() && second?.isFile()) return fs.readFileSync(onDisk(a)).equals(fs.readFileSync(onDisk(b)));
  if (!first?.isDirectory() || !second?.isDirectory()) return false;
  const names = filesUnder(a);
  return names.join() === filesUnder(b).join() && names.every((name) => sameContent(join(a, name), join(b, name)));
}

/** Copies a file, or a folder's files. The copy is whole, and on the disk itself, before it takes its name. */
function copyWhole(from: string, to: string): void {
  const draft = ownFile(to, "new");
  const clear = (): void => fs.rmSync(onDisk(draft), { recursive: true, force: true });
  clear();
  try {
    for (const inner of statOf(from)?.isDirectory() ? filesUnder(from) : [""]) {
      fs.mkdirSync(onDisk(dirname(join(draft, inner))), { recursive: true });
      fs.copyFileSync(onDisk(join(from, inner)), onDisk(join(draft, inner)));
      const fd = fs.openSync(onDisk(join(draft, inner)), "r");
      fs.fsyncSync(fd);
      fs.closeSync(fd);
    }
    fs.renameSync(onDisk(draft), onDisk(to));
  } finally {
    clear();
  }
}

function backUp(root: string, isResumed: boolean): string[] {
  const backup = backupOf(root);
  if (sameContent(root, backup)) return [];
  if (isResumed && statOf(backup)) {
    // The backup is the original, and the input has been edited since the run stopped.
    if (!statOf(root)) return [];
    const name = numbered(root);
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
  return {
    path: shortPath(roots.length === 1 ? (roots[0] as string) : base),
    inputs: paths,
    top: base,
    home: named[0] as string,
    places: named.toSorted().slice(0, MOST_LOCKED),
    list: () => paths.filter(statOf),
    claim: (isOurs) => (isOurs ? [] : named.flatMap((root) => backUp(root, isResumed))),
    placeOf: (inner) => join(base, inner),
  };
}
