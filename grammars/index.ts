import { basename, extname } from "node:path";
import type { Registry } from "../src/passes/definition.js";
import type { Checker } from "../src/syntax/grammar.js";
import { C } from "./c/index.js";
import { CPP } from "./cpp/index.js";
import { LESS, SASS, SCSS } from "./css/dialects.js";
import { CSS } from "./css/plain.js";
import { derivedDefinition } from "./derived/definition.js";
import { GO } from "./go/index.js";
import { HTML, XML } from "./html/index.js";
import { JAVA } from "./java/index.js";
import { JAVASCRIPT } from "./javascript/index.js";
import { JSON_GRAMMAR } from "./json.js";
import { PYTHON } from "./python/index.js";
import { RUST } from "./rust/index.js";
import { TSX, TYPESCRIPT } from "./typescript/index.js";

export type { Registry };

export const GRAMMARS: Registry = [
  HTML,
  JAVASCRIPT,
  C,
  CSS,
  JSON_GRAMMAR,
  TYPESCRIPT,
  TSX,
  CPP,
  PYTHON,
  RUST,
  GO,
  JAVA,
  XML,
  SCSS,
  SASS,
  LESS,
  derivedDefinition("shell", [".sh", ".bash"], "bash"),
  derivedDefinition("yaml", [".yaml", ".yml"], "yaml"),
  derivedDefinition("toml", [".toml"], "toml"),
];

/** The built-in languages with some `added` ones, which replace those of their name. */
export const registryWith = (added: Registry): Registry => [
  ...added,
  ...GRAMMARS.filter(({ name }) => !added.some((other) => other.name === name)),
];

/** The language that a text or a query means by a word, such as "js" or "JavaScript". */
export function languageNamed(written: string, registry: Registry): string | undefined {
  const word = written.trim().toLowerCase();
  return registry.find(
    ({ name, parser, extensions }) => [name, parser].includes(word) || extensions.includes(`.${word}`),
  )?.name;
}

/** A package may claim a whole name, such as Rakefile, or an ending of several parts. */
const claimantOf = (path: string, registry: Registry): string | undefined =>
  registry.find(({ extensions }) => extensions.some((end) => `.${basename(path).toLowerCase()}`.endsWith(end)))?.name;

/** The language that a file's extension stands for. */
export const languageOf = (path: string): string | undefined =>
  GRAMMARS.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()))?.name;

/**
 * The languages of files that are reduced together. Beside C++, a header that ends in `.h` is C++ too. Languages that
 * the user has `added` go first, and one file alone is of the first of them even if none claims it.
 */
export function languagesOf(paths: readonly string[], added: Registry = []): (string | undefined)[] {
  const unclaimed = paths.length === 1 ? added[0]?.name : undefined;
  const languages = paths.map((path) => claimantOf(path, added) ?? unclaimed ?? languageOf(path));
  const hasCpp = languages.includes(CPP.name);
  return languages.map((language, index) => (hasCpp && /\.h$/i.test(paths[index] ?? "") ? CPP.name : language));
}

/** The command that preprocesses a file of the language, named last, to standard output. */
export const preprocessorOf = (language: string | undefined): readonly string[] | undefined =>
  GRAMMARS.find(({ name }) => name === language)?.preprocessor;

/** The command that only says what is wrong with a file of the language, named last. */
export const checkerOf = (language: string | undefined): Checker | undefined =>
  GRAMMARS.find(({ name }) => name === language)?.checker;
