// Runs a reducer as a user would, and counts from outside what it spends and what it leaves.
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { filesUnder } from "../../src/inputs/files.js";
import { shellQuote } from "../../src/report/text.js";
import { toolsFolder } from "./packages.js";

export interface Job {
  /** The input's name, under which the test finds each candidate in its working directory. */
  readonly file: string;
  /** For a folder, the contents of all its files. */
  readonly input: Buffer;
  /** Makes the input at a path, where it is a folder. */
  readonly fill?: (folder: string) => Promise<unknown>;
  /** Bash commands that end with status 0 while the bug shows. They may append lines to the file `$NOTES`. */
  readonly test: string;
}

export interface Measurement {
  readonly result: Buffer;
  readonly files: number;
  /** Whether the result passes the test, checked afresh. */
  readonly showsBug: boolean;
  /** Whether the reducer was stopped at the time limit. */
  readonly capped: boolean;
  readonly runs: number;
  readonly seconds: number;
  /** The time spent outside the test. It means nothing with several jobs. */
  readonly ownSeconds: number;
  readonly notes: readonly string[];
  readonly stdout: string;
  readonly stderr: string;
}

// Extra certificates slow each start of Node, and nothing here uses the network.
export const ENVIRONMENT = { CASE_TOOLS: toolsFolder, NODE_EXTRA_CA_CERTS: undefined };

/** Size in bytes that are not white space, so that layout neither helps nor hurts. */
export function sizeOf(bytes: Buffer): number {
  return bytes.toString("latin1").replace(/[ \t\r\n\f\v]/g, "").length;
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "coppice-bench-"));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function passes({ test }: Job, cwd: string): Promise<boolean> {
  const env = { ...ENVIRONMENT, NOTES: "/dev/null" };
  return !(await execa("bash", ["-c", test], { cwd, env, stdio: "ignore", reject: false })).failed;
}

export function showsBug(job: Job, candidate: Buffer): Promise<boolean> {
  return inScratch(async (cwd) => {
    await writeFile(join(cwd, job.file), candidate);
    return passes(job, cwd);
  });
}

export function folderShowsBug(job: Job, folder: string): Promise<boolean> {
  return inScratch(async (cwd) => {
    await cp(folder, join(cwd, job.file), { recursive: true });
    return passes(job, cwd);
  });
}

export const contentsOf = (folder: string): Promise<Buffer[]> =>
  Promise.all(filesUnder(folder).map((path) => readFile(join(folder, path))));

/** The start is logged apart from the end, so that a run that the reducer kills counts too. */
function countingScript(test: string, log: string): string {
  return `#!/bin/bash
echo "start $EPOCHREALTIME" >>${shellQuote(log)}
(
${test}
) </dev/null
status=$?
echo "end $EPOCHREALTIME" >>${shellQuote(log)}
exit $status
`;
}

/** The runs in a log, and their time. A killed run has no end, and is taken to last until the next one starts. */
export function tally(log: readonly string[]): { runs: number; testSeconds: number } {
  // Bash writes the locale's decimal mark.
  const times = log.map((line) => Number(line.replace(/^\w+ /, "").replace(",", ".")));
  const lengths = times.flatMap((time, at) => (log[at]?.startsWith("start") ? [(times[at + 1] ?? time) - time] : []));
  return { runs: lengths.length, testSeconds: lengths.reduce((sum, length) => sum + length, 0) };
}

async function linesOf(path: string): Promise<string[]> {
  return (await readFile(path, "utf8")).split("\n").slice(0, -1);
}

/** A test as a script in a folder, which counts and times its own runs. */
export interface CountedTest {
  readonly script: string;
  /** What a reducer's environment needs for that. */
  readonly env: Readonly<Record<string, string | undefined>>;
  read(): Promise<{ runs: number; testSeconds: number; notes: string[] }>;
}

export async function countedTest(folder: string, test: string): Promise<CountedTest> {
  const [script, log, notes] = [join(folder, "test.sh"), join(folder, "runs.log"), join(folder, "notes.log")];
  await writeFile(script, countingScript(test, log), { mode: 0o755 });
  await Promise.all([writeFile(log, ""), writeFile(notes, "")]);
  return {
    script,
    env: { ...ENVIRONMENT, NOTES: notes, COPPICE_WRITABLE: `${log}:${notes}` },
    read: async () => ({ ...tally(await linesOf(log)), notes: await linesOf(notes) }),
  };
}

/** Runs `PROGRAM ARG... TEST FILE`, which must reduce FILE in place. A limit of 0 seconds is none. */
export function measure(program: string, args: readonly string[], job: Job, limit = 0): Promise<Measurement> {
  return inScratch(async (cwd) => {
    const { script, env, read } = await countedTest(cwd, job.test);
    const path = join(cwd, job.file);
    await (job.fill?.(path) ?? writeFile(path, job.input));

    const { failed, timedOut, durationMs, shortMessage, stdout, stderr } = await execa(
      program,
      [...args, script, job.file],
      { cwd, env, stdin: "ignore", timeout: limit * 1000, reject: false },
    );
    if (failed && !timedOut) throw new Error(`${shortMessage}\n${stderr.slice(-2000)}`);

    const contents = job.fill ? await contentsOf(path) : [await readFile(path)];
    const result = Buffer.concat(contents);
    const { runs, testSeconds, notes } = await read();
    const seconds = durationMs / 1000;
    return {
      result,
      files: contents.length,
      showsBug: await (job.fill ? folderShowsBug(job, path) : showsBug(job, result)),
      capped: timedOut,
      runs,
      seconds,
      ownSeconds: seconds - testSeconds,
      notes,
      stdout,
      stderr,
    };
  });
}
