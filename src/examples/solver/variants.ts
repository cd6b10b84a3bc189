// New values near old ones, to call a function on or to put in a row.
import { narrow, read } from "../graph/cast.js";
import { DOUBLE, fieldsOf, isWhole, type Schema, type Type, typeAt } from "../graph/types.js";
import { Bag, isMap, isRow, type Row, type Value } from "../graph/values.js";
import type { Random } from "../random.js";
import type { Vocabulary } from "./vocabulary.js";

const NULL_CHANCE = 0.03;
const LONGEST_TEXT = 400;
const DATE_STEPS = [1000, 60_000, 3_600_000, 86_400_000, 30 * 86_400_000, 365 * 86_400_000];

export class Variants {
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly random: Random,
  ) {}

  #either<Result>(...ways: readonly (() => Result)[]): Result {
    return (this.random.pick(ways) as () => Result)();
  }

  #number(value: number, whole: boolean): number {
    const { random } = this;
    const hint = (): number => random.pick(this.vocabulary.numbers) ?? 0;
    const signed = (size: number): number => size * (2 * random.fraction() - 1);
    const varied = this.#either(
      hint,
      () => hint() + (whole ? random.below(3) - 1 : signed(0.01)),
      () => (hint() + hint()) / 2,
      () => hint() * (1 + random.below(40)),
      () => value + signed(whole ? 10 : 1),
      () => value + signed(200),
      () => value * (1 + signed(10 ** -random.below(8))),
      () => signed(10 ** (random.below(9) - 2)),
      () => random.fraction() * 10 ** random.below(7),
    );
    return whole ? Math.round(varied) : Number(varied.toPrecision(10));
  }

  #text(value: string): string {
    const { random } = this;
    const hint = (): string => random.pick(this.vocabulary.texts) ?? "a";
    const length = (): number => Math.min(LONGEST_TEXT, 1 + Math.abs(this.#number(value.length, true)));
    const varied = this.#either(
      hint,
      hint,
      () => value + hint(),
      () => hint() + value,
      () => hint() + hint(),
      () => value + hint() + hint(),
      () => `${value}${hint()}${value}`,
      () => `${value} ${this.#either(hint, () => value)}`,
      () => `${value}${hint()}`.repeat(2 + random.below(5)),
      () => value.padEnd(length(), value || "a"),
      () => value.slice(0, random.below(value.length + 1)),
      () => value.replace(/\d+/, (digits) => String(Math.abs(this.#number(Number(digits), true)))),
      () => value.replace(/[a-z]+/i, hint),
      () =>
        this.#either(
          () => value.toUpperCase(),
          () => value.toLowerCase(),
        ),
      () => String(this.#number(0, true)),
    );
    return varied.slice(0, LONGEST_TEXT);
  }

  /** The row with one field changed. */
  row(row: Row, schema: Schema): Row {
    const place = this.random.below(row.length);
    return row.map((value, index) => (index === place ? this.of(value, typeAt(schema, index)) : value));
  }

  of(given: Value, type: Type): Value {
    const { random } = this;
    if (random.fraction() < NULL_CHANCE) return null;
    const value = given ?? this.vocabulary.plain({ type }, 1);
    if (isRow(value)) return this.row(value, fieldsOf(type));
    if (value instanceof Bag) {
      const place = random.below(value.rows.length);
      const row = value.rows[place];
      if (!row) return this.vocabulary.plain({ type }, 1);
      const others = Array.from({ length: random.below(5) }, () => this.row(row, fieldsOf(type)));
      return new Bag(value.rows.toSpliced(place, random.below(2), ...others));
    }
    if (isMap(value)) {
      const key =
        random.pick([...value.keys(), ...this.vocabulary.texts.filter((text) => /^\w+$/.test(text))]) ?? "key";
      return new Map(value).set(key, this.of(value.get(key) ?? null, "of" in type ? type.of : type));
    }
    if (typeof value === "boolean") return !value;
    if (typeof value === "string") {
      const number = read(value, DOUBLE);
      const asNumber = typeof number === "number" && random.below(4) > 0;
      return asNumber ? String(this.#number(number, random.below(2) === 0)) : this.#text(value);
    }
    if (type.kind === "datetime") return Number(value) + (random.below(25) - 12) * (random.pick(DATE_STEPS) ?? 0);
    return value === null ? null : narrow(this.#number(Number(value), isWhole(type)), type);
  }
}
