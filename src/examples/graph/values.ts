/** A long is a bigint, a datetime is its milliseconds since 1970, and a tuple is an array. */
export type Value = null | boolean | number | bigint | string | Row | Bag | ReadonlyMap<string, Value>;
export type Row = readonly Value[];

export class Bag {
  constructor(readonly rows: readonly Row[]) {}
}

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
