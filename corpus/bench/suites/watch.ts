// What watching costs against a plain run, how that grows, and whether a bug planted in a real library is found.
import { cp, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Argument } from "commander";
import { execa } from "execa";
import { median } from "../compare.js";
import { ENVIRONMENT, inScratch } from "../measure.js";
import { suiteCommand, wholeNumber } from "../options.js";
import { install, packagePath } from "../packages.js";
import { COMMAND } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";

interface Example {
  readonly name: string;
  readonly size: number;
  readonly unit: string;
  readonly options?: readonly string[];
}

interface Settings {
  readonly coppice: string;
  readonly runs: number;
  readonly examples: readonly Example[];
}

/** In seconds, for the whole process. */
interface Cost {
  readonly clock: number;
  readonly cpu: number;
}

const EXAMPLES: readonly Example[] = [
  { name: "valid-parent", size: 1e6, unit: "nodes" },
  { name: "shared-child", size: 1e6, unit: "terms" },
  { name: "ftp", size: 4e4, unit: "commands" },
  { name: "index-range", size: 1e6, unit: "lines" },
  { name: "parse5", size: 1e6, unit: "nodes", options: ["--include", "parse5"] },
];
const ANALYSES = [[], ["--no-type-analysis"], ["--no-alias-analysis"], ["--no-type-analysis", "--no-alias-analysis"]];
const USAGE = new URL("../usage.js", import.meta.url).href;

const inProject = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const fileOf = (example: string, file: string): string => inProject(`corpus/watch/${example}/${file}`);

/** The arguments of Node for a plain run, and then for a watched one with each list of options. */
function callsOf(coppice: string, { name, options = [] }: Example, size: number, variants: string[][]): string[][] {
  const program = [fileOf(name, "program.mjs"), `${size}`];
  const watched = (more: string[]): string[] => [coppice, "watch", ...options, ...more, fileOf(name, "rules.mjs")];
  return [program, ...variants.map((more) => [...watched(more), ...program])];
}

/** The median cost of each call. They take turns, so that a busy spell hits all alike, and must all print the same. */
async function costsOf(calls: readonly string[][], runs: number): Promise<Cost[]> {
  const samples: Cost[][] = calls.map(() => []);
  const outputs = new Set<string>();
  for (let round = 0; round < runs; round++) {
    for (const [at, call] of calls.entries()) {
      const run = await execa(process.execPath, ["--import", USAGE, ...call], { env: ENVIRONMENT });
      if (run.stderr.includes("warning")) throw new Error(run.stderr);
      outputs.add(run.stdout);
      samples[at]?.push({ clock: run.durationMs / 1e3, cpu: Number(/(\d+) us$/m.exec(run.stderr)?.[1]) / 1e6 });
    }
  }
  if (outputs.size > 1) throw new Error(`watching changed the output of ${calls[0]?.join(" ")}`);
  return samples.map((all) => ({
    clock: median(all.map(({ clock }) => clock)),
    cpu: median(all.map(({ cpu }) => cpu)),
  }));
}

async function cost({ coppice, runs, examples }: Settings): Promise<string> {
  const rows: string[][] = [];
  for (const example of examples) {
    const [plain, watched] = (await costsOf(callsOf(coppice, example, example.size, [[]]), runs)) as [Cost, Cost];
    const ratios = [watched.cpu / plain.cpu, watched.clock / plain.clock].map(factor);
    rows.push([`${example.name}, ${count(example.size)} ${example.unit}`, plain.cpu.toFixed(2), ...ratios]);
  }
  return markdownTable(["example", "plain CPU (s)", "watched, CPU", "watched, by the clock"], rows);
}

async function analyses({ coppice, runs, examples }: Settings): Promise<string> {
  const rows: string[][] = [];
  for (const example of examples) {
    const [both, ...others] = await costsOf(callsOf(coppice, example, example.size, ANALYSES).slice(1), runs);
    rows.push([example.name, ...others.map(({ cpu }) => factor(cpu / (both as Cost).cpu))]);
  }
  return markdownTable(["example, against a watched run", "no type analysis", "no alias analysis", "neither"], rows);
}

