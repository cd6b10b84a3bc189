// Bags for the solver. The rows that are spelled out are exact. Of the rest, only what must be true is said.
import type { FunctionName } from "../graph/functions.js";
import { fieldsOf, LONG, type Type, typeAt } from "../graph/types.js";
import { precedes, sameRow } from "./compare.js";
import { atMost, between, countOf, int, less, real, sum, toReal, upTo, ZERO, zeroOf } from "./numbers.js";
import { lengthOfText, type Operation } from "./operations.js";
import { anyOf, mapRows, merge, sizeOf, some, where } from "./rows.js";
import type { Member, Rest, Rows, Sym } from "./symbols.js";
import { constant, fieldOf, scalar, sortsOf, symbol, termOf } from "./symbols.js";
import { all, and, any, apply, equal, FALSE, implies, ite, not, or, type Sort, type Term, variable } from "./terms.js";

/** Up to this many rows, an average is a choice among divisions by constants, which keeps it linear. */
const MOST_LINEAR = 16;

/** A rest of at most `count` rows, and of none unless one can be drawn. */
export const restOf = (count: Term, draw: Rest["draw"]): Rest => ({ count: ite(anyOf(draw()), count, ZERO), draw });

export function filtered({ members, rest }: Rows, test: (member: Member) => Term): Rows {
  return { members: where(members, test), rest: rest && restOf(upTo(rest.count), () => where(rest.draw(), test)) };
}

/** The first of each set of members that have the same key. */
export const firstOfEach = (members: readonly Member[], areSame: (a: Member, b: Member) => Term): Member[] =>
  where(members, (member, index) => not(anyOf(where(members.slice(0, index), (earlier) => areSame(earlier, member)))));

export function distinct({ members, rest }: Rows): Rows {
  const areSame = (a: Member, b: Member): Term => sameRow(a.values, b.values);
  const others = filtered({ members: [], rest }, (drawn) =>
    not(anyOf(where(members, (member) => areSame(member, drawn)))),
  );
  return {
    members: firstOfEach(members, areSame).map((member) => ({ ...member, identity: member.values })),
    rest: others.rest,
  };
}

/** How members are sorted. Those with equal keys keep their places. */
export interface Order {
  readonly keysOf: (member: Member) => readonly Sym[];
  readonly descending: readonly boolean[];
}

/** For each member, the others that come before it. Without `withTies`, only those whose keys do. */
function aheadOfEach(members: readonly Member[], { keysOf, descending }: Order, withTies: boolean): Member[][] {
  const keys = members.map(keysOf);
  return keys.map((own, index) =>
    where(members, (_, other) => {
      const theirs = keys[other] as Sym[];
      if (other === index) return FALSE;
      return withTies && other < index ? not(precedes(own, theirs, descending)) : precedes(theirs, own, descending);
    }),
  );
}

/** The members, each with its rank in front. `unseen` counts rows that are ahead, but not among them. */
export function ranked(members: readonly Member[], order: Order, isDense: boolean, unseen: Term): Member[] {
  const areTied = (a: Member, b: Member): Term => sameRow(order.keysOf(a), order.keysOf(b));
  return aheadOfEach(members, order, order.descending.length === 0).map((ahead, at) => {
    const rank = sum([int(1), unseen, sizeOf({ members: isDense ? firstOfEach(ahead, areTied) : ahead })]);
    const member = members[at] as Member;
    return { ...member, values: [scalar(LONG, rank), ...member.values] };
  });
}

/** The first `count` rows. */
export function limited(rows: Rows, count: Term, order: Order): Rows {
  const { members, rest } = rows;
  const isOpen = rest ? less(ZERO, rest.count) : FALSE;
  const ahead = aheadOfEach(members, order, true);
  const kept = where(members, (_, index) => {
    const others = ahead[index] as Member[];
    return ite(isOpen, variable("Bool"), or(less(int(others.length), count), less(sizeOf({ members: others }), count)));
  });
  if (!rest) return { members: kept };
  const total = ite(less(sizeOf(rows), count), sizeOf(rows), count);
  const more = variable("Int", (self) => ({
    fact: and(between(ZERO, self, rest.count), equal(sum([sizeOf({ members: kept }), self]), total)),
  }));
  return { members: kept, rest: { count: more, draw: rest.draw } };
}

