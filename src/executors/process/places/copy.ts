// A true copy of the user's project for each job, which is put back as it was after each run.
import * as fs from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import { ifPossible, isWithin, linkStatOf, namesIn, outermost, statOf, targetOf } from "../../../inputs/paths.js";
import { codeOf } from "../../../report/errors.js";
import { inRegExp } from "../../../report/text.js";
import { onDisk } from "../../../text/file-names.js";
import { carryOver } from "../carry-over.js";
import { copyFile, makeFolderLike, writeFile } from "../copying.js";
import { FolderLog } from "../folder-log.js";
import { remove } from "../remove.js";
import type { Scratch } from "../scratch.js";
import type { View } from "../view/view.js";
import { type Extent, extentOf, type Item } from "./extent.js";
import { type Candidate, Contents, type Lend, type Project } from "./place.js";

/** Copying can take long, and heartbeats and signals are heard after this many files. */
const FILES_PER_TURN = 500;
const FOLDER = "folder";

/** Differs once a run has changed what is at a path. What lies in a folder has stamps of its own. */
function stampOf(path: string): string | undefined {
  const stat = linkStatOf(path);
  return (
    stat && (stat.isDirectory() ? `${FOLDER} ${stat.mode}` : `${stat.mode} ${stat.ino} ${stat.size} ${stat.mtimeMs}`)
  );
}

class Copy {
  readonly #contents: Contents;
  readonly #log: FolderLog;
  /** What is in place. */
  readonly #stamps = new Map<string, string | undefined>();
  /** What of the extent is not. */
  readonly #lacking: Set<string>;

  constructor(
    readonly root: string,
    private readonly extent: Extent,
    private readonly project: Project,
    private readonly writable: readonly string[],
  ) {
    this.#contents = new Contents(project.hidden);
    this.#log = new FolderLog(root, "changes");
    this.#lacking = new Set(extent.items.keys());
  }

  #makeFolder(folder: string): void {
    if (this.#stamps.has(folder)) return;
    for (const made of makeFolderLike(this.root, folder)) {
      this.#log.watch(made);
      this.#stamps.set(made, stampOf(this.root + made));
    }
  }

  #make(path: string, write: (place: string) => void): void {
    this.#makeFolder(dirname(path));
    if (this.#stamps.has(path)) this.#remove(path);
    write(this.root + path);
    this.#stamps.set(path, stampOf(this.root + path));
  }