/** The cost of starting up is measured on a tiny size and taken off. A level row is linear growth. */
async function growth({ coppice, runs, examples }: Settings): Promise<string> {
  const shares = [0.25, 0.5, 1, 2];
  const rows: string[][] = [];
  for (const example of examples) {
    const cpuAt = async (size: number): Promise<number> =>
      ((await costsOf(callsOf(coppice, example, size, [[]]).slice(1), runs))[0] as Cost).cpu;
    const start = await cpuAt(20);
    const row = [example.name, start.toFixed(2)];
    for (const size of shares.map((share) => share * example.size)) {
      row.push((((await cpuAt(size)) - start) * (1e6 / size)).toFixed(1));
    }
    rows.push(row);
  }
  return markdownTable(["example", "start (s)", ...shares.map((share) => `µs an item, size x${share}`)], rows);
}

async function load({ coppice }: Settings): Promise<string> {
  const alias = "lodash-4.17.21";
  await install({ npm: { [alias]: "npm:lodash@4.17.21" } });
  const { stderr } = await execa(
    process.execPath,
    [coppice, "watch", "--stats", fileOf("valid-parent", "rules.mjs"), packagePath(alias, "lodash.js")],
    { env: ENVIRONMENT },
  );
  return `${alias}: ${/instrumented .*/.exec(stderr)?.[0]}`;
}

/** Takes a line out of a copy of parse5, and reduces a real page with some markup that then breaks the rule. */
async function planted({ coppice }: Settings): Promise<string> {
  await install({ npm: { "underscore-1.4.4": "npm:underscore@1.4.4" } });
  const page = await readFile(packagePath("underscore-1.4.4", "index.html"), "utf8");
  const input = page.replace("<table>", "<table><b>stray</b>");
  return inScratch(async (cwd) => {
    await cp(fileOf("parse5", ""), cwd, { recursive: true });
    for (const name of ["node_modules/parse5", "node_modules/entities"]) {
      await cp(inProject(name), join(cwd, name), { recursive: true });
    }
    const adapter = "node_modules/parse5/dist/tree-adapters/default.js";
    const lines = (await readFile(join(cwd, adapter), "utf8")).split("\n");
    const line = lines.findIndex((text) => text.includes("splice(insertionIdx, 0, newNode)")) + 1;
    await writeFile(join(cwd, adapter), lines.toSpliced(line, 1).join("\n"));
    await writeFile(join(cwd, "input.html"), input);

    const node = execa({ cwd, env: ENVIRONMENT, reject: false });
    const watch = [process.execPath, coppice, "watch", "--include", "parse5", "rules.mjs", "program.mjs"];
    const reportOn = async (file: string): Promise<string> => {
      const { stderr } = await node`${watch} ${file}`;
      if (!stderr.startsWith(`${adapter}:${line}: `)) throw new Error(`${file} does not name line ${line}:\n${stderr}`);
      return stderr.split("\n")[0] as string;
    };
    const report = await reportOn("input.html");
    const { stdout } = await node`${process.execPath} ${coppice} --json -j 1 input.html -- ${watch} ${"{}"}`;
    await reportOn("input.reduced.html");
    const result = JSON.stringify(await readFile(join(cwd, "input.reduced.html"), "utf8"));
    const runs = JSON.parse(stdout).runs;
    return `${report}\n${count(Buffer.byteLength(input))} bytes reduce to ${result} in ${count(runs)} runs`;
  });
}

const PARTS = { cost, analyses, growth, load, planted };

export async function run(args: readonly string[]): Promise<void> {
  const names = EXAMPLES.map(({ name }) => name);
  const command = suiteCommand("watch", "Measures coppice watch on the programs of corpus/watch.")
    .addArgument(new Argument("[part or example...]", "default: all").choices([...Object.keys(PARTS), ...names]))
    .option("--runs <n>", "how many runs each median is taken from", wholeNumber, 3)
    .option("--coppice <path>", "an installed coppice command, in place of the built one", COMMAND)
    .parse(args, { from: "user" });
  const { runs, coppice } = command.opts<{ runs: number; coppice: string }>();
  const chosen = (among: readonly string[]): readonly string[] => {
    const asked = among.filter((name) => command.args.includes(name));
    return asked.length > 0 ? asked : among;
  };
  const examples = EXAMPLES.filter(({ name }) => chosen(names).includes(name));
  for (const [name, part] of Object.entries(PARTS)) {
    if (!chosen(Object.keys(PARTS)).includes(name)) continue;
    console.log(`${await part({ coppice: resolve(coppice), runs, examples })}\n`);
  }
}
