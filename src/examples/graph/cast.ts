// Values as text, and from one type to another. Tuples are written (a,b), bags {(a),(b)} and maps [key#value].

import { fieldsOf, isWhole, type Schema, type Type, typeAt } from "./types.js";
import { Bag, isMap, isRow, type Row, type Value } from "./values.js";

const WHOLE = /^[+-]?\d+$/;
/** What Java's `parseDouble` takes, but for hexadecimal. */
const DECIMAL = /^[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[fFdD]?|Infinity|NaN)$/;
const ISO_DATE = /^\d{4}(?:-\d\d(?:-\d\d(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?)?)?(Z|[+-]\d\d:?\d\d)?$/;

/** One more than the greatest value of a whole type. */
export const limitOf = (type: Type): bigint => (type.kind === "int" ? 2n ** 31n : 2n ** 63n);

/** A number as a numeric type holds it. As in Java, a long wraps around, and a fraction is cut and then clamped. */
export function narrow(value: number | bigint, type: Type): number | bigint {
  if (!isWhole(type)) return type.kind === "float" ? Math.fround(Number(value)) : Number(value);
  if (typeof value === "bigint")
    return type.kind === "int" ? Number(BigInt.asIntN(32, value)) : BigInt.asIntN(64, value);
  if (type.kind === "int") return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, value)) | 0;
  if (Math.abs(value) >= 2 ** 63) return value > 0 ? limitOf(type) - 1n : -limitOf(type);
  return BigInt(Math.trunc(value) || 0);
}

/** Pig reads a whole number that does not fit as a double, and minds only one that is too large. */
function readNumber(text: string, type: Type): Value {
  if (!DECIMAL.test(text)) return null;
  if (type.kind === "long" && WHOLE.test(text) && BigInt(text) === narrow(BigInt(text), type)) return BigInt(text);
  const number = Number.parseFloat(text);
  return isWhole(type) && number > (type.kind === "int" ? 2 ** 31 : 2 ** 63) ? null : narrow(number, type);
}

/** A date without a zone is in UTC, so that results are the same on every machine. */
function readDate(text: string): Value {
  const [whole, time, zone] = ISO_DATE.exec(text) ?? [];
  const instant = whole === undefined ? Number.NaN : Date.parse(time && !zone ? `${text}Z` : text);
  return Number.isNaN(instant) ? null : instant;
}

/** The comma-separated items between a pair of brackets. */
function itemsIn(text: string, brackets: string): string[] | undefined {
  if (text[0] !== brackets[0] || text.at(-1) !== brackets[1]) return undefined;
  const items: string[] = [];
  let [start, depth] = [1, 0];
  for (let at = 1; at < text.length - 1; at++) {
    const mark = text.charAt(at);
    depth += Number("({[".includes(mark)) - Number(")}]".includes(mark));
    if (mark !== "," || depth > 0) continue;
    items.push(text.slice(start, at));
    start = at + 1;
  }
  return text.length === 2 ? [] : [...items, text.slice(start, -1)];
}

/** Cells as a row of a schema. An empty or missing cell is null; without a schema, all cells stay as text. */
export const readRow = (cells: readonly string[], schema: Schema): Row =>
  schema.length === 0
    ? cells.map((cell) => cell || null)
    : schema.map(({ type }, index) => (cells[index] ? read(cells[index], type) : null));

/** Text as a value of a type, or null where it is not one. */
export function read(text: string, type: Type): Value {
  if (type.kind === "text" || type.kind === "untyped") return text;
  const bare = text.trim();
  switch (type.kind) {
    case "null":
      return null;
    case "boolean":
      return /^(true|false)$/i.test(text) ? bare.length === 4 : null;
    case "datetime":
      return readDate(bare);
    case "tuple": {
      const cells = itemsIn(bare, "()");
      return cells ? readRow(cells, type.fields) : null;
    }
    case "bag": {
      const rows = itemsIn(bare, "{}")?.map((item) => read(item, { kind: "tuple", fields: type.fields }));
      return rows?.every(isRow) ? new Bag(rows) : null;
    }
    case "map": {
      const pairs = itemsIn(bare, "[]")?.map((item) => /^\s*([^#]*)#(.*)$/s.exec(item));
      if (!pairs?.every((pair) => pair !== null)) return null;
      return new Map(pairs.map(([, key = "", item]) => [key, item ? read(item, type.of) : null]));
    }
    default:
      return readNumber(bare, type);
  }
}

/** The fewest digits that read back as the same number, with Java's choice of notation. */
function writeFraction(value: number, type: Type): string {
  if (!Number.isFinite(value)) return String(value);
  const shorter = type.kind === "float" ? [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))) : [];
  const shortest = shorter.find((candidate) => Math.fround(candidate) === value) ?? value;
  const plain = shortest === 0 || (Math.abs(shortest) >= 1e-3 && Math.abs(shortest) < 1e7);
  const text = plain ? String(shortest) : shortest.toExponential().replace(/e\+?/, "E");
  return text.replace(/^(-?\d+)(?=E|$)/, "$1.0");
}

export const writeCells = (row: Row, schema: Schema): string[] =>
  row.map((value, index) => write(value, typeAt(schema, index)));

/** A value as text. Null is no text. */
export function write(value: Value, type: Type): string {
  if (value === null) return "";
  if (isRow(value)) return `(${writeCells(value, fieldsOf(type))})`;
  if (value instanceof Bag) return `{${value.rows.map((row) => write(row, type))}}`;
  if (isMap(value))
    return `[${Array.from(value, ([key, item]) => `${key}#${write(item, "of" in type ? type.of : type)}`)}]`;
  if (typeof value !== "number") return String(value);
  if (type.kind === "datetime") return new Date(value).toJSON() ?? "";
  return type.kind === "float" || type.kind === "double" ? writeFraction(value, type) : String(value);
}

const castRow = (row: Row, from: Schema, to: Schema): Row =>
  to.length === 0 ? row : to.map(({ type }, index) => cast(row[index] ?? null, typeAt(from, index), type));

/** A value as another type, or null where it has no such form. */
export function cast(value: Value, from: Type, to: Type): Value {
  if (value === null) return null;
  if (typeof value === "string") return read(value, to);
  if (to.kind === "text" || to.kind === "untyped") return write(value, from);
  if (isRow(value)) return to.kind === "tuple" ? castRow(value, fieldsOf(from), to.fields) : null;
  if (value instanceof Bag) {
    return to.kind === "bag" ? new Bag(value.rows.map((row) => castRow(row, fieldsOf(from), to.fields))) : null;
  }
  if (isMap(value)) {
    if (to.kind !== "map" || from.kind !== "map") return null;
    return new Map(Array.from(value, ([key, item]) => [key, cast(item, from.of, to.of)]));
  }
  if (to.kind === "boolean") return Number(value) !== 0;
  return "fields" in to || "of" in to ? null : narrow(typeof value === "boolean" ? Number(value) : value, to);
}
