// The built-in functions of scalars that the solver can reason about. Any other is known to it by its calls alone.
import { limitOf } from "../graph/cast.js";
import { type FunctionName, OF_A_DOUBLE } from "../graph/functions.js";
import { fieldsOf, isNumber, isWhole, type Type, typeAt } from "../graph/types.js";
import { datePart } from "./calendar.js";
import { same } from "./compare.js";
import { atMost, between, int, less, negated, real, sum, toReal, ZERO, zeroOf } from "./numbers.js";
import { matching } from "./regex.js";
import { mapRows } from "./rows.js";
import { constant, fieldOf, isTrue, type Sym, scalar, sortsOf, symbol, termOf, tuple } from "./symbols.js";
import type { Term } from "./terms.js";
import { all, and, any, apply, equal, FALSE, implies, ite, not, noted, or, TRUE, text, variable } from "./terms.js";

/** A function's result where no argument is null, or nothing if these arguments are beyond it. */
export type Operation = (type: Type, ...args: Sym[]) => Sym | undefined;

const MOST_EXPONENT = 8;

export const inRange = (term: Term, type: Type): Term => between(int(-limitOf(type)), term, int(limitOf(type) - 1n));

/** A whole number wraps around, though an example is clearer if it does not. */
function wrapped(term: Term, type: Type): Term {
  if (!isWhole(type)) return term;
  const [fits, limit] = [inRange(term, type), limitOf(type)];
  const shifted = apply("Int", "mod", sum([term, int(limit)]), int(2n * limit));
  const around = sum([shifted, int(-limit)]);
  return noted(ite(fits, term, around), { wishes: [["tame", fits]] });
}

/** Applies an operation to a number's size, and gives the result its sign: Java rounds towards zero. */
const towardsZero = (term: Term, operate: (size: Term) => Term): Term =>
  ite(less(term, zeroOf(term.sort)), negated(operate(negated(term))), operate(term));

const floor = (term: Term): Term => apply("Int", "to_int", term);
const lengthOf = (term: Term): Term => apply("Int", "str.len", term);

const ofTerms =
  (operate: (...terms: Term[]) => Term): Operation =>
  (type, ...args) =>
    scalar(type, operate(...args.map(termOf)));

const arithmetic =
  (op: string): Operation =>
  (type, a, b) =>
    scalar(type, wrapped(apply(termOf(a).sort, op, termOf(a), termOf(b)), type));

const division =
  (ofWholes: string, ofFractions?: string): Operation =>
  (type, a, b) => {
    const [x, y] = [termOf(a), termOf(b)];
    const result = isWhole(type)
      ? towardsZero(x, (size) => apply("Int", ofWholes, size, y))
      : ofFractions && apply("Real", ofFractions, x, y);
    const byZero = equal(y, zeroOf(y.sort));
    return result
      ? scalar(type, result, byZero === FALSE ? FALSE : noted(byZero, { wishes: [["tame", not(byZero)]] }))
      : undefined;
  };

function root(term: Term): Term {
  const isReal = atMost(real(0), term);
  return variable("Real", (self) => ({
    fact: implies(isReal, and(atMost(real(0), self), equal(apply("Real", "*", self, self), term))),
    wishes: [["tame", isReal]],
  }));
}

/** An untyped value's text. It looks like a number just where the value is one. */
function textOf(sym: Sym): Term {
  const [spelling, number, numeric] = sym.terms as [Term, Term, Term];
  if (sym.type.kind !== "untyped" || spelling.value !== undefined) return spelling;
  if (sym.isOnlyText) return noted(spelling, { wishes: [["tame", not(numeric)]] });
  const matches = (pattern: string): Term => matching(spelling, pattern) as Term;
  const isDigits = and(matches("[0-9]{1,9}"), equal(toReal(apply("Int", "str.to_int", spelling)), number));
  const fact = ite(numeric, matches("[-+. 0-9eE]+"), not(matches("-?[0-9]+")));
  return noted(spelling, { fact, wishes: [["tame", implies(numeric, isDigits)]] });
}

