import type { Span } from "../text/spans.js";

/** A node is a span of the original text. Its children are in order, lie inside it and do not overlap. */
export interface Node extends Span {
  readonly type: string;
  /** The language that `type` belongs to. Embedded languages are subtrees. */
  readonly language: string;
  /** False for keywords and punctuation. */
  readonly named: boolean;
  /** The role that the node plays in its parent, where the grammar names one. */
  readonly field: string | undefined;
  readonly parent: Node | undefined;
  readonly children: readonly Node[];
}

/** A node while a parser is still putting it together. */
export type GrowingNode = { -readonly [Key in keyof Node]: Node[Key] };

/** The type of a node that its parser could not make sense of. */
export const ERROR = "ERROR";
/** The type of the empty node that stands where the parser wanted a token. */
export const MISSING = "MISSING";
/** The type of a stand-in in a tree that has not been parsed since it was put there. */
export const STAND_IN = "stand_in";

/** The language of nodes that no grammar describes: files, and the pieces of an outline. */
export const PLAIN = "";
/** The type of the node that holds one file and the line break that follows it. */
export const FILE = "file";
/** The type of text that no parser has read. */
export const UNPARSED = "unparsed";
/** The type of a run of statements or lines in an outline. */
export const PIECE = "piece";

const NO_CHILDREN: readonly Node[] = [];

/** Makes a childless node, and appends it to `parent`'s children. */
export function sprout(
  parent: GrowingNode | undefined,
  type: string,
  language: string,
  start: number,
  end: number,
  named = true,
  field?: string,
): GrowingNode {
  const node: GrowingNode = { type, language, named, field, start, end, parent, children: NO_CHILDREN };
  if (parent?.children === NO_CHILDREN) parent.children = [node];
  else (parent?.children as Node[] | undefined)?.push(node);
  return node;
}

/** Gives a node new children, and with them a new extent. */
export function adopt(parent: GrowingNode, children: readonly Node[]): GrowingNode {
  for (const node of children as readonly GrowingNode[]) node.parent = parent;
  return Object.assign(parent, {
    children,
    start: children[0]?.start ?? parent.start,
    end: children.at(-1)?.end ?? parent.end,
  });
}

export const child = (node: Node | undefined, field: string): Node | undefined =>
  node?.children.find((candidate) => candidate.field === field);

export const isComment = ({ type }: Node): boolean => type.endsWith("comment");

/** The children that are not keywords, punctuation or comments. */
export const namedChildren = (node: Node | undefined): Node[] =>
  node?.children.filter((inner) => inner.named && !isComment(inner)) ?? [];

/** Makes a test for nodes of some types. */
export const ofType =
  (...types: readonly string[]) =>
  (node: Node | undefined): boolean =>
    node !== undefined && types.includes(node.type);

/** Visits `root` and its descendants in text order, without recursion. Returning false skips a node's children. */
export function walk(root: Node, visit: (node: Node) => unknown): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    for (let index = node.children.length - 1; index >= 0; index--) pending.push(node.children[index] as Node);
  }
}

/** The nodes at or below `root` that match, in text order. */
export function findAll(root: Node, matches: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  walk(root, (node) => {
    if (matches(node)) found.push(node);
  });
  return found;
}

/** The nodes at or below `root` that match and lie in no other match, in text order. */
export function findOutermost(root: Node, matches: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  walk(root, (node) => {
    if (!matches(node)) return true;
    found.push(node);
    return false;
  });
  return found;
}

/** The nearest node at or above `node` that matches. */
export function closest(node: Node | undefined, matches: (node: Node) => boolean): Node | undefined {
  let current = node;
  while (current && !matches(current)) current = current.parent;
  return current;
}
