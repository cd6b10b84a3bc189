// A place is where one run finds its candidate. A script has a fresh folder. A command has the user's project: through a
// view where the system allows one, and otherwise as a copy.
import type { Run } from "../../../failures/run.js";
import type { PlacedFile } from "../copying.js";
import type { Launch } from "../launch.js";

/** The user's files around a command's candidate. All paths are absolute, with no link in their folders. */
export interface Project {
  readonly cwd: string;
  /** The current folder, and those of the inputs. */
  readonly folders: readonly string[];
  /** What a run sees only where its candidate has it: the inputs, and what Coppice itself writes. */
  readonly hidden: readonly string[];
  /** What the command's words name by a relative path. */
  readonly named: readonly string[];
  /** What the command's words name that it may write. */
  readonly outputs: readonly string[];
}

export interface Candidate {
  readonly files: readonly PlacedFile[];
  /** Files that earlier candidates had, and this one lacks. Under `--in-place` they may be on the user's disk by now. */
  readonly dropped: readonly string[];
}

export interface Place extends Pick<Launch, "view" | "own"> {
  /** What `ROOT` stands for. */
  readonly root: string;
  /** The command's words as they must be there, if they differ. */
  readonly bend?: (argv: readonly string[]) => readonly string[];
}

/** Lends a place that holds the candidate, and nothing that an earlier run has written. */
export type Lend = (candidate: Candidate, signal: AbortSignal, use: (place: Place) => Promise<Run>) => Promise<Run>;

const isSame = (a: PlacedFile | undefined, b: PlacedFile): boolean =>
  a !== undefined && a.mode === b.mode && a.mtimeMs === b.mtimeMs && Buffer.compare(a.bytes, b.bytes) === 0;

export interface Changes {
  readonly toWrite: readonly PlacedFile[];
  readonly toHide: readonly string[];
  /** These are the user's own again. */
  readonly toRestore: readonly string[];
}

/** What of a candidate lies in a place. A place is used again, and most of its files are then the same. */
export class Contents {
  #files = new Map<string, PlacedFile>();
  readonly #hidden: Set<string>;
  /** Hidden paths that the place may still show. */
  #unhidden: readonly string[];

  constructor(hidden: readonly string[]) {
    [this.#hidden, this.#unhidden] = [new Set(hidden), hidden];
  }

  /** Whether the user's own file has no business at a path. */
  covers(path: string): boolean {
    return this.#files.has(path) || this.#hidden.has(path);
  }

  /** A run has changed what lay there. */
  forget(paths: readonly string[]): void {
    for (const path of paths) this.#files.delete(path);
  }

  moveTo({ files, dropped }: Candidate): Changes {
    const [before, now] = [this.#files, new Map(files.map((file) => [file.path, file]))];
    const newlyHidden = dropped.filter((path) => !this.#hidden.has(path));
    for (const path of newlyHidden) this.#hidden.add(path);
    const gone = [...new Set([...this.#unhidden, ...newlyHidden, ...before.keys()])].filter((path) => !now.has(path));
    [this.#files, this.#unhidden] = [now, []];
    return {
      toWrite: files.filter((file) => !isSame(before.get(file.path), file)),
      toHide: gone.filter((path) => this.#hidden.has(path)),
      toRestore: gone.filter((path) => !this.#hidden.has(path)),
    };
  }
}
