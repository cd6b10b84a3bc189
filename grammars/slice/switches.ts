// Predicate switching, after Zhang, Gupta and Gupta: a condition that always went one way is made to go the other.
import type { Draft } from "../../src/syntax/draft.js";
import type { Observation } from "../../src/syntax/trace.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, insert, replace } from "../../src/text/edit.js";
import { holds, lengthOf, type Span } from "../../src/text/spans.js";
import { isCall, isStatement } from "../shared/expressions.js";
import { isConditional } from "../shared/logic.js";
import { liveIn, liveWithin } from "../traced/observed.js";
import { Coverage, hitsAt } from "./coverage.js";
import { type Parts, removalOf } from "./parts.js";
import {
  CHECK,
  isAnyAssignment,
  isClause,
  isCode,
  isFunction,
  isList,
  isReturn,
  isSequence,
  NOTHING,
} from "./roles.js";

export interface Switch {
  /** What is switched: a condition, or a part that is skipped. */
  readonly condition: Node;
  /** It is switched only at one of the times that it runs. */
  readonly isForOneTurn: boolean;
  readonly edit: Edit;
  /** Leads back from the switched text. */
  readonly undo: Edit;
}

const isChoice = ofType("if_statement", "if_expression", "elif_clause");

/** In these languages any value is a condition, and a counter needs no declaration. */
const isScripted = ({ language }: Node): boolean => /^(?:[jt]sx?|python)$/.test(language);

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

function switchBy(condition: Node, edit: Edit, { text }: Draft, isForOneTurn = false): Switch {
  let shift = 0;
  const undo = edit.map((splice) => {
    const start = splice.start + shift;
    shift += splice.text.length - lengthOf(splice);
    return replace({ start, end: start + splice.text.length }, text.slice(splice.start, splice.end));
  });
  return { condition, isForOneTurn, edit, undo };
}

const around = (node: Node, [opening, closing]: readonly [string, string]): Edit => [
  insert(node.start, opening),
  insert(node.end, closing),
];

const switchOf = (condition: Node, draft: Draft, turn?: number): Switch =>
  switchBy(condition, around(condition, wrappingOf(condition, turn)), draft, turn !== undefined);

/** A condition that throws has gone neither way, so it is given each outcome in turn, and is not evaluated. */
const forcingsOf = (condition: Node, draft: Draft): Switch[] =>
  (condition.language === "python" ? ["(False and (", "(True or ("] : ["(false && (", "(true || ("]).map((opening) =>
    switchBy(condition, around(condition, [opening, "))"]), draft),
  );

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
    const [taken, ...others] = ways;
    const ledNowhere = isOmitted(taken) && others.some(isOmitted) && others.every((way) => !way || isOmitted(way));
    const hasThrown = ledNowhere || findAll(condition, isCall).some((call) => coverage.hasThrown(call));
    if (isScripted(choice) && hasThrown) return forcingsOf(condition, draft);
    return ways.some(isOmitted) || wasAlwaysTaken(choice, draft) ? switchOf(condition, draft) : [];
  });
  return switches.sort((a, b) => coverage.timeOf(b.condition) - coverage.timeOf(a.condition));
}

/** A condition that ran more often than this is in a loop, where one turn seldom decides. */
const MOST_TURNS = 8;

/** Switches for one turn of any condition that ran, in a statement or in an expression. The rarest come first. */
export function turnsIn(draft: Draft, libraries: readonly Span[]): Switch[] {
  const choices = findAll(draft.root, (node) => isScripted(node) && (isChoice(node) || isConditional(node)));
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
      Array.from({ length: 2 * hits - 1 }, (_, index) =>
        switchOf(condition, draft, hits === 1 ? undefined : index + 1),
      ),
    );
}

const withoutStatement = (statement: Node, draft: Draft): Switch =>
  switchBy(statement, [replace(statement, statement.language === "python" ? "pass" : "{}")], draft);

const isStored = ({ field, parent }: Node): boolean =>
  field === "value" ? parent?.type === "variable_declarator" : field === "right" && isAnyAssignment(parent);

/** What a fix most often gives in the place of a missing value. Python and JavaScript write them alike. */
const EMPTY_VALUES = ["[]", '""', "0", "({})"];

function passagesOf(statement: Node, draft: Draft): Switch[] {
  const condition = isChoice(statement) ? child(statement, "condition") : undefined;
  if (condition) return forcingsOf(condition, draft);
  const inner = findOutermost(statement, (node) => isStored(node) || isSequence(node) || isFunction(node));
  const values = isReturn(statement) ? namedChildren(statement).slice(0, 1) : inner.filter(isStored);
  const nothing = statement.language === "python" ? "None" : "undefined";
  const lacksValue = liveWithin(statement, draft).some(({ seen }) => NOTHING.test(seen.samples.at(-1)?.literal ?? "?"));
  const emptied = [nothing, ...(lacksValue ? EMPTY_VALUES : [])].flatMap((empty) =>
    values.map((value) => switchBy(statement, [replace(value, empty)], draft)),
  );
  return emptied.length > 0 ? emptied : [withoutStatement(statement, draft)];
}

/** Ways through the statement that threw, as if it had given nothing. It gave the last value, or was the last to begin. */
export function passagesIn(draft: Draft, libraries: readonly Span[]): Switch[] {
  const live = liveIn(draft).filter(({ node }) => isScripted(node) && !holds(libraries, node));
  const latestBy = (timeOf: (seen: Observation) => number): Node | undefined =>
    closest(live.toSorted((a, b) => timeOf(a.seen) - timeOf(b.seen)).at(-1)?.node, isStatement);
  const last = new Set([latestBy(({ last }) => last), latestBy(({ first }) => first)]);
  return [...last].flatMap((node) => (node && !CHECK.test(draft.textOf(node)) ? passagesOf(node, draft) : []));
}

/** Returns the value of one of some statements. */
export const returnsAt = (statements: readonly Node[], draft: Draft): Switch[] =>
  statements.filter(isScripted).map((statement) => switchBy(statement, [insert(statement.start, "return ")], draft));

/** Leaves out one item of a list, or one statement that only changes something. The items come first, and then the latest. */
export function skipsIn(parts: Parts, coverage: Coverage): Switch[] {
  const { draft } = parts;
  const live = parts.all.filter((part) => isCode(part) && !parts.isInLibrary(part) && !coverage.omissionAt(part));
  const items = live.filter((part) => isList(part.parent) && parts.isField(part));
  const statements = live
    .filter((part) => part.type === "expression_statement" && isSequence(part.parent))
    .filter((part) => !CHECK.test(draft.textOf(part)) && findAll(part, isFunction).length === 0)
    .sort((a, b) => coverage.timeOf(b) - coverage.timeOf(a));
  return [
    ...items.map((item) => switchBy(item, removalOf([item], draft), draft)),
    ...statements.map((part) => withoutStatement(part, draft)),
  ];
}
