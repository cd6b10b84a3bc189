// One call of `coppice examples`: what it reads, writes and prints.

import { Console } from "node:console";
import { extname } from "node:path";
import { statOf } from "../inputs/paths.js";
import { EXIT, UserError } from "../report/errors.js";
import { printOut } from "../report/standard-output.js";
import { safeJson } from "../report/summary.js";
import { duration, say } from "../report/text.js";
import { checkReport } from "../session/run.js";
import { folderOutput, moveAside, replaceFiles } from "../store/output.js";
import { findExamples } from "./choose/find.js";
import { outputFiles, outputNames } from "./data/files.js";
import { startEngine } from "./engine.js";
import { sourcesOf } from "./graph/graph.js";
import type { Line } from "./graph/lines.js";
import { type JobOptions, readJob } from "./job.js";
import { checkInstalled } from "./solver/z3.js";
import { type Account, findingsOf, loadOf } from "./view/account.js";
import { examplesPage } from "./view/page.js";
import { terminalText } from "./view/terminal.js";

export interface ExamplesOptions extends JobOptions {
  readonly output?: string;
  readonly timeout: number;
  readonly maxTime?: number;
  readonly report?: string;
  readonly json?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LONGEST_TIMER = 2 ** 31 - 1;

/** From now on, a signal or the time limit aborts `stop`, with its name as the reason. */
function stopOnSignalOrTime(stop: AbortController, maxTime: number | undefined): void {
  for (const signal of SIGNALS) {
    process.once(signal, () => {
      process.exitCode = EXIT[signal];
      stop.abort("interrupted");
    });
  }
  if (maxTime === undefined) return;
  setTimeout(
    () => stop.abort("max-time"),
    Math.max(0, Math.min(LONGEST_TIMER, maxTime * 1000 - performance.now())),
  ).unref();
}

export async function runExamples(script: string, options: ExamplesOptions): Promise<void> {
  // What a user's function prints must not mix with the result.
  globalThis.console = new Console(process.stderr);
  if (options.data && !statOf(options.data)?.isDirectory())
    throw new UserError(`--data ${options.data} is not a folder`);
  checkInstalled();
  const job = await readJob(script, options);
  const { program, samples } = job;
  const inputs = [
    script,
    ...(options.paramFile ?? []),
    ...job.functions.paths,
    ...[...samples.values()].flatMap(({ files }) => files),
  ];
  const output = folderOutput(
    options.output ?? `${script.slice(0, script.length - extname(script).length)}.examples`,
    inputs,
  );
  if (options.report) checkReport(options.report, output);
  for (const [{ path, unknownLoader }, { files, rows }] of samples) {
    if (unknownLoader)
      say(
        `The loader ${unknownLoader} is not known, so the rows of ${path} will be made up, and written as PigStorage text.`,
      );
    else if (rows === 0)
      say(`${files.length > 0 ? `${path} is empty` : `Found no file ${path}`}, so its rows will be made up.`);
  }

  const stop = new AbortController();
  const { judge, real, solver, failure } = startEngine(job, options, stop.signal);
  if (failure) say(`The program fails on the real data: ${failure}. The examples leave out rows that make it fail.`);
  stopOnSignalOrTime(stop, options.maxTime);
  for (const note of output.claim(false)) say(note);
  const names = outputNames(sourcesOf(program.graph));
  const save = (lines: readonly Line[]): void =>
    replaceFiles(
      outputFiles(names, samples, lines).map((file) => ({ ...file, path: output.placeOf(file.path) })),
      output,
    );
  const examples = await findExamples(judge, real, solver, save).finally(() => solver.close());
  save(examples.lines);

  const loads = Array.from(names, ([source, name]) =>
    loadOf(source, output.placeOf(name), samples.get(source), examples.lines),
  );
  const findings = findingsOf(program, examples, judge.run(examples.lines), loads);
  const seconds = Math.round(performance.now()) / 1000;
  const stopReason = stop.signal.reason ?? "done";
  const account: Account = { runs: judge.runs, output: output.path, stopReason, seconds, ...findings };
  if (options.report) {
    for (const note of moveAside(options.report)) say(note);
    replaceFiles([{ path: options.report, bytes: Buffer.from(examplesPage(findings, script)) }], output);
  }
  printOut(options.json ? `${safeJson(account)}\n` : terminalText(findings));
  if (stop.signal.aborted) say(account.stopReason === "interrupted" ? "Interrupted." : "Stopped at --max-time.");
  say(`Result: ${output.path}, in ${duration(seconds)}${options.report ? `\nReport: ${options.report}` : ""}`);
}
