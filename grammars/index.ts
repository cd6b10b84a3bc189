import { extname } from "node:path";
import type { Registry } from "../src/passes/definition.js";
import { UNITS } from "../src/text/units.js";
import { C } from "./c/index.js";
import { CPP } from "./cpp/index.js";
import { CSS } from "./css.js";
import { HTML } from "./html/index.js";
import { JAVASCRIPT } from "./javascript/index.js";
import { JSON_GRAMMAR } from "./json.js";
import { TSX, TYPESCRIPT } from "./typescript.js";

export const GRAMMARS: Registry = [HTML, JAVASCRIPT, C, CSS, JSON_GRAMMAR, TYPESCRIPT, TSX, CPP];

/** Every name that `--lang` takes. */
export const LANGUAGE_NAMES: readonly string[] = [...GRAMMARS.map(({ name }) => name), ...UNITS];

/** The language that a file's extension stands for. */
export const languageOf = (path: string): string | undefined =>
  GRAMMARS.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()))?.name;

/** The languages of files that are reduced together. Beside C++, a header that ends in `.h` is C++ too. */
export function languagesOf(paths: readonly string[]): (string | undefined)[] {
  const languages = paths.map(languageOf);
  const hasCpp = languages.includes(CPP.name);
  return languages.map((language, index) => (hasCpp && /\.h$/i.test(paths[index] ?? "") ? CPP.name : language));
}

/** The command that preprocesses a file of the language, named last, to standard output. */
export const preprocessorOf = (language: string | undefined): readonly string[] | undefined =>
  GRAMMARS.find(({ name }) => name === language)?.preprocessor;

/** The command that only says what is wrong with a file of the language, named last. */
export const checkerOf = (language: string | undefined): readonly string[] | undefined =>
  GRAMMARS.find(({ name }) => name === language)?.checker;
