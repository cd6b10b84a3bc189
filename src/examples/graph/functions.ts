// The functions that every front end can use. Arguments arrive already cast to the types that a function takes.
import { cast, narrow, write } from "./cast.js";
import { partsOf, readDate, writeDate } from "./dates.js";
import { type Call, type Callable, CallFailure } from "./graph.js";
import { regexOf } from "./patterns.js";
import { fieldsOf, type Type, typeAt } from "./types.js";
import { Bag, compare, isMap, isRow, keyOf, type Row, type Value } from "./values.js";

type Body = Omit<Callable, "name">;
type Numeric = number | bigint;

export const argumentType = (call: Call, index = 0): Type => call.args[index]?.type ?? call.type;

/** A function of arguments that are not null. */
const strict = <Args extends unknown[]>(apply: (...args: Args) => Value): Body => ({
  apply: (args) => apply(...(args as Args)),
});
const typed = <Args extends unknown[]>(apply: (args: Args, call: Call) => Value): Body => ({
  apply: (args, call) => apply(args as Args, call),
});
const nullable = (apply: Callable["apply"]): Body => ({ apply, seesNulls: true });

/** Whole numbers are computed as bigints, which divide towards zero, and then wrap around as Java's do. */
function arithmetic(operate: (a: number, b: number) => number, byZero?: (a: Numeric) => null): Body {
  return typed(([a, b]: [Numeric, Numeric], { type }) => {
    if (byZero && Number(b) === 0) return byZero(a);
    const [x, y] = type.kind === "int" ? [BigInt(a), BigInt(b)] : [a, b];
    return narrow(operate(x as number, y as number), type);
  });
}

function fail(reason: string): never {
  throw new CallFailure(reason);
}

/** Three-valued logic: the `decisive` value wins over null, and null over the other. */
const logic = (decisive: boolean): Body => ({
  ...nullable((args) => (args.includes(decisive) ? decisive : args.includes(null) ? null : !decisive)),
  decisive,
});

const firstColumn = (bag: Bag): Value[] => bag.rows.map((row) => row[0] ?? null).filter((value) => value !== null);

/** A function of the first column of a bag, without its nulls. It is null where nothing is left. */
const aggregate = (combine: (values: Value[], type: Type) => Value): Body =>
  typed(([bag]: [Bag], { type }) => {
    const values = firstColumn(bag);
    return values.length > 0 ? combine(values, type) : null;
  });

const sum = (values: Value[], type: Type): Numeric =>
  narrow(
    (values as Numeric[]).map((value) => narrow(value, type) as number).reduce((a, b) => a + b),
    type,
  );

function sizeOf(value: Value): number {
  if (value instanceof Bag) return value.rows.length;
  return isMap(value) ? value.size : isRow(value) || typeof value === "string" ? value.length : 1;
}

function roundHalfEven(value: number, digits: number): number {
  const scaled = Number((value * 10 ** digits).toPrecision(15));
  const nearest = Math.round(scaled);
  return (nearest - scaled === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest) / 10 ** digits;
}

/** Java's `String.split`: a positive limit bounds the parts, and zero drops the empty ones at the end. */
function split(text: string, pattern = "\\s", limit = 0): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { 0: found, index } of text.matchAll(regexOf(pattern, "every"))) {
    if (parts.length === limit - 1) break;
    if (index + found.length > 0) parts.push(text.slice(start, index));
    start = index + found.length;
  }
  parts.push(text.slice(start));
  while (limit === 0 && text !== "" && parts.at(-1) === "") parts.pop();
  return parts;
}

function tokenize(text: string, separators = ' ",()*'): Bag {
  const words = [...separators].reduce((parts, mark) => parts.flatMap((part) => part.split(mark)), [text]);
  return bagOf(words.filter((word) => word !== ""));
}

const bagOf = (values: readonly Value[]): Bag => new Bag(values.map((value) => [value]));

function without(bag: Bag, other: Bag): Row[] {
  const seen = new Set(other.rows.map(keyOf));
  return bag.rows.filter((row) => !seen.has(keyOf(row)) && seen.add(keyOf(row)));
}

const TRIGONOMETRIC = ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"] as const;
/** The functions from a double to a double, which `Math` has under the same names. */
export const OF_A_DOUBLE = ["floor", "ceil", "sqrt", "cbrt", "exp", "log", "log10", ...TRIGONOMETRIC] as const;

