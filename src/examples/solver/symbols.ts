// Values that the solver has yet to choose.
import { narrow, read } from "../graph/cast.js";
import { Bag, DOUBLE, isMap, isRow, type Row, type Schema, type Type, typeAt, type Value } from "../graph/values.js";
import type { Model } from "./smt.js";
import {
  all,
  and,
  any,
  bool,
  countOf,
  equal,
  FALSE,
  implies,
  int,
  ite,
  less,
  not,
  or,
  real,
  type Sort,
  sum,
  type Term,
  TRUE,
  text,
  ZERO,
} from "./terms.js";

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

/** The members that a test lets through. */
export const where = (members: readonly Member[], test: (member: Member, index: number) => Term): Member[] =>
  members
    .map((member, index) => ({ ...member, when: and(member.when, test(member, index)) }))
    .filter(({ when }) => when !== FALSE);

/** The members, and some `draws` from the rest: enough to stand for any that many of the rows. */
export function some({ members, rest }: Rows, draws = 1): readonly Member[] {
  if (!rest) return members;
  return [...members, ...Array.from({ length: draws }, () => where(rest.draw(), () => less(ZERO, rest.count))).flat()];
}

export const anyOf = (members: readonly Member[]): Term => any(members.map(({ when }) => when));
export const sizeOf = ({ members, rest }: Rows): Term =>
  sum([countOf(members.map(({ when }) => when)), rest?.count ?? ZERO]);

export function mapRows({ members, rest }: Rows, change: (values: readonly Sym[]) => readonly Sym[]): Rows {
  const changed = (list: readonly Member[]): Member[] =>
    list.map(({ when, values }) => ({ when, values: change(values) }));
  return { members: changed(members), rest: rest && { count: rest.count, draw: () => changed(rest.draw()) } };
}

function mergeRows(test: Term, a: Rows, b: Rows): Rows {
  const members = Array.from({ length: Math.max(a.members.length, b.members.length) }, (_, index): Member => {
    const [x, y] = [a.members[index], b.members[index]];
    const width = Math.max(x?.values.length ?? 0, y?.values.length ?? 0);
    const values = Array.from({ length: width }, (_, at) => mergePart(test, x?.values[at], y?.values[at]));
    return { when: ite(test, x?.when ?? FALSE, y?.when ?? FALSE), values };
  });
  const draw = (): Member[] => [
    ...where(a.rest?.draw() ?? [], () => test),
    ...where(b.rest?.draw() ?? [], () => not(test)),
  ];
  return {
    members,
    rest: (a.rest ?? b.rest) && { count: ite(test, a.rest?.count ?? ZERO, b.rest?.count ?? ZERO), draw },
  };
}

function mergePart(test: Term, a: Sym | undefined, b: Sym | undefined): Sym {
  const missing = constant(null, ((a ?? b) as Sym).type);
  return merge(test, a ?? missing, b ?? missing);
}

/** `a` where the test holds, and otherwise `b`. */
export function merge(test: Term, a: Sym, b: Sym): Sym {
  if (test.value !== undefined) return test === TRUE ? a : b;
  const keys = new Set([...a.parts.keys(), ...b.parts.keys()]);
  return symbol(a.type.kind === "null" ? b.type : a.type, {
    isNull: ite(test, a.isNull, b.isNull),
    terms: (a.terms.length > 0 ? a : b).terms.map((term, at) =>
      ite(test, term, b.terms[at]?.sort === term.sort ? b.terms[at] : term),
    ),
    parts: new Map(Array.from(keys, (key) => [key, mergePart(test, a.parts.get(key), b.parts.get(key))])),
    rows: mergeRows(test, a.rows, b.rows),
  });
}

const samePart = (a: Sym | undefined, b: Sym | undefined): Term => (a && b ? same(a, b) : ((a ?? b)?.isNull ?? TRUE));

export const sameRow = (a: readonly Sym[], b: readonly Sym[]): Term =>
  all((a.length > b.length ? a : b).map((_, index) => samePart(a[index], b[index])));

/** The same rows in the same order. */
function sameRows(a: Rows, b: Rows): Term {
  if (b.members.length > a.members.length && b.members.every(({ when }) => when === TRUE)) return FALSE;
  const placesIn = ({ members }: Rows): Term[] =>
    members.map((_, index) => sizeOf({ members: members.slice(0, index) }));
  const [here, there] = [placesIn(a), placesIn(b)];
  const pairs = a.members.flatMap((x, i) =>
    b.members.map((y, j) =>
      implies(and(x.when, y.when, equal(here[i] as Term, there[j] as Term)), sameRow(x.values, y.values)),
    ),
  );
  return all([equal(sizeOf(a), sizeOf(b)), equal(a.rest?.count ?? ZERO, b.rest?.count ?? ZERO), ...pairs]);
}

function sameContent(a: Sym, b: Sym): Term {
  const agree = a.terms.map((term, at) => (b.terms[at]?.sort === term.sort ? equal(term, b.terms[at]) : TRUE));
  if (a.type.kind === "bag") return sameRows(a.rows, b.rows);
  if (a.type.kind !== "untyped")
    return all([...agree, ...Array.from(a.parts, ([key, part]) => samePart(part, b.parts.get(key)))]);
  const [asText, asNumber, inKind] = agree as [Term, Term, Term];
  return and(inKind, ite(a.terms[2] as Term, asNumber, asText));
}

/** Equality as keys have it: null is the same as null. */
export function same(a: Sym, b: Sym): Term {
  if (a.isNull === TRUE || b.isNull === TRUE) return and(a.isNull, b.isNull);
  return or(and(a.isNull, b.isNull), and(not(a.isNull), not(b.isNull), sameContent(a, b)));
}

/** Whether one list of keys sorts before another. Null comes first. */
export function precedes(a: readonly Sym[], b: readonly Sym[], descending: readonly boolean[]): Term {
  return a.reduceRight((later, key, at) => {
    const [x, y] = (descending[at] ? [b[at], key] : [key, b[at]]) as [Sym, Sym];
    const [xs, ys] = [[...x.parts.values()], [...y.parts.values()]];
    const within =
      sortsOf(x.type).length > 0 ? less(termOf(x), termOf(y)) : xs.length === ys.length ? precedes(xs, ys, []) : FALSE;
    return ite(same(x, y), later, and(not(y.isNull), or(x.isNull, within)));
  }, FALSE);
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
