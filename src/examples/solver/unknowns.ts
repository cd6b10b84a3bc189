// The unknowns of one formula: lines of data, the results of calls, and the sizes of bags.

import { builtinOf } from "../graph/functions.js";
import type { Call, Source } from "../graph/graph.js";
import { type Line, madeUpLine, rowOf } from "../graph/lines.js";
import { type Field, isWhole, type Schema } from "../graph/types.js";
import { Bag, isMap, isRow, type Value } from "../graph/values.js";
import type { Calls } from "./calls.js";
import { same, sameRow } from "./compare.js";
import { atMost, int, less, ZERO } from "./numbers.js";
import { inRange, LAWS } from "./operations.js";
import { matching } from "./regex.js";
import { merge } from "./rows.js";
import type { Model } from "./smt.js";
import type { Member, Rows, Sym } from "./symbols.js";
import { constant, constantRow, sortsOf, symbol, termOf, termsIn, tuple, valueIn } from "./symbols.js";
import type { Notes, Term, Wish } from "./terms.js";
import { all, and, any, equal, FALSE, implies, not, noted, or, TooLarge, TRUE, text, variable } from "./terms.js";
import type { Vocabulary } from "./vocabulary.js";

/** What the formulas for one case are built from. */
export interface Setting {
  readonly vocabulary: Vocabulary;
  readonly calls: Calls;
  readonly columns: ReadonlyMap<Source, Schema>;
  /** Real lines that an unknown one may turn out to be, and that a made-up one takes after. */
  readonly real: readonly Line[];
  /** How many rows to spell out for each group or type of bag, where the usual few have not been enough. */
  readonly sizes: ReadonlyMap<object, number>;
  /** Where the count of plain values starts, so that new rows differ from earlier ones. */
  readonly serial: number;
  /** Whether functions are left wholly unknown. A table cannot prove much, since it compares bags and maps only in part. */
  readonly withoutTables: boolean;
}

/** A line that may be there, and may be a real one. */
export interface Slot {
  readonly source: Source;
  readonly when: Term;
  readonly isReal: Term;
  readonly values: readonly Sym[];
  lineIn(model: Model): Line | undefined;
}

export interface Application {
  readonly call: Call;
  readonly args: readonly Sym[];
  readonly result: Sym;
  readonly isInTable: Term;
}

const MOST = { slots: 2500, slotsWithRealLines: 32, realLines: 12, congruences: 6 };
const COUNTS = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048].map(int);

export class Unknowns {
  readonly slots: Slot[] = [];
  readonly applications: Application[] = [];
  /** For each group or bag, how many rows it has beyond those that are spelled out. */
  readonly overflows: { readonly site: object; readonly size: number; readonly count: Term }[] = [];
  readonly #picks = new Map<Source, Term[]>();

  constructor(readonly setting: Setting) {}

  overflow(site: object, size: number): Term {
    const count = variable("Int", (self) => ({
      fact: atMost(ZERO, self),
      wishes: COUNTS.map((most) => ["small", atMost(self, most)]),
    }));
    this.overflows.push({ site, size, count });
    return count;
  }

  /** Any value of a field's type. One that is to be written in a file has a number `n`, and takes after `like`. */
  #value(field: Field, n?: number, like: Value = null): Sym {
    const { vocabulary, sizes } = this.setting;
    const { type } = field;
    const typical = n === undefined ? null : (like ?? vocabulary.plain(field, n));
    const isNull = variable("Bool", (self) => ({ wishes: [["tame", not(self)]] }));
    const row = (fields: Schema, model: Value | undefined, offset = 0): Sym[] =>
      vocabulary
        .fieldsFor(fields)
        .map((inner, at) => this.#value(inner, n && n + offset, model && isRow(model) ? model[at] : null));
    if (type.kind === "tuple") return { ...tuple(type, row(type.fields, typical)), isNull };
    if (type.kind === "bag") {
      const member = (at: number): Member => ({
        when: variable("Bool", (self) => ({ wishes: [["typical", at === 0 ? self : not(self)]] })),
        values: row(type.fields, typical instanceof Bag ? typical.rows[at] : null, at),
      });
      const size = sizes.get(type) ?? 2;
      const rows: Rows = {
        members: Array.from({ length: size }, (_, at) => member(at)),
        rest: { count: this.overflow(type, size), draw: () => [member(size)] },
      };
      return symbol(type, { isNull, rows });
    }
    if (type.kind === "map") {
      const item = (name: string): Sym =>
        this.#value({ name, type: type.of }, n, isMap(typical) ? typical.get(name) : null);
      const parts = new Map(vocabulary.keys.map((key) => [key, item(key)]));
      return symbol(type, { isNull, typical, terms: [variable("Int")], parts });
    }
    const bare = symbol(type, { terms: sortsOf(type).map((sort) => variable(sort)) });
    const notes = notesOn(bare, typical);
    const terms = bare.terms.map((term) => noted(term, notes));
    return symbol(type, { isNull, typical, terms, isOnlyText: !vocabulary.numeric.has(type) });
  }

