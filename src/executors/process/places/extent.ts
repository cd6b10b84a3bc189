// What a copy of the user's project holds, where the system allows no view of the project itself.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import {
  ifPossible,
  isWithin,
  linkStatOf,
  namesIn,
  outermost,
  shortPath,
  statOf,
  VERSION_CONTROL,
} from "../../../inputs/paths.js";
import { count } from "../../../report/text.js";
import { nameOf, onDisk } from "../../../text/file-names.js";
import { sharedFolders } from "../view/plan.js";
import type { Project } from "./place.js";

/** What is at a path. Of a link, its text is kept. */
export type Item = "folder" | "file" | { readonly target: string };

export interface Extent {
  /** By absolute path, parents first. */
  readonly items: ReadonlyMap<string, Item>;
  /** The files and folders that are there whole, so that a path into them can lead to the copy. */
  readonly tops: readonly string[];
  readonly warnings: readonly string[];
}

/** Each job has a copy. This much takes about a minute to make. */
const MOST = { items: 300_000, bytes: 4 * 2 ** 30 };
/** A repository or a workspace starts where one of these lies. */
const TOP_MARKS = [...VERSION_CONTROL, "package.json"];

/** The home folder, a temporary one, or one above those. */
const holdsMoreThanProjects = (folder: string): boolean => sharedFolders().some((shared) => isWithin(folder, shared));

/** The top of the repository or workspace in which a folder lies, or else the folder itself. */
export function projectTop(folder: string): string {
  let top = folder;
  for (let above = folder; !holdsMoreThanProjects(above); above = dirname(above)) {
    if (TOP_MARKS.some((name) => linkStatOf(join(above, name)))) top = above;
  }
  return top;
}

class Survey {
  readonly items = new Map<string, Item>();
  #bytes = 0;

  constructor(private readonly skipped: ReadonlySet<string>) {}

  /** Adds what is at a path, so many folders deep. If that is too much it adds nothing, and returns false. */
  add(top: string, depth = Number.POSITIVE_INFINITY): boolean {
    const found = new Map<string, Item>();
    let bytes = this.#bytes;
    const queue: [string, number][] = [[top, depth]];
    for (const [path, left] of queue) {
      const stat = this.skipped.has(path) ? undefined : linkStatOf(path);
      if (stat?.isSymbolicLink()) found.set(path, { target: nameOf(fs.readlinkSync(onDisk(path), "buffer")) });
      else if (stat?.isDirectory()) found.set(path, "folder");
      else if (stat?.isFile()) found.set(path, "file");
      if (stat?.isFile() && !this.items.has(path)) bytes += stat.size;
      const names = (stat?.isDirectory() && left > 0 && ifPossible(() => namesIn(path))) || [];
      for (const name of names) queue.push([join(path, name), left - 1]);
      if (bytes > MOST.bytes || this.items.size + queue.length > MOST.items) return false;
    }
    for (const [path, item] of found) this.items.set(path, item);
    this.#bytes = bytes;
    return true;
  }
}

function shallowWarning(folder: string): string {
  const why = holdsMoreThanProjects(folder)
    ? "is no project's own folder"
    : `holds over ${count(MOST.items, "file")} or ${MOST.bytes / 2 ** 30} GB`;
  return `${shortPath(folder)} ${why}, so its copy has only the files beside the input and what the command names.`;
}

/** `skipped` is not copied. */
export function extentOf({ folders, named, outputs }: Project, skipped: readonly string[]): Extent {
  const survey = new Survey(new Set(skipped));
  const addWhole = (path: string): boolean => !holdsMoreThanProjects(path) && survey.add(path);
  const whole = outermost(folders.map(projectTop)).filter(addWhole);
  const isCopied = (path: string): boolean => whole.some((top) => isWithin(top, path));
  for (const path of [...folders, ...named, ...outputs]) {
    if (!isCopied(path) && (!statOf(path) || addWhole(path))) whole.push(path);
  }
  const shallow = folders.filter((folder) => !isCopied(folder));
  for (const folder of shallow) survey.add(folder, 1);
  return { items: survey.items, tops: outermost(whole), warnings: shallow.map(shallowWarning) };
}
