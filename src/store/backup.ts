// True copies of a file or a folder, with its links, its permissions and its empty folders.
import * as fs from "node:fs";
import { join } from "node:path";
import { isPassedOver, linkStatOf, namesIn, ownFile, statOf } from "../inputs/paths.js";
import { onDisk } from "../text/file-names.js";
import { copyAccess } from "./access.js";

/** A named link to a folder is written through, so it is the folder that needs a copy. */
const topOf = (path: string): string => (statOf(path)?.isDirectory() ? `${path}/` : path);

const isCopied = (entry: fs.Stats | undefined): entry is fs.Stats =>
  entry !== undefined && (entry.isFile() || entry.isDirectory() || entry.isSymbolicLink());

const copiedIn = (folder: string): string[] =>
  namesIn(folder).filter((name) => !isPassedOver(join(folder, name)) && isCopied(linkStatOf(join(folder, name))));

const targetOf = (link: string): Buffer => fs.readlinkSync(onDisk(link), "buffer");

function isSame(a: string, b: string): boolean {
  const [first, second] = [linkStatOf(a), linkStatOf(b)];
  if (!first || first.mode !== second?.mode) return false;
  if (first.isSymbolicLink()) return targetOf(a).equals(targetOf(b));
  if (!first.isDirectory()) return fs.readFileSync(onDisk(a)).equals(fs.readFileSync(onDisk(b)));
  const names = copiedIn(a);
  return names.join("/") === copiedIn(b).join("/") && names.every((name) => isSame(join(a, name), join(b, name)));
}

export const hasCopyAt = (original: string, copy: string): boolean => isSame(topOf(original), copy);

function copyEntry(from: string, to: string): void {
  const entry = linkStatOf(from);
  // An editor's temporary file may have gone since its folder was listed.
  if (!entry) return;
  if (entry.isSymbolicLink()) {
    fs.symlinkSync(targetOf(from), onDisk(to));
    return;
  }
  if (entry.isDirectory()) {
    fs.mkdirSync(onDisk(to), { mode: fs.constants.S_IRWXU });
    for (const name of copiedIn(from)) copyEntry(join(from, name), join(to, name));
  } else {
    fs.copyFileSync(onDisk(from), onDisk(to));
    const fd = fs.openSync(onDisk(to), "r");
    fs.fsyncSync(fd);
    fs.closeSync(fd);
  }
  fs.utimesSync(onDisk(to), entry.atime, entry.mtime);
  copyAccess(entry, to);
}

/** The copy is whole, and on the disk itself, before it takes its name. */
export function copyWhole(from: string, to: string): void {
  const draft = ownFile(to, "new");
  const clear = (): void => fs.rmSync(onDisk(draft), { recursive: true, force: true });
  clear();
  try {
    copyEntry(topOf(from), draft);
    fs.renameSync(onDisk(draft), onDisk(to));
  } finally {
    clear();
  }
}
