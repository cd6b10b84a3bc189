export type NumberKind = "int" | "long" | "float" | "double";

/**
 * An `untyped` value is text that each use reads in its own way. Each untyped column has a type object of its own,
 * which follows the column through the graph, so that its uses can be traced back to it.
 */
export type Type =
  | { readonly kind: NumberKind | "boolean" | "text" | "datetime" | "null" }
  /** One that `isOpen` comes from an unknown function, and may have any fields. */
  | { readonly kind: "untyped"; readonly isOpen?: boolean }
  | { readonly kind: "tuple" | "bag"; readonly fields: Schema }
  | { readonly kind: "map"; readonly of: Type };

export interface Field {
  readonly name?: string | undefined;
  readonly type: Type;
}
export type Schema = readonly Field[];

/** A long is a bigint, a datetime is its milliseconds since 1970, and a tuple is an array. */
export type Value = null | boolean | number | bigint | string | Row | Bag | ReadonlyMap<string, Value>;
export type Row = readonly Value[];

export class Bag {
  constructor(readonly rows: readonly Row[]) {}
}

export const INT: Type = { kind: "int" };
export const LONG: Type = { kind: "long" };
export const DOUBLE: Type = { kind: "double" };
export const BOOLEAN: Type = { kind: "boolean" };
export const TEXT: Type = { kind: "text" };
export const DATETIME: Type = { kind: "datetime" };
export const untyped = (): Type => ({ kind: "untyped" });

/** From narrowest to widest. */
export const NUMBER_KINDS: readonly string[] = ["int", "long", "float", "double"];
export const isNumber = (type: Type): boolean => NUMBER_KINDS.includes(type.kind);
export const isWhole = (type: Type): boolean => type.kind === "int" || type.kind === "long";
export const isOpenType = (type: Type): boolean => type.kind === "untyped" && type.isOpen === true;
export const fieldsOf = (type: Type): Schema => ("fields" in type ? type.fields : []);
export const typeAt = (schema: Schema, index: number): Type => schema[index]?.type ?? untyped();
export const isRow = (value: Value): value is Row => Array.isArray(value);
export const isMap = (value: Value): value is ReadonlyMap<string, Value> => value instanceof Map;

/** The row cut or padded with nulls to a width. */
export const fitted = (row: Row, width: number): Row =>
  row.length === width ? row : Array.from({ length: width }, (_, index) => row[index] ?? null);

/** Text that two values of one type share exactly when they are equal. */
export function keyOf(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (value === null || typeof value !== "object") return String(value);
  if (isRow(value)) return `(${value.map(keyOf)})`;
  if (value instanceof Bag) return `{${value.rows.map(keyOf).sort()}}`;
  return `[${Array.from(value, keyOf).sort()}]`;
}

/** The order of two values of one type. Null comes first and, as for Java's `compareTo`, NaN last. */
export function compare(a: Value, b: Value): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  if (isRow(a) && isRow(b)) {
    return a.reduce<number>((order, item, index) => order || compare(item, b[index] ?? null), 0) || a.length - b.length;
  }
  if (typeof a === "object" || typeof b === "object") return compare(keyOf(a), keyOf(b));
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** The items under each key, in the order that the keys first come. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyFor: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
