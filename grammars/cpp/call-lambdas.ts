// What a library does with a lambda is mostly to call it. All of its plumbing can go once the file's own code does that.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, remove, replace } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";
import { isStandard, parametersOf, typeNameIn } from "./forms.js";
import { type Lambda, lambdaAt } from "./lambdas.js";
import type { Range, Tokens } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** A generic lambda is tried with so many of the types that the file's own code gives to templates. */
const MOST_TYPES = 4;

/** The lambdas that are arguments, or are in one that joins them, as an overload set does. */
function lambdasAmong(tokens: Tokens, items: readonly Range[]): Lambda[] {
  const inner = items.flatMap(({ to }) => (/^[)}]$/.test(tokens.at(to - 1)) ? tokens.items(tokens.before(to)) : []));
  return [...items, ...inner].flatMap((item) => {
    const lambda = lambdaAt(tokens, item.from);
    return lambda?.to === item.to ? lambda : [];
  });
}

/** The nearest lists of template arguments that name a class which is not the standard library's. A variant's or a tuple's are among them. */
function ownArguments({ tokens, entities }: Unit, before: number): string[] {
  const isOwnClass = (name: number): boolean =>
    entities.at(name).some(({ declarations: [first] }) => first?.kind === "class" && !isStandard(tokens, first));
  const types = new Set<string>();
  for (let index = before; index > 0 && types.size < MOST_TYPES; index--) {
    const items = tokens.opens(index, "<") ? tokens.items(index) : [];
    if (items.some((item) => isOwnClass(typeNameIn(tokens, item) ?? -1)))
      for (const item of items) types.add(tokens.textOf(item));
  }
  return [...types].slice(0, MOST_TYPES);
}

function callsOf(lambda: Lambda, call: Span, others: readonly string[], unit: Unit): Proposal[] {
  const { tokens } = unit;
  const own = parametersOf(tokens, lambda.parameters);
  const making = (generic: string): string[] =>
    own.map((each) => (tokens.find(each, "auto") === undefined ? "{}" : generic));
  const types = making("").includes("") ? ownArguments(unit, lambda.from) : [];
  const ways = [
    ["others", others],
    ["zeros", own.map(() => "0")],
    ["made", making("0")],
    // The code is only compiled, and this is an lvalue of any type.
    ...types.map((type) => [`as ${type}`, making(`*(${type} *)0`)] as const),
  ] as const;
  const { start, end } = tokens.span(lambda);
  return ways.map(([variant, texts]) => ({
    edit: editOf([
      remove({ start: call.start, end: start }),
      replace({ start: end, end: call.end }, `(${texts.join(", ")})`),
    ]),
    variant,
  }));
}

/** `each(list, [](auto a) {…})` → `[](auto a) {…}(0)`, and `visit(set{[](auto a) {…}}, v)` → `[](auto a) {…}(*(T *)0)` */
export const callLambdas: Pass = {
  name: "call-lambdas",
  on: ["call_expression"],
  chance: 0.6,
  effect: "bypassed",
  offers: (call, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const items = tokens.items(tokens.before(tokens.indexAt(call.end)));
    return lambdasAmong(tokens, items).flatMap((lambda) => {
      const others = items.filter(({ from, to }) => to <= lambda.from || from >= lambda.to);
      return callsOf(
        lambda,
        call,
        others.map((other) => tokens.textOf(other)),
        unit,
      );
    });
  },
};
