// Rewrites that keep one thing that a script did, and drop all that led up to it and all that came after.

import type { Pass, Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { closest, findAll, type Node } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { nonBlankLength } from "../../src/text/order.js";
import { isCall, isOperatedOn } from "../shared/expressions.js";
import { isParenthesized } from "../shared/logic.js";
import { codeStartOf } from "../shared/probes.js";
import { liveIn, liveWithin, seenOf, tracedPass } from "../traced/observed.js";
import { carvedCall, carvedOperation, isOperation, type Turn } from "./carving.js";
import { SCRIPTS } from "./languages.js";

const scriptOf = (node: Node): Node => closest(node, ({ type }) => type === "program") ?? node;

const becoming = (script: Node, text: string, draft: Draft): Proposal["edit"] => [
  replace({ start: codeStartOf(script, draft.text), end: script.end }, text),
];

/** How many of the last calls that a program began are tried. A handler may have run after the one that failed. */
const LAST_CALLS = 3;

/** `for (…) new RegExp(generate());` → `new RegExp("a(b");`: a call that did not return is all that stays. */
export const carveCalls: Pass = tracedPass({ name: "carve-calls", chance: 0.5 }, (draft) => {
  const end = liveIn(draft).reduce((time, { seen }) => Math.max(time, seen.last), 0);
  const unfinished = liveIn(draft)
    .filter(({ node }) => SCRIPTS.includes(node.language) && isCall(node))
    .flatMap(({ node, seen }) => {
      const begun = liveWithin(node, draft).reduce((time, each) => Math.max(time, each.seen.last), 0);
      return seen.samples.length === 0 || (begun === end && seen.last < end) ? [{ node, begun }] : [];
    });
  return unfinished
    .sort((a, b) => b.begun - a.begun)
    .flatMap(({ node }) => [carvedCall(node, draft)].flatMap((text) => (text ? { node, text } : [])))
    .slice(0, LAST_CALLS)
    .map(({ node, text }, index) => ({ edit: becoming(scriptOf(node), text, draft), variant: String(index) }));
});

/** Which values of the operands are tried. A suspect expression gets more of them. */
const TURNS: Readonly<Record<"plain" | "suspect", readonly Turn[]>> = { plain: [0, -1], suspect: [0, 1, 2, 3, -1] };
/** The expressions are tried in batches, each of at most this share of the script, and only the first few batches. */
const BATCH = { share: 0.25, most: 4 };
/** Each batch is this much less likely to hold the bug than the one before. */
const DECLINE = 0.6;

/** A plain assignment only stores what an expression gave. */
const isCore = (node: Node): boolean =>
  isOperation(node) && !isParenthesized(node) && node.type !== "assignment_expression";

/** The expressions of operators that ran, and that no other operator takes as an operand. */
const operationsIn = (script: Node, draft: Draft): Node[] =>
  findAll(script, isCore).filter(
    (node) =>
      !isCore(closest(node.parent, (outer) => !isOperation(outer) || isCore(outer)) as Node) &&
      liveWithin(node, draft).length > 0,
  );

/** Wrong code is likeliest where two executions disagree. */
const isSuspect = (operation: Node, draft: Draft): boolean =>
  liveWithin(operation, draft).some(({ seen }) => seen.isDisputed);

/** The function that a script prints with. One that prints nothing cannot fail by what it prints. */
function printerOf(draft: Draft): string | undefined {
  const isCalled = (global: string): boolean =>
    draft.names.bindings.some(
      ({ name, kind, declarations, uses }) =>
        name === global &&
        kind === "variable" &&
        declarations.length === 0 &&
        uses.some(
          (use) =>
            seenOf(
              closest(use, (node) => !isOperatedOn(node) || isCall(node)),
              draft,
            )?.hits,
        ),
    );
  return isCalled("console")
    ? "console.log"
    : isCalled("print")
      ? "print"
      : isCalled("process")
        ? "console.log"
        : undefined;
}

/** Joins programs, in order, into texts of about some size. */
function batchesOf(programs: Iterable<string>, size: number): string[] {
  const batches: string[] = [];
  for (const program of programs) {
    const last = batches.at(-1);
    if (last !== undefined && last.length + program.length <= size) batches[batches.length - 1] = last + program;
    else if (batches.push(program) > BATCH.most) return batches.slice(0, -1);
  }
  return batches;
}

function operationCarvings(script: Node, print: string, draft: Draft): Proposal[] {
  const programs = operationsIn(script, draft)
    .map((operation) => ({ operation, suspicion: Number(isSuspect(operation, draft)) }))
    .sort((a, b) => b.suspicion - a.suspicion)
    .flatMap(({ operation, suspicion }) =>
      carvedOperation(operation, suspicion > 0 ? TURNS.suspect : TURNS.plain, print, draft),
    );
  const size = BATCH.share * nonBlankLength(draft.text, script.start, script.end);
  return batchesOf(new Set(programs), size).map((text, index) => ({
    edit: becoming(script, text, draft),
    variant: String(index),
    boost: DECLINE ** index,
  }));
}

/**
 * `… total = a.b - f(c); …` → `(function (a, b) { print(a - (print(1), b)); })(7, 2);`, for many expressions at once.
 * Where an engine or a minifier gets an operator wrong, this needs neither the way there nor the way to the output.
 */
export const carveOperations: Pass = tracedPass({ name: "carve-operations", chance: 0.4 }, (draft) => {
  const print = printerOf(draft);
  return print ? draft.rootsOf(...SCRIPTS).flatMap((script) => operationCarvings(script, print, draft)) : [];
});
