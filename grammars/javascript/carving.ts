// Test carving: one expression of a traced program becomes a program of its own, with its operands' values as arguments.
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames } from "../../src/syntax/names.js";
import type { Observation } from "../../src/syntax/trace.js";
import { child, type Node, namedChildren, ofType, walk } from "../../src/syntax/tree.js";
import { replace, type Splice } from "../../src/text/edit.js";
import { isCall, isWritten } from "../shared/expressions.js";
import { operatorOf, withParentheses } from "../shared/logic.js";
import { seenOf } from "../traced/observed.js";

/** Which of an operand's values is taken: an index from the start, or -1 for the last. */
export type Turn = number;

const isLiteral = ofType("number", "string", "regex", "true", "false", "null", "undefined");
const isOperator = ofType(
  ..."parenthesized binary unary ternary sequence update assignment augmented_assignment"
    .split(" ")
    .map((kind) => `${kind}_expression`),
);

/** Whether a node is an operator that works on any values. */
export const isOperation = (node: Node | undefined): boolean =>
  isOperator(node) &&
  !["in", "instanceof", "delete"].includes(operatorOf(node)) &&
  !child(node, "left")?.type.endsWith("_pattern");

/** A truthy stand-in for a value that has no literal, such as a function. */
const UNSPELLED = "[]";

/** What was seen of an operand. A variable that has no probe here is known from its other reads. */
function historyOf(operand: Node, draft: Draft): Observation | undefined {
  const uses = operand.type === "identifier" ? (draft.names.of(operand)?.uses ?? []) : [];
  const distance = ({ start }: Node): number => Math.abs(start - operand.start);
  const own = seenOf(operand, draft);
  if (own?.hits) return own;
  const known = uses.filter((use) => seenOf(use, draft)?.hits);
  return seenOf(known.sort((a, b) => distance(a) - distance(b))[0], draft);
}

function argumentFor(operand: Node, turn: Turn, draft: Draft): string {
  const samples = historyOf(operand, draft)?.samples ?? [];
  return samples.length === 0 ? "0" : ((samples.at(turn) ?? samples.at(-1))?.literal ?? UNSPELLED);
}

/** The operands of an expression: what lies below its operators and is no literal. */
export function operandsOf(expressions: readonly Node[]): Node[] {
  const operands: Node[] = [];
  for (const expression of expressions) {
    walk(expression, (node) => {
      if (node.named && !isOperation(node) && !isLiteral(node) && node.type !== "comment") operands.push(node);
      return isOperation(node);
    });
  }
  return operands;
}

function isDiscarded(node: Node): boolean {
  const place = withParentheses(node);
  const isLast = namedChildren(place.parent).at(-1) === place;
  return place.parent?.type === "expression_statement" || (place.parent?.type === "sequence_expression" && !isLast);
}

/** An expression with a parameter for each distinct operand. */
interface Abstraction {
  readonly text: string;
  /** By each parameter's name, an operand that it stands for. */
  readonly parameters: ReadonlyMap<string, Node>;
  readonly written: readonly string[];
}

/** With `print`, a call among the operands shows that it is made, and when. */
function abstracted(expression: Node, operands: readonly Node[], print: string | undefined, draft: Draft): Abstraction {
  const [fresh, names] = [freshNames(print ?? ""), new Map<string, string>()];
  const [parameters, written] = [new Map<string, Node>(), new Set<string>()];
  const splices = operands.map((operand, index): Splice => {
    const shown = print && isCall(operand) ? `${print}(${index})` : undefined;
    if (shown && isDiscarded(operand)) return replace(operand, shown);
    const name = names.get(draft.textOf(operand)) ?? fresh.next().value;
    names.set(draft.textOf(operand), name);
    if (!seenOf(parameters.get(name), draft)?.hits) parameters.set(name, operand);
    if (isWritten(operand)) written.add(name);
    return replace(operand, shown ? `(${shown}, ${name})` : name);
  });
  return { text: draft.printed(splices, expression), parameters, written: [...written] };
}

/** The operands stay variables, since a compiler would fold constants before it could get them wrong. */
const applied = (body: string, { parameters }: Abstraction, turn: Turn, draft: Draft): string =>
  `(function (${[...parameters.keys()].join(", ")}) { ${body} })` +
  `(${Array.from(parameters.values(), (operand) => argumentFor(operand, turn, draft)).join(", ")});\n`;

/** For each turn, a program that prints what an expression's operators do. A condition stays a condition. */
export function carvedOperation(expression: Node, turns: readonly Turn[], print: string, draft: Draft): string[] {
  const abstraction = abstracted(expression, operandsOf([expression]), print, draft);
  const { text, written } = abstraction;
  const isTest = withParentheses(expression).field === "condition" || expression.parent?.field === "condition";
  const value = expression.type === "sequence_expression" ? `(${text})` : text;
  const use = isTest ? `if (${text}) ${print}(true);` : isDiscarded(expression) ? `${text};` : `${print}(${value});`;
  const body = [use, ...written.map((name) => `${print}(${name});`)].join(" ");
  return turns.map((turn) => applied(body, abstraction, turn, draft));
}

/** A program that makes a call of something built in with its last values, or nothing if one of them is unknown. */
export function carvedCall(call: Node, draft: Draft): string | undefined {
  const callee = child(call, "function") ?? child(call, "constructor");
  const receiver = callee?.type === "member_expression" ? child(callee, "object") : undefined;
  const isGlobal = (name: Node | undefined): boolean =>
    name?.type === "identifier" && draft.names.of(name)?.declarations.length === 0;
  const inputs = [...(receiver && !isGlobal(receiver) ? [receiver] : []), ...namedChildren(child(call, "arguments"))];
  const computed = inputs.filter((input) => !isLiteral(input));
  const literals = computed.map((input) => seenOf(input, draft)?.samples.at(-1)?.literal);
  if ((!receiver && !isGlobal(callee)) || literals.includes(undefined)) return undefined;
  const spelled = (input: Node, index: number): string =>
    input === receiver ? `(${literals[index]})` : `${literals[index]}`;
  return `${draft.printed(
    computed.map((input, index) => replace(input, spelled(input, index))),
    call,
  )};\n`;
}
