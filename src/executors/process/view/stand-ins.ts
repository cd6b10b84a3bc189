// Without root's rights, an overlay cannot write to what has another owner or group, nor show a folder that has mounts in
// it. Copies that are the user's own stand in for those.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { ifPossible, linkStatOf } from "../../../inputs/paths.js";
import { nameOf, onDisk } from "../../../text/file-names.js";
import { copyFile, makeFolderLike } from "../copying.js";

/** The copies are held in memory. A project that needs more is copied to the disk instead. */
const MOST_BYTES = 2 ** 29;
/** A project is searched in a fraction of this. A whole home folder may not be, and is not worth the wait. */
const SEARCH_MS = 2000;

/** What the user may write in these folders though it has another owner or group, or nothing if that is too much. */
export function foreignPathsIn(folders: readonly string[]): string[] | undefined {
  if (folders.length === 0) return [];
  const isForeign = ["(", "!", "-uid", `${process.getuid?.()}`, "-o", "!", "-gid", `${process.getgid?.()}`, ")"];
  const words = [...folders, ...isForeign, "(", "-type", "f", "-o", "-type", "d", ")", "-writable", "-print0"];
  const { stdout } = spawnSync("find", words, { timeout: SEARCH_MS, maxBuffer: MOST_BYTES, encoding: "latin1" });
  const paths = (stdout?.match(/[^\0]+(?=\0)/g) ?? []).map((bytes) => nameOf(Buffer.from(bytes, "latin1")));
  return paths.reduce((sum, path) => sum + (linkStatOf(path)?.size ?? 0), 0) <= MOST_BYTES ? paths : undefined;
}

/** Puts a stand-in for each path into a layer. Where something is `mounted`, an empty one is enough. */
export function placeStandIns(layer: string, paths: readonly string[], mounted: ReadonlySet<string>): void {
  for (const path of paths) {
    const stat = linkStatOf(path);
    makeFolderLike(layer, stat?.isDirectory() ? path : dirname(path));
    ifPossible(() => {
      if (stat?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(onDisk(path), "buffer"), onDisk(layer + path));
      else if (stat?.isFile() && !mounted.has(path)) copyFile(path, layer + path);
      else if (!stat?.isDirectory()) fs.writeFileSync(onDisk(layer + path), "");
    });
  }
}
