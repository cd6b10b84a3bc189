import { less, ZERO } from "./numbers.js";
import { sizeOf } from "./rows.js";
import { type Rows, type Sym, sortsOf, termOf } from "./symbols.js";
import { all, and, equal, FALSE, implies, ite, not, or, type Term, TRUE } from "./terms.js";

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
