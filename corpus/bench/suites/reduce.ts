// The main job: each case's size, runs, time and memory, against the peers.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { shellQuote } from "../../../src/report/text.js";
import { type Case, type Figures, groupOf, pickCases, prepare } from "../cases.js";
import { type Comparison, compare, geometricMean } from "../compare.js";
import { type Job, type Measurement, sizeOf } from "../measure.js";
import { CASES_HELP, suiteCommand, wholeNumber } from "../options.js";
import { type CoppiceRun, PEERS, type Peer, runCoppice, runPeer } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";

interface Options extends Readonly<Partial<Record<Peer, boolean>>> {
  readonly seconds: number;
  readonly maxRuns?: number;
  readonly strategy?: string;
  readonly skipPass?: readonly string[];
  readonly save?: string;
}

interface Row {
  readonly recipe: Case;
  readonly inputSize: number;
  readonly coppice: CoppiceRun;
  readonly own: Figures;
  readonly comparison: Comparison;
  /** The peers that ran beside Coppice. */
  readonly peers: ReadonlyMap<Peer, Measurement>;
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("reduce", "Reduces each case with one job, and compares the result with the peers'.")
    .argument("[case...]", CASES_HELP, ["tuned", "held-out"])
    .option("--seconds <n>", "the time limit for one reducer on one case", wholeNumber, 1800)
    .option("--max-runs <n>", "stop Coppice after this many runs", wholeNumber)
    .option("--strategy <name>", "Coppice's strategy")
    .option("--skip-pass <name...>", "switch these passes off, to see what they gain")
    .option("--creduce", "also run Debian's C-Reduce")
    .option("--cvise", "also run Debian's C-Vise")
    .option("--save <folder>", "keep the results there")
    .parse(args, { from: "user" });
  const options = command.opts<Options>();

  const rows: Row[] = [];
  for (const recipe of pickCases(command.processedArgs[0])) {
    try {
      rows.push(await measureCase(recipe, options));
    } catch (error) {
      // The other cases' figures took long to get, and still stand.
      console.log(`${recipe.name} FAILED: ${error instanceof Error ? error.message : error}\n`);
      process.exitCode = 1;
    }
  }
  const tuned = rows.filter(({ recipe }) => !recipe.heldOut);
  const heldOut = rows.filter(({ recipe }) => recipe.heldOut);
  printResults("Tuned", tuned);
  printResults("Held-out", heldOut);
  printSection("Time and memory", rows, costTable);
  for (const peer of peersIn(options)) {
    printSection(`${PEERS[peer]} on this machine`, rows, (all) => peerTable(peer, all));
  }
  printSection("Passes, on the tuned cases", tuned, passTable);
}

function peersIn(options: Options): Peer[] {
  return (Object.keys(PEERS) as Peer[]).filter((peer) => options[peer]);
}

/** Below this many bytes, a user who stops early has something to read. */
const READABLE = 20_000;

/** The same job, with a note of each run's status and its candidate's size. */
const notingSizes = (job: Job): Job => ({
  ...job,
  test: `${job.test}\nstatus=$?\necho "$status $(wc -c <${shellQuote(job.file)})" >>"$NOTES"\nexit $status`,
});

function runsUntilReadable({ notes }: Measurement): string {
  const run = notes.findIndex((note) => note.startsWith("0 ") && Number(note.slice(2)) < READABLE);
  return run < 0 ? "" : count(run + 1);
}

async function measureCase(recipe: Case, options: Options): Promise<Row> {
  const { seconds, maxRuns, strategy, skipPass = [], save } = options;
  const job = await prepare(recipe);
  const inputSize = sizeOf(job.input);
  // System headers differ a little from one machine to the next.
  if (Math.abs(inputSize / recipe.recorded.inputSize - 1) > 0.01) {
    console.error(`${recipe.name}: the input differs from the one that the peers reduced`);
  }
  const flags = [
    ...(maxRuns ? ["--max-runs", `${maxRuns}`] : []),
    ...(strategy ? ["--strategy", strategy] : []),
    ...skipPass.flatMap((name) => ["--skip-pass", name]),
  ];
  const coppice = await runCoppice(groupOf(recipe) === "cpp" ? notingSizes(job) : job, flags, seconds);
  const own = { ...figuresOf(coppice), capped: coppice.capped || coppice.stopReason === "max-runs" };
  console.error(`${recipe.name}: ${count(inputSize)} -> ${cell(own)} runs, ${coppice.seconds.toFixed(1)} s`);
  const peers = new Map<Peer, Measurement>();
  for (const peer of peersIn(options)) peers.set(peer, await runPeer(peer, job, recipe.language, seconds));
  if (save !== undefined) {
    await mkdir(save, { recursive: true });
    await writeFile(join(save, `${recipe.name}.${job.file}`), coppice.result);
    for (const [peer, { result }] of peers) await writeFile(join(save, `${recipe.name}.${peer}.${job.file}`), result);
  }
  return { recipe, inputSize, coppice, own, comparison: compare(own, recipe.recorded), peers };
}

