// The language of a tree-sitter package.
import type { LanguageDefinition } from "../../src/passes/definition.js";
import { type FindMatches, loadParser, loadQuery, type ParserFiles } from "../../src/syntax/tree-sitter.js";
import { derivedDefinition } from "./definition.js";
import { injecting, type LanguageNamed } from "./injections.js";
import { bindByQueries } from "./names.js";
import { usualFileTypes } from "./suggestions.js";

export type QueryKind = "tags" | "locals" | "injections";

export interface PackagedGrammar {
  readonly name: string;
  /** Extensions without their dot, or whole names such as `Rakefile`. */
  readonly fileTypes: readonly string[];
  readonly parser: ParserFiles;
  /** The texts of its query files. */
  queries(kind: QueryKind): string[];
}

/** Throws if the parser cannot be loaded. */
export async function definitionOf(
  grammar: PackagedGrammar,
  languageNamed: LanguageNamed,
): Promise<LanguageDefinition> {
  const { name, fileTypes, parser } = grammar;
  await loadParser(parser);
  // Packages ship queries that their own parser refuses. The tree is worth having without them.
  const load = async (texts: readonly string[]): Promise<FindMatches[]> =>
    (await Promise.allSettled(texts.map((text) => loadQuery(parser, text)))).flatMap((each) =>
      each.status === "fulfilled" ? each.value : [],
    );
  const [names, injections] = [
    await load([...grammar.queries("tags"), ...grammar.queries("locals")]),
    await load(grammar.queries("injections")),
  ];
  return {
    ...derivedDefinition(
      name,
      (fileTypes.length > 0 ? fileTypes : usualFileTypes(name)).map(
        (type) => `.${type.replace(/^\./, "").toLowerCase()}`,
      ),
      parser,
    ),
    bind: bindByQueries(names),
    ...(injections.length > 0 && injecting(name, injections, languageNamed)),
  };
}
