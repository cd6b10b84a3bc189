// How long each command makes its user wait, and what for, beside another build.
import { mkdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { pickCases } from "../cases.js";
import { geometricMean } from "../compare.js";
import { countedTest, inScratch, sizeOf } from "../measure.js";
import { CASES_HELP, suiteCommand } from "../options.js";
import { COMMAND, TELLING_USAGE, usageIn } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";
import { CALLS, type Call, callOn, HANG } from "../wait/calls.js";

interface Wait {
  readonly seconds: number;
  readonly runs: number | undefined;
  /** Nothing where the runs are not timed from outside. */
  readonly testSeconds: number | undefined;
  readonly cpuSeconds: number;
  readonly size: number | undefined;
}

/** The statuses of a call that has done its work. `watch` ends with 1 when a rule is broken. */
const DONE = [0, 1];
const NO_COMMAND = "is not a command";

/** Nothing if the build lacks the command. */
function waitFor({ name, test, start, stoppedBy, result }: Call, main: string): Promise<Wait | undefined> {
  return inScratch(async (folder) => {
    const cwd = join(folder, "work");
    await mkdir(cwd);
    const { script, env, read } = await countedTest(folder, test ?? "");
    const words = await start({ cwd, script, main, index: join(main, "../../index.js") });
    const node = (more: readonly string[]) =>
      execa(process.execPath, [...TELLING_USAGE, ...words, ...more], { cwd, env, stdin: "ignore", reject: false });
    if (stoppedBy) await node(stoppedBy);
    const before = await read();
    // One more run is the least that shows that a resumed call has caught up.
    const { exitCode, stdout, stderr, durationMs } = await node(stoppedBy ? ["--resume", "--max-runs", "1"] : []);
    if (stderr.includes(NO_COMMAND)) return undefined;
    if (!DONE.includes(exitCode ?? -1)) throw new Error(`${name} failed with ${main}:\n${stderr}`);
    const after = await read();
    return {
      seconds: durationMs / 1000,
      runs: test ? after.runs - before.runs : stdout.startsWith("{") ? JSON.parse(stdout).runs : undefined,
      testSeconds: test ? after.testSeconds - before.testSeconds : undefined,
      cpuSeconds: usageIn(stderr).cpuSeconds,
      size: result ? sizeOf(await readFile(join(cwd, result))) : undefined,
    };
  });
}

const COLUMNS: Readonly<Record<string, readonly [digits: number, of: (wait: Wait) => number | undefined]>> = {
  "wait (s)": [2, ({ seconds }) => seconds],
  runs: [0, ({ runs }) => runs],
  "a run (ms)": [0, ({ runs, testSeconds }) => (runs && testSeconds ? (1000 * testSeconds) / runs : undefined)],
  "own time (s)": [2, ({ seconds, testSeconds }) => (testSeconds === undefined ? undefined : seconds - testSeconds)],
  "own CPU (s)": [2, ({ cpuSeconds }) => cpuSeconds],
  result: [0, ({ size }) => size],
};

function tableOf(rows: readonly (readonly [name: string, own: Wait | undefined, other: Wait | undefined])[]): string {
  const columns = Object.values(COLUMNS).map(([digits, of]) => {
    const figures = rows.map(([, own, other]) => [own && of(own), other && of(other)]);
    const ratios = figures.map(([own, other]) => (own && other ? own / other : undefined));
    const cells = figures.map(([own], row) => {
      const figure = own === undefined ? "" : digits > 0 ? own.toFixed(digits) : count(own);
      return ratios[row] ? `${figure} (${factor(ratios[row])})` : figure;
    });
    return [...cells, factor(geometricMean(ratios))];
  });
  const names = [...rows.map(([name]) => name), ...(rows.some(([, , other]) => other) ? ["geometric mean"] : [])];
  const lines = names.map((name, row) => [name, ...columns.map((cells) => cells[row] ?? "")]);
  return markdownTable(["call", ...Object.keys(COLUMNS)], lines);
}

async function callsFor(word: string): Promise<Call[]> {
  const calls = [...CALLS, HANG].filter(({ name }) => name === word || name.startsWith(`${word}-`));
  if (calls.length === 0) for (const recipe of pickCases([word])) calls.push(await callOn(recipe));
  return calls;
}

export async function run(args: readonly string[]): Promise<void> {
  const names = CALLS.map(({ name }) => name);
  const command = suiteCommand("wait", "Splits each command's wait into runs, the time of a run and own time.")
    .argument("[call...]", `a command, one of the default calls, ${HANG.name}, or ${CASES_HELP}`, names)
    .option("--beside <file>", "the main.js of another build, against which each figure gets a ratio")
    .parse(args, { from: "user" });
  const { beside } = command.opts<{ beside?: string }>();
  const rows: [string, Wait | undefined, Wait | undefined][] = [];
  for (const word of command.processedArgs[0]) {
    for (const call of await callsFor(word)) {
      console.error(call.name);
      rows.push([call.name, await waitFor(call, COMMAND), beside ? await waitFor(call, resolve(beside)) : undefined]);
    }
  }
  console.log(tableOf(rows));
}
