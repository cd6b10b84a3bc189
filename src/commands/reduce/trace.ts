// Runs instrumented files, through the user's test or `--run`, and collects their events.
import * as fs from "node:fs";
import type { Limits } from "../../executors/process/launch.js";
import type { Program, Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { statOf } from "../../inputs/paths.js";
import { transcript } from "../../oracles/explain-process.js";
import { eventsIn } from "../../passes/events.js";
import { TRACE_VARIABLE } from "../../passes/probes.js";
import type { Session } from "../../session/session.js";
import type { Sources } from "../../text/source.js";

export interface Tracing {
  readonly call: TestSpec;
  /** The command of `--run`. */
  readonly line: string | undefined;
  readonly run: Runner<Sources>;
  /** The time limit for one run. */
  readonly seconds: number;
}

/** A test may run a program any number of times. The first executions tell enough. */
const LONGEST_REPORT = 2 ** 21;

function readStart(path: string): string {
  const size = Math.min(LONGEST_REPORT, statOf(path)?.size ?? 0);
  if (size === 0) return "";
  const [start, file] = [Buffer.alloc(size), fs.openSync(path, "r")];
  fs.readSync(file, start);
  fs.closeSync(file);
  return start.toString("latin1");
}

const programsOf = ({ call: { program, rival }, line }: Tracing): Program[] =>
  line === undefined ? [program, ...(rival ? [rival] : [])] : [{ kind: "shell", line }];

/** Gives the events of instrumented files. How their run ends means nothing, since probes can hide a bug or cause one. */
export function traceRunner(
  session: Session,
  tracing: Tracing,
): (sources: Sources, signal: AbortSignal) => Promise<string> {
  let isFirst = true;
  return async (sources, signal) => {
    const path = session.scratch.newPath("trace");
    const limits: Limits = { seconds: tracing.seconds, memory: tracing.call.maxMemory, signal };
    const env = { [TRACE_VARIABLE]: path };
    const runs: Run[] = [];
    try {
      for (const program of programsOf(tracing)) runs.push(await tracing.run(sources, { ...program, env }, limits));
      const report = [readStart(path), ...runs.flatMap(({ stdout, stderr }) => [stdout, stderr])]
        .map(eventsIn)
        .join("");
      if (isFirst && report === "" && tracing.line !== undefined) {
        session.say(
          `Warning: --run gave no trace, so the reduction goes on without run-time values.\n${transcript("It", runs[0] as Run)}`,
        );
      }
      isFirst = false;
      return report;
    } finally {
      fs.rmSync(path, { force: true });
    }
  };
}
