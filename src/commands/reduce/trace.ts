// Runs instrumented files, through the user's test or `--run`, and collects their events.

import type { Engine } from "../../engine/engine.js";
import { sideFile } from "../../executors/process/launch.js";
import type { Program, Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { transcript } from "../../oracles/explain-process.js";
import { eventsIn, withoutValuesThatHold } from "../../passes/events.js";
import { TRACE_VARIABLE } from "../../passes/probes.js";
import { duration } from "../../report/text.js";

export interface Tracer<Candidate> {
  readonly call: TestSpec;
  /** The command of `--run`, which takes the place of the test. */
  readonly line: string | undefined;
  readonly run: Runner<Candidate>;
  /** The test's time limit. */
  readonly seconds: number;
  /** Where the bug is a hang, the shorter limit that a copy gets. It is expected to run into that. */
  readonly hastySeconds: (() => number) | undefined;
}

/** The side file that gets the events. */
const REPORT = "trace";
/** The test's time says little of `--run`, which may have to compile. So its first run gets this long, and sets the limit. */
const FIRST_SECONDS = 30;

/** The events of one run. A value that holds the path of its folder, or of the user's, is of no use anywhere else. */
function eventsOf({ sideFiles, stdout, stderr, scratch }: Run): string {
  const events = [sideFiles?.[REPORT]?.toString("latin1") ?? "", stdout, stderr].map(eventsIn).join("");
  const folders = [scratch ?? [], process.cwd()].flat().filter((folder) => folder !== "/");
  return folders.reduce((kept, folder) => withoutValuesThatHold(folder, kept), events);
}

const timedOut = (seconds: number, line: string | undefined): string =>
  `Warning: a copy with probes ran for over ${duration(seconds)}, so run-time values may be missing. ` +
  `Raise --timeout${line === undefined ? ", or give --run a quicker command that only executes the candidate" : ""}.`;

const programsOf = ({ program, rival }: TestSpec, line: string | undefined): Program[] =>
  line === undefined ? [program, ...(rival ? [rival] : [])] : [{ kind: "shell", line }];

/** Gives the events of an instrumented candidate. How its run ends means nothing, since probes can hide a bug or cause one. */
export function traceRunner<Candidate>(
  engine: Engine,
  { call, line, run, seconds, hastySeconds }: Tracer<Candidate>,
): (candidate: Candidate, signal: AbortSignal) => Promise<string> {
  let first: Run | undefined;
  const limit = (): number => {
    if (line === undefined || first?.exceeded) return hastySeconds?.() ?? seconds;
    return first ? engine.timeoutAfter(first.seconds) : (engine.timeout ?? Math.max(seconds, FIRST_SECONDS));
  };
  return async (candidate, signal) => {
    const traced = { env: { [TRACE_VARIABLE]: sideFile(REPORT) }, sideFiles: { [REPORT]: "" } };
    const limits = { seconds: limit(), memory: call.maxMemory, signal };
    const runs: Run[] = [];
    for (const program of programsOf(call, line)) runs.push(await run(candidate, { ...program, ...traced }, limits));
    const report = runs.map(eventsOf).join("");
    const isLate = runs.every(({ exceeded }) => exceeded === "time");
    if (!first && isLate && !hastySeconds) engine.say(timedOut(limits.seconds, line));
    else if (!first && report === "" && line !== undefined) {
      const warning = "Warning: --run gave no trace, so the reduction goes on without run-time values.";
      engine.say(`${warning}\n${transcript("The command", runs[0] as Run)}`);
    }
    first ??= runs[0];
    return report;
  };
}
