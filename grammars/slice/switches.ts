// Predicate switching, after Zhang, Gupta and Gupta: a condition that always went one way is made to go the other.
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, insert, moverOf, remove } from "../../src/text/edit.js";
import { holds, type Span } from "../../src/text/spans.js";
import { Coverage } from "./coverage.js";
import { isClause, isCode, isSequence } from "./roles.js";

export interface Switch {
  readonly condition: Node;
  readonly edit: Edit;
  /** Leads back from the switched text. */
  readonly undo: Edit;
}

const firstIn = (branch: Node | undefined): Node | undefined => {
  const inner = isClause(branch) ? (child(branch, "consequence") ?? namedChildren(branch).at(-1)) : branch;
  return isSequence(inner) ? namedChildren(inner)[0] : inner;
};

function switchOf(condition: Node): Switch {
  const [opening, closing] = [condition.language === "python" ? "(not (" : "(!(", "))"];
  const edit = [insert(condition.start, opening), insert(condition.end, closing)];
  const { start, end } = moverOf(edit)(condition);
  const undo = [
    remove({ start: start - opening.length, end: start }),
    remove({ start: end, end: end + closing.length }),
  ];
  return { condition, edit, undo };
}

/** The conditions that ran, and that kept the run from some code. */
export function switchesIn(draft: Draft, libraries: readonly Span[]): Switch[] {
  const coverage = new Coverage(draft);
  const choices = findAll(
    draft.root,
    (node) => isCode(node) && ofType("if_statement", "if_expression", "elif_clause")(node),
  );
  return choices.flatMap((choice) => {
    const condition = child(choice, "condition");
    if (!condition || holds(libraries, choice) || coverage.omissionAt(choice)) return [];
    // What follows a chain of conditions is one more way out of it.
    const chain = closest(choice, (node) => isSequence(node.parent)) ?? choice;
    const siblings = namedChildren(chain.parent);
    const ways = [child(choice, "consequence"), child(choice, "alternative"), siblings[siblings.indexOf(chain) + 1]];
    const isOmitted = (way: Node | undefined): boolean => Boolean(way && coverage.omissionAt(way));
    return ways.map(firstIn).some(isOmitted) ? switchOf(condition) : [];
  });
}
