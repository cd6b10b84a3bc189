import { choiceOf, type Pass, type Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Observation } from "../../src/syntax/trace.js";
import { child, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, replace, type Splice } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { argumentsOf, enclosed, isCall } from "../shared/expressions.js";
import { firstRunBetween, firstRunUnder } from "./needs.js";
import { liveIn, type Observed, seenOf, tracedPass } from "./observed.js";

/** How many calls are tried, of those under which most code ran, and how many of the values that go into each. */
const MOST = { calls: 4, inputs: 4 };

const literalsOf = (seen: Observation | undefined): string =>
  seen?.samples.map(({ literal }) => literal).join("\n") ?? "";

const bypass = (call: Node, input: Node, draft: Draft): Splice =>
  replace(call, enclosed(draft.textOf(input), input, call));

/** The argument whose values a call has returned as they were. */
function echoOf({ node, seen }: Observed, draft: Draft): Splice[] {
  if (seen.samples.length === 0 || seen.samples.some(({ literal }) => literal === undefined)) return [];
  const input = argumentsOf(node).find((argument) => literalsOf(seenOf(argument, draft)) === literalsOf(seen));
  return input ? [bypass(node, input, draft)] : [];
}

const isContainer = ofType("object", "array");
const isClosure = ofType("function_expression", "arrow_function");

/** The computed values that go into a call: its arguments, the parts of those, and what goes into its receiver. */
function inputsOf(call: Node, draft: Draft): Node[] {
  const inputs: Node[] = [];
  for (let link: Node | undefined = call; link; link = child(link, "function") ?? child(link, "object")) {
    for (const argument of isCall(link) ? argumentsOf(link) : []) {
      const parts = findOutermost(
        argument,
        (node) => isClosure(node) || (!isContainer(node) && seenOf(node, draft) !== undefined),
      );
      inputs.push(...parts.filter((part) => !isClosure(part)));
      if (isContainer(argument)) inputs.push(argument);
    }
  }
  return inputs;
}

/** Where executions disagree on a call's result, only an input on which they disagree too can stand for it. */
function bypassesOf({ node, seen }: Observed, draft: Draft): Proposal[] {
  const inputs = inputsOf(node, draft).filter(
    (input) => !seen.isDisputed || seenOf(input, draft)?.isDisputed !== false,
  );
  const frees = firstRunUnder(node, draft);
  return inputs.slice(0, MOST.inputs).map((input, index) => ({
    edit: [bypass(node, input, draft)],
    frees: Math.max(0, frees - firstRunUnder(input, draft)),
    variant: String(index),
    boost: seen.isDisputed ? 2 : 0.7 ** index,
  }));
}

/** `print(dump({ list: a }))` → `print(a)`: a call that only hands a value on, as it is or in another form, goes. */
export const bypassCalls: Pass = tracedPass({ name: "bypass-calls", chance: 0.35 }, (draft) => {
  const calls = liveIn(draft).filter(({ node }) => isCall(node) && node.parent?.type !== "expression_statement");
  const heaviest = calls
    .map((call) => ({ call, weight: firstRunBetween(call.seen.first, call.seen.samples[0]?.time ?? 0, draft) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST.calls);
  const echoes = outermost(calls.flatMap((call) => echoOf(call, draft)));
  return [
    ...choiceOf(echoes, (parts): Edit => editOf(parts), { variant: "same", boost: 2 }),
    ...heaviest.flatMap(({ call }) => bypassesOf(call, draft)),
  ];
});
