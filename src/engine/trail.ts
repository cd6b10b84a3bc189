import type { OutputFile } from "../text/source.js";
import type { Task } from "./task.js";

export interface Known<Candidate> {
  readonly candidate: Candidate;
  readonly hash: string;
  readonly size: number;
}

/** Where the best result is kept, as the engine sees it. */
export interface ResultStore {
  /** The size of the result, once there is one. */
  readonly size: number | undefined;
  /** An earlier call has left a result that the search has yet to reach. Until then nothing is written. */
  readonly isCatchingUp: boolean;
  save(hash: string, size: number, files: () => readonly OutputFile[]): void;
  /** Writes another form of the last result, which a resumed call does not have to reach. */
  touchUp(size: number, files: () => readonly OutputFile[]): void;
  /** To replay the earlier call would keep the user waiting. */
  readonly isFarBehind: boolean;
  /** Where the earlier call's search began, if that was not the original. */
  readonly start: readonly OutputFile[] | undefined;
  /** Those of the paths that the earlier call's result has, if it is as that call left it. */
  earlier(paths: readonly string[]): readonly OutputFile[] | undefined;
  /** Those of the paths that the result has, if the user has changed it, and it may now be smaller. */
  edited(paths: readonly string[]): readonly OutputFile[] | undefined;
  /** The replay goes on from `start`. */
  skipToStart(): void;
  /** Nothing more is replayed. The search begins anew from those files, or without them leaves the earlier result aside. */
  startAnew(from: readonly OutputFile[] | undefined): void;
}

/** Hears of each gain. */
export interface Gains {
  unit: string;
  gained(pass: string, amount: number): void;
  kept(pass: string, gain: number): void;
  reached(size: number, preview: (() => string) | undefined): void;
}

/** The most that a list of candidates may hold in memory, by `size`. */
export const MOST_HELD = 2 ** 23;

export const totalSize = (list: readonly Known<unknown>[]): number => list.reduce((sum, { size }) => sum + size, 0);

/** The results of a reduction so far. The best one is saved at every moment, and the others are there to go back to. */
export class Trail<Candidate> {
  readonly original: Known<Candidate>;
  /** Results since the original, oldest first. */
  results: Known<Candidate>[] = [];
  /** The result of an earlier search. It holds the bug, and stays on disk until this search does as well. */
  standing: Known<Candidate> | undefined;
  #isSaved = false;

  constructor(
    private readonly task: Task<Candidate>,
    private readonly store: ResultStore,
    private readonly gains: Gains,
  ) {
    this.original = this.know(task.original);
  }

  know(candidate: Candidate): Known<Candidate> {
    return { candidate, hash: this.task.hash(candidate), size: this.task.size(candidate) };
  }

  /** Where the current search has got to. */
  get latest(): Known<Candidate> {
    return this.results.at(-1) ?? this.original;
  }

  get best(): Known<Candidate> {
    const { standing, latest } = this;
    return standing && standing.size < latest.size ? standing : latest;
  }

  save(): void {
    const { candidate, hash, size } = this.best;
    const { files, preview } = this.task;
    this.store.save(hash, size, () => files?.(candidate) ?? []);
    this.gains.reached(size, preview && (() => preview(candidate)));
    this.task.onBest?.(candidate);
    this.#isSaved = true;
  }

  saveOriginal(): void {
    if (!this.#isSaved) this.save();
  }

  keep(known: Known<Candidate>, pass: string): void {
    const before = this.best;
    this.results.push(known);
    if (totalSize(this.results) > MOST_HELD)
      this.results = this.results.filter((_, index, all) => (all.length - index) % 2);
    if (this.best === before) return;
    this.gains.kept(pass, before.size - this.best.size);
    this.save();
  }

  /** Ends on another form of the best result, which may be larger. */
  touchUp(known: Known<Candidate>): void {
    const { files, preview } = this.task;
    [this.results, this.standing] = [[known], undefined];
    this.store.touchUp(known.size, () => files?.(known.candidate) ?? []);
    this.gains.reached(known.size, preview && (() => preview(known.candidate)));
  }

  /** Forgets all but the first `count` results. */
  goBack(count: number, pass: string): void {
    const lost = this.best.size;
    this.results.length = count;
    this.gains.gained(pass, lost - this.best.size);
    this.save();
  }
}
