// Makes a whole program of one call that a C or C++ program has made.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Declaration, freshNames, placesOf } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, replace, type Splice } from "../../src/text/edit.js";
import { holds } from "../../src/text/spans.js";
import { isCall, isWritten } from "../shared/expressions.js";
import { itemsReachedFrom, leavesOf } from "../shared/graph.js";
import { type Choose, closing } from "../traced/closing.js";
import { liveIn, liveWithin, tracedPass } from "../traced/observed.js";
import { isAtFileLevel, isDeclaration } from "./declarators.js";
import { declaring, definitionOf, isDefinition, PRINTF } from "./printing.js";

/** How many calls are tried as the whole program, of those that leave least. */
const MOST_CARVED = 8;
/** How many of those are tried with variables for their values too. */
const MOST_VARIED = 4;

const isRead = ofType("identifier", "field_expression", "subscript_expression", "pointer_expression");
const isWhole = (literal = ""): boolean => /^-?\d+u?$/.test(literal);
const isNumber = (literal = ""): boolean => /^-?\d/.test(literal);

const isLocal = ({ name, whole }: Declaration): boolean =>
  !isDefinition(whole) && closest(name, isDefinition) !== undefined;

/** The number that a local variable starts with and never loses, which an optimiser knows too. */
function constantOf(node: Node, draft: Draft): string | undefined {
  const { declarations: [first] = [], uses = [] } = draft.names.of(node) ?? {};
  const value = first && isLocal(first) ? child(first.name.parent, "value") : undefined;
  return value?.type === "number_literal" && !uses.some(isWritten) ? draft.textOf(value) : undefined;
}

const firstValues =
  (draft: Draft): Choose =>
  (node, literals) =>
    isRead(node) ? (literals[0] ?? constantOf(node, draft)) : undefined;

const byValue = (literals: readonly string[]): string[] =>
  literals.toSorted((a, b) => Number.parseFloat(a) - Number.parseFloat(b));

/** A function that is called often is miscompiled for only some values. Those are seldom the first, and often extreme. */
const TURNS: readonly ((literals: readonly string[]) => string | undefined)[] = [
  (literals) => literals[0],
  (literals) => literals.at(-1),
  (literals) => byValue(literals).at(-1),
  (literals) => byValue(literals)[0],
];

const typeOf = (number: string): string =>
  !isWhole(number)
    ? "double"
    : number.endsWith("u")
      ? "unsigned"
      : Math.abs(Number(number)) < 2 ** 31
        ? "int"
        : "long long";

/** Calls, with the variables that they read. */
interface Calls {
  readonly closed: readonly (readonly Splice[])[];
  readonly variables: string;
}

const withLiterals = (call: Node, draft: Draft): Calls => ({
  closed: [closing(call, firstValues(draft), isLocal, draft) ?? []],
  variables: "",
});

/** The call at several turns. Its values are in global variables, since an optimiser would work a call of literals out. */
function withVariables(call: Node, draft: Draft): Calls {
  const [fresh, names] = [freshNames(draft.text), new Map<string, string>()];
  const variableFor = (number: string): string => {
    const name = names.get(number) ?? fresh.next().value;
    names.set(number, name);
    return name;
  };
  const isUnknown = (node: Node): boolean => isRead(node) && constantOf(node, draft) === undefined;
  const closed = TURNS.flatMap((turn) => {
    const choose: Choose = (node, literals) => {
      const isInput = isRead(node) || (node.parent?.type === "argument_list" && findAll(node, isUnknown).length > 0);
      const value = isInput ? turn(literals.flatMap((each) => each ?? [])) : undefined;
      return constantOf(node, draft) ?? (value !== undefined && isNumber(value) ? variableFor(value) : value);
    };
    const splices = closing(call, choose, isLocal, draft);
    return splices ? [splices] : [];
  });
  return {
    closed,
    variables: Array.from(names, ([number, name]) => `${typeOf(number)} ${name} = ${number};\n`).join(""),
  };
}

const isClassOrTemplate = ({ type, language }: Node): boolean =>
  language === "cpp" && /^(?:(?:class|struct)_specifier|template_declaration)$/.test(type);
const isMethod = (node: Node): boolean => isDefinition(node) && node.parent?.type === "field_declaration_list";

/** Whether a method can stand outside its class. */
const isFree = (method: Node, draft: Draft): boolean =>
  findAll(
    method,
    (node) => node.type === "this" || (node.type === "identifier" && draft.names.of(node)?.kind === "field"),
  ).length === 0;

function carving(call: Node, { closed, variables }: Calls, main: Node, draft: Draft): Proposal[] {
  const [body, [splices]] = [child(main, "body"), closed];
  if (!body || !splices) return [];
  const prints = new Set(closed.map((each) => PRINTF.call(draft.printed(each, call))));
  // A standard program may not call a function that it has not declared.
  const printer = draft.names.bindings.filter(({ name }) => draft.settings.isExecuted && name === PRINTF.name);
  const reached = itemsReachedFrom(
    [...leavesOf(call).filter((leaf) => !holds(splices, leaf)), ...printer.flatMap(placesOf)],
    (node) => isAtFileLevel(node) || isMethod(node),
    draft,
  );
  const gone = (main.parent as Node).children.filter(
    (item) => (isDeclaration(item) || isClassOrTemplate(item)) && item !== main && !reached.has(item),
  );
  // A method that is called by its bare name leaves its class, which goes.
  const lifted = [...reached].filter((item) => isMethod(item) && holds(gone, item)).sort((a, b) => a.start - b.start);
  if (!lifted.every((method) => isFree(method, draft))) return [];
  const before = [
    ...declaring(PRINTF, main, draft).map(({ text }) => text),
    ...lifted.map((each) => `${draft.textOf(each)}\n`),
  ];
  const program = `${before.join("")}${variables}${draft.text.slice(main.start, body.start)}{ ${[...prints].join(" ")} return 0; }`;
  const variant = draft.textOf(child(call, "function")) + (variables && " with variables");
  return [{ edit: editOf([replace(main, program), ...pruning(gone, draft)]), variant }];
}

/** One call of each function that gave a whole number, those that run least code first. C++'s library has such code too. */
function callsToCarve(draft: Draft): Node[] {
  const calleeOf = (call: Node): Node | string | undefined => {
    const name = child(call, "function");
    return definitionOf(call, draft) ?? (name?.type === "qualified_identifier" ? draft.textOf(name) : undefined);
  };
  const sizeOf = (call: Node): number => liveWithin(definitionOf(call, draft) ?? call, draft).length;
  const calls = liveIn(draft)
    .filter(({ node, seen }) => isCall(node) && isWhole(seen.samples[0]?.literal) && calleeOf(node))
    .map(({ node }) => node)
    .filter((call) => closing(call, firstValues(draft), isLocal, draft))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  return [...new Map(calls.map((call) => [calleeOf(call), call])).values()].slice(0, MOST_CARVED);
}

/** `f(int a) { b = g(a, 1); } main() { f(7); … }` → `main() { printf("%lld", g(7, 1)); }`: a call becomes the program. */
export const carveMain: Pass = tracedPass({ name: "carve-main", chance: 0.25 }, (draft) => {
  const main = draft.names.bindings
    .find(({ name }) => name === "main")
    ?.declarations.find(({ whole }) => isDefinition(whole))?.whole;
  if (!main) return [];
  return callsToCarve(draft).flatMap((call, rank) =>
    [withLiterals, ...(draft.settings.isExecuted && rank < MOST_VARIED ? [withVariables] : [])].flatMap((way) =>
      carving(call, way(call, draft), main, draft),
    ),
  );
});
