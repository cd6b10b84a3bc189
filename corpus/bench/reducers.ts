// The reducers that the benchmark runs: the built command, and its peers.
import { fileURLToPath } from "node:url";
import type { PassProfile } from "../../src/report/figures.js";
import type { StopReason } from "../../src/report/summary.js";
import { type Job, type Measurement, measure } from "./measure.js";
import { install } from "./packages.js";

export interface CoppiceRun extends Measurement {
  readonly peakMegabytes: number;
  /** The CPU time of Coppice's own process, which a busy machine disturbs less than its clock time. */
  readonly cpuSeconds: number;
  readonly stopReason: StopReason | undefined;
  readonly passes: Readonly<Record<string, PassProfile>>;
}

export const COMMAND = fileURLToPath(new URL("../../src/cli/main.js", import.meta.url));
/** Node's options that make a process tell what it has used. */
export const TELLING_USAGE = ["--import", new URL("usage.js", import.meta.url).href];

export function usageIn(stderr: string): Pick<CoppiceRun, "peakMegabytes" | "cpuSeconds"> {
  const [, kibibytes, microseconds] = /^usage: (\d+) KiB, (\d+) us$/m.exec(stderr) ?? [];
  return { peakMegabytes: (Number(kibibytes) * 1024) / 1e6, cpuSeconds: Number(microseconds) / 1e6 };
}

/** Runs with one job unless `options` say otherwise. A result that has lost the bug is an error. */
export async function runCoppice(job: Job, options: readonly string[] = [], limit = 0): Promise<CoppiceRun> {
  const args = [...TELLING_USAGE, COMMAND, "--in-place", "--json", "--jobs", "1", ...options];
  const run = await measure(process.execPath, args, job, limit);
  if (!run.showsBug) throw new Error(`Coppice's result for ${job.file} does not show the bug`);
  // A run that had to be killed at the limit prints nothing.
  const { stopReason, passes = {} } = JSON.parse(run.stdout || "{}");
  return { ...run, ...usageIn(run.stderr), stopReason, passes };
}

/** Debian's reducers, by the name of the package and its program. They take the same options. */
export const PEERS = { creduce: "C-Reduce", cvise: "C-Vise" } as const;
export type Peer = keyof typeof PEERS;

/** Runs a peer with one job and its default passes. */
export async function runPeer(peer: Peer, job: Job, language: string, limit: number): Promise<Measurement> {
  await install({ apt: [peer] });
  const options = ["--n", "1", ...(["c", "cpp"].includes(language) ? [] : ["--not-c"])];
  // C-Vise's workers outlive it. `timeout` with no limit of its own passes the signal at the cap on to all of them.
  const run = await measure("timeout", ["0", peer, ...options], job, limit);
  if (!run.showsBug) throw new Error(`${PEERS[peer]}'s result for ${job.file} does not show the bug`);
  return run;
}
