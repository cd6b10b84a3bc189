import type { Usage } from "../../failures/run.js";
import type { View } from "./view/view.js";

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
  /** What is cut from paths in the output, since it differs from job to job. By default `cwd` becomes a dot. */
  readonly root?: string | undefined;
  /** The folders under `root` in which it is noted what the run opens. */
  readonly watched?: readonly string[] | undefined;
  /** Without one, it sees the files as they are, and can change them. */
  readonly view?: View | undefined;
  /** The files and folders of Coppice's that it may really write, besides its `TMPDIR`. */
  readonly own?: readonly string[] | undefined;
}

/** Stands for the path of a file that a run has outside its folder. No argument or variable can hold a NUL of its own. */
export const sideFile = (name: string): string => `\0${name}\0`;

/** Stands for what comes before a path in a run, which only the machine that makes the run knows. In a view it is empty. */
export const ROOT = "\0/\0";

export interface Limits {
  readonly seconds: number;
  /** In bytes, for the process and all that it starts. */
  readonly memory?: number | undefined;
  /** What it may use where the user has set no limit. Without this it may use most of the machine. */
  readonly allowance?: Usage | undefined;
  /** Its output goes to files, and not to pipes. */
  readonly printsToFiles?: boolean | undefined;
  readonly signal: AbortSignal;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const timerMs = (seconds: number): number => Math.min(1000 * seconds, LONGEST_TIMER_MS);
