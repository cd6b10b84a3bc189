// Predicate switching, after Zhang, Gupta and Gupta: a condition that always went one way is made to go the other.
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, insert, remove } from "../../src/text/edit.js";
import { holds, type Span } from "../../src/text/spans.js";
import { isConditional } from "../shared/logic.js";
import { Coverage, hitsAt } from "./coverage.js";
import { isClause, isCode, isSequence } from "./roles.js";

export interface Switch {
  readonly condition: Node;
  /** It is switched only at one of the times that it runs. */
  readonly isForOneTurn: boolean;
  readonly edit: Edit;
  /** Leads back from the switched text. */
  readonly undo: Edit;
}

const isChoice = ofType("if_statement", "if_expression", "elif_clause");

const firstIn = (branch: Node | undefined): Node | undefined => {
  const inner = isClause(branch) ? (child(branch, "consequence") ?? namedChildren(branch).at(-1)) : branch;
  return isSequence(inner) ? namedChildren(inner)[0] : inner;
};

/** The text before and after a condition that makes it go the other way, each time or the `turn`th time alone. */
function wrappingOf({ language }: Node, turn: number | undefined): readonly [string, string] {
  if (turn === undefined) return [language === "python" ? "(not (" : "(!(", "))"];
  return language === "python"
    ? ["((not (", `)) == (next(globals().setdefault("_coppice_turns", __import__("itertools").count(1))) == ${turn}))`]
    : ["(!(", `) === ((globalThis.coppice$turns = -~globalThis.coppice$turns) === ${turn}))`];
}

function switchOf(condition: Node, turn?: number): Switch {
  const [opening, closing] = wrappingOf(condition, turn);
  const edit = [insert(condition.start, opening), insert(condition.end, closing)];
  const [start, end] = [condition.start + opening.length, condition.end + opening.length];
  const undo = [
    remove({ start: start - opening.length, end: start }),
    remove({ start: end, end: end + closing.length }),
  ];
  return { condition, isForOneTurn: turn !== undefined, edit, undo };
}

/** Whether an `if` has no other branch, and ran its one about as often as it ran itself. */
function wasAlwaysTaken(choice: Node, { trace }: Draft): boolean {
  const [own, first] = [choice, firstIn(child(choice, "consequence"))].map((node) => trace?.ofStatement(node)?.hits);
  return own !== undefined && own === first && !child(choice, "alternative");
}

/** The conditions that ran, and went only one way. The latest come first, since in a long run they are the likeliest. */
export function switchesIn(draft: Draft, libraries: readonly Span[]): Switch[] {
  const coverage = new Coverage(draft);
  const choices = findAll(draft.root, (node) => isCode(node) && isChoice(node));
  const switches = choices.flatMap((choice) => {
    const condition = child(choice, "condition");
    if (!condition || holds(libraries, choice) || coverage.omissionAt(choice)) return [];
    // What follows a chain of conditions is one more way out of it.
    const chain = closest(choice, (node) => isSequence(node.parent)) ?? choice;
    const siblings = namedChildren(chain.parent);
    const ways = [child(choice, "consequence"), child(choice, "alternative"), siblings[siblings.indexOf(chain) + 1]];
    const isOmitted = (way: Node | undefined): boolean => hitsAt(draft.trace, firstIn(way) ?? way) === 0;
    return ways.some(isOmitted) || wasAlwaysTaken(choice, draft) ? switchOf(condition) : [];
  });
  return switches.sort((a, b) => coverage.timeOf(b.condition) - coverage.timeOf(a.condition));
}

/** A condition that ran more often than this is in a loop, where one turn seldom decides. */
const MOST_TURNS = 8;
const countsTurns = ({ language }: Node): boolean => /^(?:[jt]sx?|python)$/.test(language);

/** Switches for one turn of any condition that ran, in a statement or in an expression. The rarest come first. */
export function turnsIn(draft: Draft, libraries: readonly Span[]): Switch[] {
  const choices = findAll(draft.root, (node) => countsTurns(node) && (isChoice(node) || isConditional(node)));
  const counted = choices.flatMap((choice) => {
    // Python has it between the two values.
    const condition = child(choice, "condition") ?? namedChildren(choice)[1];
    const hits = hitsAt(draft.trace, choice) ?? 0;
    return condition && hits <= MOST_TURNS && !holds(libraries, choice) ? { condition, hits } : [];
  });
  // Hits are rounded down to a power of two.
  return counted
    .sort((a, b) => a.hits - b.hits)
    .flatMap(({ condition, hits }) =>
      Array.from({ length: 2 * hits - 1 }, (_, index) => switchOf(condition, hits === 1 ? undefined : index + 1)),
    );
}
