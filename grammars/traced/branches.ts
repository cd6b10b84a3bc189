import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, remove, replace } from "../../src/text/edit.js";
import { outermost, type Span } from "../../src/text/spans.js";
import { hasEffects, isBlock } from "../shared/expressions.js";
import { isShortCircuit, operatorOf, withoutParentheses } from "../shared/logic.js";
import { liveWithin, seenOf, tracedPass } from "./observed.js";

/** A test that always went one way. Its span is the test's, so that branches inside each other do not overlap. */
interface Settled extends Span {
  readonly test: Node;
  readonly edit: Edit;
}

const FALSY = /^(?:-?0[.n]?|""|false|null|undefined|NaN)$/;

/** Whether an expression was always true, or always false. */
function truthOf(test: Node, draft: Draft): boolean | undefined {
  let [node, isNegated] = [withoutParentheses(test), false];
  while (node.type === "unary_expression" && operatorOf(node) === "!") {
    [node, isNegated] = [withoutParentheses(child(node, "argument") ?? test), !isNegated];
  }
  const seen = seenOf(node, draft);
  const truths = new Set(seen?.samples.map(({ literal = "" }) => FALSY.test(literal) === isNegated));
  return truths.size === 1 && !seen?.isDisputed ? truths.has(true) : undefined;
}

const ran = (node: Node | undefined, draft: Draft): boolean => node !== undefined && liveWithin(node, draft).length > 0;

/** Takes away all of a node but a part. */
const leaving = (whole: Span, part: Span): Edit => [
  remove({ start: whole.start, end: part.start }),
  remove({ start: part.end, end: whole.end }),
];

function ofTwoSides(node: Node, test: Node, draft: Draft): Edit | undefined {
  const [then, clause] = [child(node, "consequence"), child(node, "alternative")];
  const otherwise = clause?.type === "else_clause" ? namedChildren(clause)[0] : clause;
  const [ranThen, ranOtherwise] = [ran(then, draft), ran(otherwise, draft)];
  if (!then || (ranThen && ranOtherwise)) return undefined;
  if (ranOtherwise && otherwise) return leaving(node, otherwise);
  if (!ranThen) return node.type === "if_statement" && ran(node, draft) ? pruning([node], draft) : undefined;
  const ranOnce = seenOf(node, draft)?.hits === 1;
  return otherwise || ranOnce || truthOf(test, draft) ? leaving(node, then) : undefined;
}

function ofShortCircuit(node: Node, left: Node, draft: Draft): Edit | undefined {
  const right = child(node, "right") as Node;
  if (seenOf(right, draft)?.hits === 0) return ran(left, draft) ? leaving(node, left) : undefined;
  return operatorOf(node) !== "??" && truthOf(left, draft) === (operatorOf(node) === "&&")
    ? leaving(node, right)
    : undefined;
}

const isSwitch = ofType("switch_statement");

/** The cases that ran stay, without their labels and their own `break`s, if one leads into the next. */
function ofSwitch(node: Node, draft: Draft): Edit | undefined {
  const taken = namedChildren(child(node, "body")).filter((each) => isBlock(each) && ran(each, draft));
  const statements = taken.flatMap((each) => namedChildren(each).filter(({ field }) => field !== "value"));
  const isOwn = (exit: Node): boolean =>
    closest(exit, ({ type }) => /^(?:switch|for|for_in|while|do)_statement$/.test(type)) === node;
  const exits = statements.flatMap((statement) => findAll(statement, ofType("break_statement"))).filter(isOwn);
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last || exits.some((exit) => exit.end < (taken.at(-1)?.start ?? 0))) return undefined;
  const labels = taken
    .slice(1)
    .map((each) => ({ start: each.start, end: each.children.find(ofType(":"))?.end ?? each.start }));
  return editOf([
    replace({ start: node.start, end: first.start }, "{"),
    ...labels.map(remove),
    ...pruning(exits, draft).map((splice) => ({ ...splice, start: Math.max(splice.start, first.start) })),
    replace({ start: last.end, end: node.end }, "}"),
  ]);
}

function settledAt(node: Node, draft: Draft): Settled[] {
  const test = child(node, "condition") ?? child(node, isSwitch(node) ? "value" : "left");
  if (!test || liveWithin(test, draft).some(({ seen }) => seen.isDisputed)) return [];
  const decide = isShortCircuit(node) ? ofShortCircuit : ofTwoSides;
  const edit = isSwitch(node) ? ofSwitch(node, draft) : decide(node, test, draft);
  // What goes of `a && b` may be `b`, and then `a` is free to be settled too.
  const isLeft = isShortCircuit(node) && edit?.[0]?.end === node.start;
  const subject = isLeft ? (child(node, "right") as Node) : test;
  return edit ? [{ start: subject.start, end: subject.end, test: subject, edit }] : [];
}

const isBranch = (node: Node): boolean =>
  inRole("branch", "conditional")(node) || isSwitch(node) || isShortCircuit(node);

/** `if (a) b(); else c();` → `c();`, where `a` was never true. Likewise `?:`, `&&`, `||` and `switch`. */
export const takeBranches: Pass = tracedPass({ name: "take-branches", chance: 0.7 }, (draft) => {
  const settled = findAll(draft.root, isBranch).flatMap((node) => settledAt(node, draft));
  const losesEffects = ({ test }: Settled): boolean => hasEffects(test) && ran(test, draft);
  const combine = (parts: readonly Settled[]): Edit => editOf(parts.flatMap(({ edit }) => edit));
  return [
    ...choiceOf(outermost(settled.filter((each) => !losesEffects(each))), combine),
    ...choiceOf(outermost(settled.filter(losesEffects)), combine, { variant: "effects", boost: 0.6 }),
  ];
});