function asNumber(term: Term, from: Type, to: Type): Term {
  if (sortsOf(to)[0] === "Real") return toReal(term);
  if (term.sort === "Int") return to.kind === "int" && from.kind !== "int" ? wrapped(term, to) : term;
  const whole = towardsZero(term, floor);
  const clamped = ite(inRange(whole, to), whole, ite(less(whole, ZERO), int(-limitOf(to)), int(limitOf(to) - 1n)));
  return noted(clamped, { wishes: from.kind === "untyped" ? [["readable", equal(toReal(whole), term)]] : [] });
}

type Caster = (sym: Sym) => Sym;

function containerCaster(from: Type, to: Type): Caster | undefined {
  if (from.kind === "map" && to.kind === "map") {
    const castItem = caster(from.of, to.of);
    return (
      castItem &&
      (({ terms, parts }) =>
        symbol(to, { terms, parts: new Map(Array.from(parts, ([key, item]) => [key, castItem(item)])) }))
    );
  }
  const fields = fieldsOf(to);
  const casters = fields.map(({ type }, at) => caster(typeAt(fieldsOf(from), at), type));
  if (from.kind !== to.kind || fields.length === 0 || !casters.every((each) => each !== undefined)) return undefined;
  const castRow = (values: readonly Sym[]): Sym[] =>
    casters.map((each, at) => each(fieldOf(values, at, typeAt(fieldsOf(from), at))));
  return (sym) =>
    to.kind === "bag" ? symbol(to, { rows: mapRows(sym.rows, castRow) }) : tuple(to, castRow([...sym.parts.values()]));
}

function contentCaster(from: Type, to: Type): Caster | undefined {
  const isCount = (type: Type): boolean => isNumber(type) || type.kind === "datetime";
  if (sortsOf(to).length === 0) return containerCaster(from, to);
  if (from.kind === to.kind) return (sym) => sym;
  if (isCount(from) && isCount(to)) return (sym) => scalar(to, asNumber(termOf(sym), from, to));
  if (isNumber(from) && to.kind === "untyped")
    return (sym) => symbol(to, { terms: [variable("String"), toReal(termOf(sym)), TRUE] });
  if (from.kind !== "untyped") return undefined;
  if (to.kind === "text") return (sym) => scalar(to, textOf(sym));
  if (!isNumber(to)) return undefined;
  return ({ terms }) => {
    const [, number, numeric] = terms as [Term, Term, Term];
    const isValid = and(
      numeric,
      isWhole(to) ? between(real(-Number(limitOf(to))), number, real(Number(limitOf(to)))) : TRUE,
    );
    return scalar(to, asNumber(number, from, to), noted(not(isValid), { wishes: [["tame", isValid]] }));
  };
}

/** How to cast between two types, if the solver can. */
export function caster(from: Type, to: Type): Caster | undefined {
  const castContent = contentCaster(from, to);
  if (!castContent) return undefined;
  return (sym) => {
    if (sym.isNull === TRUE) return constant(null, to);
    // Where a schema is not known, a field may hold another type than the untyped one that it is taken for.
    const result = (sym.type.kind === from.kind ? castContent : contentCaster(sym.type, to))?.(sym);
    return result
      ? { ...result, isNull: or(sym.isNull, result.isNull) }
      : symbol(to, { isNull: variable("Bool"), terms: sortsOf(to).map((sort) => variable(sort)) });
  };
}

function partOf(type: Type, whole: Sym, { known }: Sym): Sym | undefined {
  if (typeof known !== "string" && typeof known !== "number") return undefined;
  const part = whole.parts.get(known) ?? constant(null, type);
  return part.type.kind === type.kind ? part : undefined;
}

/** Three-valued logic. These see nulls. */
const logic =
  (decisive: boolean): Operation =>
  (type, ...args) => {
    const decided = any(args.map((arg) => (decisive ? isTrue(arg) : and(not(arg.isNull), not(termOf(arg))))));
    return scalar(type, decisive ? decided : not(decided), and(not(decided), any(args.map(({ isNull }) => isNull))));
  };

