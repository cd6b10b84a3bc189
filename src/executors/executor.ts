// What every executor has in common. Its setup, its requests and its replies are plain data, so that the same executor
// serves in Coppice's own process and in a worker.
import type { Scratch } from "./process/scratch.js";

export interface Executor<Request, Reply> {
  /** Once `signal` aborts, nobody wants the reply. */
  run(request: Request, signal: AbortSignal): Promise<Reply>;
  /** Ends what it keeps between runs, other than files in the scratch folder. */
  close?(): Promise<void>;
}

/** The machine that an executor is on. */
export interface Machine {
  readonly scratch: Scratch;
  /** Only on a worker: asks Coppice for one of the kit's supplies. */
  readonly fetch?: (name: string) => Promise<unknown>;
}

export type Opener<Setup, Request, Reply> = (setup: Setup, machine: Machine) => Executor<Request, Reply>;

/** All that a worker needs to open an executor. */
export interface Kit<Setup = unknown> {
  /** The name under which `coppice worker` knows the executor. */
  readonly kind: "folder" | "work tree" | "browser";
  readonly setup: Setup;
  /** What a worker may ask for if it lacks it. It can ask for nothing else. */
  readonly supplies?: ReadonlyMap<string, () => unknown>;
}
