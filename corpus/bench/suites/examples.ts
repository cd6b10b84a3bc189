// `coppice examples` on the programs of corpus/dataflow, beside two baselines, and on millions of rows.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { Judge } from "../../../src/examples/choose/judge.js";
import { startEngine } from "../../../src/examples/engine.js";
import { Program } from "../../../src/examples/graph/cases.js";
import { hostOf, type Operator, upTo } from "../../../src/examples/graph/graph.js";
import type { Line } from "../../../src/examples/graph/lines.js";
import { type Job, readJob } from "../../../src/examples/job.js";
import { Calls } from "../../../src/examples/solver/calls.js";
import { Solver } from "../../../src/examples/solver/solver.js";
import type { Account } from "../../../src/examples/view/account.js";
import { inScratch } from "../measure.js";
import { suiteCommand, wholeNumber } from "../options.js";
import { COMMAND } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";
import { writeTables } from "../tables.js";

interface Score {
  readonly covered: number;
  readonly rows: number;
  /** CPU time, which other work on the machine disturbs less than the clock. */
  readonly seconds: number;
}

interface Options {
  /** The command's script. */
  readonly coppice: string;
  readonly rows: number;
  readonly seed: number;
  readonly scripts?: string;
  readonly paramFile?: string;
}

const PROGRAMS = fileURLToPath(new URL("../../../../corpus/dataflow/", import.meta.url));
const USAGE = new URL("../usage.js", import.meta.url).href;
const DEFAULTS = { sample: 10_000, timeout: 20 };

async function runCommand(
  name: string,
  data: string,
  { coppice, seed }: Options,
): Promise<Account & { megabytes: number; cpuSeconds: number }> {
  const args = ["examples", join(PROGRAMS, `${name}.pig`), "--data", data, "--seed", String(seed), "--json"];
  const { stdout, stderr } = await inScratch((folder) =>
    execa(process.execPath, ["--import", USAGE, coppice, ...args, "-o", join(folder, "out")]),
  );
  const [, kibibytes, microseconds] = /^usage: (\d+) KiB, (\d+) us$/m.exec(stderr) ?? [];
  return { ...JSON.parse(stdout), megabytes: (Number(kibibytes) * 1024) / 1e6, cpuSeconds: Number(microseconds) / 1e6 };
}

/** The program up to an operator, where no filter before it turns a row away and no join before it asks for a match. */
function withoutEarlierConditions({ graph }: Program, target: Operator): Program {
  const copies = new Map<Operator, Operator>();
  for (const operator of upTo(graph, [target])) {
    if (operator.nested) continue;
    const inputs = operator.inputs.map((input) => copies.get(input) ?? input);
    const { schema } = operator;
    const isDropped = operator !== target && (operator.kind === "filter" || operator.kind === "join");
    copies.set(operator, isDropped ? { kind: "cross", inputs, schema, nested: false } : { ...operator, inputs });
  }
  // Expressions still point at the nested operators and scalars of the original.
  const both = graph.flatMap((operator) => [
    operator,
    ...(copies.has(operator) ? [copies.get(operator) as Operator] : []),
  ]);
  return new Program(upTo(both, [copies.get(target) as Operator]));
}

/** Rows for each case that `lines` miss, from a solver that sees only the condition of that case's own operator. */
async function solvedOneByOne(
  { program }: Job,
  judge: Judge,
  lines: readonly Line[],
  real: readonly Line[],
  seed: number,
): Promise<Line[]> {
  const found = [...lines];
  for (const item of program.cases) {
    if (judge.shows(found, [item])) continue;
    const local = withoutEarlierConditions(program, hostOf(program.graph, item.operator));
    const twin = local.cases.findLast(
      ({ operator, text }) => operator.label === item.operator.label && text === item.text,
    );
    if (!twin) throw new Error(`the case "${item.text}" was lost`);
    const solver = new Solver(new Judge(local), new Calls(), real, DEFAULTS.timeout, seed);
    const solution = await solver.solve(twin, []).finally(() => solver.close());
    if (typeof solution !== "string") found.push(...solution.lines);
  }
  return judge.prune(found, judge.covered(found));
}

async function baselines(name: string, data: string, seed: number): Promise<Score[]> {
  const start = process.cpuUsage();
  const spent = ({ user, system } = process.cpuUsage(start)): number => (user + system) / 1e6;
  const job = await readJob(join(PROGRAMS, `${name}.pig`), { ...DEFAULTS, seed, data });
  const { judge, real } = startEngine(job, { ...DEFAULTS, seed });
  const score = (lines: readonly Line[]): Score => ({
    covered: judge.covered(lines).length,
    rows: lines.length,
    seconds: spent(),
  });
  const sampled = await real.exchange(await real.choose());
  return [score(sampled), score(await solvedOneByOne(job, judge, sampled, real.varied, seed))];
}

