// Cuts that need no grammar: by lines, tokens and bytes.

import type { Draft } from "../syntax/draft.js";
import { placesOf } from "../syntax/names.js";
import { ERROR, FILE, isComment, type Node, PIECE, UNPARSED } from "../syntax/tree.js";
import { editOf, remove } from "../text/edit.js";
import { lengthOf, type Span } from "../text/spans.js";
import { isUnit, type Unit, unitsOf } from "../text/units.js";
import { choiceOf, type Offer, type Pass } from "./pass.js";

/** A long span is cut into about this many pieces, and each of those into finer ones when its turn comes. */
const PIECES = 512;
const WIDEST_WINDOW = 4;
/** Windows slide over no more text than this. Above it they would cost more runs than they are worth. */
const WINDOW_LIMIT = 3000;

const cutting = (parts: readonly Span[], variant: string, boost = 1): Offer[] =>
  choiceOf(parts, (chosen) => editOf(chosen.map(remove)), { variant, boost });

function cuts(span: Span, unit: Unit, draft: Draft): Offer[] {
  const atLeast = Math.ceil(lengthOf(span) / PIECES);
  const { encoding } = draft.sourceAt(span.start);
  const pieces = draft.unlocked(span).flatMap((free) => unitsOf(draft.text, unit, encoding, free, atLeast));
  const finer = atLeast === 1 || pieces.length === 1 ? [] : pieces;
  return [
    ...cutting(pieces, unit),
    ...finer.map((piece) => ({ reach: lengthOf(piece) / 8, offers: () => cuts(piece, unit, draft) })),
  ];
}

/** The unit that the user chose for the file that holds a node, if any. */
function chosenUnit(node: Node, draft: Draft): Unit | undefined {
  const { language } = draft.sourceAt(node.start);
  return isUnit(language) ? language : undefined;
}

/** Cuts text that has no grammar by its lines, or by the unit that the user chose. */
export const cutUnits: Pass = {
  name: "cut-units",
  on: [UNPARSED],
  chance: 0.6,
  effect: "cut",
  offers: (node, draft) => cuts(node, chosenUnit(node, draft) ?? "lines", draft),
};

/** Cuts parsed files by lines too, since every grammar misreads something. */
export const cutLines: Pass = {
  name: "cut-lines",
  on: [FILE],
  chance: 0.1,
  effect: "cut",
  stage: "lexical",
  offers: ({ children: [content] }, draft) =>
    content && content.type !== UNPARSED ? cuts(content, "lines", draft) : [],
};

export const cutTokens: Pass = {
  name: "cut-tokens",
  on: [UNPARSED, PIECE, ERROR],
  chance: 0.4,
  effect: "cut",
  stage: "polish",
  offers: (node, draft) => (chosenUnit(node, draft) ? [] : cuts(node, "tokens", draft)),
};

const isProse = (node: Node, draft: Draft): boolean =>
  isComment(node) || draft.languageOf(node)?.prose?.includes(node.type) === true;

export const cutBytes: Pass = {
  name: "cut-bytes",
  chance: 0.3,
  effect: "cut",
  stage: "lexical",
  offers: (node, draft) => {
    if (node.type === UNPARSED) return chosenUnit(node, draft) ? [] : cuts(node, "bytes", draft);
    const isLoose = isProse(node, draft) || node.parent?.type === ERROR;
    return isLoose && node.children.length === 0 && lengthOf(node) > 1 ? cuts(node, "chars", draft) : [];
  },
};

/** Words, escapes and single marks, with the white space after them. */
const PROSE_TOKEN = /(?:\\[\s\S]|[\w$\x80-\uffff]+|[^\s])\s*/g;

const tokensOf = (span: Span, draft: Draft, pattern: RegExp): Span[] =>
  Array.from(draft.textOf(span).matchAll(pattern), ({ index, 0: token }) => ({
    start: span.start + index,
    end: span.start + index + token.length,
  }));

/** One token, or a pair of brackets with the tokens between them. */
interface TokenTree extends Span {
  readonly inner: readonly TokenTree[];
  readonly brackets?: readonly Span[];
}

