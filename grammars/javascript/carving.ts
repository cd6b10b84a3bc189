// Test carving: one expression of a traced program becomes a program of its own, with its operands' values as arguments.
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames } from "../../src/syntax/names.js";
import { literalAt, type Observation, type Sample } from "../../src/syntax/trace.js";
import {
  child,
  closest,
  findAll,
  findOutermost,
  isComment,
  type Node,
  namedChildren,
  ofType,
} from "../../src/syntax/tree.js";
import { replace, type Splice } from "../../src/text/edit.js";
import { argumentsOf, isCall, isWritten } from "../shared/expressions.js";
import { isDiscarded, operatorOf, withParentheses } from "../shared/logic.js";
import { UNSPELLED } from "../shared/probes.js";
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
const operandsOf = (expression: Node): Node[] =>
  findOutermost(expression, (node) => !isOperation(node)).filter(
    (node) => node.named && !isLiteral(node) && !isComment(node),
  );

/** An expression with a parameter for each distinct operand. */
interface Abstraction {
  readonly text: string;
  /** By each parameter's name, an operand that it stands for. */
  readonly parameters: ReadonlyMap<string, Node>;
  readonly written: readonly string[];
}

/** A call whose value is discarded becomes a print. If `showsAllCalls`, the others print too before they give their value. */
function abstracted(expression: Node, print: string, showsAllCalls: boolean, draft: Draft): Abstraction {
  const [fresh, names] = [freshNames(""), new Map<string, string>()];
  const [parameters, written] = [new Map<string, Node>(), new Set<string>()];
  const splices = operandsOf(expression).map((operand, index): Splice => {
    const shown = isCall(operand) && (showsAllCalls || isDiscarded(operand)) ? `${print}(${index})` : undefined;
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

/** Statements that print what an expression's operators do. A condition stays a condition. */
function showing(expression: Node, { text, written }: Abstraction, print: string): string {
  const isTest = withParentheses(expression).field === "condition";
  const value = expression.type === "sequence_expression" ? `(${text})` : text;
  const use = isTest ? `if (${text}) ${print}(true);` : isDiscarded(expression) ? `${text};` : `${print}(${value});`;
  return [use, ...written.map((name) => `${print}(${name});`)].join(" ");
}

/** Programs of one expression, for each turn. Prints show the order of its calls but change its shape, so both ways count. */
export const carvedOperation = (expression: Node, turns: readonly Turn[], print: string, draft: Draft): string[] =>
  [false, true].flatMap((showsAllCalls) => {
    const abstraction = abstracted(expression, print, showsAllCalls, draft);
    return turns.map((turn) => applied(showing(expression, abstraction, print), abstraction, turn, draft));
  });

const NOTHING = /^(?:null|undefined)$/;

const isGlobal = (name: Node, draft: Draft): boolean => !draft.names.of(name)?.declarations.length;

/** What makes a name stand for something outside the input: nothing for a global, or a declaration like `a = require("a")`. */
function importOf(name: Node | undefined, draft: Draft): string | undefined {
  if (name?.type !== "identifier") return undefined;
  if (isGlobal(name, draft)) return "";
  const declared = draft.names.of(name)?.declarations[0]?.name;
  const source = closest(declared, ofType("variable_declarator", "import_statement"));
  if (source?.type === "import_statement") return `${draft.textOf(source)}\n`;
  const value = child(source, "value");
  const names = value ? findAll(value, ofType("identifier")) : [];
  const isOutside = names.length > 0 && names.every((each) => isGlobal(each, draft));
  return isOutside && declared && value && declared.end < value.start ? `var ${draft.textOf(source)};\n` : undefined;
}

const literalsOf = (node: Node | undefined, draft: Draft): string[] =>
  (seenOf(node, draft)?.samples ?? []).flatMap(({ literal }) => literal ?? []);

/** When a call was first given its last input and then gave no value. A program that caught the error went on to others. */
function failureTimeOf(call: Node, input: Node | undefined, draft: Draft): number {
  const [given = [], results = []] = [input, call].map((node) => seenOf(node, draft)?.samples);
  const isOpen = (_: Sample, turn: number): boolean =>
    (results[turn]?.time ?? Infinity) >= (given[turn + 1]?.time ?? Infinity);
  return (draft.settings.followsValues ? given.find(isOpen)?.time : undefined) ?? Infinity;
}

/** Whether the value of a literal has no member of some name, as a string has no `toFixed`. */
function lacks(literal: string, member: string): boolean {
  const kinds = { '"': "", "[": [], "{": {}, "/": /a/, t: true, f: false };
  return !(member in Object(kinds[literal.charAt(0) as keyof typeof kinds] ?? 0));
}

/** `a.b.f()` → `(a => a.b.f())({ b: 1 })`, since an engine's message spells what is no function as the code does. */
function underItsName(call: Node, receiver: Node, literal: string, draft: Draft): string | undefined {
  let [owner, value] = [receiver, literal];
  for (; owner.type === "member_expression"; owner = child(owner, "object") as Node)
    value = `{ ${draft.textOf(child(owner, "property"))}: ${value} }`;
  const body = `${draft.textOf(child(call, "function"))}()`;
  if (owner.type === "this") return `(function () { ${body}; }).call(${value});\n`;
  return owner.type === "identifier" ? `(${draft.textOf(owner)} => ${body})(${value});\n` : undefined;
}

/** A program that makes a call of outside code with its last values, or nothing if one of them is unknown. */
export function carvedCall(call: Node, draft: Draft): string | undefined {
  const callee = child(call, "function") ?? child(call, "constructor");
  let owner = callee;
  while (owner?.type === "member_expression") owner = child(owner, "object");
  const head = importOf(owner, draft);
  const receiver = head === undefined ? child(callee, "object") : undefined;
  const method = draft.textOf(child(callee, "property"));
  const misfit = literalsOf(receiver, draft).findLast(
    (literal) => method !== "" && !NOTHING.test(literal) && lacks(literal, method),
  );
  if (receiver && misfit) return underItsName(call, receiver, misfit, draft);
  const values = argumentsOf(call).flatMap((value) => (value.type === "spread_element" ? namedChildren(value) : value));
  const computed = [...(receiver ? [receiver] : []), ...values].filter((input) => !isLiteral(input));
  const time = failureTimeOf(call, computed.at(-1), draft);
  const splices = computed.flatMap((input) => {
    const literal = literalAt(seenOf(input, draft), time);
    return literal === undefined ? [] : replace(input, input === receiver ? `(${literal})` : literal);
  });
  const isKnown = (head !== undefined || receiver) && splices.length === computed.length;
  return isKnown ? `${head ?? ""}${draft.printed(splices, call)};\n` : undefined;
}

/** The same for whatever may throw: a call, a selection from nothing, or the `throw` of an error that is made on the spot. */
export function carvedFailure(node: Node, draft: Draft): string | undefined {
  if (isCall(node)) return carvedCall(node, draft);
  if (node.type === "throw_statement") {
    const made = namedChildren(node)
      .filter(isCall)
      .map((call) => carvedCall(call, draft))[0];
    return made && `throw ${made}`;
  }
  const [object, index] = [child(node, "object"), child(node, "index")];
  const nothing = seenOf(object, draft)?.samples.find(({ literal = "" }) => NOTHING.test(literal));
  if (!object || !nothing?.literal) return undefined;
  // A key is worked out right after its object.
  const key = seenOf(index, draft)?.samples.find(({ time }) => time > nothing.time)?.literal;
  const splices = [replace(object, nothing.literal), ...(index && key ? [replace(index, key)] : [])];
  return `${draft.printed(splices, node)}${node.field === "left" ? " = 0" : ""};\n`;
}
