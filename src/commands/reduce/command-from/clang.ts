// The script that a crashing clang leaves beside its source: comments, and one call of `clang -cc1`.
import { dirname, resolve } from "node:path";
import { UserError } from "../../../report/errors.js";
import { wordsOf } from "./words.js";

const QUOTED_WORDS = /^(?:\s*"(?:[^"\\]|\\.)*")+\s*$/;

const commandsIn = (text: string): string[] =>
  text
    .replaceAll("\\\n", "")
    .split("\n")
    .filter((line) => !/^\s*(?:#|$)/.test(line));

export const callsCc1 = (text: string): boolean => commandsIn(text).some((line) => /\s"?-cc1"?\s/.test(line));

/** Whether the script is as clang wrote it. One that its user has edited may well be a test. */
export function isUnedited(text: string): boolean {
  const [line = "", ...others] = commandsIn(text);
  return callsCc1(text) && others.length === 0 && QUOTED_WORDS.test(line);
}

/** The script's command, with `{}` for its source, and the path that clang gave that source. */
export function clangCommand(path: string, text: string): { readonly argv: string[]; readonly source: string } {
  const [line = "", ...others] = commandsIn(text);
  if (others.length > 0) {
    throw new UserError(`${path} holds more than the one command that clang wrote. Give the compiler's call after --`);
  }
  const words = wordsOf(line, path);
  // The source follows `-x LANGUAGE`. Only the flags for modules come later.
  const at = words.includes("-x") ? Math.min(words.lastIndexOf("-x") + 2, words.length - 1) : words.length - 1;
  return { argv: words.with(at, "{}"), source: resolve(dirname(path), words[at] ?? "") };
}
