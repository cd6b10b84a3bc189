// Pig's built-in functions, each as the graph's functions.
import { unknownPiece } from "../graph/dates.js";
import { type FunctionName, OF_A_DOUBLE } from "../graph/functions.js";
import type { Expression } from "../graph/graph.js";
import { regexOf } from "../graph/patterns.js";
import {
  BOOLEAN,
  DATETIME,
  DOUBLE,
  type Field,
  fieldsOf,
  INT,
  isNumber,
  isWhole,
  LONG,
  TEXT,
  type Type,
  typeAt,
  untyped,
} from "../graph/types.js";
import { call, constant, tupleOf } from "./build.js";
import { typeName } from "./schemas.js";
import { arithmetic, castTo, comparison, isLoose, Mismatch, needing, numeric, sameType, wider } from "./typing.js";

interface Builtin {
  readonly least: number;
  readonly most: number;
  readonly build: (...args: Expression[]) => Expression;
}

const ANY_BAG: Type = { kind: "bag", fields: [] };
const ANY_TUPLE: Type = { kind: "tuple", fields: [] };
const bagOf = (type: Type, name?: string): Type => ({ kind: "bag", fields: [{ name, type }] });
const asBag = (arg: Expression): Expression => needing(ANY_BAG, arg);
export const asMap = (arg: Expression): Expression => needing({ kind: "map", of: untyped() }, arg);
export const itemType = ({ type }: Expression): Type => ("of" in type ? type.of : type);

const taking = (least: number, most: number, build: Builtin["build"]): Builtin => ({ least, most, build });
const unary = (build: Builtin["build"]): Builtin => taking(1, 1, build);

/** A function with fixed types, of which the last few arguments may be `optional`. */
const fixed = (name: FunctionName, result: Type, parameters: readonly Type[], optional = 0): Builtin =>
  taking(parameters.length - optional, parameters.length, (...args) =>
    call(name, result, ...args.map((arg, index) => needing(parameters[index] as Type, arg))),
  );

/** A function whose second argument is a regular expression, which is checked now if it is a constant. */
const withPattern = (builtin: Builtin): Builtin => ({
  ...builtin,
  build: (...args) => {
    try {
      if (args[1]?.kind === "constant") regexOf(String(args[1].value), "first");
    } catch (error) {
      throw new Mismatch(`this pattern cannot be used: ${(error as Error).message}`);
    }
    return builtin.build(...args);
  },
});

const aggregate = (name: FunctionName, resultOf: (column: Type) => Type | undefined): Builtin =>
  unary((arg) => {
    const bag = asBag(arg);
    const column = typeAt(fieldsOf(bag.type), 0);
    const result = resultOf(isLoose(column) ? DOUBLE : column);
    if (fieldsOf(bag.type).length > 1) throw new Mismatch("expected a bag of one field, such as bag.field");
    if (!result) throw new Mismatch(`expected a bag of numbers, but this one holds ${typeName(column)}`);
    return call(name, result, isLoose(column) ? castTo(bagOf(DOUBLE), bag) : bag);
  });

function datePattern(arg: Expression): Expression {
  const piece = arg.kind === "constant" && unknownPiece(String(arg.value));
  if (piece) throw new Mismatch(`"${piece}" is not supported in a date pattern`);
  return needing(TEXT, arg);
}

const asDate = (arg: Expression): Expression => needing(DATETIME, arg);
const millisecondsOf = (arg: Expression): Expression => castTo(LONG, asDate(arg));
const per = (unit: number, amount: Expression): Expression =>
  arithmetic("divide", amount, constant(BigInt(unit), LONG));
const between = (unit: number): Builtin =>
  taking(2, 2, (a, b) => per(unit, arithmetic("subtract", millisecondsOf(a), millisecondsOf(b))));
