// What a grammar allows in a node's place.
import type { Draft } from "../syntax/draft.js";
import { ERROR, FILE, isComment, MISSING, type Node, namedChildren, PIECE } from "../syntax/tree.js";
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
  const [slot, shape] = [language?.slots(node), language?.shapes.of(parent)];
  if (!shape) return slot !== undefined && (!slot.required || slot.multiple);
  const isOnlyItem = (): boolean =>
    namedChildren(parent).every((other) => other === node || other.field !== node.field);
  return shape.isRemovable(node) || (slot?.required === true && slot.multiple && isOnlyItem());
}

/** Whether a node of some type may stand where `place` is. */
export function fits(place: Node, type: string, draft: Draft): boolean {
  const language = draft.languageOf(place);
  return (
    language?.fits?.(place, type, draft.text) ??
    language?.shapes.of(place.parent)?.admits(place, [{ type, named: true, field: place.field }]) ??
    language?.slots(place)?.types.has(type) ??
    false
  );
}

/** What ends a statement, if anything does. */
const TERMINATORS = ["", ";"];

/** The text around a node that makes it the only child of one that fits `place`, as an expression makes a statement. */
export function wrapping(place: Node, node: Node, draft: Draft): readonly [string, string] | undefined {
  const language = draft.languageOf(place);
  const only = { type: node.type, named: true, field: undefined };
  const wrappers = [...(language?.slots(place)?.types ?? [])].filter((type) => type !== place.type);
  const end = TERMINATORS.find((token) => {
    const children = token === "" ? [only] : [only, { type: token, named: false, field: undefined }];
    return wrappers.some((type) => language?.shapes.accepts(type, children) && fits(place, type, draft));
  });
  return end === undefined || node.children.length === 0 ? undefined : ["", end];
}

/** Of the stand-ins that the rules derive, only the shortest are worth a run. */
const MOST_DERIVED = 2;

/** The texts that may take a node's place and are smaller, best first. */
export function standInsFor(node: Node, draft: Draft): string[] {
  if (!node.named || isComment(node)) return [];
  const isSmaller = (text: string): boolean => {
    if (lengthOf(node) > 64) return true;
    const gain = nonBlankLength(draft.text, node.start, node.end) - nonBlankLength(text);
    return gain > 0 || (gain === 0 && text < draft.textOf(node));
  };
  // One name in place of another is a renaming, which has its own pass.
  const renames = (type: string): boolean =>
    type === node.type && type.endsWith("identifier") && type !== "type_identifier";
  const { standIns, derivedStandIns = [] } = draft.languageOf(node) ?? {};
  const texts = (standIns ?? derivedStandIns)
    .filter(([type, text]) => !renames(type) && fits(node, type, draft) && isSmaller(text))
    .map(([, text]) => text);
  return standIns ? texts : [...new Set(texts)].slice(0, MOST_DERIVED);
}

export const isPrunable = (node: Node, draft: Draft): boolean =>
  isOptional(node, draft) || standInsFor(node, draft).length > 0;
