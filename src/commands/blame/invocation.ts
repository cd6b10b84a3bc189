// Finds a compiler's calls in a command, and writes the command anew with other flags or another compiler.
// A word is shell code here, as the user wrote it, so that its quotes and variables keep their meaning.
import { basename } from "node:path";
import { split } from "shlex";
import { argvOf, type Program } from "../../executors/process/test-spec.js";
import { ifPossible } from "../../inputs/paths.js";
import { shellLine } from "../../report/text.js";
import { editOf, print, replace } from "../../text/edit.js";
import type { Span } from "../../text/spans.js";

/** One call of the compiler. An option and its value are one word. */
interface Call extends Span {
  readonly tool: string;
  readonly words: readonly string[];
  readonly redirections: readonly string[];
}

/** How the compiler is called in one run. */
export interface Setting {
  readonly tool: string;
  /** What takes the place of the command's level of optimisation. */
  readonly level: string | undefined;
  /** Those of the command's other flags that stay. */
  readonly flags: readonly string[];
}

export interface Invocation {
  /** The setting that the command has. */
  readonly given: Setting;
  /** The source files that the compiler is given. */
  readonly units: readonly string[];
  /** The options that say what the compiler reads and makes, such as `-c`. */
  readonly modes: readonly string[];
  /** The command as a shell line. `extra` follows the words of each call, and `swap` gives what stands for a word. */
  readonly lineFor: (setting: Setting, extra?: readonly string[], swap?: (word: string) => string) => string;
  /** The program that runs such a line. */
  readonly programFor: (line: string) => Program;
}

const WORD = /(?:\$\([^()]*\)|`[^`]*`|[^\s;&|()<>'"\\`]|\\[^\n]|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+/.source;
const TOKEN = new RegExp(
  String.raw`\\\n|(?<redirection>\d*[<>]+&?[ \t]*${WORD})|(?<word>${WORD})|(?<end>[;&|()\n])`,
  "g",
);
const TAKES_VALUE =
  /^-(?:[ACDILUWZlox]|i(?:nclude|system|quote|dirafter|macros|sysroot)|M[FTQ]|X\w+|mllvm|target|triple|(?:target|tune)-\w+|mrelocation-model|pic-level|main-file-name|internal-\w*-?isystem|resource-dir|ferror-limit|-(?:param|sysroot|edition|cfg|extern|target|emit|crate-\w+|out-dir|codegen))$/;
const OUTPUT = /^-(?:o|-out-dir)/;
const MODE = /^-(?:[cSE]$|x|run$|cc1$|emit-|fsyntax-only$|-emit|-crate-type)/;
const LEVEL = /^(?:-O(?:\d|[gsz]|fast)?|(?:-C ?|--codegen[ =])opt-level=\w)$/;
const UNIT = /^(?:-|\{\})$|\.(?:[cim]|ii|cc|cpp|cxx|c\+\+|rs|ll|bc|f\d*)$/i;

/** A word as the program gets it, as far as that is known without a shell. */
export const plain = (word: string): string => ifPossible(() => split(word).join(" ")) ?? word;

/** A variable is taken to hold flags. */
const isFlag = (word: string): boolean =>
  /^(?:-.|[$`])/.test(plain(word)) && ![OUTPUT, MODE].some((kind) => kind.test(plain(word)));

/** The simple commands of shell code, each as its words and redirections. */
function commandsOf(code: string): RegExpExecArray[][] {
  const commands: RegExpExecArray[][] = [[]];
  for (const token of code.matchAll(TOKEN)) {
    if (token.groups?.end) commands.push([]);
    else if (token.groups?.word || token.groups?.redirection) commands.at(-1)?.push(token);
  }
  return commands;
}

function callOf(tokens: readonly RegExpExecArray[]): Call {
  const [[tool = "", ...rest], last] = [tokens.flatMap(({ groups }) => groups?.word ?? []), tokens.at(-1)];
  // rustup takes a toolchain as the first argument.
  const toolchain = rest[0]?.startsWith("+") ? rest.splice(0, 1) : [];
  const words: string[] = [];
  for (const word of rest) words.push(TAKES_VALUE.test(words.at(-1) ?? "") ? `${words.pop()} ${word}` : word);
  return {
    start: tokens[0]?.index ?? 0,
    end: (last?.index ?? 0) + (last?.[0].length ?? 0),
    tool: [tool, ...toolchain].join(" "),
    words,
    redirections: tokens.flatMap(({ groups }) => groups?.redirection ?? []),
  };
}

/** Where the code is among the words of `sh -c CODE`, or -1. */
const codeAt = (argv: readonly string[]): number =>
  argv.findIndex((_, at) => /(?:^|\/)(?:ba|da|z)?sh$/.test(argv[at - 2] ?? "") && /^-\w*c$/.test(argv[at - 1] ?? ""));

/** Says where the compiler is among the plain words of a simple command, or -1. */
export type Locator = (words: readonly string[]) => number;

/** A word before the compiler may be `timeout` or `ccache`. One that ends like it may be a flag, a file or an assignment. */
export const byName =
  (name: RegExp): Locator =>
  (words) =>
    words.findIndex((word) => name.test(basename(word)) && !/^-|=|\.[a-z]+$/.test(word));

/** The calls of the first compiler that a program spells out. `paths` stand for `{}`. */
export function invocationIn(program: Program, paths: readonly string[], locate: Locator): Invocation | undefined {
  const argv = argvOf(program, paths);
  const at = codeAt(argv);
  const code = argv[at] ?? shellLine(argv);
  const all = commandsOf(code).flatMap((tokens) => {
    const start = locate(tokens.map(({ groups }) => plain(groups?.word ?? "")));
    return start < 0 ? [] : callOf(tokens.slice(start));
  });
  const tool = all[0]?.tool;
  if (tool === undefined) return undefined;
  const calls = all.filter((call) => call.tool === tool);
  const words = calls.flatMap((call) => call.words);
  const level = words.findLast((word) => LEVEL.test(plain(word)));
  const distinct = (isWanted: (word: string) => boolean): string[] => [...new Set(words.filter(isWanted))];
  return {
    given: { tool, level, flags: distinct((word) => isFlag(word) && word !== level) },
    units: distinct((word) => !/^-./.test(plain(word)) && UNIT.test(plain(word))),
    modes: distinct((word) => MODE.test(plain(word))),
    lineFor(setting, extra = [], swap = (word) => word) {
      const kept = (word: string): string =>
        word === level ? (setting.level ?? "") : isFlag(word) && !setting.flags.includes(word) ? "" : swap(word);
      const textOf = (call: Call): string =>
        [setting.tool, ...call.words.map(kept), ...extra, ...call.redirections].filter(Boolean).join(" ");
      return print(code, editOf(calls.map((call) => replace(call, textOf(call)))));
    },
    programFor: (line) =>
      program.kind === "shell"
        ? { kind: "shell", line }
        : { kind: "command", argv: at < 0 ? split(line) : argv.with(at, line) },
  };
}

export const flagsOf = ({ level, flags }: Setting): string[] => [level ?? [], flags].flat();
