// Values as JavaScript has them, for a user's functions and for JSON.
import { cast, narrow, read, write } from "./cast.js";
import { DATETIME, fieldsOf, isNumber, type Schema, type Type, typeAt } from "./types.js";
import { Bag, isMap, isRow, type Row, type Value } from "./values.js";

/** A tuple is an array whose items also go by their fields' names. */
function rowToJs(row: Row, schema: Schema): unknown[] {
  const items = row.map((value, index) => toJs(value, typeAt(schema, index)));
  const names = schema.map(({ name }, index) => [name?.replace(/.*::/, "") ?? "length", items[index]] as const);
  return Object.assign(items, Object.fromEntries(names.filter(([name]) => name !== "length")));
}

export function toJs(value: Value, type: Type): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (isRow(value)) return rowToJs(value, fieldsOf(type));
  if (value instanceof Bag) return value.rows.map((row) => rowToJs(row, fieldsOf(type)));
  if (isMap(value))
    return Object.fromEntries(Array.from(value, ([key, item]) => [key, toJs(item, "of" in type ? type.of : type)]));
  return type.kind === "datetime" && value !== null ? new Date(Number(value)) : value;
}

export function rowFromJs(value: unknown, schema: Schema): Row {
  const named =
    typeof value === "object" && value !== null && !Array.isArray(value) ? new Map(Object.entries(value)) : undefined;
  const items = named ? [...named.values()] : Array.isArray(value) ? value : [value];
  const isByName = schema.some(({ name = "" }) => named?.has(name));
  return Array.from({ length: schema.length || items.length }, (_, index) =>
    fromJs(isByName ? named?.get(schema[index]?.name ?? "") : items[index], typeAt(schema, index)),
  );
}

export function fromJs(value: unknown, type: Type): Value {
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : cast(value.getTime(), DATETIME, type);
  if (type.kind === "tuple") return rowFromJs(value, type.fields);
  if (type.kind === "bag") return new Bag([value].flat().map((item) => rowFromJs(item, type.fields)));
  if (type.kind === "map") return new Map(Object.entries(value).map(([key, item]) => [key, fromJs(item, type.of)]));
  if (typeof value === "number" && isNumber(type)) return narrow(value, type);
  // Pig's own JavaScript functions wrap a result as { name: result }.
  return typeof value === "object" ? fromJs(Object.values(value)[0], type) : read(String(value), type);
}

/** A value as JsonStorage writes it: a tuple is an object, and a bag an array of them. */
export function toJson(value: Value, type: Type): string {
  const object = (entries: readonly (readonly [string, Value, Type])[]): string =>
    `{${entries.map(([key, item, inner]) => `${JSON.stringify(key)}:${toJson(item, inner)}`)}}`;
  const fields = fieldsOf(type);
  if (isRow(value)) return object(value.map((item, at) => [fields[at]?.name ?? `val_${at}`, item, typeAt(fields, at)]));
  if (value instanceof Bag) return `[${value.rows.map((row) => toJson(row, type))}]`;
  if (isMap(value)) return object(Array.from(value, ([key, item]) => [key, item, "of" in type ? type.of : type]));
  if (value === null) return "null";
  return isNumber(type) || type.kind === "boolean" ? write(value, type) : JSON.stringify(write(value, type));
}
