export interface Launch {
  readonly argv: readonly string[];
  /** The words before `argv` that start it under another program, such as a debugger. */
  readonly under?: readonly string[] | undefined;
  readonly cwd: string;
  /** A file to read as standard input. */
  readonly stdin?: string | undefined;
  /** Changes to the environment; `undefined` unsets a variable. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** `env` is the whole environment. */
  readonly isEnvWhole?: boolean | undefined;
  /** A folder whose name differs from run to run, and so is cut from the output. Default: `cwd`. */
  readonly root?: string | undefined;
}

/** Stands for the path of a file that a run has outside its folder. No argument or variable can hold a NUL of its own. */
export const sideFile = (name: string): string => `\0${name}\0`;

/** Stands for the top of a run's folder, which only the machine that makes the run knows. */
export const ROOT = "\0/\0";

export interface Limits {
  readonly seconds: number;
  /** In bytes, for the process and all that it starts. */
  readonly memory?: number | undefined;
  readonly signal: AbortSignal;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const timerMs = (seconds: number): number => Math.min(1000 * seconds, LONGEST_TIMER_MS);
