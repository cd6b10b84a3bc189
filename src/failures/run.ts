/** Amounts in bytes, for a process and all that it starts. */
export interface Usage {
  readonly memory: number;
  readonly disk: number;
}

/** How one process ended, and what it printed. */
export interface Run {
  readonly status: number | undefined;
  readonly signal: string | undefined;
  /** The limit at which Coppice ended it. */
  readonly exceeded: "time" | "memory" | "disk" | undefined;
  readonly stdout: string;
  readonly stderr: string;
  readonly seconds: number;
  readonly neverStarted?: boolean;
  /** The most that it was seen to hold. Its files are measured only while it has no allowance. */
  readonly usage?: Usage;
  /** The bytes that it printed on its longer stream, of which only a part may be kept. */
  readonly printed?: number;
  /** The user's files and folders that it believes it wrote, by their absolute paths. */
  readonly written?: readonly string[];
  /** The paths that it opened in its watched folders, where the system could tell. */
  readonly opened?: readonly string[] | undefined;
  /** What its machine could not do for it, which the user is told once. */
  readonly warnings?: readonly string[];
  /** What it left in each of its side files. */
  readonly sideFiles?: Readonly<Record<string, Buffer>>;
  /** What came before the paths of the project, where it ran in a copy. */
  readonly root?: string;
  /** The scratch folder on the machine that made it. */
  readonly scratch?: string;
}
