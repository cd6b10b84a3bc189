import type { Pass, Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { isBlock } from "../shared/expressions.js";
import { withoutParentheses } from "../shared/logic.js";
import { liveIn, liveWithin, tracedPass } from "./observed.js";

/** How many of a function's statements are tried as its last. The earlier ones gain most. */
const MOST_RETURNS = 3;

/** What a statement tests, assigns or declares, if that is computed. */
function subjectOf(statement: Node, draft: Draft): Node | undefined {
  const inner = namedChildren(statement).at(-1);
  const subject = child(statement, "condition") ?? child(inner, "right") ?? child(inner, "value");
  const isSeen = subject && liveWithin(subject, draft).some(({ seen }) => seen.samples.length > 0);
  return isSeen && !/^(?:for|do)_/.test(statement.type) ? withoutParentheses(subject) : undefined;
}

function returnsIn(body: Node, draft: Draft): Proposal[] {
  const statements = namedChildren(body);
  const last = statements.at(-1);
  // A constant result carries no wrong value.
  if (last?.type !== "return_statement" || !liveWithin(last, draft).some(({ seen }) => !seen.isStatement)) return [];
  return statements
    .slice(0, -1)
    .flatMap((statement) => {
      const subject = subjectOf(statement, draft);
      return subject ? [replace({ start: statement.start, end: last.end }, `return ${draft.textOf(subject)};`)] : [];
    })
    .slice(0, MOST_RETURNS)
    .map((splice, index) => ({ edit: [splice], variant: String(index) }));
}

/** `f(a) { if (a.b) c++; return c; }` → `f(a) { return a.b; }`: a value is returned before anything is made of it. */
export const returnEarly: Pass = {
  ...tracedPass({ name: "return-early", chance: 0.3 }, (draft) =>
    liveIn(draft).flatMap(({ node }) => (isBlock(node) && node.field === "body" ? returnsIn(node, draft) : [])),
  ),
  // It is a guess, and worth a run only once cuts have found the few functions that matter.
  isUrgent: false,
};
