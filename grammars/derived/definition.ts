// A language of which nothing is known but its parser.
import { readFileSync } from "node:fs";
import type { LanguageDefinition } from "../../src/passes/definition.js";
import { dropKeywords } from "../../src/passes/keywords.js";
import type { NodeType } from "../../src/syntax/slots.js";
import { filesOfParser, type ParserName } from "../../src/syntax/tree-sitter.js";

/** Parsers agree well enough on what they call literal text. */
const LITERAL = /string|heredoc|regex|scalar|char|sigil|quoted|^text$/;
const FREE_TEXT = /content|fragment|string|scalar|text|^word$|heredoc_body/;

export function derivedDefinition(name: string, extensions: readonly string[], parser: ParserName): LanguageDefinition {
  const typesLike = (pattern: RegExp): string[] =>
    (JSON.parse(readFileSync(filesOfParser(parser).nodeTypes, "utf8")) as NodeType[])
      .filter(({ type, named }) => named && pattern.test(type))
      .map(({ type }) => type);
  return {
    name,
    extensions,
    parser,
    // Where it has no meaning, keeping it does no harm.
    isIndented: true,
    // Read only once the language is in use.
    get atoms() {
      return typesLike(LITERAL);
    },
    get prose() {
      return typesLike(FREE_TEXT);
    },
    passes: [dropKeywords],
  };
}
