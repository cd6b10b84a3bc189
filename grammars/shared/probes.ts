// What the languages' probes and recorders have in common.
import type { Probe } from "../../src/passes/probes.js";
import { ERROR, MISSING, type Node, ofType } from "../../src/syntax/tree.js";

/** A longer literal would hardly make a file smaller. */
export const LONGEST = { string: 1000, collection: 200 };
/** How many items a collection may have, and how deeply collections may nest, to count as small. */
export const SMALL = { items: 12, depth: 3 };

/** At the exit, this many of the latest values are reported whatever the allowance. */
export const RECENT = 50;

/** A stand-in for a value that has no literal, such as a function. In JavaScript it is truthy. */
export const UNSPELLED = "[]";

const isFault = ofType(ERROR, MISSING);

/** Whether the parser has only guessed at a node's parts, so that a probe among them might break the program. */
export const isMisread = (node: Node): boolean => isFault(node) || node.children.some(isFault);

/** Reports that a statement is reached. One that stands in no list gets braces. */
export const statementProbe = (node: Node, hit: string, isListed: boolean): Probe => ({
  node,
  isStatement: true,
  isDetail: false,
  opening: (id) => `${isListed ? "" : "{"}${hit}(${id});`,
  closing: isListed ? "" : "}",
});

/** The text before and after an expression that reports its value. */
export interface Giving {
  readonly opening: (id: number) => string;
  readonly closing: string;
}

/** Reports that an expression is entered if `hit` is given, and its value if `giving` is. */
export function expressionProbes(node: Node, hit: string | undefined, giving: Giving | undefined): Probe[] {
  if (!hit && !giving) return [];
  const opening = (id: number): string => `(${hit ? `${hit}(${id}),` : ""}${giving?.opening(id) ?? ""}`;
  return [{ node, isStatement: false, isDetail: !hit, opening, closing: `${giving?.closing ?? ""})` }];
}

/** Where a file's code may start: after a byte order mark, and a `#!` line. */
export const codeStartOf = ({ start, end }: Node, text: string): number =>
  start + (/^(?:\xef\xbb\xbf|\ufeff)?(?:#!.*\r?\n)?/.exec(text.slice(start, end))?.[0].length ?? 0);