export const OPERATIONS: Partial<Record<FunctionName, Operation>> = {
  add: arithmetic("+"),
  subtract: arithmetic("-"),
  multiply: arithmetic("*"),
  divide: division("div", "/"),
  remainder: division("mod"),
  equal: (type, a, b) => scalar(type, same(a, b)),
  less: (type, a, b) => scalar(type, less(textOf(a), textOf(b))),
  atMost: (type, a, b) => scalar(type, atMost(textOf(a), textOf(b))),
  and: logic(false),
  or: logic(true),
  not: ofTerms(not),
  assert: (type) => scalar(type, TRUE),
  isNull: (type, { isNull }) => scalar(type, isNull),
  cast: (type, value) => caster(value.type, type)?.(value),

  tuple: (type, ...args) => tuple(type, args),
  bag: (type, ...args) =>
    symbol(type, { rows: { members: args.map(({ parts }) => ({ when: TRUE, values: [...parts.values()] })) } }),
  map: (type, ...args) => {
    const entries = args.flatMap(({ known }, at) => (at % 2 === 0 ? [[known, args[at + 1]] as const] : []));
    return entries.every(([key]) => typeof key === "string")
      ? symbol(type, { parts: new Map(entries as [string, Sym][]) })
      : undefined;
  },
  member: partOf,
  lookup: partOf,

  abs: (type, value) => {
    const term = termOf(value);
    return scalar(type, wrapped(ite(less(term, zeroOf(term.sort)), negated(term), term), type));
  },
  round: ofTerms((term) => floor(apply("Real", "+", term, real(0.5)))),
  floor: ofTerms((term) => toReal(floor(term))),
  ceil: ofTerms((term) => negated(toReal(floor(negated(term))))),
  sqrt: ofTerms(root),
  pow: (type, base, { known }) => {
    if (known === 0.5) return scalar(type, root(termOf(base)));
    if (typeof known !== "number" || !Number.isInteger(known) || known < 0 || known > MOST_EXPONENT) return undefined;
    return scalar(type, apply("Real", "*", real(1), ...Array.from({ length: known }, () => termOf(base))));
  },

  datePart: (type, instant, { known }) => scalar(type, datePart(termOf(instant), known as number)),

  concat: ofTerms((...parts) => apply("String", "str.++", text(""), ...parts)),
  startsWith: ofTerms((whole, part) => apply("Bool", "str.prefixof", part, whole)),
  endsWith: ofTerms((whole, part) => apply("Bool", "str.suffixof", part, whole)),
  indexOf: ofTerms((whole, part, from = ZERO) => apply("Int", "str.indexof", whole, part, from)),
  substring: (type, ...args) => {
    const [whole, start, end] = args.map(termOf) as [Term, Term, Term];
    const isValid = all([between(ZERO, start, end), atMost(start, lengthOf(whole))]);
    return scalar(type, apply("String", "str.substr", whole, start, apply("Int", "-", end, start)), not(isValid));
  },
  matches: (type, subject, { known }) => {
    const term = typeof known === "string" ? matching(termOf(subject), known) : undefined;
    return term && scalar(type, term);
  },
};

/** When a call stops the program. */
export const FAILURES: Partial<Record<FunctionName, (...args: Sym[]) => Term>> = {
  remainder: (a, b) => and(not(a.isNull), not(b.isNull), equal(termOf(b), zeroOf(termOf(b).sort))),
  assert: (holds) => not(isTrue(holds)),
};

export const lengthOfText = (sym: Sym): Term => lengthOf(textOf(sym));

const withinOne = (result: Term): Term => between(real(-1), result, real(1));
const anything = (): Term => TRUE;
const ON_TEXT = ["trim", "trimStart", "trimEnd", "lowerFirst", "upperFirst", "lastIndexOf", "tokenize"];
const NEVER_NULL = [...OF_A_DOUBLE, ...ON_TEXT, "pow", "roundTo", "size"];

/** What is true of the result of some other functions, which is null only where an argument is. */
export const LAWS: Partial<Record<FunctionName, (result: Term) => Term>> = {
  ...Object.fromEntries(NEVER_NULL.map((name) => [name, anything])),
  sin: withinOne,
  cos: withinOne,
  tanh: withinOne,
  exp: (result) => atMost(real(0), result),
  lower: (result) => matching(result, "[^A-Z]*") as Term,
  upper: (result) => matching(result, "[^a-z]*") as Term,
};
