import { isOptional, isPrunable } from "../../passes/places.js";
import type { Draft } from "../../syntax/draft.js";
import { findOutermost, type Node } from "../../syntax/tree.js";
import { align, type Match, zip } from "../../text/align.js";
import type { Source } from "../../text/source.js";
import { lengthOf, type Span } from "../../text/spans.js";
import { type Unit, unitsOf } from "../../text/units.js";

/** Something of the passing input, and its like in the failing one. */
export interface Sides<Side> {
  readonly old: Side;
  readonly new: Side;
}

interface Divisible {
  readonly parts?: () => readonly Change[] | undefined;
}

/** Puts a span of the failing input in place of one of the passing input. Either may be empty. */
export interface Swap extends Sides<Span>, Divisible {
  readonly kind: "swap";
}

/** Takes a subtree out of what `host` takes out, or brings one in to what `host` brings in. */
export interface Graft extends Divisible {
  readonly kind: "drop" | "add";
  readonly node: Node;
  readonly host: Change;
}

export type Change = Swap | Graft;

/** The matches that are not of equal text, with the spans that they cover. Their items tile `within`. */
function* differing<Item extends Span>(
  matches: readonly Match<Item>[],
  within: Sides<Span>,
): Generator<[Swap, Match<Item>]> {
  let [oldAt, newAt] = [within.old.start, within.new.start];
  for (const match of matches) {
    const old = { start: oldAt, end: match.old.at(-1)?.end ?? oldAt };
    const now = { start: newAt, end: match.new.at(-1)?.end ?? newAt };
    if (match.likeness !== 0) yield [{ kind: "swap", old, new: now }, match];
    [oldAt, newAt] = [old.end, now.end];
  }
}

/** A span is cut into at most about this many pieces at once. Coarse pieces line up badly, so two sides get more. */
const PIECES = { oneSide: 1024, twoSides: 1_000_000 };

/** The differences between two spans in the first of the units. Their parts are in the units after it. */
export function textChanges(sources: Sides<Source>, spans: Sides<Span>, units: readonly Unit[]): Change[] | undefined {
  const [unit, ...finer] = units;
  if (!unit) return undefined;
  const lengths = [lengthOf(spans.old), lengthOf(spans.new)];
  const atLeast = Math.ceil(Math.max(...lengths) / (lengths.includes(0) ? PIECES.oneSide : PIECES.twoSides));
  const cut = ({ text, encoding }: Source, span: Span): (Span & { text: string })[] =>
    unitsOf(text, unit, encoding, span, atLeast).map(({ start, end }) => ({
      start,
      end,
      text: text.slice(start, end),
    }));
  const [old, now] = [cut(sources.old, spans.old), cut(sources.new, spans.new)];
  if (old.length < 2 && now.length < 2) return textChanges(sources, spans, finer);
  const matches = align(old, now, [(a, b) => a.text === b.text]).flatMap((match) =>
    match.likeness === 0 ? [match] : zip(match),
  );
  return Array.from(differing(matches, spans), ([swap]) => ({
    ...swap,
    parts: () => textChanges(sources, swap, units),
  }));
}

/** A node with the white space before it, or the white space after a last child. */
interface Stretch extends Span {
  readonly node?: Node;
  readonly text: string;
}

function stretchesOf(parent: Node, within: Span, { text }: Draft): Stretch[] {
  const { children } = parent;
  const stretch = (index: number, end: number): Stretch => {
    const start = children[index - 1]?.end ?? within.start;
    return { start, end, text: text.slice(start, end) };
  };
  return [
    ...children.map((node, index) => ({ ...stretch(index, node.end), node })),
    stretch(children.length, within.end),
  ];
}

const openingOf = ({ text }: Stretch): string | undefined => /\S.{0,23}/.exec(text)?.[0];

const LIKENESSES: readonly ((a: Stretch, b: Stretch) => boolean)[] = [
  (a, b) => a.text === b.text,
  (a, b) => a.node?.type === b.node?.type && openingOf(a) === openingOf(b),
  (a, b) => a.node?.type === b.node?.type,
];

/** Cuts a run of siblings into items, each with the punctuation that parts it from the next, or from the last. */
function itemsOf(run: readonly Stretch[]): Stretch[][] {
  const isNamed = (index: number): boolean => run[index]?.node?.named ?? false;
  const items: Stretch[][] = [];
  run.forEach((stretch, index) => {
    if (index === 0 || isNamed(isNamed(0) ? index : index - 1)) items.push([stretch]);
    else items.at(-1)?.push(stretch);
  });
  return items;
}

/** Siblings that only one input has come and go one by one. A single one that replaces another is a swap. */
function oneByOne(match: Match<Stretch>, drafts: Sides<Draft>): Match<Stretch>[] {
  const [old, now] = [itemsOf(match.old), itemsOf(match.new)];
  const canGo = (side: keyof Sides<unknown>): boolean =>
    match[side].every(({ node }) => !node?.named || isOptional(node, drafts[side]));
  if (old.length + now.length < 3 && old.length === now.length) return [match];
  if (old.length > 0 && now.length > 0 && !(canGo("old") && canGo("new"))) return [match];
  return [...old.map((item) => ({ old: item, new: [] })), ...now.map((item) => ({ old: [], new: item }))];
}

/** A change in parts: the subtrees of what goes, then the change of what is left without them, then those that come. */
function grafted(bare: Change, nodes: Sides<readonly Node[]>, drafts: Sides<Draft>): Change[] | undefined {
  const grafts = (kind: Graft["kind"], side: keyof Sides<unknown>): Graft[] =>
    nodes[side]
      .flatMap((outer) => findOutermost(outer, (node) => node !== outer && isPrunable(node, drafts[side])))
      .map((node) => ({
        kind,
        node,
        host: bare,
        parts: () => grafted({ kind, node, host: bare }, { old: [], new: [], [side]: [node] }, drafts),
      }));
  const parts = [...grafts("drop", "old"), bare, ...grafts("add", "new")];
  return parts.length > 1 ? parts : undefined;
}

/** The differences between the children of two nodes, which lie in `spans`. Their parts are further down the trees. */
export function treeChanges(drafts: Sides<Draft>, parents: Sides<Node>, spans: Sides<Span>): Change[] {
  const [old, now] = [stretchesOf(parents.old, spans.old, drafts.old), stretchesOf(parents.new, spans.new, drafts.new)];
  const matches = align(old, now, LIKENESSES).flatMap((match) => oneByOne(match, drafts));
  return Array.from(differing(matches, spans), ([swap, match]) => {
    const [oldNodes, newNodes] = [
      match.old.flatMap(({ node }) => node ?? []),
      match.new.flatMap(({ node }) => node ?? []),
    ];
    const [[a], [b]] = [oldNodes, newNodes];
    if (match.likeness !== undefined && a?.children.length && b?.children.length) {
      return { ...swap, parts: () => treeChanges(drafts, { old: a, new: b }, swap) };
    }
    return { ...swap, parts: () => grafted(swap, { old: oldNodes, new: newNodes }, drafts) };
  });
}