/** Nests tokens by their brackets. A bracket without a partner is a token like any other. */
function tokenTreesOf(tokens: readonly Span[], text: string): TokenTree[] {
  const trees: TokenTree[] = [];
  const open: { readonly closer: string; readonly index: number }[] = [];
  for (const token of tokens) {
    const mark = text.charAt(token.start);
    const closer = ")]}".charAt("([{".indexOf(mark));
    if (closer !== "") open.push({ closer, index: trees.length });
    if (mark !== open.at(-1)?.closer) {
      trees.push({ ...token, inner: [] });
      continue;
    }
    const [opener, ...inner] = trees.splice(open.pop()?.index ?? 0) as [TokenTree, ...TokenTree[]];
    trees.push({ start: opener.start, end: token.end, inner, brackets: [opener, token] });
  }
  return trees;
}

function bracketedCuts(trees: readonly TokenTree[]): Offer[] {
  const insides = trees.flatMap(({ brackets, inner, start, end }) =>
    brackets
      ? {
          reach: end - start,
          offers: () => [{ edit: editOf(brackets.map(remove)), variant: "brackets" }, ...bracketedCuts(inner)],
        }
      : [],
  );
  return [...cutting(trees, "words"), ...insides];
}

/** `"one (two [three]) four"` → `"([three])"`: cuts strings, patterns and text, and keeps their brackets paired. */
export const shrinkText: Pass = {
  name: "shrink-text",
  chance: 0.5,
  effect: "cut",
  offers: (node, draft) => {
    if (!isProse(node, draft)) return [];
    if (lengthOf(node) > WINDOW_LIMIT) return cuts(node, "tokens", draft);
    return bracketedCuts(tokenTreesOf(tokensOf(node, draft, PROSE_TOKEN), draft.text));
  },
};

const TOKEN = /[\w$\x80-\uffff]+|[^ \t\r\n]/g;

function* bracketPairs(trees: readonly TokenTree[]): Generator<Offer> {
  const pending = [...trees];
  for (const { brackets, inner } of pending) {
    if (brackets) yield { edit: editOf(brackets.map(remove)), variant: "brackets" };
    pending.push(...inner);
  }
}

const QUOTED = /"[^"\n]*"|'[^'\n]*'/g;

const withoutQuotes = ({ start, end }: Span): Offer => ({
  edit: editOf([remove({ start, end: start + 1 }), remove({ start: end - 1, end })]),
  variant: "quotes",
});

/** `new a.b(c);` → `a(c)`: cuts a few tokens in a row, or a pair of brackets or quotes, for what no rule names. */
export const slideWindows: Pass = {
  name: "slide-windows",
  on: [FILE],
  chance: 0.25,
  effect: "cut",
  isLongShot: true,
  stage: "lexical",
  *offers({ children: [content] }, draft) {
    const free = content && !chosenUnit(content, draft) ? draft.unlocked(content) : [];
    for (const span of free.filter((part) => lengthOf(part) <= WINDOW_LIMIT)) {
      const tokens = tokensOf(span, draft, TOKEN);
      yield* bracketPairs(tokenTreesOf(tokens, draft.text));
      yield* tokensOf(span, draft, QUOTED).map(withoutQuotes);
      for (const [index, { start }] of tokens.entries()) {
        for (const [more, { end }] of tokens.slice(index, index + WIDEST_WINDOW).entries()) {
          yield { edit: [remove({ start, end })], variant: `${more + 1} wide`, boost: 1 / (1 + more) };
        }
      }
    }
  },
};

/** A token longer than this is also cut by halves. */
const SHORT_TOKEN = 6;

/** `f(65536, unparsable)` → `f(6, unpars)`: for a bug that needs only a part of a name or a number. */
export const trimTokens: Pass = {
  name: "trim-tokens",
  chance: 0.1,
  effect: "cut",
  isLongShot: true,
  stage: "lexical",
  offers: (node, draft) => {
    const isToken = node.children.length === 0 && lengthOf(node) > 1 && draft.languageOf(node) && !isProse(node, draft);
    const binding = draft.names.of(node);
    // A name with several places has to change in all of them.
    if (!isToken || (binding && (draft.settings.keepNames || binding.keepsName || placesOf(binding).length > 1)))
      return [];
    const units = unitsOf(draft.text, "chars", draft.sourceAt(node.start).encoding, node);
    const counts = units.length > SHORT_TOKEN ? [1, units.length >> 1] : [1];
    return counts.flatMap((count) =>
      [units.slice(0, count), units.slice(-count)].map((end) => ({ edit: editOf(end.map(remove)) })),
    );
  },
};
