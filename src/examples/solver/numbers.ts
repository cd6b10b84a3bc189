// Terms for numbers, and for order.
import { and, apply, areLiterals, bool, equal, ite, literal, not, type Sort, type Term, variable } from "./terms.js";

export const int = (value: bigint | number): Term =>
  literal("Int", value < 0 ? `(- ${-BigInt(value)})` : String(BigInt(value)), BigInt(value));
export const ZERO = int(0);

/** A double as its shortest decimal, which reads back as the same double. One that is not finite could be anything. */
export function real(value: number): Term {
  if (!Number.isFinite(value)) return variable("Real");
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const shift = Number(exponent) - digits.length + 1;
  const size = shift < 0 ? `(/ ${digits}.0 1${"0".repeat(-shift)}.0)` : `${digits}${"0".repeat(shift)}.0`;
  return literal("Real", value < 0 ? `(- ${size})` : size, value);
}

export function less(a: Term, b: Term): Term {
  if (areLiterals(a, b)) return bool((a.value as number) < (b.value as number));
  return a.sort === "Bool" ? and(not(a), b) : apply("Bool", a.sort === "String" ? "str.<" : "<", a, b);
}

export const atMost = (a: Term, b: Term): Term => not(less(b, a));
export const between = (low: Term, term: Term, high: Term): Term => and(atMost(low, term), atMost(term, high));
export const zeroOf = (sort: Sort): Term => (sort === "Real" ? real(0) : ZERO);
export const negated = (term: Term): Term => apply(term.sort, "-", term);

export function toReal(term: Term): Term {
  if (term.sort === "Real") return term;
  return term.value === undefined ? apply("Real", "to_real", term) : real(Number(term.value));
}

export function sum(terms: readonly Term[], sort: Sort = "Int"): Term {
  if (sort === "Int" && terms.every(({ value }) => value !== undefined)) {
    return int(terms.reduce((total, { value }) => total + (value as bigint), 0n));
  }
  return { sort, op: "+", args: [zeroOf(sort), ...terms] };
}

export const countOf = (tests: readonly Term[]): Term => sum(tests.map((test) => ite(test, int(1), ZERO)));

/** A whole number from 0 up to `most`. */
export const upTo = (most: Term): Term =>
  variable("Int", (self) => ({ fact: between(ZERO, self, most), wishes: [["tame", equal(self, most)]] }));
