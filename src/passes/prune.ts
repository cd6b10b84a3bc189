import type { Draft } from "../syntax/draft.js";
import { ERROR, FILE, isComment, type Node, namedChildren, PIECE } from "../syntax/tree.js";
import { type Edit, editOf, remove, replace, type Splice } from "../text/edit.js";
import { firstEndingAfter, type Span } from "../text/spans.js";
import { choiceOf, type Offer, type Pass } from "./pass.js";
import { isOptional, standInsFor } from "./places.js";

const SEPARATOR = ",";
const isBlank = (character: string): boolean => character !== "" && " \t\r\n".includes(character);

/** The span with the white space on one side of it, so that no hole is left. A line break that parts its neighbours stays. */
export function withSpace({ start, end }: Span, draft: Draft): Span {
  const { text } = draft;
  const file = draft.fileAt(start);
  let [from, to] = [start, end];
  while (from > file.start && isBlank(text.charAt(from - 1))) from--;
  while (to < file.end - 1 && isBlank(text.charAt(to))) to++;
  const opensLine = from === file.start || text.slice(from, start).includes("\n");
  const endsLine = text.slice(end - 1, to).includes("\n");
  // The indentation of the next line is that line's own.
  const keepsNextIndent =
    from > file.start && draft.settings.languages.get(draft.sourceAt(start).language ?? "")?.isIndented;
  if (endsLine && (!opensLine || keepsNextIndent))
    return { start: from, end: text.charAt(end - 1) === "\n" ? end - 1 : end };
  const wider = to > end || opensLine ? { start, end: to } : { start: from, end };
  return draft.isLocked(wider) ? { start, end } : wider;
}

/** The nearest sibling on one side of a node that `matches`. */
function siblingOf(node: Node, step: 1 | -1, matches: (other: Node) => boolean): Node | undefined {
  const { children } = node.parent as Node;
  let index = children.indexOf(node, firstEndingAfter(children, node.start - 1)) + step;
  while (children[index] && !matches(children[index] as Node)) index += step;
  return children[index];
}

/** The separators and joiners that would be left hanging without some children of a node that follows no rule. */
function looseTokens(parent: Node, gone: ReadonlySet<Node>, draft: Draft): Node[] {
  const language = draft.languageOf(parent);
  // Statements have no separators, and theirs are the longest lists.
  if (language?.blocks?.includes(parent.type)) return [];
  const joiners = language?.joiners ?? [];
  const loose = new Set<Node>();
  const stays = (node: Node): boolean =>
    !isComment(node) && !gone.has(node) && (node.named || (node.type === SEPARATOR && !loose.has(node)));
  /** What stays before the last node that went, which spares a long run of them a look back from each. */
  let [previous, staying]: (Node | undefined)[] = [];
  for (const node of [...gone].filter((each) => !isComment(each)).sort((a, b) => a.start - b.start)) {
    const [before, after] = ([-1, 1] as const).map((step) => siblingOf(node, step, (other) => !isComment(other)));
    const found = siblingOf(node, -1, (other) => other === previous || stays(other));
    [staying, previous] = [found === previous ? staying : found, node];
    if (before && !before.named && joiners.includes(before.type)) loose.add(before);
    // A node that only trails an item, as a bit-field's width does, has no separator of its own.
    else if (before?.named && node.field === undefined) continue;
    else if (after?.type === SEPARATOR) loose.add(after);
    else if (staying?.type === SEPARATOR) loose.add(staying);
  }
  return [...loose];
}

/** Of the children that are to go, the last of a list that must keep an item and would have none. */
function lastNeeded(parent: Node, gone: ReadonlySet<Node>, draft: Draft): Node | undefined {
  const language = draft.languageOf(parent);
  if (!language || parent.type === ERROR || language.blocks?.includes(parent.type)) return undefined;
  const isItem = (node: Node): boolean => node.named && !isComment(node) && node.type !== ERROR;
  const emptied = (node: Node): boolean =>
    language.slots(node)?.required === true &&
    language.isOptional?.(node, draft.text) === undefined &&
    parent.children.every((other) => other.field !== node.field || !isItem(other) || gone.has(other));
  const lastOfEachField = new Map([...gone].filter(isItem).map((node) => [node.field, node]));
  return [...lastOfEachField.values()].find(emptied);
}

