import type { Span } from "../text/spans.js";
import { findOutermost, type GrowingNode, type Node, ofType, PIECE, PLAIN, sprout } from "./tree.js";

/** An outline has about this many pieces, however large the file. */
const PIECES = 2048;
const MAX_DEPTH = 32;
/** A piece of this length with no structure, such as one string literal, is sliced evenly. */
const LONGEST_PIECE = 100_000;
const SLICES = 64;
const GROUP = "group";

interface Group {
  readonly start: number;
  end: number;
  /** Where its pieces end. */
  readonly cuts: number[];
  readonly inner: Group[];
}

/** Finds the large bracketed groups, and in each the ends of statements, of list items and of lines. */
function scan(text: string, opaque: RegExp | undefined, least: number): Group {
  const marks = new RegExp(`${opaque ? `${opaque.source}|` : ""}[()[\\]{};\\n]|,`, "g");
  const top: Group = { start: 0, end: text.length, cuts: [], inner: [] };
  const open = [top];
  let group = top;
  while (marks.test(text)) {
    const at = marks.lastIndex;
    const mark = text.charAt(at - 1);
    if ("([{".includes(mark)) {
      group = { start: at, end: text.length, cuts: [], inner: [] };
      open.push(group);
    } else if (")]}".includes(mark) && group !== top) {
      const closed = open.pop() as Group;
      closed.end = at - 1;
      group = open.at(-1) as Group;
      if (closed.end - closed.start > 2 * least && open.length <= MAX_DEPTH) group.inner.push(closed);
    } else if (at - (group.cuts.at(-1) ?? group.start) >= least && endsItem(text, at, mark)) {
      group.cuts.push(at);
    }
  }
  // Brackets that never close are text like any other.
  for (const unclosed of open.slice(1)) {
    top.cuts.push(...unclosed.cuts);
    top.inner.push(...unclosed.inner);
  }
  return top;
}

function endsItem(text: string, at: number, mark: string): boolean {
  if (mark === "\n") return /[;}>]\r?\n$/.test(text.slice(Math.max(0, at - 3), at));
  return mark === ";" || (mark === "," && /[)}\]]/.test(text.charAt(at - 2)));
}

/** The middle of a long piece, in even slices. Its ends stay, since they hold the quotes. */
function sliced(start: number, end: number): Group {
  const step = Math.floor((end - start) / SLICES);
  const [first = start, ...cuts] = Array.from({ length: SLICES - 1 }, (_, index) => start + (index + 1) * step);
  return { start: first, end: cuts.pop() ?? end, cuts, inner: [] };
}

function grow(group: Group, parent: GrowingNode, offset: number): void {
  let start = group.start;
  for (const end of [...group.cuts, group.end]) {
    const piece = sprout(parent, PIECE, PLAIN, offset + start, offset + end);
    const groups = group.inner.filter((candidate) => candidate.start > start && candidate.end < end);
    for (const inner of groups.length === 0 && end - start > LONGEST_PIECE ? [sliced(start, end)] : groups) {
      grow(inner, sprout(piece, GROUP, PLAIN, offset + inner.start, offset + inner.end), offset);
    }
    start = end;
  }
}

/** A coarse tree for text that is too large to parse: runs of statements, nested by brackets. */
export function outline(view: string, span: Span, parent: GrowingNode, opaque: RegExp | undefined): void {
  const text = view.slice(span.start, span.end);
  grow(scan(text, opaque, text.length / PIECES), sprout(parent, GROUP, PLAIN, span.start, span.end), span.start);
}

export const isOutline = ofType(GROUP);

export const hasOutline = (root: Node): boolean => findOutermost(root, isOutline).length > 0;
