// Slices of real libraries with one planted slip each. They run with no test runner, so many more can be tried than real fixes.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { Option } from "commander";
import { GRAMMARS } from "../../../grammars/index.js";
import { drive } from "../../../src/engine/drive.js";
import { Random } from "../../../src/examples/random.js";
import { loadSlicer, Program } from "../../../src/slice/program.js";
import { sliceStrategy } from "../../../src/slice/search.js";
import { groupBy } from "../../../src/text/groups.js";
import { type Sources, sourceOf } from "../../../src/text/source.js";
import { median } from "../compare.js";
import { LANGUAGES, type Run } from "../mutants/languages.js";
import { LIBRARIES, type Library } from "../mutants/libraries.js";
import { type Mutation, mutationsOf, SLIPS } from "../mutants/mutations.js";
import { suiteCommand, wholeNumber } from "../options.js";
import { count, markdownTable } from "../table.js";

const FAILURES = ["a script throws", "a check throws", "a check fails"] as const;
/** A mutant that passes, never ends or does not parse has no slice. */
const UNFIT = /^$|timed out|^(?:Syntax|Indentation|Range|Recursion)Error/;

type LanguageName = keyof typeof LANGUAGES;

interface Mutant extends Mutation {
  readonly name: string;
  readonly language: LanguageName;
  readonly failure: (typeof FAILURES)[number];
  readonly text: string;
}

interface Measured extends Mutant {
  readonly slice: string;
  readonly runs: number;
  readonly holdsLine: boolean;
  readonly isMended: boolean;
}

/** So many slips of a kind are tried in search of one that fails in the way that is wanted. */
const MOST_TRIED = 300;

const isAssertion = (error: string): boolean => error.startsWith("AssertionError");

async function programOf(language: LanguageName, text: string, failure = ""): Promise<Program> {
  const sources = [sourceOf(LANGUAGES[language].file, Buffer.from(text), language)];
  return new Program(await loadSlicer(sources, { failure, isAssertion: isAssertion(failure) }, GRAMMARS), sources);
}

async function mutantsOf(language: LanguageName, library: Library, random: Random): Promise<Mutant[]> {
  const { pathOf, script, check, execute } = LANGUAGES[language];
  const code = `${(await readFile(await pathOf(library), "utf8")).replaceAll("\r", "")}\n`;
  const { name, call } = library;
  const printed = execute(code + script(call), false).log.trim();
  const mutations = mutationsOf((await programOf(language, code)).draft);
  return FAILURES.flatMap((failure) =>
    SLIPS.flatMap((slip) => {
      const tail = failure === "a script throws" ? script(call) : check(call, printed);
      const textWith = ({ right, wrong }: Mutation): string => code.replace(right, () => wrong) + tail;
      const tried = random.shuffled(mutations.filter((each) => each.slip === slip)).slice(0, MOST_TRIED);
      const found = tried.find((each) => {
        const { error } = execute(textWith(each), false);
        return !UNFIT.test(error) && isAssertion(error) === (failure === "a check fails");
      });
      return found ? { ...found, name: `${name}, ${slip}, ${failure}`, language, failure, text: textWith(found) } : [];
    }),
  );
}

async function measure(mutant: Mutant): Promise<Measured> {
  const { execute } = LANGUAGES[mutant.language];
  const textOf = ([source]: Sources): string => Buffer.from(source?.text ?? "", "latin1").toString();
  const { error: failure } = execute(mutant.text, false);
  const { slicer, sources } = await programOf(mutant.language, mutant.text, failure);
  const seen = new Map<string, Run>();
  const run = (candidate: Sources, hasProbes: boolean): Run => {
    const text = textOf(candidate);
    return seen.get(text) ?? (seen.set(text, execute(text, hasProbes)).get(text) as Run);
  };
  let slice = mutant.text;
  await drive(sliceStrategy(slicer)(sources), {
    jobs: () => 1,
    async judge({ candidate }) {
      const { error } = run(candidate, false);
      return error === failure ? "shows" : error === "" ? "gone" : "unknown";
    },
    answer: async ({ candidate }) => run(candidate, true).log,
    onOutcome({ candidate, isProvisional }, outcome) {
      if (outcome === "shows" && !isProvisional) slice = textOf(candidate);
    },
  });
  const isMended =
    execute(
      slice.replace(mutant.wrong, () => mutant.right),
      false,
    ).error === "";
  return { ...mutant, slice, runs: seen.size, holdsLine: slice.includes(mutant.wrong), isMended };
}

const linesIn = (text: string): number => text.match(/^.*\S/gm)?.length ?? 0;

function rowOf(all: readonly Measured[]): string[] {
  const having = (flag: "holdsLine" | "isMended"): number => all.filter((each) => each[flag]).length;
  const medians = [
    all.map(({ text }) => linesIn(text)),
    all.map(({ slice }) => linesIn(slice)),
    all.map(({ runs }) => runs),
  ];
  const { language, failure } = all[0] as Measured;
  return [
    language,
    failure,
    ...[all.length, having("holdsLine"), having("isMended"), ...medians.map(median)].map(count),
  ];
}

async function report(measured: Measured, save: string | undefined): Promise<void> {
  const { name, language, text, slice, runs, holdsLine, isMended, wrong, right } = measured;
  const verdict = isMended ? "mended" : `${holdsLine ? "NOT MENDED" : "LOST"}: ${wrong} -> ${right}`;
  console.error(`${name}: ${linesIn(slice)} lines in ${runs} runs, ${verdict}`);
  if (!save) return;
  const extension = extname(LANGUAGES[language].file);
  await mkdir(join(save, name), { recursive: true });
  await writeFile(join(save, name, `mutant${extension}`), text);
  await writeFile(join(save, name, `slice${extension}`), slice);
  await writeFile(join(save, name, "fix.json"), JSON.stringify({ wrong, right }));
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "mutants",
    "Gives the share of slices that the fix of a planted slip applies to, and mends.",
  )
    .argument("[library...]", "a library's name, tuned or held-out", ["tuned", "held-out"])
    .addOption(new Option("--lang <name>", "only the libraries in this language").choices(Object.keys(LANGUAGES)))
    .option("--seed <n>", "picks the slips", wholeNumber, 1)
    .option("--save <folder>", "keep each mutant, its fix and its slice there")
    .parse(args, { from: "user" });
  const { lang, seed, save } = command.opts<{ lang?: LanguageName; seed: number; save?: string }>();
  const words: readonly string[] = command.processedArgs[0];
  const isPicked = ({ name, isHeldOut }: Library): boolean =>
    words.includes(name) || words.includes(isHeldOut ? "held-out" : "tuned");
  const all: Measured[] = [];
  for (const language of lang ? [lang] : (Object.keys(LANGUAGES) as LanguageName[]))
    for (const library of LIBRARIES[language].filter(isPicked))
      for (const mutant of await mutantsOf(language, library, new Random(seed))) {
        all.push(await measure(mutant));
        await report(all.at(-1) as Measured, save);
      }
  const rows = groupBy(all, ({ language, failure }) => `${language} ${failure}`).map(rowOf);
  console.log(
    markdownTable(["language", "failure", "mutants", "have the line", "mended", "lines", "slice", "runs"], rows),
  );
}
