import type { Draft } from "../syntax/draft.js";
import { ERROR, FILE, type Node, walk } from "../syntax/tree.js";
import { type Edit, editOf, replace, type Splice } from "../text/edit.js";
import { lengthOf, type Span } from "../text/spans.js";

const INDENT = "  ";
/** Deeper nesting is not indented further, which keeps the layout's size linear. */
const DEEPEST = 16;
const BLANK = /^[ \t\r\n]*$/;

/** A node's span without the white space at its ends. */
function trimmed({ start, end }: Span, text: string): Span {
  let [from, to] = [start, end];
  while (from < to && BLANK.test(text.charAt(from))) from++;
  while (to > from && BLANK.test(text.charAt(to - 1))) to--;
  return { start: from, end: to };
}

/** The least white space that parts two things as `space` does. */
const squeezed = (space: string): string => (space.includes("\n") ? "\n" : space.slice(0, 1) && " ");

function* gapsIn(node: Node, depth: number, draft: Draft): Generator<Splice> {
  const { text } = draft;
  const spacing = node.type === ERROR ? undefined : draft.languageOf(node)?.spacing;
  const children = node.children.filter((inner) => lengthOf(trimmed(inner, text)) > 0);
  for (const [index, right] of children.slice(1).entries()) {
    const left = children[index] as Node;
    const gap = { start: trimmed(left, text).end, end: trimmed(right, text).start };
    if (!BLANK.test(draft.textOf(gap))) continue;
    if (draft.languageOf(node)?.isIndented && draft.textOf(gap).includes("\n")) {
      yield replace(gap, draft.textOf(gap).replace(/^[\s\S]*\n/, "\n"));
      continue;
    }
    const space = spacing?.(left, right, text) ?? squeezed(draft.textOf(gap));
    const indent = INDENT.repeat(Math.max(0, Math.min(DEEPEST, right.type === "}" ? depth - 1 : depth)));
    yield replace(gap, space === "\n" ? space + indent : space);
  }
}

function* runsIn(leaf: Node, draft: Draft): Generator<Splice> {
  const { start, end } = trimmed(leaf, draft.text);
  for (const { index, 0: run } of draft.text.slice(start, end).matchAll(/[ \t\r\n]{2,}/g)) {
    yield replace({ start: start + index, end: start + index + run.length }, squeezed(run));
  }
}

/** A file starts with its first token. One line stays bare, to be pasted into a sentence; more end with a line break. */
function edgesOf(content: Node, isOneLine: boolean, text: string): Splice[] {
  const { start, end } = trimmed(content, text);
  return [
    replace({ start: content.start, end: start }, ""),
    replace({ start: end, end: content.end }, isOneLine ? "" : "\n"),
  ];
}

/** The changes of white space that make the files readable. Each holds without the others. */
export function layout(draft: Draft): Edit {
  const splices = draft.root.children.flatMap(({ children: [content] }) => {
    if (!content || !draft.languageOf(content)) return [];
    const own: Splice[] = [];
    const depths = new Map<Node | undefined, number>();
    walk(content, (node) => {
      if (node.children.length === 0) return draft.languageOf(node)?.isIndented || own.push(...runsIn(node, draft));
      if (draft.languageOf(node)?.atoms?.includes(node.type)) return false;
      const opens = node.parent?.type !== FILE && node.children.some(({ type }) => type === "{");
      const depth = (depths.get(node.parent) ?? 0) + Number(opens);
      depths.set(node, depth);
      for (const splice of gapsIn(node, depth, draft)) own.push(splice);
      return true;
    });
    const body = draft.printed(editOf(own), trimmed(content, draft.text));
    return [...own, ...edgesOf(content, !body.includes("\n"), draft.text)];
  });
  return editOf(splices.filter((splice) => splice.text !== draft.textOf(splice) && !draft.isLocked(splice)));
}
