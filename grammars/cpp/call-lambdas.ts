// What a library does with the file's own code is mostly to call it: a lambda, a function object or a member.
// All of its plumbing can go once the file's own code does that.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";
import { calleeOf } from "./calls.js";
import type { Declaration } from "./declarations.js";
import { dropping, writing } from "./edits.js";
import { isCallOperator, isSelected, isStandard, parametersOf, typeNameIn } from "./forms.js";
import { type Lambda, lambdaAt } from "./lambdas.js";
import { isUsed, spellingWith } from "./templates.js";
import { isName, type Range, type Tokens } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** A generic parameter is tried with so many of the types that the file's own code gives to templates. */
const MOST_TYPES = 4;
/** A member's name is taken to be that of one of the last so many classes that have it. */
const MOST_OWNERS = 2;

type Signature = Pick<Lambda, "header" | "parameters">;

/** The lambdas that are arguments, or are in one that joins them, as an overload set does. */
function lambdasAmong(tokens: Tokens, items: readonly Range[]): Lambda[] {
  const inner = items.flatMap(({ to }) => (/^[)}]$/.test(tokens.at(to - 1)) ? tokens.items(tokens.before(to)) : []));
  return [...items, ...inner].flatMap((item) => {
    const lambda = lambdaAt(tokens, item.from);
    return lambda?.to === item.to ? lambda : [];
  });
}

/** The classes that a name may stand for, less the standard library's. */
const ownClassesAt = ({ tokens, entities }: Unit, name: number | undefined): Declaration[] =>
  entities
    .at(name)
    .flatMap(({ declarations }) => declarations)
    .filter((each) => each.kind === "class" && !isStandard(tokens, each));

