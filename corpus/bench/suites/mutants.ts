// Slices of real libraries with one planted slip each. They run in this process, so many more can be tried than real fixes.
import assert from "node:assert";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { GRAMMARS } from "../../../grammars/index.js";
import { drive } from "../../../src/engine/drive.js";
import { Random } from "../../../src/examples/random.js";
import { loadSlicer } from "../../../src/slice/program.js";
import { sliceStrategy } from "../../../src/slice/search.js";
import { type Sources, sourceOf } from "../../../src/text/source.js";
import { median } from "../compare.js";
import { LIBRARIES, type Library } from "../mutants/libraries.js";
import { type Mutation, mutationsOf, SLIPS } from "../mutants/mutations.js";
import { suiteCommand, wholeNumber } from "../options.js";
import { install, packagePath } from "../packages.js";
import { count, markdownTable } from "../table.js";

const FAILURES = ["a script throws", "a check throws", "a check fails"] as const;

interface Mutant extends Mutation {
  readonly name: string;
  readonly failure: (typeof FAILURES)[number];
  readonly text: string;
}

interface Measured extends Mutant {
  readonly slice: string;
  readonly runs: number;
  readonly holdsLine: boolean;
  readonly isMended: boolean;
}

/** No call here takes a tenth of this, unless it has probes. */
const MILLISECONDS = { plain: 120, probed: 600 };
/** So many slips of a kind are tried in search of one that fails in the way that is wanted. */
const MOST_TRIED = 300;

function execute(text: string, timeout = MILLISECONDS.plain): { error: string; log: string; value?: unknown } {
  const [module, lines] = [{ exports: {} }, [] as unknown[]];
  const globals = { assert, module, exports: module.exports, console: { log: (line: unknown) => lines.push(line) } };
  const log = (): string => lines.flatMap((line) => (typeof line === "string" ? `${line}\n` : [])).join("");
  try {
    return { value: runInNewContext(text, globals, { timeout }), error: "", log: log() };
  } catch (error) {
    return { error: String(error), log: log() };
  }
}

const isAssertion = (error: string): boolean => error.startsWith("AssertionError");

async function mutantsOf({ name, version, file, call }: Library, random: Random): Promise<Mutant[]> {
  const alias = `${name}-${version}`;
  await install({ npm: { [alias]: `npm:${name}@${version}` } });
  const code = `${(await readFile(packagePath(alias, file), "utf8")).replaceAll("\r", "")}\n`;
  const [head, actual] = ["var lib = module.exports;\n", `JSON.stringify(${call})`];
  const check = `assert.equal(${actual}, ${JSON.stringify(execute(code + head + actual).value)});\n`;
  const mutations = mutationsOf(code);
  return FAILURES.flatMap((failure) =>
    SLIPS.flatMap((slip) => {
      const tail = head + (failure === "a script throws" ? `var result = ${call};\nconsole.log(result);\n` : check);
      const textWith = ({ right, wrong }: Mutation): string => code.replace(right, () => wrong) + tail;
      const tried = random.shuffled(mutations.filter((each) => each.slip === slip)).slice(0, MOST_TRIED);
      const found = tried.find((each) => {
        const { error } = execute(textWith(each));
        return (
          !/^$|timed out|^(?:Syntax|Range)Error/.test(error) && isAssertion(error) === (failure === "a check fails")
        );
      });
      return found ? { ...found, name: `${name}, ${slip}, ${failure}`, failure, text: textWith(found) } : [];
    }),
  );
}

async function measure(mutant: Mutant): Promise<Measured> {
  const sources = [sourceOf("a.js", Buffer.from(mutant.text), "js")];
  const textOf = ([source]: Sources): string => Buffer.from(source?.text ?? "", "latin1").toString();
  const { error: failure } = execute(mutant.text);
  const slicer = await loadSlicer(sources, { failure, isAssertion: isAssertion(failure) }, GRAMMARS);
  const seen = new Map<string, ReturnType<typeof execute>>();
  const run = (candidate: Sources, timeout: number): ReturnType<typeof execute> => {
    const text = textOf(candidate);
    return seen.get(text) ?? (seen.set(text, execute(text, timeout)).get(text) as ReturnType<typeof execute>);
  };
  let slice = mutant.text;
  await drive(sliceStrategy(slicer)(sources), {
    jobs: () => 1,
    async judge({ candidate }) {
      const { error } = run(candidate, MILLISECONDS.plain);
      return error === failure ? "shows" : error === "" ? "gone" : "unknown";
    },
    answer: async ({ candidate }) => run(candidate, MILLISECONDS.probed).log,
    onOutcome({ candidate, isProvisional }, outcome) {
      if (outcome === "shows" && !isProvisional) slice = textOf(candidate);
    },
  });
  const isMended = execute(slice.replace(mutant.wrong, () => mutant.right)).error === "";
  return { ...mutant, slice, runs: seen.size, holdsLine: slice.includes(mutant.wrong), isMended };
}

const linesIn = (text: string): number => text.match(/^.*\S/gm)?.length ?? 0;

function rowOf(failure: string, all: readonly Measured[]): string[] {
  const having = (flag: "holdsLine" | "isMended"): number => all.filter((each) => each[flag]).length;
  const medians = [
    all.map(({ text }) => linesIn(text)),
    all.map(({ slice }) => linesIn(slice)),
    all.map(({ runs }) => runs),
  ];
  return [failure, ...[all.length, having("holdsLine"), having("isMended"), ...medians.map(median)].map(count)];
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "mutants",
    "Gives the share of slices that the fix of a planted slip applies to, and mends.",
  )
    .argument("[library...]", "a library's name, tuned or held-out", ["tuned", "held-out"])
    .option("--seed <n>", "picks the slips", wholeNumber, 1)
    .option("--save <folder>", "keep each mutant and its slice there")
    .parse(args, { from: "user" });
  const { seed, save } = command.opts<{ seed: number; save?: string }>();
  const words: readonly string[] = command.processedArgs[0];
  const all: Measured[] = [];
  for (const library of LIBRARIES) {
    if (!words.includes(library.name) && !words.includes(library.isHeldOut ? "held-out" : "tuned")) continue;
    for (const mutant of await mutantsOf(library, new Random(seed))) {
      const measured = await measure(mutant);
      const { name, text, slice, runs, holdsLine, isMended, wrong, right } = measured;
      const verdict = isMended ? "mended" : `${holdsLine ? "NOT MENDED" : "LOST"}: ${wrong} -> ${right}`;
      console.error(`${name}: ${linesIn(slice)} lines in ${runs} runs, ${verdict}`);
      all.push(measured);
      if (!save) continue;
      await mkdir(join(save, name), { recursive: true });
      await writeFile(join(save, name, "mutant.js"), text);
      await writeFile(join(save, name, "slice.js"), slice);
    }
  }
  const rows = FAILURES.map((failure) =>
    rowOf(
      failure,
      all.filter((each) => each.failure === failure),
    ),
  );
  console.log(markdownTable(["failure", "mutants", "have the line", "mended", "lines", "slice", "runs"], rows));
}
