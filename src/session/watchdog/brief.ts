/** What the watchdog's thread is told. */
export interface Brief {
  readonly signals: readonly NodeJS.Signals[];
  /** When `--max-time` is up, by `Date.now`. */
  readonly deadline: number;
  /** Becomes 1 when the main thread has left its work and is ending the call. */
  readonly isAwake: Int32Array;
}

export const BEAT_MS = 200;
/** Work that is told to stop gets this long to end by itself, and so to say all that it has to. */
export const PATIENCE_MS = 2000;
