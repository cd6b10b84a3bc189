// Rewrites that put what an expression gave in its place.
import { choiceOf, type Offer, type Pass, type Proposal, REWRITE_REACH } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import { levelsOf } from "../../src/passes/unused.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { onlyLiteralOf } from "../../src/syntax/trace.js";
import { findOutermost, type Node } from "../../src/syntax/tree.js";
import { type Edit, editOf, replace, type Splice } from "../../src/text/edit.js";
import { nonBlankLength } from "../../src/text/order.js";
import { holds, outermost, type Span, totalLength } from "../../src/text/spans.js";
import { isAssignment, isCall, isOperatedOn, isWritten } from "../shared/expressions.js";
import { withParentheses } from "../shared/logic.js";
import { firstRunUnder, isInert, orphansOf } from "./needs.js";
import { liveIn, type Observed, seenOf, tracedPass } from "./observed.js";

/** Puts a literal in an expression's place, in parentheses if it would be misread there. */
function folding(node: Node, literal: string): Splice {
  const { parent, field } = node;
  const opensBlock = literal.startsWith("{") && (field === "body" || isOperatedOn(node) || field === "left");
  const isLoose = /^-/.test(literal)
    ? /^(?:binary|unary|member)_/.test(parent?.type ?? "")
    : /^\d/.test(literal) && isOperatedOn(node);
  return replace(node, opensBlock || isLoose ? `(${literal})` : literal);
}

/** Some splices, with the removal of what only the text that they replace has needed. */
function withOrphans(splices: readonly Splice[], draft: Draft, mayGo?: (part: Node) => boolean): Edit {
  const orphans = orphansOf(splices, draft, mayGo);
  return editOf([...splices.filter((splice) => !holds(orphans, splice)), ...pruning(orphans, draft)]);
}

const isUsed = (node: Node): boolean => withParentheses(node).parent?.type !== "expression_statement";
const assigns = (node: Node): boolean =>
  findOutermost(node, (inner) => isAssignment(inner) || inner.type === "update_expression").length > 0;
/** A literal of an array or an object is a new one each time, where the program may have shared one. */
const isScalar = (literal: string): boolean => !/^[[{]/.test(literal);

/** The expressions that always gave one scalar, whose literal is shorter, with their foldings. */
function constantsIn(draft: Draft): Map<Node, Splice> {
  const constants = new Map<Node, Splice>();
  for (const { node, seen } of liveIn(draft)) {
    const literal = onlyLiteralOf(seen);
    if (literal === undefined || !isScalar(literal) || node.type === "identifier" || !isUsed(node)) continue;
    const isShorter = nonBlankLength(literal) < nonBlankLength(draft.text, node.start, node.end);
    if (isShorter && !assigns(node)) constants.set(node, folding(node, literal));
  }
  return constants;
}

/** `f(a * 2, g(b))` → `f(6, "x")`, for all expressions that gave one value. Where that fails, their parts have a turn. */
export const foldValues: Pass = tracedPass({ name: "fold-values", chance: 0.6 }, (draft) => {
  const constants = constantsIn(draft);
  const combine = (parts: readonly Node[]): Edit =>
    withOrphans(
      parts.flatMap((part) => constants.get(part) ?? []),
      draft,
      isInert,
    );
  return levelsOf(constants.keys()).flatMap((level) => choiceOf(level, combine));
});

interface Constant extends Span {
  readonly reads: readonly Splice[];
}

/** The foldings of a variable's reads, if all that ran gave the same scalar. */
function constantOf({ kind, declarations: [declaration], uses }: Binding, draft: Draft): Constant[] {
  const reads = kind === "variable" ? uses.filter((use) => !isWritten(use)) : [];
  const seen = reads.map((read) => seenOf(read, draft));
  const [literal, ...others] = new Set(seen.filter((each) => each?.hits !== 0).map(onlyLiteralOf));
  if (!declaration || literal === undefined || others.length > 0 || !isScalar(literal)) return [];
  const { start, end } = declaration.name;
  return [{ start, end, reads: reads.map((read) => folding(read, literal)) }];
}

/** `function f(a) { var b = a + 1; g(b, b); } f(2);` → `function f(a) { g(3, 3); } f(2);` */
export const foldVariables: Pass = tracedPass({ name: "fold-variables", chance: 0.55 }, (draft) =>
  choiceOf(outermost(draft.names.bindings.flatMap((binding) => constantOf(binding, draft))), (parts) =>
    withOrphans(outermost(parts.flatMap(({ reads }) => reads)), draft, isInert),
  ),
);

/** How many expressions are weighed as the places where the program could be cut. The latest to run come first. */
const MOST_CUTS = 24;

function cutsAt({ node, seen }: Observed, draft: Draft): Proposal[] {
  const [first, last] = [seen.samples[0]?.literal, seen.samples.at(-1)?.literal];
  const literals = Object.entries(first === last ? { only: last } : { last, first });
  const orphans = orphansOf([node], draft);
  const frees = Math.max(0, firstRunUnder(node, draft) - totalLength(orphans));
  if (orphans.length === 0 && frees === 0 && first === last) return [];
  return literals.flatMap(([variant, literal]) =>
    literal === undefined
      ? []
      : { edit: withOrphans([folding(node, literal)], draft), frees, variant, boost: variant === "first" ? 0.4 : 1 },
  );
}

/** Where values pass from one part of a program to another: the results of calls, and their arguments. */
const isHandedOver = ({ node }: Observed): boolean =>
  isCall(node) || node.parent?.field === "arguments" || node.parent?.type === "spread_element";

function cuts(draft: Draft): Offer[] {
  const places = liveIn(draft).filter((each) => isHandedOver(each) && isUsed(each.node) && !each.seen.isDisputed);
  const latest = places.toSorted((a, b) => b.seen.last - a.seen.last);
  const offers = (some: readonly Observed[]): Offer[] => some.flatMap((each) => cutsAt(each, draft));
  return [
    ...offers(latest.slice(0, MOST_CUTS)),
    { reach: REWRITE_REACH, offers: () => offers(latest.slice(MOST_CUTS, 4 * MOST_CUTS)) },
  ];
}

/** `var p = generate(seed); use(p);` → `use("a(b");`: the first or last value stays, and all that computed it goes. */
export const cutAtValues: Pass = tracedPass({ name: "cut-at-values", chance: 0.4 }, cuts);
