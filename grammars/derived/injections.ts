// Embedded languages, from a package's injections.scm.
import type { Grammar } from "../../src/syntax/grammar.js";
import { type GrowingNode, walk } from "../../src/syntax/tree.js";
import type { FindMatches } from "../../src/syntax/tree-sitter.js";

/** The `--lang` name of what a query or a text calls a language, if there is such a language. */
export type LanguageNamed = (word: string) => string | undefined;

export function injecting(
  language: string,
  queries: readonly FindMatches[],
  languageNamed: LanguageNamed,
): Pick<Grammar, "embeds" | "build"> {
  const guestsIn = (text: string, span = { start: 0, end: text.length }): [place: string, guest: string][] =>
    queries
      .flatMap((find) => find(text, span))
      .flatMap(({ captures, properties }) => {
        const named = captures.find(({ name }) => name === "injection.language");
        const guest = languageNamed(
          named ? text.slice(named.start, named.end) : (properties["injection.language"] ?? ""),
        );
        return captures
          .filter(({ name }) => name === "injection.content" && guest !== undefined && guest !== language)
          .map(({ start, end, type }): [string, string] => [`${start} ${end} ${type}`, guest as string]);
      });
  return {
    embeds: (text) => [...new Set(guestsIn(text).map(([, guest]) => guest))],
    build(span, parent, { view, parse, embed }) {
      const root = parse(view.slice(span.start, span.end), { language, offset: span.start, parent });
      Object.assign(root, { start: span.start, end: span.end });
      const guests = new Map(guestsIn(view, span));
      walk(root, (node: GrowingNode) => {
        const guest = guests.get(`${node.start} ${node.end} ${node.type}`);
        if (guest === undefined) return true;
        node.children = [];
        embed(guest, { start: node.start, end: node.end }, node);
        return false;
      });
    },
  };
}
