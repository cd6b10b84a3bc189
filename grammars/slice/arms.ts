// Takes the arms that a slice has emptied out of their statements. A fix that led into one would find nothing there.
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, remove } from "../../src/text/edit.js";
import { isClause, isSequence, isString } from "./roles.js";

interface Arm {
  /** From its keyword on: the statement, or the clause. */
  readonly node: Node;
  /** Where its `if` starts. */
  readonly head: number;
  readonly condition: Node | undefined;
  readonly body: Node | undefined;
}

export interface ArmCut {
  /** The body of the first arm that goes. */
  readonly body: Node;
  readonly conditions: readonly Node[];
  readonly edit: Edit;
  /** No condition is left before the arm that stays. */
  readonly isLeading: boolean;
}

const isLastResort = ofType("finally_clause");

/** The arms of a chain of conditions, or the two of a `try` that has only a `finally`. */
function armsOf(statement: Node, node: Node = statement): Arm[] {
  const own = { node, head: statement.start, condition: child(statement, "condition") };
  if (statement.type === "try_statement") {
    const [body, last] = namedChildren(statement).filter((inner) => inner.type !== "comment");
    const end = last && isLastResort(last) ? { ...own, node: last, body: last.children.find(isSequence) } : undefined;
    return end ? [{ ...own, body }, end] : [];
  }
  const later = statement.children.filter(isClause).flatMap((clause): Arm[] => {
    const [condition, inner] = [child(clause, "condition"), namedChildren(clause).at(-1)];
    if (inner?.type === "if_statement") return armsOf(inner, clause);
    return [{ node: clause, head: clause.start + "el".length, condition, body: inner }];
  });
  return [{ ...own, body: child(statement, "consequence") }, ...later];
}

/** Leaves the lines of a statement's last block in its place. Nothing, unless only their indentation changes. */
function unwrapping(statement: Node, block: Node | undefined, { text }: Draft): Edit | undefined {
  const [first, last] = [namedChildren(block)[0], namedChildren(block).at(-1)];
  if (!block || !first || !last || !isSequence(block) || !isSequence(statement.parent)) return undefined;
  const lineOf = (at: number): number => text.lastIndexOf("\n", at - 1) + 1;
  const [start, from] = [lineOf(statement.start), lineOf(first.start)];
  const [outer, inner] = [text.slice(start, statement.start), text.slice(from, first.start)];
  const spansLines = (node: Node): boolean => isString(node) && text.slice(node.start, node.end).includes("\n");
  if (/\S/.test(outer + inner) || !inner.startsWith(outer) || findAll(block, spansLines).length > 0) return undefined;
  const indents = Array.from(text.slice(from, last.end).matchAll(new RegExp(`^${inner}`, "gm")), ({ index }) =>
    remove({ start: from + index + outer.length, end: from + index + inner.length }),
  );
  const opened = [remove({ start, end: from }), ...indents];
  if (statement.end === last.end) return opened;
  const closing = { start: lineOf(statement.end), end: text.indexOf("\n", statement.end) + 1 };
  return text.slice(closing.start, closing.end).trim() === "}" ? [...opened, remove(closing)] : undefined;
}

/** The cuts of those arms of a statement that are idle, and that come before one which stays. */
export function armCutsIn(
  statement: Node,
  { isKept, isIdle }: Record<"isKept" | "isIdle", (node: Node) => boolean>,
  draft: Draft,
): ArmCut[] {
  const isWhole = ofType("if_statement", "try_statement")(statement) && !isClause(statement.parent);
  const arms = isWhole ? armsOf(statement).filter(({ node }) => isLastResort(node) || isKept(node)) : [];
  const idle = arms.slice(0, -1).filter(({ body }) => body && isSequence(body) && isIdle(body));
  const leading = arms.slice(
    0,
    arms.findIndex((arm) => !idle.includes(arm)),
  );
  const cutOf = (some: readonly Arm[], edit: Edit | undefined, isLeading: boolean): ArmCut[] => {
    const conditions = some.flatMap(({ condition }) => condition ?? []);
    return some[0]?.body && edit ? [{ body: some[0].body, conditions, edit, isLeading }] : [];
  };
  const heir = arms[leading.length];
  const opening = heir?.condition
    ? [remove({ start: statement.start, end: heir.head })]
    : unwrapping(statement, heir?.body, draft);
  const middle = idle
    .filter((arm) => arm !== arms[0])
    .flatMap((arm) =>
      cutOf([arm], [remove({ start: arm.node.start, end: (arms[arms.indexOf(arm) + 1] as Arm).node.start })], false),
    );
  return [...cutOf(leading, opening, true), ...middle];
}
