// The Gregorian calendar in linear arithmetic, so that the solver can meet conditions on several parts of one date.

import { atMost, between, int, less, sum } from "./numbers.js";
import { and, apply, equal, ite, noted, or, type Term, variable } from "./terms.js";

const DAY = 86_400_000;
/** The hour, minute, second and millisecond: how long each is, and how many make the next larger part. */
const CLOCK = [
  [3_600_000, 24],
  [60_000, 60],
  [1000, 60],
  [1, 1000],
] as const;
/** From 1 March of the year 0 to 1 January 1970. */
const DAYS_BEFORE_EPOCH = 719_468;

const times = (factor: number, term: Term): Term => apply("Int", "*", int(factor), term);
const over = (term: Term, divisor: number): Term => apply("Int", "div", term, int(divisor));
const plus = (term: Term, more: number): Term => sum([term, int(more)]);

/** The day on which a month starts, counted from the epoch. Years are taken to start in March, so leap days come last. */
function startOf(year: Term, month: Term): Term {
  const isEarly = less(month, int(3));
  const [years, months] = [ite(isEarly, plus(year, -1), year), ite(isEarly, plus(month, 9), plus(month, -3))];
  const leapDays = sum([over(years, 4), times(-1, over(years, 100)), over(years, 400)]);
  return sum([times(365, years), leapDays, over(plus(times(153, months), 2), 5), int(-DAYS_BEFORE_EPOCH)]);
}

function dateOf(instant: Term): Term[] {
  const [year, month, day] = [variable("Int"), variable("Int"), variable("Int")];
  const days = over(instant, DAY);
  const fact = and(
    between(int(1), month, int(12)),
    between(int(1), day, int(31)),
    equal(days, sum([startOf(year, month), day, int(-1)])),
    or(atMost(day, int(28)), less(days, startOf(year, plus(month, 1)))),
  );
  const notes = { fact, wishes: [["small", between(int(1970), year, int(2045))] as const] };
  return [year, month, day].map((part) => noted(part, notes));
}

const dates = new WeakMap<Term, Term[]>();

/** A part of an instant in UTC, numbered from the year down to the millisecond. */
export function datePart(instant: Term, part: number): Term {
  const [length, count] = CLOCK[part - 3] ?? [];
  if (length && count) return apply("Int", "mod", over(instant, length), int(count));
  const date = dates.get(instant) ?? dateOf(instant);
  dates.set(instant, date);
  return date[part] as Term;
}
