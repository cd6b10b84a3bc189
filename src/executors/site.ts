import type { Executor, Kit, Opener } from "./executor.js";
import type { Scratch } from "./process/scratch.js";
import type { Pool } from "./worker/pool.js";

/** Where runs are made: on this machine, or on workers if there are any. */
export interface Site {
  readonly scratch: Scratch;
  readonly workers?: Pool | undefined;
  /** How many runs this machine makes at once. */
  readonly jobs: number;
  /** Where the user lets runs really write. */
  readonly writable: readonly string[];
  /** What Coppice itself writes among the user's files. A run does not see it. */
  readonly hidden: readonly string[];
  /** Tells the user something, unless it has said something on that topic before. */
  readonly sayOnce: (topic: string, text: string) => void;
}

export function executorAt<Setup, Request, Reply>(
  { scratch, workers }: Site,
  kit: Kit<Setup>,
  open: Opener<Setup, Request, Reply>,
): Executor<Request, Reply> {
  if (!workers) return open(kit.setup, { scratch });
  return { run: (request, signal) => workers.run(kit, request, signal) as Promise<Reply> };
}
