// What a grammar allows in a node's place.
import type { Draft } from "../syntax/draft.js";
import { ERROR, FILE, isComment, MISSING, type Node, PIECE } from "../syntax/tree.js";
import { nonBlankLength } from "../text/order.js";
import { lengthOf } from "../text/spans.js";

/** Whether a node may go with nothing in its place, as long as a list that needs an item keeps one. */
export function isOptional(node: Node, draft: Draft): boolean {
  const { parent, type } = node;
  if (!parent || type === MISSING) return false;
  if (type === FILE || type === PIECE || type === ERROR || parent.type === ERROR) return true;
  if (!node.named || parent.language !== node.language) return false;
  if (isComment(node)) return true;
  const language = draft.languageOf(node);
  const ruling = language?.isOptional?.(node, draft.text);
  if (ruling !== undefined) return ruling;
  const slot = language?.slots(node);
  return slot !== undefined && (!slot.required || slot.multiple);
}

/** Whether a node of some type may stand where `place` is. */
export function fits(place: Node, type: string, draft: Draft): boolean {
  const language = draft.languageOf(place);
  return language?.fits?.(place, type, draft.text) ?? language?.slots(place)?.types.has(type) ?? false;
}

/** The texts that may take a node's place and are smaller, best first. */
export function standInsFor(node: Node, draft: Draft): string[] {
  if (!node.named || isComment(node)) return [];
  const isSmaller = (text: string): boolean => {
    if (lengthOf(node) > 64) return true;
    const gain = nonBlankLength(draft.text, node.start, node.end) - nonBlankLength(text);
    return gain > 0 || (gain === 0 && text < draft.textOf(node));
  };
  // One name in place of another is a renaming, which has its own pass.
  const renames = (type: string): boolean => type === node.type && type.endsWith("identifier");
  return (draft.languageOf(node)?.standIns ?? [])
    .filter(([type, text]) => !renames(type) && fits(node, type, draft) && isSmaller(text))
    .map(([, text]) => text);
}

export const isPrunable = (node: Node, draft: Draft): boolean =>
  isOptional(node, draft) || standInsFor(node, draft).length > 0;