/** The tokens that go with some of a node's children, and those of the children that it cannot do without. */
function removalFrom(parent: Node, gone: ReadonlySet<Node>, draft: Draft): { loose: Node[]; needed: Node[] } {
  const language = draft.languageOf(parent);
  // Statements need no look at their list, which is the longest.
  const byRule = language?.blocks?.includes(parent.type) ? undefined : language?.shapes.of(parent)?.without(gone);
  if (byRule && !byRule.needed.some((node) => language?.isOptional?.(node, draft.text))) return byRule;
  const needed = lastNeeded(parent, gone, draft);
  const going = new Set([...gone].filter((node) => node !== needed));
  return { loose: looseTokens(parent, going, draft), needed: needed ? [needed] : [] };
}

/**
 * The edit that takes nodes out and leaves the rest valid. An optional node goes with its separator, a required one
 * becomes its smallest stand-in, and a parent that cannot be empty goes with its last child.
 */
export function pruning(nodes: readonly Node[], draft: Draft): Edit {
  const splices: Splice[] = [];
  const goneByParent = new Map<Node, Set<Node>>();
  const standIn = (node: Node): unknown =>
    splices.push(
      ...standInsFor(node, draft)
        .slice(0, 1)
        .map((text) => replace(node, text)),
    );
  for (const node of nodes) {
    const parent = node.parent as Node;
    if (!isOptional(node, draft)) standIn(node);
    else if (node.type === FILE || node.type === PIECE) splices.push(remove(node));
    else goneByParent.set(parent, (goneByParent.get(parent) ?? new Set()).add(node));
  }
  const emptied: Node[] = [];
  for (const [parent, gone] of goneByParent) {
    const { loose, needed } = removalFrom(parent, gone, draft);
    const isLast = ({ field }: Node): boolean =>
      namedChildren(parent).every((node) => gone.has(node) || node.field !== field);
    const last = [...gone].findLast((node) => !isComment(node));
    const owner = last && draft.languageOf(parent)?.ifEmptied?.(parent);
    if (last && owner && isLast(last)) {
      if (isOptional(owner, draft)) {
        emptied.push(owner);
        continue;
      }
      needed.push(last);
    } else if (needed.some(isLast) && isOptional(parent, draft)) {
      emptied.push(parent);
      continue;
    }
    for (const node of needed) if (gone.delete(node)) standIn(node);
    const going = [...gone, ...loose];
    for (const run of runsOf(going, draft.text)) splices.push(remove(withSpace(run, draft)));
  }
  return editOf(emptied.length > 0 ? [...splices, ...pruning(emptied, draft)] : splices);
}

/** Joins spans that only white space parts. */
function runsOf(spans: readonly Span[], text: string): Span[] {
  const runs: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && text.slice(last.end, start).trim() === "") runs[runs.length - 1] = { start: last.start, end };
    else runs.push({ start, end });
  }
  return runs;
}

/** The choice of pruning any of some nodes, which are in text order and do not overlap. */
export const prunings = (nodes: readonly Node[], draft: Draft): Offer[] =>
  choiceOf(
    nodes.filter((node) => !draft.isLocked(node)),
    (parts) => pruning(parts, draft),
  );

/** `f(a, b, c)` → `f(b)` */
export const prune: Pass = {
  name: "prune",
  chance: 0.6,
  effect: "pruned",
  offers: (node, draft) =>
    prunings(
      node.children.filter((inner) => isOptional(inner, draft)),
      draft,
    ),
};

/** `if (a + b) f();` → `if (0) f();` */
export const standIn: Pass = {
  name: "stand-in",
  chance: 0.35,
  effect: "replaced",
  isNotSwept: true,
  offers: (node, draft) => {
    const optional = isOptional(node, draft);
    // An empty statement in a list is no better than no statement.
    const texts = standInsFor(node, draft).filter((text) => !optional || /\w/.test(text));
    return texts.map((text, rank) => ({
      edit: [replace(node, text)],
      variant: text,
      boost: 0.6 ** rank * (optional ? 0.6 : 1),
    }));
  },
};
