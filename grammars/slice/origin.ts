// The value that a failure is about, and where it was made. Nothing is said unless both are sure.
import type { Draft } from "../../src/syntax/draft.js";
import { closest, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { isSelection, isStatement } from "../shared/expressions.js";
import { seenOf } from "../traced/observed.js";
import type { Dependences } from "./dependences.js";
import { Flow } from "./flow.js";
import { unquoted } from "./mentions.js";
import { isArguments } from "./parts.js";
import { bare, CHECK, hostOf, isDotted, isFunction, isThrow, lastNameOf, subjectOf } from "./roles.js";
import { type Given, lastValuesOf } from "./values.js";

export interface Origin {
  readonly literal: string;
  readonly made: Node;
}

type OriginOf = (node: Node) => Origin | undefined;

const NOTHING = /^(?:undefined|null|None)$/;

/** The statement that a node lies in, or the expression that is the whole body of its function. */
const stepOf = (node: Node | undefined): Node | undefined =>
  closest(node, (outer) => isStatement(outer) || (outer.field === "body" && isFunction(outer.parent)));

/** The values that a check compares. */
function operandsOf(check: Node): Node[] {
  if (check.type !== "assert_statement") return findOutermost(check, (node) => node.named && isArguments(node.parent));
  const claim = subjectOf(check);
  return claim?.type === "comparison_operator" ? namedChildren(claim) : [claim ?? []].flat();
}

/** The first operand of the last check is the actual value, unless the test has made it, as it does an expected one. */
function actualIn(values: readonly Given[], originOf: OriginOf, draft: Draft): Origin | undefined {
  const statements = values.flatMap(({ node }) => stepOf(node) ?? []);
  const check = statements.find((statement) => CHECK.test(draft.textOf(statement)));
  for (const operand of check ? operandsOf(check).slice(0, 2) : []) {
    if (!seenOf(bare(operand), draft)) continue;
    const origin = originOf(operand);
    const made = origin?.made;
    const isExpected =
      made &&
      hostOf(made) === hostOf(operand) &&
      findOutermost(made, (node) => node.type === "identifier").length === 0;
    if (!isExpected) return made && stepOf(made) !== check ? origin : undefined;
  }
  return undefined;
}

/** The value that an exception's message blames: by a member that it lacks, or else by its literal. */
function blamedIn(values: readonly Given[], message: string, originOf: OriginOf, draft: Draft): Origin | undefined {
  const failing = stepOf(values[0]?.node);
  const words = new Set(message.match(/-?\d+(?:\.\d+)?\b|[\w$]+/g));
  const isSaid = ({ sample }: Given): boolean => {
    const text = unquoted(sample.literal);
    return words.has(text) || ((NOTHING.test(text) || /\W.|.\W/.test(text)) && message.includes(text));
  };
  const lacksMember = (given: Given): boolean => {
    const { parent } = given.node;
    if (!isSelection(parent) || subjectOf(parent) !== given.node) return false;
    const member = isDotted(parent) ? draft.textOf(lastNameOf(parent)) : undefined;
    const isNamed = member !== undefined && [`.${member} `, `'${member}'`].some((form) => message.includes(form));
    return isNamed || (NOTHING.test(given.sample.literal) && isSaid(given));
  };
  const last = values.filter(({ node }) => stepOf(node) === failing);
  const lacking = last.find(lacksMember);
  if (lacking) return originOf(lacking.node);
  // A statement that throws makes its message, and that is no bad value.
  const said = last.filter(isSaid).flatMap(({ node }) => originOf(node) ?? []);
  return said.find(({ made }) => !(isThrow(failing) && stepOf(made) === failing));
}

export function originIn(
  { accesses, coverage }: Dependences,
  { failure, isAssertion }: { failure: string; isAssertion: boolean },
): Origin | undefined {
  const { draft } = accesses;
  const originOf = (node: Node): Origin | undefined => {
    const literal = seenOf(bare(node), draft)?.samples.at(-1)?.literal;
    const made = literal === undefined ? undefined : new Flow(accesses, coverage).makerOf({ node, literal });
    return made && literal !== undefined ? { literal, made } : undefined;
  };
  const values = lastValuesOf(draft);
  return isAssertion ? actualIn(values, originOf, draft) : blamedIn(values, failure, originOf, draft);
}