const datePart = (part: number): Builtin => unary((arg) => call("datePart", INT, asDate(arg), constant(part, INT)));
const lower = (arg: Expression): Expression => call("lower", TEXT, needing(TEXT, arg));
const ofTwoBags = (name: FunctionName): Builtin =>
  taking(2, 2, (a, b) => call(name, asBag(a).type, asBag(a), asBag(b)));

/** Tuples may differ in their lengths and types. A field that has no one type is untyped. */
function toBag(args: readonly Expression[]): Expression {
  const rows = args.map((arg) => (arg.type.kind === "tuple" ? arg : tupleOf([arg])));
  const fields: Field[] = [];
  for (const [at, { name, type }] of rows.flatMap((row) => [...fieldsOf(row.type).entries()])) {
    const known = fields[at] ?? { name, type };
    const isMixed = known.type.kind === "untyped" || type.kind === "untyped";
    fields[at] = { name: known.name ?? name, type: isMixed ? untyped() : (wider(known.type, type) ?? untyped()) };
  }
  const fitting = (row: Expression): Expression =>
    castTo({ kind: "tuple", fields: fields.slice(0, fieldsOf(row.type).length) }, row);
  return call("bag", { kind: "bag", fields }, ...rows.map(fitting));
}

/** By name in capitals. */
const BUILTINS: Readonly<Record<string, Builtin>> = {
  COUNT: fixed("count", LONG, [ANY_BAG]),
  COUNT_STAR: fixed("size", LONG, [ANY_BAG]),
  SUM: aggregate("sum", (column) => (isWhole(column) ? LONG : isNumber(column) ? DOUBLE : undefined)),
  AVG: aggregate("average", (column) => (isNumber(column) ? DOUBLE : undefined)),
  MIN: aggregate("min", (column) => column),
  MAX: aggregate("max", (column) => column),
  SIZE: unary((arg) => call("size", LONG, arg)),
  ISEMPTY: unary((arg) =>
    comparison("==", call("size", LONG, arg.type.kind === "map" ? arg : asBag(arg)), constant(0n, LONG)),
  ),

  ...Object.fromEntries(OF_A_DOUBLE.map((name) => [name.toUpperCase(), fixed(name, DOUBLE, [DOUBLE])])),
  POW: fixed("pow", DOUBLE, [DOUBLE, DOUBLE]),
  ABS: unary((arg) => call("abs", numeric(arg).type, numeric(arg))),
  ROUND: unary((arg) => call("round", arg.type.kind === "float" ? INT : LONG, needing(DOUBLE, arg))),
  ROUND_TO: taking(2, 2, (arg, digits) =>
    call("roundTo", arg.type.kind === "float" ? arg.type : DOUBLE, needing(DOUBLE, arg), needing(INT, digits)),
  ),

  CONCAT: taking(2, Infinity, (...args) => call("concat", TEXT, ...args.map((arg) => needing(TEXT, arg)))),
  SUBSTRING: fixed("substring", TEXT, [TEXT, INT, INT]),
  INDEXOF: fixed("indexOf", INT, [TEXT, TEXT, INT], 1),
  LAST_INDEX_OF: fixed("lastIndexOf", INT, [TEXT, TEXT]),
  STARTSWITH: fixed("startsWith", BOOLEAN, [TEXT, TEXT]),
  ENDSWITH: fixed("endsWith", BOOLEAN, [TEXT, TEXT]),
  EQUALSIGNORECASE: taking(2, 2, (a, b) => comparison("==", lower(a), lower(b))),
  LOWER: unary(lower),
  UPPER: fixed("upper", TEXT, [TEXT]),
  LCFIRST: fixed("lowerFirst", TEXT, [TEXT]),
  UCFIRST: fixed("upperFirst", TEXT, [TEXT]),
  TRIM: fixed("trim", TEXT, [TEXT]),
  LTRIM: fixed("trimStart", TEXT, [TEXT]),
  RTRIM: fixed("trimEnd", TEXT, [TEXT]),
  MATCHES: withPattern(fixed("matches", BOOLEAN, [TEXT, TEXT])),
  REPLACE: withPattern(fixed("replace", TEXT, [TEXT, TEXT, TEXT])),
  REGEX_EXTRACT: withPattern(fixed("extract", TEXT, [TEXT, TEXT, INT])),
  REGEX_EXTRACT_ALL: withPattern(fixed("extractAll", ANY_TUPLE, [TEXT, TEXT])),
  STRSPLIT: withPattern(fixed("split", ANY_TUPLE, [TEXT, TEXT, INT], 2)),
  STRSPLITTOBAG: withPattern(fixed("splitToBag", bagOf(TEXT), [TEXT, TEXT, INT], 2)),
  TOKENIZE: fixed("tokenize", bagOf(TEXT, "token"), [TEXT, TEXT], 1),

  TOTUPLE: taking(0, Infinity, (...args) => tupleOf(args)),
  TOBAG: taking(0, Infinity, (...args) => toBag(args)),
  TOMAP: taking(0, Infinity, (...args) => {
    if (args.length % 2 !== 0) throw new Mismatch("expected a value for each key");
    const first = args[1]?.type ?? untyped();
    const of = args.every(({ type }, at) => at % 2 === 0 || sameType(type, first)) ? first : untyped();
    return call("map", { kind: "map", of }, ...args.map((arg, at) => castTo(at % 2 === 0 ? TEXT : of, arg)));
  }),
  KEYSET: unary((arg) => call("keys", bagOf(TEXT), asMap(arg))),
  VALUELIST: unary((arg) => call("values", bagOf(itemType(asMap(arg))), asMap(arg))),
  TOP: taking(3, 3, (count, column, bag) =>
    call("top", asBag(bag).type, needing(INT, count), needing(INT, column), asBag(bag)),
  ),
  SUBTRACT: ofTwoBags("except"),
  DIFF: ofTwoBags("difference"),
  BAGTOSTRING: fixed("bagToText", TEXT, [ANY_BAG, TEXT], 1),
  BAGTOTUPLE: fixed("bagToTuple", ANY_TUPLE, [ANY_BAG]),

  TODATE: taking(1, 3, (arg, pattern?: Expression, zone?: Expression) => {
    if (zone && !(zone.kind === "constant" && /^(UTC|GMT|[+-]00:00)$/.test(String(zone.value))))
      throw new Mismatch("a time zone other than 'UTC' is not supported");
    return pattern ? call("readDate", DATETIME, needing(TEXT, arg), datePattern(pattern)) : castTo(DATETIME, arg);
  }),
  TOSTRING: taking(1, 2, (arg, pattern?: Expression) =>
    pattern ? call("writeDate", TEXT, asDate(arg), datePattern(pattern)) : castTo(TEXT, asDate(arg)),
  ),
  TOMILLISECONDS: unary(millisecondsOf),
  TOUNIXTIME: unary((arg) => per(1000, millisecondsOf(arg))),
  ...Object.fromEntries(
    ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"].map((name, part) => [`GET${name}`, datePart(part)]),
  ),
  SECONDSBETWEEN: between(1000),
  MINUTESBETWEEN: between(60_000),
  HOURSBETWEEN: between(3_600_000),
  DAYSBETWEEN: between(86_400_000),
  WEEKSBETWEEN: between(604_800_000),
};

/** A call to a built-in function, if there is one of that name. A Java package before the name is ignored. */
export function builtinCall(name: string, args: readonly Expression[]): Expression | undefined {
  const builtin = BUILTINS[name.replace(/.*\./, "").toUpperCase()];
  if (!builtin) return undefined;
  const { least, most, build } = builtin;
  if (args.length >= least && args.length <= most) return build(...args);
  const range = least === most ? least : most === Infinity ? `${least} or more` : `${least} to ${most}`;
  throw new Mismatch(`${name} takes ${range} argument${most === 1 ? "" : "s"}, not ${args.length}`);
}
