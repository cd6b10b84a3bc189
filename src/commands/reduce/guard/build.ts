// Reads from a test's shell code how it builds the input, and whether it then runs what it has built.
import { basename, normalize } from "node:path";
import type { Program } from "../../../executors/process/test-spec.js";
import { isScript, statOf } from "../../../inputs/paths.js";
import { scriptText } from "../../../oracles/explain-process.js";
import type { Inspection } from "../../../passes/inspection.js";
import { commandsIn } from "../compiler-call.js";

export interface Build {
  /** The words of the compiler's calls, less the compiler and what it writes. */
  readonly words: readonly string[];
  /** The shell code after the built program's name: its arguments, redirections and pipes. */
  readonly rest: string;
}

/** With one of these, a compiler's call makes no program. */
const STOPS_EARLY = /^(?:-[cSE]|-fsyntax-only|--emit.*|--version)$/;

/** make then prints all its commands, also for what is up to date, and runs none. */
const DRY_RUN = "nB";

/** What each call of make would do, as shell code. */
export type Recipes = Readonly<Record<string, string>>;

const simpleCommands = (code: string): string[] => code.replaceAll("\\\n", "").split(/&&|\|\||[\n;]/);

/** The simple commands of a program and of the scripts that it names, each as its shell code. */
function linesOf(program: Program): string[] {
  if (program.kind === "script") return [];
  const given = program.kind === "shell" ? [program.line] : [program.argv.join(" "), ...program.argv];
  const scripts = given
    .flatMap(commandsIn)
    .flatMap((words) => words.slice(0, 2))
    .filter((word) => statOf(word)?.isFile() && (word.endsWith(".sh") || isScript(word)));
  return [...given, ...new Set(scripts.map(scriptText))].flatMap(simpleCommands);
}

/** A line's call of make, less where its output goes. */
const makeCallIn = (line: string): string | undefined =>
  /^[\s(]*((?:\w+=\S*\s+)*g?make(?!\S).*?)(?:\s\d)?(?:&?>|[|)]|$)/.exec(line)?.[1];

/** Asks make what a program's calls of it would do. `printedBy` runs a program where the test runs. */
export async function recipesOf(program: Program, printedBy: (asked: Program) => Promise<string>): Promise<Recipes> {
  const lines = linesOf(program);
  // After a `cd`, a makefile of the current folder is not the one that the program reads.
  const moved = lines.findIndex((line) => /^[\s(]*cd\s/.test(line));
  const recipes: Record<string, string> = {};
  for (const line of new Set(lines.slice(0, moved < 0 ? undefined : moved).flatMap((each) => makeCallIn(each) ?? [])))
    recipes[line] = await printedBy({ kind: "shell", line, env: { MAKEFLAGS: DRY_RUN } });
  return recipes;
}

const unquoted = (word: string): string => normalize(word.replace(/["']/g, ""));

type IsProduct = (word: string) => boolean;

/** Tells the program that a call makes. Without `-o` that is a.out, or is named after its source. */
function productOf(line: string): IsProduct {
  const named = /\s-o\s*(\S+)/.exec(line)?.[1];
  return (word) =>
    named ? /[/$]/.test(word) && unquoted(word) === unquoted(named) : /^\.\/(?:a\.out|[\w-]+)$/.test(word);
}

/** The code after the word by which a line starts the program. */
function restAfter(line: string, isProduct: IsProduct): string | undefined {
  const starts = Array.from(line.matchAll(/[^\s()|<>]+/g)).find(([word]) => isProduct(word));
  const rest = starts && line.slice(starts.index + starts[0].length);
  // Variables, and the end of a subshell or of a quotation, mean nothing outside their script.
  return rest && /[$()]/.test(rest) ? "" : rest;
}

/** How a program builds its input. Nothing unless it runs the result too. */
export function buildIn(program: Program, { compiler }: Inspection, recipes: Recipes = {}): Build | undefined {
  const words: string[] = [];
  let isProduct: IsProduct = () => false;
  const lines = linesOf(program).flatMap((line) => simpleCommands(recipes[makeCallIn(line) ?? ""] ?? line));
  for (const line of lines) {
    const [command = []] = commandsIn(line).filter((each) => each.length > 0);
    const at = command.findIndex((word) => compiler.test(basename(word)) && !/^-|=|\.[a-z]+$/.test(word));
    // A script may call its compiler by a variable.
    const isCall = at >= 0 || /^\s*"?\$.*\s-o\s/.test(line);
    const rest = restAfter(line.replace(/\s-o\s*\S+/, ""), isProduct);
    if (rest !== undefined) return { words, rest };
    if (!isCall) continue;
    const own = command.slice(at + 1).filter((_, index, all) => all[index - 1] !== "-o");
    words.push(...own);
    if (own.includes("-run")) return { words, rest: "" };
    if (!own.some((word) => STOPS_EARLY.test(word))) isProduct = productOf(line);
  }
  return undefined;
}