const BODIES = {
  add: arithmetic((a, b) => a + b),
  subtract: arithmetic((a, b) => a - b),
  multiply: arithmetic((a, b) => a * b),
  divide: arithmetic(
    (a, b) => a / b,
    () => null,
  ),
  remainder: arithmetic(
    (a, b) => a % b,
    (a) => fail(`${a} % 0 is an error`),
  ),
  equal: strict((a: Value, b: Value) => (typeof a === "object" ? keyOf(a) === keyOf(b) : compare(a, b) === 0)),
  less: strict((a: Value, b: Value) => compare(a, b) < 0),
  atMost: strict((a: Value, b: Value) => compare(a, b) <= 0),
  assert: nullable(([holds, message]) => holds === true || fail(`an ASSERT does not hold: ${message}`)),
  and: logic(false),
  or: logic(true),
  not: strict((a: boolean) => !a),
  isNull: nullable(([value]) => value === null),
  cast: typed(([value]: [Value], call) => cast(value, argumentType(call), call.type)),

  tuple: nullable((args) => args),
  bag: nullable((args) => new Bag(args.map((value) => (isRow(value) ? value : [value])))),
  map: nullable((args) => new Map(args.flatMap((key, at) => (at % 2 ? [] : [[String(key), args[at + 1] ?? null]])))),
  member: strict((row: Row, index: number) => row[index] ?? null),
  columns: strict((bag: Bag, ...at: number[]) => new Bag(bag.rows.map((row) => at.map((index) => row[index] ?? null)))),
  lookup: strict((map: Map<string, Value>, key: string) => map.get(key) ?? null),
  keys: strict((map: Map<string, Value>) => bagOf([...map.keys()])),
  values: strict((map: Map<string, Value>) => bagOf([...map.values()])),
  entries: strict((map: Map<string, Value>) => new Bag([...map])),
  size: strict((value: Value) => BigInt(sizeOf(value))),
  count: strict((bag: Bag) => BigInt(firstColumn(bag).length)),
  sum: aggregate(sum),
  average: aggregate((values, type) => Number(sum(values, type)) / values.length),
  min: aggregate((values) => values.reduce((a, b) => (compare(b, a) < 0 ? b : a))),
  max: aggregate((values) => values.reduce((a, b) => (compare(b, a) > 0 ? b : a))),
  top: strict(
    (count: number, column: number, bag: Bag) =>
      new Bag(bag.rows.toSorted((a, b) => compare(b[column] ?? null, a[column] ?? null)).slice(0, count)),
  ),
  except: strict((a: Bag, b: Bag) => new Bag(without(a, b))),
  difference: strict((a: Bag, b: Bag) => new Bag([...without(a, b), ...without(b, a)])),
  bagToTuple: strict((bag: Bag) => bag.rows.flat()),
  bagToText: typed(([bag, glue = "_"]: [Bag, string?], call) => {
    const fields = fieldsOf(argumentType(call));
    const cells = bag.rows.flatMap((row) => row.map((value, at) => write(value ?? "null", typeAt(fields, at))));
    return cells.join(glue);
  }),

  abs: typed(([value]: [Numeric], { type }) => narrow(value < 0 ? -value : value, type)),
  round: typed(([value]: [number], { type }) => narrow(Math.round(value), type)),
  roundTo: typed(([value, digits]: [number, number], { type }) => narrow(roundHalfEven(value, digits), type)),
  pow: strict(Math.pow),
  ...(Object.fromEntries(OF_A_DOUBLE.map((name) => [name, strict(Math[name])])) as Record<
    (typeof OF_A_DOUBLE)[number],
    Body
  >),

  concat: strict((...parts: string[]) => parts.join("")),
  substring: strict((text: string, start: number, end: number) =>
    start < 0 || start > Math.min(end, text.length) ? null : text.slice(start, end),
  ),
  indexOf: strict((text: string, part: string, from?: number) => text.indexOf(part, from)),
  lastIndexOf: strict((text: string, part: string) => text.lastIndexOf(part)),
  startsWith: strict((text: string, part: string) => text.startsWith(part)),
  endsWith: strict((text: string, part: string) => text.endsWith(part)),
  lower: strict((text: string) => text.toLowerCase()),
  upper: strict((text: string) => text.toUpperCase()),
  lowerFirst: strict((text: string) => text.charAt(0).toLowerCase() + text.slice(1)),
  upperFirst: strict((text: string) => text.charAt(0).toUpperCase() + text.slice(1)),
  trim: strict((text: string) => text.trim()),
  trimStart: strict((text: string) => text.trimStart()),
  trimEnd: strict((text: string) => text.trimEnd()),
  matches: strict((text: string, pattern: string) => regexOf(pattern, "whole").test(text)),
  replace: strict((text: string, pattern: string, by: string) =>
    text.replace(
      regexOf(pattern, "every"),
      by.replace(/\\(.)|\$0/g, (_, mark) => (mark === "$" ? "$$" : (mark ?? "$&"))),
    ),
  ),
  extract: strict(
    (text: string, pattern: string, group: number) => regexOf(pattern, "first").exec(text)?.[group] ?? null,
  ),
  extractAll: strict(
    (text: string, pattern: string) =>
      regexOf(pattern, "whole")
        .exec(text)
        ?.slice(1)
        .map((group) => group ?? null) ?? null,
  ),
  split: strict(split),
  splitToBag: strict((text: string, pattern?: string, limit?: number) => bagOf(split(text, pattern, limit))),
  tokenize: strict(tokenize),

  readDate: strict(readDate),
  writeDate: strict(writeDate),
  datePart: strict((instant: number, part: number) => partsOf(instant)[part] ?? null),
} satisfies Record<string, Body>;

export type FunctionName = keyof typeof BODIES;

export const FUNCTIONS = Object.fromEntries(
  Object.entries(BODIES).map(([name, body]) => [name, { name, ...body }]),
) as Readonly<Record<FunctionName, Callable>>;

/** Which of these functions a call is to, if it is not to one of the user's. */
export const builtinOf = ({ callee }: Call): FunctionName | undefined =>
  callee.userLiterals ? undefined : (callee.name as FunctionName);

export function invoke(call: Call, args: Row): Value {
  if (!call.callee.seesNulls && args.includes(null)) return null;
  try {
    return call.callee.apply(args, call);
  } catch (error) {
    // A pattern that comes from the data may be malformed.
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
