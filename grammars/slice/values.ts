// What a trace says of the values that a failing run ended on, and where the bad one was made.
import type { Draft } from "../../src/syntax/draft.js";
import type { Sample } from "../../src/syntax/trace.js";
import { closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { holds, type Span } from "../../src/text/spans.js";
import { callOf, isCall, isSelection, isStatement } from "../shared/expressions.js";
import { liveIn, type Observed } from "../traced/observed.js";
import { unquoted } from "./mentions.js";
import { CHECK, calleeOf, hostOf, isCode, isFunction, isIndexed, isReturn, nameOf, OBSERVER } from "./roles.js";

/** The values of about the last two statements. */
const LAST_VALUES = 12;
const NOTHING = /^(?:undefined|null|None)$/;

interface Given extends Observed {
  readonly sample: Sample & { readonly literal: string };
}

/** The last values that have literals, the latest first. */
export function lastValuesOf(draft: Draft): Given[] {
  return liveIn(draft)
    .flatMap(({ node, seen }) => {
      const sample = seen.samples.at(-1);
      return sample?.literal === undefined ? [] : { node, seen, sample: { ...sample, literal: sample.literal } };
    })
    .sort((a, b) => b.seen.last - a.seen.last)
    .slice(0, LAST_VALUES);
}

/** Whether the run has taken an item from a list by a number that it worked out. */
export const countsItems = (draft: Draft): boolean =>
  liveIn(draft).some(
    ({ node, seen }) =>
      isIndexed(node.parent) &&
      node.parent?.children[0] !== node &&
      seen.samples.some(({ literal = "" }) => /^-?\d+$/.test(literal)),
  );

export interface Origin {
  readonly literal: string;
  readonly made: Span;
}

/** Whether an expression only hands on a value that was made elsewhere. To select what is not there makes one. */
function passesOn(node: Node, literal: string, own: ReadonlySet<string>, draft: Draft): boolean {
  if (isCall(node)) return own.has(draft.textOf(calleeOf(node)));
  return isSelection(node) ? literal !== "undefined" : ofType("identifier", "await_expression")(node);
}

/** The last expression to make a value before it was given, or else the place that spells it. */
function makerOf({ sample: { literal, time } }: Given, draft: Draft, libraries: readonly Span[]): Node | undefined {
  const own = new Set(findAll(draft.root, isFunction).map((node) => draft.textOf(nameOf(node))));
  const givers = liveIn(draft)
    .flatMap(({ node, seen }) => {
      const sample = seen.samples.findLast((each) => each.time <= time && each.literal === literal);
      return sample ? { node, time: sample.time } : [];
    })
    .sort((a, b) => b.time - a.time)
    .map(({ node }) => node);
  const maker = givers.find((node) => !passesOn(node, literal, own, draft));
  if (maker) return maker;
  const forms = [literal, ...(literal === "None" ? ["null"] : [])].map(unquoted);
  const spells = (node: Node): boolean =>
    node.named && node.end - node.start <= literal.length + 1 && forms.includes(unquoted(draft.textOf(node)));
  const spellings = findAll(draft.root, (node) => spells(node) && !holds(libraries, node));
  const stored = spellings.filter(({ field, parent }) => field === "value" || field === "right" || isReturn(parent));
  return stored.length === 1 ? stored[0] : givers.at(-1);
}

const isInCheck = (node: Node, draft: Draft): boolean =>
  OBSERVER.test(/^[\w.]*/.exec(draft.textOf(closest(node, isStatement)))?.[0] ?? "");

/** Whether the user's own code expects a value. */
export const hasCheck = (draft: Draft, libraries: readonly Span[]): boolean =>
  findAll(draft.root, (node) => isCode(node) && isStatement(node) && !holds(libraries, node)).some((statement) =>
    CHECK.test(draft.textOf(statement)),
  );

/** The value that a failure is about, and the expression that made it. Nothing where no value stands out. */
export function originIn(
  draft: Draft,
  { failure: message, isAssertion }: { failure: string; isAssertion: boolean },
  libraries: readonly Span[],
): Origin | undefined {
  const values = lastValuesOf(draft);
  const failing = closest(values[0]?.node, isStatement);
  const said = new Set(message.match(/[\w.-]+/g));
  const ranked = values.flatMap((given, back) => {
    const { node, sample } = given;
    const [made, text] = [makerOf(given, draft, libraries) ?? node, unquoted(sample.literal)];
    const isSaid = said.has(text) || (/\W/.test(text) && message.includes(text));
    const isBlamed = message.includes(` ${draft.textOf(node)}.`) || (NOTHING.test(text) && message.includes(text));
    // An assertion tells both its values, and the one that it makes itself is the expected one.
    if (isAssertion && (!isSaid || isInCheck(made, draft))) return [];
    const signs = [
      isSaid,
      isBlamed,
      isSelection(node.parent) && callOf(node.parent as Node) !== undefined,
      hostOf(made) !== hostOf(node),
    ];
    const score = signs.filter(Boolean).length + Number(closest(node, isStatement) === failing) - back / LAST_VALUES;
    return signs.includes(true) ? { literal: sample.literal, made, score } : [];
  });
  return ranked.sort((a, b) => b.score - a.score)[0];
}
