// Runs instrumented files, through the user's test or `--run`, and collects their events.
import * as fs from "node:fs";
import type { Program, Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { statOf } from "../../inputs/paths.js";
import { transcript } from "../../oracles/explain-process.js";
import { eventsIn, withoutValuesThatHold } from "../../passes/events.js";
import { TRACE_VARIABLE } from "../../passes/probes.js";
import type { Session } from "../../session/session.js";

export interface Tracer<Candidate> {
  readonly call: TestSpec;
  /** The command of `--run`, which takes the place of the test. */
  readonly line: string | undefined;
  readonly run: Runner<Candidate>;
  /** The test's time limit. */
  readonly seconds: number;
}

/** A test may run a program any number of times. The first executions tell enough. */
const LONGEST_REPORT = 2 ** 21;
/** The test's time says little of `--run`, which may have to compile. So its first run gets this long, and sets the limit. */
const FIRST_SECONDS = 30;

function readStart(path: string): string {
  const size = Math.min(LONGEST_REPORT, statOf(path)?.size ?? 0);
  if (size === 0) return "";
  const [start, file] = [Buffer.alloc(size), fs.openSync(path, "r")];
  fs.readSync(file, start);
  fs.closeSync(file);
  return start.toString("latin1");
}

const programsOf = ({ program, rival }: TestSpec, line: string | undefined): Program[] =>
  line === undefined ? [program, ...(rival ? [rival] : [])] : [{ kind: "shell", line }];

/** Gives the events of an instrumented candidate. How its run ends means nothing, since probes can hide a bug or cause one. */
export function traceRunner<Candidate>(
  session: Session,
  { call, line, run, seconds }: Tracer<Candidate>,
): (candidate: Candidate, signal: AbortSignal) => Promise<string> {
  let first: Run | undefined;
  const limit = (): number => {
    if (line === undefined || first?.exceeded) return seconds;
    return first ? session.timeoutAfter(first.seconds) : (session.options.timeout ?? Math.max(seconds, FIRST_SECONDS));
  };
  return async (candidate, signal) => {
    const path = session.scratch.newPath("trace");
    const [env, limits] = [{ [TRACE_VARIABLE]: path }, { seconds: limit(), memory: call.maxMemory, signal }];
    const runs: Run[] = [];
    try {
      for (const program of programsOf(call, line)) runs.push(await run(candidate, { ...program, env }, limits));
      const report = [readStart(path), ...runs.flatMap(({ stdout, stderr }) => [stdout, stderr])]
        .map(eventsIn)
        .join("");
      if (!first && report === "" && line !== undefined) {
        const warning = "Warning: --run gave no trace, so the reduction goes on without run-time values.";
        session.say(`${warning}\n${transcript("The command", runs[0] as Run)}`);
      }
      first ??= runs[0];
      // The folder of this run is gone by the next.
      return withoutValuesThatHold(session.scratch.path, report);
    } finally {
      fs.rmSync(path, { force: true });
    }
  };
}
