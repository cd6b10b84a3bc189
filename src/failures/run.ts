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
  /** The files and folders that it wrote, by the absolute paths that its output has for them. */
  readonly written?: readonly string[];
  /** Those of the user's files whose guarded copies it changed. */
  readonly changed?: readonly string[];
  /** What it left in each of its side files. */
  readonly sideFiles?: Readonly<Record<string, Buffer>>;
  /** The scratch folder on the machine that made it. */
  readonly scratch?: string;
}