/** The declaration of the variable that an argument names, or else the argument itself. */
function originOf(unit: Unit, argument: Range): Range {
  const { tokens, entities } = unit;
  const { from, to } = argument;
  if (to > from + 1 || !isName(tokens.at(from))) return argument;
  const around = { from: unit.around(from)?.from ?? from, to: from };
  const [site = from] = entities.at(from)[0]?.sites ?? tokens.filter(around, (word) => word === tokens.at(from));
  let start = site;
  while (!/^[;,({}]?$/.test(tokens.at(start - 1))) start = tokens.before(start);
  return { from: start, to: tokens.find({ from: site, to: tokens.words.length }, ";", ",", ")") ?? site };
}

/** The ways to call an argument that is a function object, or a variable that holds one or a lambda. */
function signaturesOf(unit: Unit, argument: Range): Signature[] {
  const { tokens } = unit;
  const origin = originOf(unit, argument);
  const equals = tokens.find(origin, "=");
  const operators = tokens
    .outer(origin)
    .flatMap((name) => ownClassesAt(unit, name).flatMap(({ members }) => members))
    .filter((member) => isCallOperator(tokens, member));
  return [
    ...operators.map(({ headers: [header], parameters }) => ({ header, parameters })),
    ...lambdasAmong(tokens, equals === undefined ? [] : [{ from: equals + 1, to: origin.to }]),
  ];
}

/** The nearest lists of template arguments that name an own class. A variant's, a tuple's or a container's are among them. */
function ownArguments(unit: Unit, before: number): string[] {
  const { tokens } = unit;
  const types = new Set<string>();
  for (let index = before; index > 0 && types.size < MOST_TYPES; index--) {
    const items = tokens.opens(index, "<") ? tokens.items(index) : [];
    if (items.some((item) => ownClassesAt(unit, typeNameIn(tokens, item)).length > 0))
      for (const item of items) types.add(tokens.textOf(item));
  }
  return [...types].slice(0, MOST_TYPES);
}

/** A value of any type. The code is only compiled, so it may be at no address. */
export const objectOf = (type: string): string => `*(${type} *)0`;

/** Whether a parameter takes its type from its argument. */
export const isDeduced = (tokens: Tokens, header: number | undefined, item: Range): boolean =>
  tokens.find(item, "auto") !== undefined || parametersOf(tokens, header).some((each) => isUsed(tokens, each, item));

function callsOf(
  unit: Unit,
  call: Span,
  callee: Range,
  { header, parameters }: Signature,
  others: readonly string[],
): Proposal[] {
  const { tokens } = unit;
  const own = tokens.items(parameters);
  const isGeneric = (each: Range): boolean => isDeduced(tokens, header, each);
  const making = (generic: string): string[] => own.map((each) => (isGeneric(each) ? generic : "{}"));
  const types = own.some(isGeneric) ? ownArguments(unit, callee.from) : [];
  const ways = [
    ["others", others],
    ["zeros", own.map(() => "0")],
    ["made", making("0")],
    ...types.map((type) => [`as ${type}`, making(objectOf(type))] as const),
  ] as const;
  const { start, end } = tokens.span(callee);
  return ways.map(([variant, texts]) => ({
    edit: editOf([
      remove({ start: call.start, end: start }),
      replace({ start: end, end: call.end }, `(${texts.join(", ")})`),
    ]),
    variant,
  }));
}

/** `each(list, [](auto a) {…})` → `[](auto a) {…}(0)`, and `visit(printer{}, v)` → `printer{}(*(T *)0)` */
export const callLambdas: Pass = {
  name: "call-lambdas",
  on: ["call_expression"],
  chance: 0.6,
  effect: "bypassed",
  offers: (call, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const items = tokens.items(tokens.before(tokens.indexAt(call.end)));
    const callees = [
      ...lambdasAmong(tokens, items).map((lambda) => [lambda, lambda] as const),
      ...items.flatMap((item) => signaturesOf(unit, item).map((signature) => [item, signature] as const)),
    ];
    return callees.flatMap(([callee, signature]) => {
      const others = items
        .filter(({ from, to }) => to <= callee.from || from >= callee.to)
        .map((other) => tokens.textOf(other));
      return callsOf(unit, call, callee, signature, others);
    });
  },
};

/** Drops a variable that is only there for the call of a member at `name`. */
function withoutReceiver(unit: Unit, object: Range, name: number): Splice[] {
  const { tokens } = unit;
  const origin = originOf(unit, object);
  const uses = tokens.filter(unit.around(name) ?? object, (word) => word === tokens.textOf(object));
  const isOnlyUse = uses.length === 2 && tokens.at(origin.to) === ";" && origin.to < name;
  return isOnlyUse ? dropping(tokens, { ...origin, to: origin.to + 1 }) : [];
}

/** `list.front()->f()` → `a().f()`: a member is called on a new object of its class. */
export const directCalls: Pass = {
  name: "direct-calls",
  on: ["call_expression"],
  chance: 0.6,
  effect: "bypassed",
  offers: (call, draft) => {
    const unit = unitOf(draft);
    const { tokens, entities } = unit;
    const last = tokens.before(tokens.before(tokens.indexAt(call.end)));
    const name = tokens.opens(last, "<") ? last - 1 : last;
    if (!isName(tokens.at(name)) || !isSelected(tokens, name) || isStandard(tokens, unit.around(name))) return [];
    const selector = tokens.at(name - 1) === "template" ? name - 2 : name - 1;
    const object = { from: calleeOf(tokens, name).from, to: selector };
    const members = entities.at(name).flatMap(({ declarations }) => declarations);
    const owners = members.flatMap(({ parent }) => (parent && !isStandard(tokens, parent) ? parent : []));
    return [...new Set(owners)].slice(-MOST_OWNERS).map((owner) => ({
      edit: editOf([
        ...withoutReceiver(unit, object, name),
        writing(tokens, { ...object, to: selector + 1 }, `${spellingWith(unit, owner, false)}().`),
      ]),
      // The edit may grow the file. It is then tried only for what the names that it takes away retain.
      frees: 1,
    }));
  },
};
