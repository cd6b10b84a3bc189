import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { literalAt } from "../../src/syntax/trace.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { isBlock, isWritten } from "../shared/expressions.js";
import { isLoop } from "../shared/logic.js";
import { liveIn, liveWithin, seenOf, tracedPass } from "./observed.js";

/** The `break`s and `continue`s that would have no loop. */
const jumpsOf = (loop: Node, body: Node): Node[] =>
  findAll(body, ofType("break_statement", "continue_statement")).filter(
    (jump) =>
      !child(jump, "label") &&
      closest(jump, (host) => isLoop(host) || (host.type === "switch_statement" && jump.type === "break_statement")) ===
        loop,
  );

/** The variable that a loop's head changes from turn to turn. */
function counterOf(loop: Node): Node | undefined {
  if (loop.type === "for_in_statement") return [child(loop, "left")].find(ofType("identifier"));
  const step = child(loop, "increment") ?? child(loop, "update");
  return step && findAll(step, (node) => node.type === "identifier" && isWritten(node))[0];
}

/** What comes before the body in place of the loop's head: the first step, with the counter at `literal`. */
function headOf(loop: Node, counter: Node | undefined, literal: string | undefined, draft: Draft): string {
  const start = draft.textOf(child(loop, "initializer")).replace(/;?$/, ";").replace(/^;$/, "");
  if (!counter || literal === undefined) return start;
  const setting = `${draft.textOf(counter)} = ${literal};`;
  if (loop.type === "for_in_statement") return `${draft.textOf(child(loop, "kind"))} ${setting}`.trimStart();
  const [, type] = /^([\w\s]*?)([\w$]+)\s*=[^,]*$/.exec(start) ?? [];
  return type !== undefined && start.startsWith(draft.textOf(counter), type.length) ? type + setting : start + setting;
}

/** The counter's values in the turns that may matter: the first, the last, and the last in which any code first ran. */
function turnsOf(counter: Node | undefined, body: Node, draft: Draft): Map<string | undefined, string> {
  const uses = draft.names.of(counter)?.uses ?? [];
  const read = uses.map((use) => (contains(body, use) ? seenOf(use, draft) : undefined)).find((seen) => seen?.hits);
  if (!read) return new Map([[undefined, "first"]]);
  const newest = liveIn(draft).reduce(
    (time, { seen }) => (seen.first <= read.last ? Math.max(time, seen.first) : time),
    0,
  );
  return new Map([
    [literalAt(read, newest), "newest"],
    [literalAt(read, read.last), "last"],
    [literalAt(read, read.first), "first"],
  ]);
}

function turnsAt(loop: Node, draft: Draft): Proposal[] {
  const [body, counter] = [child(loop, "body"), counterOf(loop)];
  if (!body || liveWithin(body, draft).length === 0) return [];
  const [open, close] = isBlock(loop.parent) ? ["", ""] : ["{", "}"];
  return Array.from(turnsOf(counter, body, draft), ([literal, variant]) => ({
    variant,
    edit: editOf([
      replace({ start: loop.start, end: body.start }, `${open}${headOf(loop, counter, literal, draft)} `.trimStart()),
      ...pruning(jumpsOf(loop, body), draft),
      replace({ start: body.end, end: loop.end }, close),
    ]),
  }));
}

/** `for (i = 0; i < 9; i++) f(i);` → `i = 7; f(i);`, where that turn was the first, the last, or did something new. */
export const pickTurns: Pass = {
  ...tracedPass({ name: "pick-turns", chance: 0.45 }, (draft) =>
    liveIn(draft).flatMap(({ node }) => (isLoop(node) ? turnsAt(node, draft) : [])),
  ),
  // A loop's head is little to gain.
  isUrgent: false,
};
