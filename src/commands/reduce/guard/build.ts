// Reads from a test's shell code how it builds the input, and whether it then runs what it has built.
import { basename, normalize, parse } from "node:path";
import type { Program } from "../../../executors/process/test-spec.js";
import { isScript, statOf } from "../../../inputs/paths.js";
import { scriptText } from "../../../oracles/explain-process.js";
import type { Inspection } from "../../../passes/inspection.js";
import { shellQuote } from "../../../report/text.js";
import { commandsIn } from "../compiler-call.js";

export interface Build {
  /** The words of the compiler's calls, less the compiler and what it writes. */
  readonly words: readonly string[];
  /** The shell code after the built program's name: its arguments, redirections and pipes. */
  readonly rest: string;
  /** If a run was watched: the folder that the program ran in, its path from there, and the pipe that fed it. */
  readonly place?: { readonly folder: string; readonly program: string; readonly feed: string };
}

export const isWatched = ({ place }: Build): boolean => place !== undefined;

/** The shell code that runs a program as the test runs the one that it builds. */
export function startOf({ rest, place }: Omit<Build, "words">, program: string): string {
  const folder = place && shellQuote(place.folder);
  return `${folder ? `mkdir -p ${folder} && cd ${folder} && ` : ""}${place?.feed ?? ""}${program}${rest}`;
}

/** With one of these, a compiler's call makes no program. */
const STOPS_EARLY = /^(?:-[cSE]|-fsyntax-only|--emit.*|--version)$/;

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

export const isCompiler = (word: string, { compiler }: Inspection): boolean =>
  compiler.test(basename(word)) && !/^-|=|\.[a-z]+$/.test(word);

const unquoted = (word: string): string => normalize(word.replace(/["']/g, ""));

/** The files that a compiler's call may write. Without `-o` they are named after its sources, or are a.out. */
export function outputsOf(words: readonly string[], { isUnit }: Inspection): string[] {
  const named = words.filter((_, at) => words[at - 1] === "-o");
  const stems = words.filter(isUnit).map((unit) => parse(unit).name);
  if (named.length > 0) return named;
  return words.includes("-c") ? stems.map((stem) => `${stem}.o`) : ["a.out", ...stems.slice(0, 1)];
}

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

/** The start of the last pipeline in some shell code that runs a program, as `echo 5 | `, or else nothing. */
export function feedIn(codes: readonly string[], program: string): string {
  const lines = codes.flatMap((line) => linesOf({ kind: "shell", line }));
  const feeds = lines.flatMap((line) => {
    const stages = line.split("|");
    const at = stages.findIndex((stage) => stage.split(/\s/).some((word) => unquoted(word) === normalize(program)));
    return at > 0 ? `${stages.slice(0, at).join("|").trim()} | ` : [];
  });
  // Variables and subshells mean nothing outside their script.
  return feeds.findLast((feed) => !/[$()]/.test(feed)) ?? "";
}

/** How a program builds its input. Nothing unless it runs the result too. */
export function buildIn(program: Program, inspection: Inspection): Build | undefined {
  const [words, made]: [string[], string[]] = [[], []];
  let isProduct: IsProduct = () => false;
  for (const line of linesOf(program)) {
    const [command = []] = commandsIn(line).filter((each) => each.length > 0);
    const at = command.findIndex((word) => isCompiler(word, inspection));
    // A script may call its compiler by a variable.
    const isCall = at >= 0 || /^\s*"?\$.*\s-o\s/.test(line);
    const rest = restAfter(line.replace(/\s-o\s*\S+/, ""), isProduct);
    if (rest !== undefined) return { words, rest };
    if (!isCall) continue;
    const own = command.slice(at + 1).filter((_, index, all) => all[index - 1] !== "-o");
    // `{}` stands for a file whose object has a name that the code does not show.
    const isMade = (word: string): boolean => made.includes(word) || (made.includes("{}") && word.endsWith(".o"));
    words.push(...own.filter((word) => !isMade(word)));
    made.push(...outputsOf(command, inspection), ...(own.includes("-c") ? own.filter((word) => word === "{}") : []));
    if (own.includes("-run")) return { words, rest: "" };
    if (!own.some((word) => STOPS_EARLY.test(word))) isProduct = productOf(line);
  }
  return undefined;
}

/** Whether a program's own words tell all about its build: each command is a compiler's, or runs what that has made. */
export function isSpelledOut(program: Program, inspection: Inspection): boolean {
  const code = program.kind === "shell" ? program.line : program.kind === "command" ? program.argv.join(" ") : "";
  const commands = commandsIn(code.replace(/\d?>&\d/g, "")).filter((words) => words.length > 0);
  const others = commands.filter((words) => !words.some((word) => isCompiler(word, inspection)));
  // With these, the shell decides what the compiler is given.
  if (others.length === commands.length || /[$`*]|(?:^|[\s(])cd\s/.test(code)) return false;
  return others.length === 0 || (others.length === 1 && buildIn(program, inspection) !== undefined);
}
