// What a style sheet imports, and which file that is.
import { posix } from "node:path";
import { findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { homeFinder, type Preference, pathsIn } from "../modules/packages.js";
import { type Files, type Import, type Module, textIn } from "../modules/project.js";

export const STYLE_LANGUAGES = ["css", "scss", "sass", "less"];

const LOADS = /^@(?:import|use|forward)\b/;
const SPECIFIER = /"[^"]*"|'[^']*'|(?<=\burl\(\s*)[^"'()\s]+/g;
/** Indented Sass needs no quotes. */
const BARE_SPECIFIER = /(?<=^@import\s+|,\s*)[^\s"'(),]+(?=\s*(?:,|$))/g;

export const isSheet = ({ root }: Module): boolean => STYLE_LANGUAGES.includes(root.language);

/** The statements that say `@import`, `@use` or `@forward`. */
export const loadsIn = ({ root, source }: Module, files: Files): Node[] =>
  /@(?:import|use|forward)/.test(source.text)
    ? findAll(root, ofType("at_rule", "import_statement")).filter((node) => LOADS.test(textIn(files, node)))
    : [];

/** The specifiers of such a statement. They are no nodes of the tree, since each parser has its own idea of them. */
export function specifiersOf(statement: Node, files: Files): Node[] {
  const text = textIn(files, statement);
  const quoted = [...text.matchAll(SPECIFIER)];
  const all = quoted.length === 0 && statement.language === "sass" ? [...text.matchAll(BARE_SPECIFIER)] : quoted;
  return all.slice(0, text.startsWith("@import") ? undefined : 1).map(({ index, 0: { length } }) => ({
    ...statement,
    type: "specifier",
    parent: statement,
    children: [],
    start: statement.start + index,
    end: statement.start + index + length,
  }));
}

export const unquoted = (specifier: string): string => specifier.replace(/^["']|["']$/g, "");

/** The files that a path may mean: with or without its extension, as a partial, or as a folder's index. */
const spellingsOf = (path: string, language: string): string[] =>
  [path, posix.join(path, "index")]
    .flatMap((stem) => [stem, posix.join(posix.dirname(stem), `_${posix.basename(stem)}`)])
    .flatMap((stem) => [stem, ...[language, ...STYLE_LANGUAGES].map((extension) => `${stem}.${extension}`)]);

function preferenceOf(language: string): Preference {
  const own = language === "css" ? [] : [language === "less" ? "less" : "sass"];
  return { fields: [...own, "style", "main"], conditions: [...own, "style"] };
}

export function importFinder(files: Files): (from: Module) => Import[] {
  const homesOf = homeFinder(files);
  const nameOf = (module: Module | undefined): string => posix.basename(module?.source.path ?? "");
  const sheets = groupBy([...files.byPath.values()].filter(isSheet), nameOf);
  const byName = new Map(sheets.map((namesakes) => [nameOf(namesakes[0]), namesakes]));
  const resolve = (written: string, { source, root: { language } }: Module): Module | undefined => {
    const specifier = written.replace(/^(?:~|pkg:)|[?#].*/g, "");
    const paths = [
      posix.join(posix.dirname(source.path), specifier),
      ...homesOf(specifier, source.path).flatMap((home) => pathsIn(home, preferenceOf(language), files)),
    ];
    const found = paths.flatMap((path) => spellingsOf(path, language)).flatMap((path) => files.byPath.get(path) ?? []);
    // The tool may be told of other folders to look in, or of an alias such as `@/` for one.
    const elsewhere = (): Module[] =>
      spellingsOf(specifier.replace(/^@?\//, ""), language).flatMap((tail) =>
        (byName.get(posix.basename(tail)) ?? []).filter(
          (sheet) => sheet.source !== source && `/${sheet.source.path}`.endsWith(`/${tail}`),
        ),
      );
    return found.find((sheet) => isSheet(sheet) && sheet.source !== source) ?? elsewhere()[0];
  };
  return (from) =>
    loadsIn(from, files)
      .flatMap((statement) => specifiersOf(statement, files))
      .flatMap((node) => {
        const target = resolve(unquoted(textIn(files, node)), from);
        return target ? { node, from, target } : [];
      });
}
