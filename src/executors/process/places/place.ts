// A place is where one run finds its candidate. A script has a fresh folder. A command has the user's project: through a
// view where the system allows one, and otherwise as a copy.

import type { Run } from "../../../failures/run.js";
import { liesUnder } from "../../../inputs/paths.js";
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
  /** What else it must not see, such as a file that an earlier candidate had, which `--in-place` has put on the user's disk. */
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
  readonly #hidden: ReadonlySet<string>;
  /** Nothing before the first candidate. */
  #dropped: ReadonlySet<string> | undefined;

  constructor(hidden: readonly string[]) {
    this.#hidden = new Set(hidden);
  }

  /** Whether the user's own file has no business at a path. */
  covers(path: string): boolean {
    const dropped = this.#dropped ?? new Set();
    return this.#files.has(path) || this.#hidden.has(path) || dropped.has(path) || liesUnder(dropped, path);
  }

  /** A run has changed what lay there. */
  forget(paths: readonly string[]): void {
    for (const path of paths) this.#files.delete(path);
  }

  moveTo(candidate: Candidate): Changes {
    const { files } = candidate;
    const [before, now] = [this.#files, new Map(files.map((file) => [file.path, file]))];
    const [earlier, dropped] = [this.#dropped, new Set(candidate.dropped)];
    const turned = [...dropped, ...(earlier ?? this.#hidden)].filter(
      (path) => !earlier || earlier.has(path) !== dropped.has(path),
    );
    // A folder that shows again must not bring back the inputs in it.
    const reopened = new Set(turned.filter((path) => earlier?.has(path)));
    const within = reopened.size === 0 ? [] : [...this.#hidden, ...dropped].filter((path) => liesUnder(reopened, path));
    const changed = [...new Set([...turned, ...within, ...before.keys()])].filter(
      (path) => !now.has(path) && !liesUnder(dropped, path),
    );
    // A folder comes before what lies in it.
    changed.sort((a, b) => a.length - b.length);
    const isHidden = (path: string): boolean => this.#hidden.has(path) || dropped.has(path);
    [this.#files, this.#dropped] = [now, dropped];
    return {
      toWrite: files.filter((file) => !isSame(before.get(file.path), file)),
      toHide: changed.filter(isHidden),
      toRestore: changed.filter((path) => !isHidden(path)),
    };
  }
}
