// The tree after any edit, with only the statements and declarations that it touched parsed again.
import { type Edit, replace } from "../text/edit.js";
import { firstEndingAfter, lengthOf, type Span } from "../text/spans.js";
import { isTooLarge, type Languages, parseSpan, viewOf } from "./parse.js";
import { reshape } from "./reshape.js";
import { type GrowingNode, type Node, PLAIN, sprout } from "./tree.js";

/** A run of a block's items, which parses as a file of its own would. */
interface Patch extends Span {
  readonly block: Node;
}

/** Where a block's items may lie: between its braces, if it has any. */
function insideOf({ children, start, end }: Node): Span {
  const [first, last] = [children[0], children.at(-1)];
  return first?.type === "{" && last?.type === "}" ? { start: first.end, end: last.start } : { start, end };
}

/** The child that holds all of a span. */
function childAround({ children }: Node, { start, end }: Span): Node | undefined {
  const inner = children[firstEndingAfter(children, start === end ? start - 1 : start)];
  return inner && inner.start <= start && end <= inner.end ? inner : undefined;
}

/** The items that a span touches in the innermost block around it. */
function patchAround(span: Span, root: Node, languages: Languages): Patch | undefined {
  let block: Node | undefined;
  for (let node: Node | undefined = root; node; node = childAround(node, span)) {
    if (!languages.get(node.language)?.blocks?.includes(node.type)) continue;
    const inside = insideOf(node);
    if (inside.start <= span.start && span.end <= inside.end) block = node;
  }
  if (!block) return undefined;
  const [{ children }, inside] = [block, insideOf(block)];
  // A neighbour counts too: the edit may have taken the end that kept the two apart, or have added an `else`.
  const first = children[Math.max(0, firstEndingAfter(children, span.start) - 1)];
  const last = children[firstEndingAfter(children, span.end)];
  return {
    block,
    start: Math.max(inside.start, Math.min(span.start, first?.start ?? span.start)),
    end: Math.min(inside.end, Math.max(span.end, last?.end ?? inside.end)),
  };
}

/** Joins patches that touch. Of two that nest, the outer one serves. */
function joined(patches: readonly Patch[]): Patch[] {
  const kept: Patch[] = [];
  for (const patch of patches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1);
    if (!last || patch.start > last.end) kept.push(patch);
    else if (patch.end > last.end) kept[kept.length - 1] = { ...last, end: patch.end };
  }
  return kept;
}

/** Where the patches lie after an edit, each of whose splices falls in one of them. */
function placesAfter(patches: readonly Patch[], edit: Edit): Span[] {
  let [shift, next] = [0, 0];
  return patches.map((patch) => {
    const start = patch.start + shift;
    for (let splice = edit[next]; splice && splice.end <= patch.end; splice = edit[++next])
      shift += splice.text.length - lengthOf(splice);
    return { start, end: patch.end + shift };
  });
}

/** The statements that an edit touches, before it and after it. Undefined where it reaches outside all blocks. */
export function patchesOf(
  root: Node,
  edit: Edit,
  languages: Languages,
): { before: Patch[]; after: Span[] } | undefined {
  const found = edit.map((splice) => patchAround(splice, root, languages));
  if (found.includes(undefined)) return undefined;
  const before = joined(found as Patch[]);
  return { before, after: placesAfter(before, edit) };
}

/** The tree of `text`, which `edit` made. Undefined where the edit reaches outside all blocks, or touches too much. */
export function mend(root: Node, edit: Edit, text: string, languages: Languages): Node | undefined {
  const touched = patchesOf(root, edit, languages);
  if (!touched) return undefined;
  const [{ before: patches, after: places }, view] = [touched, viewOf(text)];
  if (patches.some((patch) => lengthOf(patch) === 0 || lengthOf(patch) === lengthOf(patch.block))) return undefined;
  if (places.some(({ start, end }) => isTooLarge(view.slice(start, end)))) return undefined;

  const copies = new Map<Node, GrowingNode>();
  // The old items give way to blanks of the new ones' length.
  const fillers = patches.map((patch, index) => replace(patch, " ".repeat(lengthOf(places[index] as Span))));
  const mended = reshape(root, fillers, () => false, copies);
  const items = new Map<GrowingNode, Node[]>();
  patches.forEach(({ block }, index) => {
    const [copy, place] = [copies.get(block) as GrowingNode, places[index] as Span];
    const host = sprout(undefined, PLAIN, PLAIN, place.start, place.end);
    parseSpan(view, place, host, block.language, languages);
    if (!items.has(copy)) items.set(copy, [...copy.children]);
    for (const item of host.children[0]?.children ?? []) items.get(copy)?.push(Object.assign(item, { parent: copy }));
  });
  for (const [copy, children] of items) copy.children = children.sort((a, b) => a.start - b.start || a.end - b.end);
  return mended;
}
