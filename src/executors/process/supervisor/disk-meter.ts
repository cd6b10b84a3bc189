// Watches what a run writes. Free space is cheap to read, so its files are added up only once enough of that has gone.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible, linkStatOf, namesIn } from "../../../inputs/paths.js";

/** With less room than this, a disk is full. */
const LEAST_ROOM = 64 * 1024;
/** A run leaves this much of a disk to other programs and to the result, or half of what it found if that is less. */
const RESERVE = 2 ** 30;
/** The clock of a file system lags behind by a tick. */
const TICK_MS = 20;

function roomAt(path: string): number {
  const { bavail, bfree, bsize, blocks } = fs.statfsSync(path);
  return blocks === 0 ? Number.POSITIVE_INFINITY : bsize * (process.getuid?.() === 0 ? bfree : bavail);
}

export const noRoom = (): Error => Object.assign(new Error("no room"), { code: "ENOSPC", syscall: "write" });

export const isFull = (path: string): boolean => roomAt(path) < LEAST_ROOM;

function bytesSince(since: number, path: string): number {
  const stat = linkStatOf(path);
  const names = (stat?.isDirectory() && ifPossible(() => namesIn(path))) || [];
  const own = stat && stat.ctimeMs >= since ? 512 * stat.blocks : 0;
  return names.reduce((sum, name) => sum + bytesSince(since, join(path, name)), own);
}

export class DiskMeter {
  readonly #since = Date.now() - TICK_MS;
  readonly #room: number;
  readonly #limit: number;

  /** `places` are the run's files and folders on the disk that holds `scratch`. */
  constructor(
    private readonly scratch: string,
    private readonly places: readonly string[],
    allowance = Number.POSITIVE_INFINITY,
  ) {
    this.#room = roomAt(scratch);
    if (this.#room < LEAST_ROOM) throw noRoom();
    this.#limit = Math.min(allowance, Math.max(this.#room / 2, this.#room - RESERVE));
  }

  get written(): number {
    return this.places.reduce((sum, place) => sum + bytesSince(this.#since, place), 0);
  }

  get isOver(): boolean {
    return this.#room - roomAt(this.scratch) > this.#limit && this.written > this.#limit;
  }
}
