// Slices a program with a planted slip, in this process, and tells whether the fix applies to the slice and mends it.
import { mkdir, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { GRAMMARS } from "../../../grammars/index.js";
import { drive } from "../../../src/engine/drive.js";
import { loadSlicer, Program } from "../../../src/slice/program.js";
import { sliceStrategy } from "../../../src/slice/search.js";
import { groupBy } from "../../../src/text/groups.js";
import { type Sources, sourceOf } from "../../../src/text/source.js";
import { median } from "../compare.js";
import { count, markdownTable } from "../table.js";
import { LANGUAGES, type Run } from "./languages.js";
import type { Mutation } from "./mutations.js";

/** A mutant that passes, never ends or does not parse has no slice. */
export const UNFIT = /^$|timed out|^(?:Syntax|Indentation|Range|Recursion)Error/;

export type LanguageName = keyof typeof LANGUAGES;

export interface Mutant extends Mutation {
  readonly name: string;
  readonly language: LanguageName;
  /** The row of the table that it counts in. */
  readonly group: string;
  readonly text: string;
}

interface Measured extends Mutant {
  readonly slice: string;
  readonly runs: number;
  readonly holdsLine: boolean;
  readonly isMended: boolean;
}

export const isAssertion = (error: string): boolean => error.startsWith("AssertionError");

export async function programOf(language: LanguageName, text: string, failure = ""): Promise<Program> {
  const sources = [sourceOf(LANGUAGES[language].file, Buffer.from(text), language)];
  return new Program(await loadSlicer(sources, { failure, isAssertion: isAssertion(failure) }, GRAMMARS), sources);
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
  const { language, group } = all[0] as Measured;
  return [language, group, ...[all.length, having("holdsLine"), having("isMended"), ...medians.map(median)].map(count)];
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

/** Measures each mutant as it comes, and prints a row for each language and group. */
export async function measureAll(
  mutants: AsyncIterable<Mutant>,
  heading: string,
  save: string | undefined,
): Promise<void> {
  const all: Measured[] = [];
  for await (const mutant of mutants) {
    all.push(await measure(mutant));
    await report(all.at(-1) as Measured, save);
  }
  const rows = groupBy(all, ({ language, group }) => `${language} ${group}`).map(rowOf);
  console.log(
    markdownTable(["language", heading, "mutants", "have the line", "mended", "lines", "slice", "runs"], rows),
  );
}