  slot(source: Source): Slot {
    const { real, columns, serial } = this.setting;
    if (this.slots.length >= MOST.slots) throw new TooLarge();
    const schema = columns.get(source) ?? [];
    const earlier = this.#picks.get(source) ?? [];
    const own = real.filter((line) => line.source === source);
    const hasRealLines = this.slots.length < MOST.slotsWithRealLines;
    const candidates = hasRealLines ? own.slice(0, MOST.realLines) : [];
    const pick = variable("Int", (self) => ({
      fact: and(
        less(self, int(candidates.length)),
        candidates.length === 0 ? TRUE : or(less(self, ZERO), all(earlier.map((other) => not(equal(self, other))))),
      ),
    }));
    this.#picks.set(source, [...earlier, pick]);
    const isReal = candidates.length > 0 ? atMost(ZERO, pick) : FALSE;
    const wishesOn = (self: Term): Wish[] => [
      ["absent", not(self)],
      ["real", implies(self, isReal)],
    ];
    const when = variable("Bool", (self) => ({ wishes: hasRealLines ? wishesOn(self) : [] }));

    const n = serial + earlier.length + 1;
    const model = own[n % own.length];
    const like = model ? rowOf(model, schema) : [];
    const rows = candidates.map((line) => constantRow(rowOf(line, schema), schema));
    const values = schema.map((field, at) => {
      const value = this.#value(field, n, like[at]);
      const fact = all(rows.map((row, index) => implies(equal(pick, int(index)), same(value, row[at] as Sym))));
      return { ...value, isNull: noted(value.isNull, { fact }) };
    });
    const rowIn = (model: Model): Value[] => values.map((value) => valueIn(model, value));
    const lineIn = (model: Model): Line | undefined =>
      candidates[Number(model(pick) ?? -1)] ?? madeUpLine(source, rowIn(model), schema);
    const slot = { source, when, isReal, values, lineIn };
    this.slots.push(slot);
    return slot;
  }

  /** The result of a call: the table's where it has these arguments, and otherwise anything. */
  application(call: Call, args: readonly Sym[]): Sym {
    const { calls, withoutTables } = this.setting;
    const name = builtinOf(call);
    const law = name && LAWS[name];
    const free = this.#value({ type: call.type });
    const lawful = law
      ? { ...free, isNull: free.terms.length > 0 ? noted(FALSE, { fact: law(termOf(free)) }) : FALSE }
      : free;
    // A function gives equal results for equal arguments.
    const twins = this.applications.filter((other) => isTwin(other.call, call)).slice(-MOST.congruences);
    const unlisted = twins.reduce((other, twin) => merge(sameRow(args, twin.args), twin.result, other), lawful);

    const table = (withoutTables ? [] : calls.tableOf(call)).map((entry) => ({
      ...entry,
      isHit: sameRow(args, constantRow(entry.args, call.args)),
    }));
    const answered = table.flatMap(({ isHit, result }) =>
      result === undefined ? [] : [{ isHit, value: constant(result, call.type) }],
    );
    const result = answered.reduce((other, { isHit, value }) => merge(isHit, value, other), unlisted);
    const isInTable = noted(any(answered.map(({ isHit }) => isHit)), {});
    const fails = any(table.filter(({ result }) => result === undefined).map(({ isHit }) => isHit));
    this.applications.push({ call, args, result, isInTable });
    const watched = [isInTable, ...[...args, result].flatMap(termsIn)];
    const wishes: Wish[] = [
      ["small", not(fails)],
      ["known", isInTable],
    ];
    return { ...result, isNull: noted(result.isNull, { wishes, watched }) };
  }
}

/** Calls of one function on scalars of the same types. */
function isTwin(a: Call, b: Call): boolean {
  const kinds = ({ type, args }: Call): string =>
    String([type, ...args.map((arg) => arg.type)].map(({ kind }) => kind));
  return (
    a.callee === b.callee &&
    kinds(a) === kinds(b) &&
    a.args.every(({ type }) => sortsOf(type).length > 0) &&
    (a === b || sortsOf(a.type).length > 0)
  );
}

/** A scalar fits its type. In a file, an empty text would be a null. */
function notesOn(value: Sym, typical: Value): Notes {
  const { type } = value;
  const term = termOf(value);
  const wishes: Wish[] = typical === null ? [] : [["typical", same(value, constant(typical, type))]];
  if (isWhole(type)) return { fact: inRange(term, type), wishes };
  if (typical === null || term?.sort !== "String") return { wishes };
  const looks = (pattern: string): Wish => [
    "readable",
    or(equal(term, text(String(typical))), matching(term, pattern) as Term),
  ];
  const isPlain = type.kind === "text" ? ["[ -~]+", "[a-z]+"].map(looks) : [];
  return { fact: not(equal(term, text(""))), wishes: [...isPlain, ...wishes] };
}
