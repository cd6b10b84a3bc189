import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Run } from "../../failures/run.js";
import { namesIn } from "../../inputs/paths.js";
import { codeOf } from "../../report/errors.js";
import { onDisk } from "../../text/file-names.js";
import { remove } from "./remove.js";
import type { Scratch } from "./scratch.js";

/** What to put at each absolute path, parents first. */
export type Plan = ReadonlyMap<string, "folder" | "copy" | "link">;

/** Where to copy a file from, if not from its own path. */
type Origins = ReadonlyMap<string, string>;

/** For each path of a plan that is in place, what shows that a run has left it alone. */
type Stamps = Map<string, string>;

const FOLDER = "folder";

function stampOf(path: string): string {
  const stat = fs.lstatSync(onDisk(path));
  return stat.isDirectory() ? `${FOLDER} ${stat.mode}` : `${stat.mode} ${stat.ino} ${stat.size} ${stat.mtimeMs}`;
}

/** Removes what a run has added or changed under `folder`, and lists it. Notes the rest in `intact`. */
function sweep(root: string, folder: string, stamps: Stamps, intact: Stamps): string[] {
  return namesIn(root + folder).flatMap((name) => {
    const path = join(folder, name);
    const stamp = stamps.get(path);
    if (stamp === undefined || stamp !== stampOf(root + path)) {
      remove(onDisk(root + path));
      return [path];
    }
    intact.set(path, stamp);
    return stamp.startsWith(FOLDER) ? sweep(root, path, stamps, intact) : [];
  });
}

function copy(from: string, to: string): void {
  fs.copyFileSync(onDisk(from), onDisk(to), fs.constants.COPYFILE_FICLONE);
  // `make` goes by these times, and any write then shows as a new one.
  const { atime, mtime } = fs.statSync(onDisk(from));
  fs.utimesSync(onDisk(to), atime, mtime);
}

/** Puts in place what the plan has and `stamps` lacks. */
function furnish(root: string, plan: Plan, origins: Origins, stamps: Stamps): void {
  for (const [path, kind] of plan) {
    if (stamps.has(path) || dirname(path) === path) continue;
    try {
      if (kind === "folder") fs.mkdirSync(onDisk(root + path));
      else if (kind === "link") fs.symlinkSync(onDisk(path), onDisk(root + path));
      else copy(origins.get(path) ?? path, root + path);
      stamps.set(path, stampOf(root + path));
    } catch (error) {
      // A file that has gone, or cannot be read, is no use to the command either.
      if (!["ENOENT", "EACCES"].includes(codeOf(error) ?? "")) throw error;
    }
  }
}

/** Lends a folder that holds exactly what was planned, each absolute path under `root`. */
export type Lend = (use: (root: string) => Promise<Run>) => Promise<Run>;

/** Fresh folders for runs. Copying is slow, so a used one is put back as it was and given a new name. */
export function freshFolders(scratch: Scratch, plan: Plan, origins: Origins): Lend {
  const idle: { readonly root: string; readonly stamps: Stamps }[] = [];
  const takeBack = (root: string, stamps: Stamps): string[] => {
    try {
      const intact = new Map();
      const written = sweep(root, "/", stamps, intact);
      idle.push({ root, stamps: intact });
      return written;
    } catch {
      remove(root);
      return [];
    }
  };
  return async (use) => {
    const root = scratch.newPath("run");
    const used = idle.pop();
    if (used) fs.renameSync(onDisk(used.root), onDisk(root));
    else fs.mkdirSync(onDisk(root));
    const stamps = used?.stamps ?? new Map();
    furnish(root, plan, origins, stamps);
    const run = use(root);
    await Promise.allSettled([run]);
    const written = takeBack(root, stamps);
    return { ...(await run), written };
  };
}