/** The members whose first field is not null. */
const counted = (members: readonly Member[]): Member[] =>
  where(members, ({ values }) => (values[0] ? not(values[0].isNull) : FALSE));

function numberIn({ values }: Member, sort: Sort): Term {
  const term = termOf(values[0] as Sym);
  return sort === "Real" ? toReal(term) : term;
}

const someNumber = (members: readonly Member[], sort: Sort, test: (term: Term) => Term): Term =>
  anyOf(where(members, (member) => test(numberIn(member, sort))));

function totalOf(members: readonly Member[], sort: Sort): Term {
  const parts = members.map((member) => ite(member.when, numberIn(member, sort), zeroOf(sort)));
  return sum(parts, sort);
}

const extreme =
  (descending: boolean): Operation =>
  (type, bag) =>
    counted(some(bag.rows)).reduce(
      (best, { when, values }) => {
        const value = values[0] as Sym;
        return merge(and(when, or(best.isNull, precedes([value], [best], [descending]))), value, best);
      },
      constant(null, type),
    );

function total(type: Type, { rows }: Sym): Sym {
  const [sort = "Real"] = sortsOf(type);
  const [listed, drawn] = [counted(rows.members), counted(some({ members: [], rest: rows.rest }))];
  const zero = zeroOf(sort);
  const hasSign = (test: (term: Term) => Term, more: Term): Term => implies(test(more), someNumber(drawn, sort, test));
  const isSigned = (self: Term): Term =>
    all([(term: Term) => less(zero, term), (term: Term) => less(term, zero)].map((test) => hasSign(test, self)));
  const more = rows.rest ? variable(sort, (self) => ({ fact: isSigned(self) })) : zero;
  return scalar(type, sum([totalOf(listed, sort), more], sort), not(anyOf([...listed, ...drawn])));
}

function average(type: Type, { rows }: Sym): Sym {
  const listed = counted(rows.members);
  const [size, whole] = [sizeOf({ members: listed }), totalOf(listed, "Real")];
  const over = (divisor: Term): Term => apply("Real", "/", whole, divisor);
  const exact =
    listed.length > MOST_LINEAR
      ? over(toReal(size))
      : listed.reduce((other, _, at) => ite(equal(size, int(at + 1)), over(real(at + 1)), other), real(0));
  const members = counted(some(rows, 2));
  const isNull = not(anyOf(members));
  if (!rows.rest) return scalar(type, exact, isNull);
  const loose = variable("Real", (self) => {
    const isAbove = someNumber(members, "Real", (term) => atMost(term, self));
    const isBelow = someNumber(members, "Real", (term) => atMost(self, term));
    return { fact: or(isNull, and(isAbove, isBelow)) };
  });
  return scalar(type, ite(less(ZERO, rows.rest.count), loose, exact), isNull);
}

/** Whether some two of the rows pass a test. */
export function anyPair(rows: Rows, test: (a: Member, b: Member) => Term): Term {
  const members = some(rows, 2);
  return any(members.map((a, index) => and(a.when, anyOf(where(members.slice(0, index), (b) => test(a, b))))));
}

export const BAG_OPERATIONS: Partial<Record<FunctionName, Operation>> = {
  columns: (type, bag, ...places) => {
    const picked = (values: readonly Sym[]): Sym[] =>
      places.map(({ known }, at) => fieldOf(values, known as number, typeAt(fieldsOf(type), at)));
    return symbol(type, { rows: mapRows(bag.rows, picked) });
  },
  size: (type, value) => {
    if (value.type.kind === "bag") return scalar(type, sizeOf(value.rows));
    return sortsOf(value.type)[0] === "String" ? scalar(type, lengthOfText(value)) : undefined;
  },
  count: (type, { rows }) =>
    scalar(
      type,
      sum([countOf(counted(rows.members).map(({ when }) => when)), rows.rest ? upTo(rows.rest.count) : ZERO]),
    ),
  sum: total,
  average,
  min: extreme(false),
  max: extreme(true),
  top: (type, { known: count }, { known: column }, bag) => {
    if (typeof count !== "number" || typeof column !== "number") return undefined;
    const keysOf = ({ values }: Member): Sym[] => [fieldOf(values, column, typeAt(fieldsOf(type), column))];
    return symbol(type, { rows: limited(bag.rows, int(count), { keysOf, descending: [true] }) });
  },
};
