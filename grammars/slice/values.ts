// What a trace says of the values that a failing run ended on.
import type { Draft } from "../../src/syntax/draft.js";
import type { Sample } from "../../src/syntax/trace.js";
import { findAll, type Node } from "../../src/syntax/tree.js";
import { holds, type Span } from "../../src/text/spans.js";
import { isStatement } from "../shared/expressions.js";
import { liveIn, type Observed } from "../traced/observed.js";
import { CHECK, isCode, isIndexed } from "./roles.js";

/** The values of about the last two statements. */
const LAST_VALUES = 12;

export interface Given extends Observed {
  readonly sample: Sample & { readonly literal: string };
}

/** The last values that have literals, the latest first. */
export function lastValuesOf(draft: Draft): Given[] {
  return liveIn(draft)
    .flatMap(({ node, seen }) => {
      const sample = seen.samples.at(-1);
      return sample?.literal === undefined ? [] : { node, seen, sample: { ...sample, literal: sample.literal } };
    })
    .sort((a, b) => b.seen.last - a.seen.last)
    .slice(0, LAST_VALUES);
}

/** Whether the run has taken an item from a list by a number that it worked out. */
export const countsItems = (draft: Draft): boolean =>
  liveIn(draft).some(
    ({ node, seen }) =>
      isIndexed(node.parent) &&
      node.parent?.children[0] !== node &&
      seen.samples.some(({ literal = "" }) => /^-?\d+$/.test(literal)),
  );

/** The statements in which the user's own code expects a value. */
export const checksIn = (draft: Draft, libraries: readonly Span[]): Node[] =>
  findAll(draft.root, (node) => isCode(node) && isStatement(node) && !holds(libraries, node)).filter((statement) =>
    CHECK.test(draft.textOf(statement)),
  );
