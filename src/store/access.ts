// Who may read what Coppice writes: never anyone who cannot read the inputs.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { isWithin, realPath, statOf } from "../inputs/paths.js";
import { nameOf, onDisk } from "../text/file-names.js";

/** The most permissions that a file or folder may have at a place. */
export type Audience = (place: string) => number;

const PERMISSIONS = { all: 0o777, owner: 0o700, group: 0o070 };
/** What the group and all others need, to read a file and to look into a folder. */
const OPEN = { file: 0o044, folder: 0o055 };

/** For what is made of something that has no permissions to go by, such as a login or the environment. */
export const OWNER_ALONE: Audience = () => PERMISSIONS.owner;

function isClosed(path: string): boolean {
  const stat = statOf(path);
  const needed = stat?.isDirectory() ? OPEN.folder : OPEN.file;
  return stat !== undefined && (stat.mode & needed) !== needed;
}

/** The inputs, what their links lead to, and every folder on the way to either. */
function waysTo(inputs: readonly string[]): string[] {
  const ways = new Set<string>();
  for (const input of inputs.filter(statOf)) {
    const target = nameOf(fs.realpathSync.native(onDisk(input), "buffer"));
    for (const end of target === input ? [input] : [target, realPath(input)]) {
      for (let path = end; !ways.has(path); path = dirname(path)) ways.add(path);
    }
  }
  return [...ways];
}

/**
 * Text moves between files, so one closed input closes all that is made of them. A closed folder does not count where
 * it holds the place too, since it then keeps the same people out.
 */
export function audienceOf(inputs: readonly string[]): Audience {
  const closed = waysTo(inputs).filter(isClosed);
  return (place) =>
    closed.every((path) => isWithin(path, dirname(realPath(place)))) ? PERMISSIONS.all : PERMISSIONS.owner;
}

/** Gives a copy the owner, the group and the permissions of its model, as far as this user may. */
export function copyAccess({ uid, gid, mode }: fs.Stats, copy: string): void {
  let allowed = PERMISSIONS.all;
  try {
    fs.chownSync(onDisk(copy), process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // The copy stays in another group, which is not to get the rights of the model's.
    allowed &= ~PERMISSIONS.group;
  }
  try {
    fs.chmodSync(onDisk(copy), mode & allowed);
  } catch {
    // Some file systems have no permissions to set.
  }
}
