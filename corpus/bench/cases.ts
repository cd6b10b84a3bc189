// Reads the recipes of cases/ and held-out/, and makes their inputs.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { shellQuote } from "../../src/report/text.js";
import { type Job, showsBug } from "./measure.js";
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

/** A C++ case takes minutes, so these run only on request, and stay out of the others' ratios. */
export function isLong({ language }: Case): boolean {
  return language === "cpp";
}

/** A language picks no held-out case, so that nobody tunes on one by accident. */
function answersTo(recipe: Case, word: string): boolean {
  const { name, heldOut, language } = recipe;
  if (word === name || word === (heldOut ? `held-out-${language}` : language)) return true;
  return !isLong(recipe) && word === (heldOut ? "held-out" : "tuned");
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

/** Installs what the case needs, makes its input, and checks that the bug shows. */
export async function prepare(recipe: Case): Promise<Job> {
  await install(recipe);
  const { stdout } = await execa(join(recipe.folder, "make-input"), {
    env: { CASE_TOOLS: toolsFolder },
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const job = { file: recipe.file, input: Buffer.from(stdout), test: shellQuote(join(recipe.folder, "test")) };
  if (!(await showsBug(job, job.input))) throw new Error(`${recipe.name}: the input does not show the bug`);
  return job;
}
