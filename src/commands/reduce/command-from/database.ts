// compile_commands.json: for each file of a build, a command and the folder that it runs in.
import * as fs from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { asArgument } from "../../../executors/process/words.js";
import { isWithin, shortPath, statOf } from "../../../inputs/paths.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import { indent, shellLine } from "../../../report/text.js";
import { rebased } from "./rebase.js";
import { readText, wordsOf } from "./words.js";

interface Entry {
  readonly directory: string;
  readonly file: string;
  readonly command?: unknown;
  readonly arguments?: unknown;
}

/** A wrapper would fill its cache with candidates, or send them to other machines. */
const LAUNCHER = /^(?:s?ccache|distcc|icecc)$/;
/** What the command writes belongs to the build, which must not find a candidate's object or dependencies there. */
const OUTPUT_WITH_VALUE = /^(?:-o|-M[FJQT]|--output|--?serialize-diagnostics)$/;
const OUTPUT = /^-(?:M(?:M?D|P|[FJQT].+)$|Wp,-MM?D,|o.+\.o(?:bj)?$|-output=|fdeps-(?:format|file|target)=)/;
const MOST_LISTED = 5;

export const isDatabase = (text: string): boolean => /^\s*\[/.test(text);

/** The path with every link followed, since a build and its user may reach a file by different ones. */
const canonical = (path: string): string => (statOf(path) ? fs.realpathSync(path) : resolve(path));

function entriesOf(path: string, text: string): Entry[] {
  let entries: (Partial<Entry> | null)[];
  try {
    entries = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${path} is not valid JSON: ${reasonOf(error)}`);
  }
  return entries.map((entry, index) => {
    if (typeof entry?.directory !== "string" || typeof entry.file !== "string") {
      throw new UserError(`entry ${index + 1} of ${path} lacks a "directory" or a "file"`);
    }
    const directory = resolve(dirname(path), entry.directory);
    return { ...entry, directory, file: canonical(resolve(directory, entry.file)) };
  });
}

function entryWords(entry: Entry, where: string): string[] {
  const words = entry.arguments ?? (typeof entry.command === "string" ? wordsOf(entry.command, where) : []);
  if (Array.isArray(words) && words.length > 0 && words.every((word) => typeof word === "string")) return words;
  throw new UserError(`${where} has neither a "command" nor a list of "arguments"`);
}

/** The entry's command as it would be typed in the current folder, with `input` for its file. */
function commandOf(entry: Entry, input: string, where: string): string[] {
  const { directory, file } = entry;
  const words = entryWords(entry, where).flatMap((word) => {
    const responses = resolve(directory, word.slice(1));
    return word.startsWith("@") ? wordsOf(readText(responses), responses) : [word];
  });
  const kept = words
    .slice(LAUNCHER.test(basename(words[0] ?? "")) ? 1 : 0)
    .filter(
      (word, at, all) => !OUTPUT.test(word) && ![word, all[at - 1] ?? ""].some((it) => OUTPUT_WITH_VALUE.test(it)),
    );
  const isFile = (word: string): boolean => canonical(resolve(directory, word)) === file;
  if (!kept.some(isFile)) throw new UserError(`${where} has a command that does not name that file`);
  return rebased(kept, directory, dirname(file)).map((word, at) => (isFile(kept[at] ?? "") ? input : word));
}

function noEntry(path: string, entries: readonly Entry[], named: readonly string[]): UserError {
  const alike = entries.filter(({ file }) => named.some((input) => basename(input) === basename(file)));
  const paths = [...new Set(alike.map(({ file }) => shortPath(file)))].slice(0, MOST_LISTED);
  const hint =
    paths.length > 0
      ? `It has one for ${paths.join(" and for ")}.`
      : "Name a source that the build compiles. Its headers may follow it.";
  return new UserError(`${path} has no entry for ${named.join(" or ")}. ${hint}`);
}

/** The one command that compiles a file among those named. */
export function databaseCommand(path: string, text: string, named: readonly string[]): string[] {
  const entries = entriesOf(path, text);
  const roots = named.map((name) => ({ name, root: canonical(name) }));
  const commands = entries.flatMap((entry) => {
    const holder = roots.find(({ root }) => isWithin(root, entry.file));
    if (!holder) return [];
    const input = asArgument(join(holder.name, relative(holder.root, entry.file)));
    return [commandOf(entry, input, `the entry for ${input} in ${path}`)];
  });
  const [first] = commands;
  if (!first) throw noEntry(path, entries, named);
  const lines = [...new Set(commands.map(shellLine))];
  if (lines.length === 1) return first;
  const calls = lines.slice(0, MOST_LISTED).map((line) => `coppice ${shellLine(named)} --reduce-args -- ${line}`);
  throw new UserError(
    `${path} has ${lines.length} different commands for ${named.join(", ")}. ` +
      `Give the one that shows the bug, such as:\n${indent(calls.join("\n"))}`,
  );
}
