// The time limits that the runs so far have taught. A run that hangs costs all of its limit, so a shorter one saves much.
import type { Run } from "../failures/run.js";

/** In haste, a run hangs if it takes this many times as long as the slowest that has ended, and these seconds more. */
const HASTE = { multiple: 3, more: 0.3 };
/** Where the bug is no hang, nothing looks again at a run that was cut short, so it gets these seconds in any case. */
const LEAST_SECONDS = 1;
/** After this many runs in a row have been cut short, the machine may have slowed down. So the next gets the whole time. */
const MOST_IN_A_ROW = 3;

export class Patience {
  #slowest: number | undefined;
  #hasHung = false;
  #lateInARow = 0;

  /** `seconds` is the whole limit. */
  constructor(private readonly seconds: number) {}

  hear({ seconds, exceeded }: Pick<Run, "seconds" | "exceeded">): void {
    if (!exceeded) this.#slowest = Math.max(this.#slowest ?? 0, seconds);
    this.#hasHung ||= exceeded === "time";
    this.#lateInARow = exceeded === "time" ? this.#lateInARow + 1 : 0;
  }

  /** The limit for a run that is expected to hang. */
  readonly hasty = (): number => Math.min(this.seconds, HASTE.multiple * (this.#slowest ?? this.seconds) + HASTE.more);

  /** The limit for a candidate of the search. It is shorter once cuts are known to make loops that never end. */
  forSearch(): number {
    const isDue = this.#lateInARow % (MOST_IN_A_ROW + 1) === MOST_IN_A_ROW;
    return this.#hasHung && !isDue ? Math.min(this.seconds, Math.max(LEAST_SECONDS, this.hasty())) : this.seconds;
  }
}