  #link(path: string, target: string): void {
    this.#make(path, (place) => fs.symlinkSync(onDisk(target), onDisk(place)));
  }

  /** A link that leads into the project leads into the copy. Any other leads where it did. */
  #bent(path: string, target: string): string {
    const isCopied = (place: string): boolean =>
      this.extent.items.has(place) || this.extent.tops.some((top) => isWithin(top, place));
    const [named, real] = [resolve(dirname(path), target), targetOf(path)];
    if (isCopied(named)) return isAbsolute(target) ? this.root + named : target;
    return real !== path && isCopied(real) ? this.root + real : named;
  }

  #furnish(path: string, item: Item): void {
    try {
      if (item === "folder") this.#makeFolder(path);
      else if (item === "file") this.#make(path, (place) => copyFile(path, place));
      else this.#link(path, this.#bent(path, item.target));
    } catch (error) {
      // A file that has gone, or cannot be read, is no use to the command either.
      if (!["ENOENT", "EACCES"].includes(codeOf(error) ?? "")) throw error;
    }
  }

  /** Removes a path, and notes that what lay there has to be made again. Returns the paths that have gone. */
  #remove(top: string): string[] {
    remove(onDisk(this.root + top));
    const isFolder = this.#stamps.get(top)?.startsWith(FOLDER);
    const gone = [top, ...(isFolder ? [...this.#stamps.keys()].filter((path) => path.startsWith(`${top}/`)) : [])];
    for (const path of gone) {
      this.#stamps.delete(path);
      if (this.extent.items.has(path)) this.#lacking.add(path);
    }
    return gone;
  }

  async hold(candidate: Candidate, signal: AbortSignal): Promise<void> {
    const { toWrite, toHide, toRestore } = this.#contents.moveTo(candidate);
    for (const path of [...toHide, ...toRestore]) if (this.#stamps.has(path)) this.#remove(path);
    for (const file of toWrite) this.#make(file.path, (place) => writeFile(place, file));
    let made = 0;
    for (const path of this.#lacking) {
      if (this.#contents.covers(path)) continue;
      this.#furnish(path, this.extent.items.get(path) as Item);
      this.#lacking.delete(path);
      if (++made % FILES_PER_TURN === 0) await nextTurnOfEventLoop(undefined, { signal });
    }
    const { cwd, outputs } = this.project;
    for (const folder of [cwd, ...outputs.map((path) => dirname(path)).filter(statOf)]) this.#makeFolder(folder);
    for (const path of this.writable) {
      if (this.#stamps.has(dirname(path)) && !this.#stamps.has(path) && statOf(path)) this.#link(path, path);
    }
    this.#log.take();
  }

  /** Every path that is in place, or that a folder in place lists. */
  #everyPath(): string[] {
    const listed = ([path, stamp]: [string, string | undefined]): string[] =>
      (stamp?.startsWith(FOLDER) && ifPossible(() => namesIn(this.root + path).map((name) => join(path, name)))) || [];
    return [...this.#stamps.keys(), ...[...this.#stamps].flatMap(listed)];
  }

  /** Removes what a run has added or changed, and lists it. */
  sweep(): string[] {
    const touched = this.#log.take();
    // A folder that was made anew looks the same, and is no longer watched.
    const hasChanged = (path: string): boolean =>
      this.#stamps.get(path) !== stampOf(this.root + path) ||
      (touched !== undefined && this.#stamps.get(path)?.startsWith(FOLDER) === true);
    const changed = outermost([...(touched ?? this.#everyPath())].filter(hasChanged));
    for (const path of changed) {
      if (this.writable.includes(path)) carryOver(this.root + path, path);
      this.#contents.forget(this.#remove(path));
    }
    return changed.filter((path) => !this.writable.includes(path));
  }

  /** A command's words, with each absolute path into the project leading into the copy. */
  readonly bend = (argv: readonly string[]): string[] => {
    const { cwd } = this.project;
    const tops = this.extent.tops.map(inRegExp).join("|");
    const intoProject = new RegExp(`(?<=^|[^\\w./-]|(?:^|\\s)-\\w+)(?:${tops || "(?!)"})(?![\\w.-])`, "g");
    // A compiled tool is not sent to a worker, and need not lie in a part that is copied.
    const [tool = ""] = argv;
    const path = resolve(cwd, tool);
    const isLeftOut =
      tool.includes("/") && !this.#contents.covers(path) && !this.extent.items.has(path) && !statOf(this.root + path);
    const bent = argv.map((word) => word.replace(intoProject, (top) => this.root + top));
    return isLeftOut ? bent.with(0, path) : bent;
  };
}

/** Lends a copy of the project with the candidate in it. A `view` may still protect what lies outside. */
export function copies(scratch: Scratch, project: Project, writable: readonly string[], view: View | undefined): Lend {
  const extent = extentOf(project, [...project.hidden, ...writable, scratch.path]);
  const idle: Copy[] = [];
  return async (candidate, signal, use) => {
    const copy = idle.pop() ?? new Copy(scratch.newPath("copy"), extent, project, writable);
    const { root, bend } = copy;
    try {
      await copy.hold(candidate, signal);
    } catch (error) {
      // One that was only called off is whole as far as it goes.
      if (signal.aborted) idle.push(copy);
      else remove(root);
      throw signal.aborted ? signal.reason : error;
    }
    const running = use({ root, bend, view, own: [root] });
    await Promise.allSettled([running]);
    const changed = copy.sweep();
    idle.push(copy);
    const run = await running;
    const { written = [], warnings = [] } = run;
    return { ...run, written: [...written, ...changed], warnings: [...warnings, ...extent.warnings] };
  };
}
