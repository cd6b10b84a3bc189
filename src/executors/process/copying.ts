// Makes files and folders that a command cannot tell from the user's.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { ifPossible, linkStatOf, statOf } from "../../inputs/paths.js";
import { onDisk } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";

/** A file of a candidate. With a time, it is as the user has it, and what was built from it need not be built again. */
export interface PlacedFile extends OutputFile {
  readonly mtimeMs?: number | undefined;
}

/** Builds go by these times. */
const setTime = (path: string, mtimeMs: number): void => fs.utimesSync(onDisk(path), mtimeMs / 1000, mtimeMs / 1000);

export function copyFile(from: string, to: string): void {
  fs.copyFileSync(onDisk(from), onDisk(to), fs.constants.COPYFILE_FICLONE);
  setTime(to, fs.statSync(onDisk(from)).mtimeMs);
}

export function writeFile(path: string, { bytes, mode, mtimeMs }: Omit<PlacedFile, "path">): void {
  fs.writeFileSync(onDisk(path), bytes, { mode });
  if (mtimeMs !== undefined) setTime(path, mtimeMs);
}

/** Makes a folder under `root`, and those above it, with the modes and owners of the real ones. Returns the new ones. */
export function makeFolderLike(root: string, folder: string): string[] {
  const place = root + folder;
  if (linkStatOf(place)) return [];
  const made = folder === "/" ? [] : makeFolderLike(root, dirname(folder));
  fs.mkdirSync(onDisk(place));
  const real = folder === "/" ? undefined : statOf(folder);
  // Its owner has to fill it.
  if (real) fs.chmodSync(onDisk(place), real.mode | 0o700);
  if (real && process.getuid?.() === 0) ifPossible(() => fs.chownSync(onDisk(place), real.uid, real.gid));
  return [...made, folder];
}