async function compare(names: readonly string[], options: Options): Promise<void> {
  const { rows, seed } = options;
  const results = await inScratch(async (data) => {
    writeTables(data, rows);
    const measured = [];
    for (const name of names) {
      const { cases, size, cpuSeconds: seconds } = await runCommand(name, data, options);
      const having = (wanted: string): number => cases.filter(({ status }) => status === wanted).length;
      const scores = [{ covered: having("covered"), rows: size, seconds }, ...(await baselines(name, data, seed))];
      console.error(`${name}: ${having("covered")} of ${cases.length - having("unreachable")} reachable cases`);
      measured.push({
        name,
        reachable: cases.length - having("unreachable"),
        unreachable: having("unreachable"),
        scores,
      });
    }
    return measured;
  });
  const cells = (name: string, some: typeof results): string[] => {
    const total = (of: (result: (typeof results)[0]) => number | undefined): number =>
      some.reduce((sum, result) => sum + (of(result) ?? 0), 0);
    const reachable = total((result) => result.reachable);
    const figures = [0, 1, 2].flatMap((at) => [
      `${Math.floor((100 * total(({ scores }) => scores[at]?.covered)) / reachable)}%`,
      count(total(({ scores }) => scores[at]?.rows)),
      total(({ scores }) => scores[at]?.seconds).toFixed(1),
    ]);
    return [name, count(reachable), count(total((result) => result.unreachable)), ...figures];
  };
  const header = [
    "program",
    "reachable",
    "unreachable",
    ...["Coppice", "sampling", "one by one"].flatMap((way) => [way, "rows", "CPU (s)"]),
  ];
  console.log(markdownTable(header, [...results.map((result) => cells(result.name, [result])), cells("all", results)]));
  console.log(`
Each percentage is the share of the reachable cases that is covered. Each table has ${count(rows)} rows.
sampling:   real rows from the same sample, pruned in the same way, with no solver.
one by one: those rows, and for each case that they miss, rows that meet its own operator's condition alone.`);
}

async function stream(options: Options): Promise<void> {
  const lines: string[][] = [];
  let first: { seconds: number; cpuSeconds: number } | undefined;
  for (const rows of [1e6, 1e7]) {
    const { seconds, cpuSeconds, megabytes, size, completeness } = await inScratch((data) => {
      writeTables(data, rows / 2, ["stars.csv", "galaxies.csv"]);
      return runCommand("sky-paper", data, options);
    });
    first ??= { seconds, cpuSeconds };
    lines.push([
      count(rows),
      `${100 * completeness}%`,
      count(size),
      seconds.toFixed(1),
      cpuSeconds.toFixed(1),
      count(megabytes),
      factor(seconds / first.seconds),
      factor(cpuSeconds / first.cpuSeconds),
    ]);
  }
  console.log(
    markdownTable(
      ["rows read", "covered", "rows", "time (s)", "CPU (s)", "peak memory (MB)", "time grew", "CPU grew"],
      lines,
    ),
  );
}

/** Someone else's scripts, as they are and with no data. */
async function survey(folder: string, { coppice, paramFile }: Options): Promise<void> {
  const scripts = readdirSync(folder).filter((file) => file.endsWith(".pig"));
  const accounts: Account[] = [];
  for (const script of scripts) {
    const args = [
      "examples",
      resolve(folder, script),
      "--json",
      "-o",
      "out",
      ...(paramFile ? ["--param-file", resolve(paramFile)] : []),
    ];
    const { failed, stdout, stderr } = await inScratch((cwd) =>
      execa(process.execPath, [resolve(coppice), ...args], { cwd, reject: false }),
    );
    if (failed) console.error(stderr);
    else accounts.push(JSON.parse(stdout));
    const missed = failed ? [] : accounts.at(-1)?.cases.filter(({ status }) => status === "gave-up");
    if (missed?.length) console.error(`${script}: gave up on ${missed.length}`);
  }
  const statuses = ["covered", "needs-function", "unreachable", "conflicting", "gave-up"];
  const cases = accounts.flatMap((account) => account.cases);
  const times = accounts.map(({ seconds }) => seconds).sort((a, b) => a - b);
  const row = [
    `${accounts.length} of ${scripts.length}`,
    ...statuses.map((wanted) => count(cases.filter(({ status }) => status === wanted).length)),
    ...[times[times.length >> 1], times.at(-1)].map((seconds) => seconds?.toFixed(1) ?? ""),
  ];
  console.log(markdownTable(["accepted", ...statuses, "median (s)", "longest (s)"], [row]));
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("examples", "Measures coppice examples beside two baselines, and on millions of rows.")
    .argument("[name...]", 'the start of a program\'s name, or "stream"')
    .option("--rows <n>", "the rows of each table", wholeNumber, 100_000)
    .option("--seed <n>", "the seed of the sample", wholeNumber, 1)
    .option("--scripts <folder>", "in place of all that, try the scripts of this folder")
    .option("--param-file <file>", "their parameters")
    .option("--coppice <path>", "an installed coppice command, in place of the built one", COMMAND)
    .parse(args, { from: "user" });
  const options = command.opts<Options>();
  if (options.scripts) return survey(options.scripts, options);
  const isAsked = (name: string): boolean =>
    command.args.length === 0 || command.args.some((start) => name.startsWith(start));
  const names = readdirSync(PROGRAMS)
    .flatMap((file) => /^(.*)\.pig$/.exec(file)?.[1] ?? [])
    .filter(isAsked);
  if (names.length === 0 && !isAsked("stream"))
    throw new Error(`no program's name starts with ${command.args.join(" or ")}`);
  if (names.length > 0) await compare(names, options);
  if (names.length > 0 && isAsked("stream")) console.log();
  if (isAsked("stream")) await stream(options);
}
