// Keeps the lines of moved text in step, for languages whose indentation has meaning.
import type { Draft } from "../syntax/draft.js";
import { inRole } from "../syntax/roles.js";
import { findOutermost, type Node } from "../syntax/tree.js";
import { insert, remove, type Splice } from "../text/edit.js";
import { holds } from "../text/spans.js";

const isBlock = inRole("block");

/** Blanks as wide as the line up to a position. */
export function marginAt(position: number, { text }: Draft): string {
  const line = text.slice(text.lastIndexOf("\n", position - 1) + 1, position);
  return line.replace(/^\xef\xbb\xbf/, "").replace(/[^\t]/g, " ");
}

/** Shifts the later lines of some siblings as far as their first line shifts when it starts at `position`. */
export function realigned(nodes: readonly Node[], position: number, draft: Draft): Splice[] {
  const [first, last] = [nodes[0], nodes.at(-1)];
  const language = first && draft.languageOf(first);
  if (!first || !last || !language?.isIndented) return [];
  // Where a language has blocks, the lines of an expression may start anywhere.
  if (language.roles?.block && ![first, first.parent, ...first.children].some(isBlock)) return [];
  const [from, to] = [marginAt(first.start, draft), marginAt(position, draft)];
  const atoms = nodes.flatMap((node) => findOutermost(node, ({ type }) => language.atoms?.includes(type) === true));
  const lines = draft.text.slice(first.start, last.end).matchAll(/\n([ \t]*)(?=\S)/g);
  return Array.from(lines).flatMap(({ index, 1: indent = "" }) => {
    const start = first.start + index + 1;
    if (from.length === to.length || holds(atoms, { start: start - 1, end: start })) return [];
    return from.length < to.length
      ? insert(start, to.slice(from.length))
      : remove({ start, end: start + Math.min(indent.length, from.length - to.length) });
  });
}
