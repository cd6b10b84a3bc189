// Values that the solver has yet to choose.
import { narrow, read } from "../graph/cast.js";
import { DOUBLE, type Schema, type Type, typeAt } from "../graph/types.js";
import { Bag, isMap, isRow, type Row, type Value } from "../graph/values.js";
import { int, real } from "./numbers.js";
import type { Model } from "./smt.js";
import { and, bool, FALSE, not, type Sort, type Term, TRUE, text } from "./terms.js";

export interface Sym {
  readonly type: Type;
  readonly isNull: Term;
  /**
   * A scalar has one. An untyped value has three: its text, its number, and whether it is a number.
   * A map that is not constant has one that stands for all the keys that the program never looks up.
   */
  readonly terms: readonly Term[];
  /** A tuple's fields by position, or a map's values by key. */
  readonly parts: ReadonlyMap<number | string, Sym>;
  readonly rows: Rows;
  readonly known?: Value;
  /** The value to take where the formula leaves it open. */
  readonly typical?: Value;
  /** For an untyped column that the program never reads as a number, so that its text and number need no link. */
  readonly isOnlyText?: boolean;
}

/** A row that is there `when` a term holds. */
export interface Member {
  readonly when: Term;
  readonly values: readonly Sym[];
  /** What no other row of the same relation shares with it, if there is such a thing. */
  readonly identity?: readonly Sym[] | undefined;
}

/** The rows beyond those that are spelled out: how many, and a way to speak of any one of them. */
export interface Rest {
  readonly count: Term;
  readonly draw: () => readonly Member[];
}

export interface Rows {
  readonly members: readonly Member[];
  readonly rest?: Rest | undefined;
}

const SORTS: Partial<Record<Type["kind"], readonly Sort[]>> = {
  int: ["Int"],
  long: ["Int"],
  datetime: ["Int"],
  float: ["Real"],
  double: ["Real"],
  boolean: ["Bool"],
  text: ["String"],
  untyped: ["String", "Real", "Bool"],
};

export const sortsOf = ({ kind }: Type): readonly Sort[] => SORTS[kind] ?? [];

export const symbol = (type: Type, content: Partial<Sym>): Sym => ({
  type,
  isNull: FALSE,
  terms: [],
  parts: new Map(),
  rows: { members: [] },
  ...content,
});
export const scalar = (type: Type, term: Term, isNull = FALSE): Sym => symbol(type, { terms: [term], isNull });
export const tuple = (type: Type, fields: readonly Sym[]): Sym => symbol(type, { parts: new Map(fields.entries()) });
export const termOf = ({ terms }: Sym): Term => terms[0] as Term;
export const isTrue = (test: Sym): Term => (test.isNull === TRUE ? FALSE : and(not(test.isNull), termOf(test)));
export const fieldOf = (values: readonly Sym[], index: number, type: Type): Sym =>
  values[index] ?? constant(null, type);

function termsFor(value: Value, type: Type): Term[] {
  if (type.kind === "untyped") {
    const number = Number(read(String(value), DOUBLE) ?? Number.NaN);
    return [text(String(value ?? "")), real(Number.isFinite(number) ? number : 0), bool(Number.isFinite(number))];
  }
  return sortsOf(type).map((sort) => {
    if (sort === "Int") return int((value ?? 0) as number);
    return sort === "Real" ? real(Number(value)) : sort === "Bool" ? bool(value === true) : text(String(value ?? ""));
  });
}

export const constantRow = (row: Row, schema: Schema): Sym[] =>
  row.map((value, index) => constant(value, typeAt(schema, index)));

export function constant(known: Value, type: Type): Sym {
  if (isRow(known) && type.kind === "tuple") return { ...tuple(type, constantRow(known, type.fields)), known };
  if (known instanceof Bag && type.kind === "bag") {
    return symbol(type, {
      known,
      rows: { members: known.rows.map((row) => ({ when: TRUE, values: constantRow(row, type.fields) })) },
    });
  }
  if (isMap(known) && type.kind === "map") {
    return symbol(type, { known, parts: new Map(Array.from(known, ([key, item]) => [key, constant(item, type.of)])) });
  }
  return symbol(type, { known, isNull: bool(known === null), terms: termsFor(known, type) });
}

/** The value, if nothing in it is left to the solver. */
export function knownOf(sym: Sym): Value | undefined {
  if (sym.known !== undefined || sym.isNull === TRUE) return sym.known ?? null;
  const { members, rest } = sym.rows;
  if (sym.isNull !== FALSE || !("fields" in sym.type) || rest) return undefined;
  if (sym.type.kind === "tuple") return knownRow([...sym.parts.values()]);
  const rows = members.map(({ when, values }) => (when === TRUE ? knownRow(values) : undefined));
  return rows.every((row) => row !== undefined) ? new Bag(rows) : undefined;
}

export function knownRow(syms: readonly Sym[]): Row | undefined {
  const row = syms.map(knownOf);
  return row.every((value) => value !== undefined) ? row : undefined;
}

/** Every term that the value is made of. */
export const termsIn = ({ isNull, terms, parts, rows }: Sym): Term[] => [
  isNull,
  ...terms,
  ...[...parts.values()].flatMap(termsIn),
  ...rows.members.flatMap(({ when, values }) => [when, ...values.flatMap(termsIn)]),
];

/** The value that a model gives. */
export function valueIn(model: Model, sym: Sym): Value {
  const { type, typical = null } = sym;
  if (sym.known !== undefined) return sym.known;
  if (model(sym.isNull)) return null;
  if (type.kind === "tuple") return Array.from(sym.parts.values(), (part) => valueIn(model, part));
  if (type.kind === "bag") {
    const present = sym.rows.members.filter(({ when }, index) => model(when) ?? index === 0);
    return new Bag(present.map(({ values }) => values.map((value) => valueIn(model, value))));
  }
  if (type.kind === "map") {
    const entries = new Map([
      ...(isMap(typical) ? typical : []),
      ...Array.from(sym.parts, ([key, part]) => [String(key), valueIn(model, part)] as const),
    ]);
    return new Map([...entries].filter(([, item]) => item !== null));
  }
  const [atom, number, isNumber] = sym.terms.map(model);
  if (isNumber && read(String(atom), DOUBLE) === null) return String(number ?? 0);
  if (atom === undefined) return typical;
  return typeof atom === "string" || typeof atom === "boolean" ? atom : narrow(atom, type);
}
