// What a command says of itself before it starts.
import { availableParallelism } from "node:os";
import type { TestSpec } from "../executors/process/test-spec.js";
import { ownFile, targetOf } from "../inputs/paths.js";
import type { Output } from "../store/output.js";
import { digest } from "../text/digest.js";

export interface SessionOptions {
  readonly output?: string;
  readonly jobs?: number;
  readonly via?: readonly string[];
  readonly writable?: readonly string[];
  readonly timeout?: number;
  readonly maxTime?: number;
  readonly maxRuns?: number;
  readonly targetSize?: number;
  readonly resume?: boolean;
  readonly report?: string;
  readonly reportOriginal?: boolean;
  readonly json?: boolean;
}

export interface Setup {
  readonly options: SessionOptions;
  /** Any JSON that is the same only for the same call. `--resume` checks it. */
  readonly identity: unknown;
  readonly output: Output | undefined;
  /** The test, whose tools a report names. */
  readonly call?: TestSpec;
}

export const jobsOf = ({ via = [], jobs }: SessionOptions): number =>
  jobs ?? Math.max(availableParallelism(), via.length);

export const writablePathsOf = ({ writable = [] }: SessionOptions): string[] => [
  ...new Set([...writable, ...(process.env.COPPICE_WRITABLE ?? "").split(":")].filter(Boolean).map(targetOf)),
];

/** The journal of the session whose output is at `home`. */
export const journalPath = (home: string): string => ownFile(home, "resume");

export const callOf = ({ identity }: Setup): string => digest(JSON.stringify(identity) ?? "");

export const homeOf = (setup: Setup): string =>
  setup.output?.home ?? setup.output?.path ?? `coppice-${callOf(setup).slice(0, 8)}`;
