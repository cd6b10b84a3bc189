import type { Scratch } from "./scratch.js";

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** A file to read as standard input. */
  readonly stdin?: string | undefined;
  /** Changes to the environment; `undefined` unsets a variable. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** A folder whose name differs from run to run, and so is cut from the output. Default: `cwd`. */
  readonly root?: string;
}

export interface Limits {
  readonly seconds: number;
  /** In bytes, for the process and all that it starts. */
  readonly memory?: number | undefined;
  readonly signal: AbortSignal;
}

/** How one process ended, and what it printed. */
export interface Run {
  readonly status: number | undefined;
  readonly signal: string | undefined;
  /** The limit at which Coppice ended it. */
  readonly exceeded: "time" | "memory" | undefined;
  readonly stdout: string;
  readonly stderr: string;
  readonly seconds: number;
  readonly neverStarted?: boolean;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const timerMs = (seconds: number): number => Math.min(1000 * seconds, LONGEST_TIMER_MS);

/** Runs a process in a session and a `TMPDIR` of its own. When it ends, so does what it started. */
export async function runProcess(scratch: Scratch, launch: Launch, { signal, ...limits }: Limits): Promise<Run> {
  signal.throwIfAborted();
  const run = await scratch.supervisor.run({ ...launch, ...limits, env: { ...scratch.env, ...launch.env } }, signal);
  signal.throwIfAborted();
  if (run.status !== 0) scratch.checkRoom();
  return run;
}