function figuresOf({ result, runs, capped }: Measurement): Figures {
  return { size: sizeOf(result), runs, capped };
}

function cell({ size, runs, capped }: Figures): string {
  return `${capped ? "(capped) " : ""}${count(size)} in ${count(runs)}`;
}

function printSection(title: string, rows: readonly Row[], table: (rows: readonly Row[]) => string): void {
  if (rows.length > 0) console.log(`### ${title}\n\n${table(rows)}\n`);
}

function printResults(group: string, rows: readonly Row[]): void {
  const titles = { compared: "cases", cpp: "C++ cases", languages: "projects and other languages" };
  for (const [kind, title] of Object.entries(titles)) {
    printSection(
      `${group} ${title}`,
      rows.filter(({ recipe }) => groupOf(recipe) === kind),
      resultTable,
    );
  }
}

function resultTable(rows: readonly Row[]): string {
  const ratios = ["size", "runs", "known"] as const;
  const lines = rows.map(({ recipe, inputSize, coppice, own, comparison }) => [
    recipe.name,
    count(inputSize),
    cell(own) + (recipe.isFolder ? `, ${coppice.files} file(s)` : ""),
    comparison.best ? cell(comparison.best) : "",
    comparison.best?.name ?? "",
    count(recipe.recorded.smallestKnown),
    ...ratios.map((ratio) => factor(comparison[ratio])),
  ]);
  const means = ratios.map((ratio) => factor(geometricMean(rows.map(({ comparison }) => comparison[ratio]))));
  return markdownTable(
    ["case", "input", "Coppice", "best peer", "which", "smallest known", "size / peer", "runs / peer", "size / known"],
    [...lines, ["geometric mean", "", "", "", "", "", ...means]],
  );
}

function costTable(rows: readonly Row[]): string {
  return markdownTable(
    ["case", "runs", "time (s)", "own time (s)", "own CPU (s)", "peak memory (MB)", "C++: runs until under 20 KB"],
    rows.map(({ recipe, coppice }) => [
      recipe.name,
      count(coppice.runs),
      ...[coppice.seconds, coppice.ownSeconds, coppice.cpuSeconds].map((seconds) => seconds.toFixed(1)),
      count(coppice.peakMegabytes),
      runsUntilReadable(coppice),
    ]),
  );
}

function peerTable(peer: Peer, rows: readonly Row[]): string {
  return markdownTable(
    ["case", "Coppice", "time (s)", PEERS[peer], "time (s)"],
    rows.map(({ recipe, own, coppice, peers }) => {
      const theirs = peers.get(peer);
      const figures = theirs ? [cell(figuresOf(theirs)), theirs.seconds.toFixed(1)] : [];
      return [recipe.name, cell(own), coppice.seconds.toFixed(1), ...figures];
    }),
  );
}

/** The costliest pass comes first. */
function passTable(rows: readonly Row[]): string {
  const names = new Set(rows.flatMap(({ coppice }) => Object.keys(coppice.passes)));
  const totals = Array.from(names, (name) => {
    const uses = rows.flatMap(({ coppice }) => coppice.passes[name] ?? []);
    const total = (figure: "runs" | "kept" | "gained"): number => uses.reduce((sum, use) => sum + use[figure], 0);
    const helped = uses.filter(({ kept }) => kept > 0).length;
    return { name, runs: total("runs"), figures: [total("kept"), total("gained"), helped] };
  });
  return markdownTable(
    ["pass", "runs", "edits kept", "bytes gained", "cases helped"],
    totals.sort((a, b) => b.runs - a.runs).map(({ name, runs, figures }) => [name, ...[runs, ...figures].map(count)]),
  );
}
