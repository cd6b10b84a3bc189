// What run-time values gain, on inputs whose bug hangs on a value that much code computes or hands on.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { shellQuote } from "../../../src/report/text.js";
import { type Case, pickCases, prepare } from "../cases.js";
import { ENVIRONMENT, inScratch, sizeOf } from "../measure.js";
import { suiteCommand } from "../options.js";
import { install, packagePath } from "../packages.js";
import { COMMAND, runCoppice } from "../reducers.js";
import { count, markdownTable } from "../table.js";
import { LIBRARIES, PACKAGES } from "../values/libraries.js";
import { PATTERNS } from "../values/patterns.js";

interface Reduction {
  readonly input: Buffer;
  readonly result: Buffer;
  readonly runs: number;
}

/** Without a trace these inputs take thousands of runs. */
const MOST_MINIFIER_RUNS = 250;

/** Reduces a script with no test script, so the count of runs is Coppice's own. */
const reduceScript = (text: string, words: readonly string[]): Promise<Reduction> =>
  inScratch(async (cwd) => {
    await writeFile(join(cwd, "input.js"), text);
    const args = [COMMAND, "input.js", "--json", "--jobs", "1", ...words];
    const { stdout } = await execa(process.execPath, args, { cwd, env: ENVIRONMENT });
    const { runs, output } = JSON.parse(stdout);
    return { input: Buffer.from(text), result: await readFile(join(cwd, output)), runs };
  });

async function reduceMinified(make: () => string): Promise<Reduction> {
  await install(PACKAGES);
  const minified = `${shellQuote(packagePath("esbuild-linux-64-0.11.5/bin/esbuild"))} --minify-syntax <{} | node`;
  return reduceScript(make(), ["--max-runs", `${MOST_MINIFIER_RUNS}`, "--compare", "node {}", "--compare", minified]);
}

/** The runs are Coppice's own count, which includes those of `--run`. */
async function reduceCase(name: string, line: string): Promise<Reduction> {
  const job = await prepare(pickCases([name])[0] as Case);
  const { result, stdout } = await runCoppice(job, ["--run", line]);
  return { input: job.input, result, runs: JSON.parse(stdout).runs };
}

const ROWS: readonly (readonly [name: string, reduce: () => Promise<Reduction>])[] = [
  ...Object.entries(PATTERNS).map(
    ([name, text]) => [`pattern-${name}`, () => reduceScript(text, ["--smallest", "--", "node", "{}"])] as const,
  ),
  ...Object.entries(LIBRARIES).map(([name, make]) => [`minifier-${name}`, () => reduceMinified(make)] as const),
  ["js-duktape", () => reduceCase("js-duktape", "duk {}")],
  ["c-pcc-wrongcode", () => reduceCase("c-pcc-wrongcode", "gcc -w -I/usr/include/csmith {} -o a.out && ./a.out")],
];

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("values", "Reduces inputs that need run-time values, with one job.")
    .argument("[input...]", `the start of a name: ${ROWS.map(([name]) => name).join(", ")}`, [""])
    .option("--save <folder>", "keep each input and its result there")
    .parse(args, { from: "user" });
  const { save } = command.opts<{ save?: string }>();
  const words: readonly string[] = command.processedArgs[0];
  const picked = ROWS.filter(([name]) => words.some((word) => name.startsWith(word)));
  if (picked.length === 0) throw new Error(`No input's name starts with ${words.join(" or ")}.`);

  const rows: string[][] = [];
  for (const [name, reduce] of picked) {
    const { input, result, runs } = await reduce();
    console.error(`${name}: ${count(sizeOf(input))} -> ${count(sizeOf(result))} in ${count(runs)} runs`);
    rows.push([name, count(sizeOf(input)), count(sizeOf(result)), count(runs)]);
    if (save === undefined) continue;
    await mkdir(save, { recursive: true });
    await Promise.all([writeFile(join(save, `${name}.input`), input), writeFile(join(save, `${name}.result`), result)]);
  }
  console.log(markdownTable(["input", "size", "result", "runs"], rows));
}
