import type { Draft } from "../syntax/draft.js";
import { type Binding, freshNames, placesOf, WORD } from "../syntax/names.js";
import { findAll, type Node } from "../syntax/tree.js";
import { editOf, replace } from "../text/edit.js";
import { lengthOf, outermost, type Span } from "../text/spans.js";
import type { Choice, Offer, Pass } from "./pass.js";

/** A name at its first place, with all its places. */
interface Occurrences extends Span {
  readonly name: string;
  readonly places: readonly Span[];
}

function renaming(candidates: readonly Occurrences[], draft: Draft, variant: string, boost: number): Offer[] {
  const free = candidates.filter(
    ({ name, places }) => name.length > 1 && !places.some((place) => draft.isLocked(place)),
  );
  const paired = (parts: readonly Occurrences[]): [Occurrences, string][] => {
    const names = freshNames(draft.text);
    return parts
      .map((part): [Occurrences, string] => [part, names.next().value])
      .filter(([{ name }, short]) => short.length < name.length);
  };
  const choice: Choice<Occurrences> = {
    parts: outermost(free),
    combine: (parts) =>
      editOf(paired(parts).flatMap(([{ places }, short]) => places.map((place) => replace(place, short)))),
    renames: (parts) => paired(parts).map(([{ name }, short]) => [name, short]),
    variant,
    boost,
  };
  return free.length > 0 ? [choice] : [];
}

function occurrencesOf(name: string, places: readonly Span[]): Occurrences {
  const { start, end } = places[0] as Span;
  return { start, end, name, places };
}

/** `int total; f() { total++; }` → `int a; f() { a++; }` */
export const shortenNames: Pass = {
  name: "shorten-names",
  on: "root",
  chance: 0.85,
  effect: "respelled",
  stage: "spelling",
  offers: (_, draft) => {
    if (draft.settings.keepNames) return [];
    const candidates = (own: boolean): Occurrences[] =>
      draft.names.bindings
        .filter(({ declarations, external, keepsName }) => !keepsName && own === (declarations.length > 0 && !external))
        .map((binding) => occurrencesOf(binding.name, placesOf(binding)));
    return [...renaming(candidates(true), draft, "declared", 1), ...renaming(candidates(false), draft, "outside", 0.5)];
  },
};

/** Words with hyphens between them, as pages name things. */
const COMPOUND = new RegExp(`(?<![\\w$\\x80-\\uffff])${WORD.source}(?:-${WORD.source})+`, "g");

/** A word that occurs only in sentences names nothing. If cuts could not take it, it is part of the message that shows the bug. */
const SENTENCE = /[a-z] [a-z]+ [a-z]/;

/** The matches of a pattern in all leaves, but for those that are the places of one binding. */
function wordsIn(leaves: readonly Node[], pattern: RegExp, draft: Draft): Occurrences[] {
  const places = new Map<string, Span[]>();
  const owners = new Map<string, Set<Binding | undefined>>();
  const inSentences = new Set<Span>();
  for (const leaf of leaves) {
    const isSentence = SENTENCE.test(draft.textOf(leaf));
    for (const { index, 0: word } of draft.textOf(leaf).matchAll(pattern)) {
      const place = { start: leaf.start + index, end: leaf.start + index + word.length };
      if (isSentence) inSentences.add(place);
      if (!places.get(word)?.push(place)) places.set(word, [place]);
      owners.set(word, (owners.get(word) ?? new Set()).add(draft.names.of(leaf)));
    }
  }
  const isOneBinding = (word: string): boolean => owners.get(word)?.size === 1 && !owners.get(word)?.has(undefined);
  return [...places]
    .filter(([word, spans]) => !isOneBinding(word) && !spans.every((span) => inSentences.has(span)))
    .map(([word, spans]) => occurrencesOf(word, spans));
}

/** `f("total", o.total)` → `f("a", o.a)`: for the words whose links no grammar knows. */
export const shortenWords: Pass = {
  name: "shorten-words",
  on: "root",
  chance: 0.3,
  effect: "respelled",
  stage: "spelling",
  offers: (root, draft) => {
    if (draft.settings.keepNames) return [];
    const leaves = findAll(
      root,
      (node) => node.named && node.children.length === 0 && lengthOf(node) > 1 && !!draft.languageOf(node),
    );
    return [
      ...renaming(wordsIn(leaves, WORD, draft), draft, "words", 1),
      ...renaming(wordsIn(leaves, COMPOUND, draft), draft, "compounds", 1),
    ];
  },
};
