// What the words of a test say about files.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, normalize, relative } from "node:path";
import type { Layout } from "../../inputs/files.js";
import { isWithin, realPath, statOf } from "../../inputs/paths.js";
import { hasPlaceholder, type Program } from "./test-spec.js";

const OUTPUT_OPTION = /^(?:-o|--out(?:put|file|dir)?)$/;

/** A path from the current folder that no tool takes for an option. */
export const asArgument = (path: string): string => (relative(".", path) || ".").replace(/^-/, "./-");

/** Splits `--input=a.c` after its `=`. */
function splitValue(word: string): readonly [prefix: string, value: string] {
  const cut = statOf(word) ? 0 : word.indexOf("=") + 1;
  return [word.slice(0, cut), word.slice(cut)];
}

/** The input, or the folder of inputs, that a word names. */
function inputNamedBy(word: string, { roots, paths }: Layout): string | undefined {
  const path = word === "" ? "" : realPath(word);
  return roots.includes(path) || paths.includes(path) ? path : undefined;
}

/** Whether a program names its input. If not, it gets the input on standard input. */
export function namesInput(program: Program, layout: Layout): boolean {
  if (program.kind === "script") return false;
  const words = program.kind === "shell" ? program.line.split(/[\s;&|<>()'"]+/) : program.argv;
  if (program.kind === "shell" && hasPlaceholder(program.line)) return true;
  return words.map((word) => splitValue(word)[1]).some((value) => value === "{}" || inputNamedBy(value, layout));
}

/** A command's words, with each input's path replaced by what `locate` gives: nothing for a file that has gone. */
export function relocate(argv: readonly string[], layout: Layout, locate: (input: string) => string[]): string[] {
  return argv.flatMap((word, index) => {
    const [prefix, value] = splitValue(word);
    const input = inputNamedBy(value, layout);
    const paths = value === "{}" ? layout.roots.flatMap(locate) : input ? locate(input) : [value];
    return paths.map((path) => (index === 0 && input && !path.includes("/") ? `./${path}` : prefix + path));
  });
}

/** The absolute paths after `-o` and its like. They may lie anywhere, and the command has to be able to write there. */
export const outputsIn = (words: readonly string[]): string[] =>
  words.flatMap((word, index) => {
    const [prefix, path] = splitValue(word);
    const option = prefix ? prefix.slice(0, -1) : (words[index - 1] ?? "");
    return OUTPUT_OPTION.test(option) && isAbsolute(path) && !isWithin("/dev", path) ? realPath(path) : [];
  });

/** What exists at a relative path in the words: a whole word, a part of a list or a shell line, or the rest of `-Ipath`. */
export function namedIn(words: readonly string[]): string[] {
  const parts = words.flatMap((word) => [word, ...word.split(/[\s=,:;@<>|&()'"]+/)]);
  const paths = parts.flatMap((part) => [part, part.replace(/^-(?:isystem|iquote|include|\w)/, "")]);
  return [...new Set(paths.filter((path) => /^[^/]/.test(path) && statOf(path)).map(realPath))];
}

/** C-Reduce and C-Vise give a script its files by base name. These are the inputs that this script names only so. */
export function namedByBase(script: string, { base, roots, paths }: Layout): string[] {
  const words = new Set(
    fs
      .readFileSync(script, "utf8")
      .match(/[\p{L}\p{N}_./+-]+/gu)
      ?.map((word) => normalize(word)),
  );
  const isAlone = (path: string): boolean =>
    paths.every((other) => other === path || basename(other) !== basename(path));
  return roots
    .filter((root) => words.has(basename(root)) && paths.includes(root) && isAlone(root))
    .map((root) => relative(base, root))
    .filter((path) => !words.has(path) && !words.has(dirname(path)) && path !== basename(path));
}
