// Keeps what the user saves into a result, or into an input that is reduced in place, while Coppice writes there too.
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { linkStatOf, ownFile, shortPath } from "../inputs/paths.js";
import { onDisk } from "../text/file-names.js";
import { OWNER_ALONE } from "./access.js";
import { contentAt, type Output } from "./output.js";

/** A second name for the file also catches what is written to it until the moment that it loses the first. */
function hold(path: string, held: string): void {
  fs.rmSync(onDisk(held), { force: true });
  try {
    fs.linkSync(onDisk(path), onDisk(held));
  } catch {
    // Not every file system has hard links.
    fs.copyFileSync(onDisk(path), onDisk(held));
  }
}

export class Edits {
  /** The latest numbered name of each file or folder that has been edited. */
  private readonly shelves = new Map<string, string>();

  constructor(
    private readonly output: Output,
    /** Whether that content at that path is what Coppice has read or written. */
    private readonly isKnown: (path: string, content: string | undefined) => boolean,
    private readonly say: (text: string) => void,
  ) {}

  /** Replaces or removes a file by `change`. If the file turns out to have been edited, it is kept. */
  readonly guard = (path: string, change: () => void): void => {
    // A link holds no text, and what was saved through it stays where it is.
    if (!linkStatOf(path)?.isFile()) {
      change();
      return;
    }
    const held = ownFile(path, "old");
    hold(path, held);
    try {
      change();
    } finally {
      if (this.isKnown(path, contentAt(held))) fs.rmSync(onDisk(held));
      else this.keep(path, held);
    }
  };

  /** The edits of a folder's files share a numbered folder, until one of them is edited again. */
  private placeFor(path: string): string {
    const { root, name } = this.output.shelfFor(path);
    const placeOn = (shelf: string): string => join(shelf, relative(root, path));
    const latest = this.shelves.get(root);
    if (latest !== undefined && !linkStatOf(placeOn(latest))) return placeOn(latest);
    this.shelves.set(root, name);
    return placeOn(name);
  }

  private keep(path: string, held: string): void {
    const place = this.placeFor(path);
    fs.mkdirSync(onDisk(dirname(place)), { recursive: true, mode: OWNER_ALONE(place) });
    // The numbered name may lie on another file system.
    fs.copyFileSync(onDisk(held), onDisk(place), fs.constants.COPYFILE_EXCL);
    fs.rmSync(onDisk(held));
    this.say(`${shortPath(path)} was edited during the run. What was saved there is kept as ${shortPath(place)}.`);
  }
}
