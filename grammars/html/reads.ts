// Guesses at what a page's scripts read from its markup and styles, for a test that shows no run-time values.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { isCall, isOperatedOn, isSelection, isWritten } from "../shared/expressions.js";
import { inMarkup, nameOf } from "./markup.js";

/** Each guess costs a run. With more than this, the page is not yet small enough to guess in. */
const MOST_GUESSES = 12;
/** Past this many pairs of a read and a text, the guesses are not even counted, which would take quadratic time. */
const MOST_PAIRS = 2000;
/** How much less likely a guess is when no word speaks for it. */
const BLIND_BOOST = 0.3;

/** A text of the page, with the words that name what holds it. */
interface PageText {
  readonly text: string;
  readonly words: ReadonlySet<string>;
}

interface Guess {
  readonly read: Node;
  readonly text: string;
  /** How many words the read shares with the name of what holds the text. */
  readonly evidence: number;
  /** Its place among the guesses for the same read. */
  readonly rank: number;
}

/** `aB` and `--a-b` both have the words "a" and "b". */
const wordsOf = (text: string): Set<string> =>
  new Set(text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()));

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, "$2");
const quoted = (text: string): string => (/['\\\r\n]/.test(text) ? JSON.stringify(text) : `'${text}'`);

function pageTextsOf(draft: Draft): PageText[] {
  const contents = inMarkup(draft.root, "text").map((node) => ({ text: draft.textOf(node), name: node.type }));
  const attributes = inMarkup(draft.root, "attribute")
    // A value that is code is read by its parts.
    .filter((attribute) => child(attribute, "value")?.children[0]?.language === attribute.language)
    .map((attribute) => ({ text: unquoted(draft.textOf(child(attribute, "value"))), name: nameOf(attribute, draft) }));
  const styles = findAll(draft.root, ofType("property_name")).map((property) => ({
    text: draft.text.slice(property.end, property.parent?.end).replace(/^\s*:\s*|[\s;]+$/g, ""),
    name: draft.textOf(property),
  }));
  return [...contents, ...attributes, ...styles].map(({ text, name }) => ({ text, words: wordsOf(name) }));
}

/** A call or a selection whose value is used, and not just called or assigned to. */
const isRead = (node: Node): boolean =>
  (isCall(node) || isSelection(node)) &&
  !isWritten(node) &&
  !(isCall(node.parent) && isOperatedOn(node)) &&
  node.parent?.type !== "expression_statement";

function guessesFor(read: Node, texts: readonly PageText[], draft: Draft): Guess[] {
  const own = wordsOf(draft.textOf(read));
  return texts
    .map(({ text, words }) => ({ read, text, evidence: [...words].filter((word) => own.has(word)).length }))
    .sort((a, b) => b.evidence - a.evidence)
    .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) === index)
    .map((guess, rank) => ({ ...guess, rank }));
}

/** All guesses if they are few, or else those that a word speaks for, if those are. */
const affordable = (guesses: readonly Guess[]): readonly Guess[] =>
  [guesses, guesses.filter(({ evidence }) => evidence > 0)].find(({ length }) => length <= MOST_GUESSES) ?? [];

/** `<b title=one><script>f(b.title)</script>` → `<b title=one><script>f('one')</script>`, after which the markup can go. */
export const inlineReads: Pass = {
  name: "inline-reads",
  on: "root",
  chance: 0.5,
  stage: "polish",
  offers: (_, draft) => {
    const reads = draft.rootsOf("js").flatMap((script) => findAll(script, isRead));
    const texts = pageTextsOf(draft);
    if (reads.length * texts.length > MOST_PAIRS) return [];
    return affordable(reads.flatMap((read) => guessesFor(read, texts, draft))).map(
      ({ read, text, evidence, rank }) => ({
        edit: [replace(read, quoted(text))],
        variant: `${evidence > 0 ? "named" : "blind"} ${rank}`,
        boost: (evidence > 0 ? 1 : BLIND_BOOST) / (1 + rank),
      }),
    );
  },
};
