// Reads the recipes of cases/ and held-out/, and makes their inputs.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { shellQuote } from "../../src/report/text.js";
import { contentsOf, folderShowsBug, inScratch, type Job, showsBug } from "./measure.js";
import { install, type Packages, toolsFolder } from "./packages.js";

/** Where a reducer ended. A capped one was stopped at a time limit. */
export interface Figures {
  readonly size: number;
  readonly runs: number;
  readonly capped?: boolean;
}

/** A case's peers.json. */
export interface Recorded {
  readonly inputSize: number;
  readonly smallestKnown: number;
  readonly peers: Readonly<Record<string, Figures>>;
}

export interface Case extends Packages {
  readonly name: string;
  readonly folder: string;
  readonly heldOut: boolean;
  readonly language: string;
  readonly file: string;
  readonly isFolder?: boolean;
  readonly recorded: Recorded;
}

// This file runs from dist/, and the recipes stay among the sources.
const corpus = fileURLToPath(new URL("../../../corpus/", import.meta.url));

function casesIn(group: "cases" | "held-out"): Case[] {
  return readdirSync(join(corpus, group))
    .filter((name) => existsSync(join(corpus, group, name, "case.json")))
    .sort()
    .map((name) => {
      const folder = join(corpus, group, name);
      const read = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));
      return { ...read("case.json"), name, folder, heldOut: group === "held-out", recorded: read("peers.json") };
    });
}

export function allCases(): Case[] {
  return [...casesIn("cases"), ...casesIn("held-out")];
}

/** The peers were run on single files of C, JavaScript and HTML. Other cases run only on request, and stay out of those ratios. */
export function groupOf({ language, isFolder }: Case): "compared" | "cpp" | "languages" {
  if (language === "cpp") return "cpp";
  return ["c", "js", "html"].includes(language) && !isFolder ? "compared" : "languages";
}

/** A language picks no held-out case, so that nobody tunes on one by accident. */
function answersTo(recipe: Case, word: string): boolean {
  const { name, heldOut, language } = recipe;
  const group = groupOf(recipe);
  if (word === name || (group === "compared" && word === (heldOut ? "held-out" : "tuned"))) return true;
  return word === (heldOut ? "held-out-" : "") + (group === "compared" ? language : group);
}

/** The cases that the words pick: a case's name, a language, `tuned`, `held-out` or `held-out-LANGUAGE`. */
export function pickCases(words: readonly string[]): Case[] {
  const cases = allCases();
  const unknown = words.find((word) => !cases.some((each) => answersTo(each, word)));
  if (unknown !== undefined) {
    const names = cases.map(({ name }) => name).join(", ");
    throw new Error(`There is no case "${unknown}". Name a language, tuned, held-out, or one of: ${names}`);
  }
  return cases.filter((each) => words.some((word) => answersTo(each, word)));
}

function prepareFolder({ name, folder, file }: Case, test: string): Promise<Job> {
  const fill = (path: string): Promise<unknown> =>
    execa(join(folder, "make-input"), [path], { env: { CASE_TOOLS: toolsFolder } });
  return inScratch(async (scratch) => {
    const path = join(scratch, file);
    await fill(path);
    const job = { file, input: Buffer.concat(await contentsOf(path)), fill, test };
    if (!(await folderShowsBug(job, path))) throw new Error(`${name}: the input does not show the bug`);
    return job;
  });
}

/** Installs what the case needs, makes its input, and checks that the bug shows. */
export async function prepare(recipe: Case): Promise<Job> {
  await install(recipe);
  const test = shellQuote(join(recipe.folder, "test"));
  if (recipe.isFolder) return prepareFolder(recipe, test);
  const { stdout } = await execa(join(recipe.folder, "make-input"), {
    env: { CASE_TOOLS: toolsFolder },
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const job = { file: recipe.file, input: Buffer.from(stdout), test };
  if (!(await showsBug(job, job.input))) throw new Error(`${recipe.name}: the input does not show the bug`);
  return job;
}
