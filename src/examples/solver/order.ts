// Z3 stalls on its own order of strings. These say the same, or nearly, in terms that it is quick with.

import { less, ZERO } from "./numbers.js";
import { before } from "./regex.js";
import { apply, equal, ite, not, noted, or, type Term, variable } from "./terms.js";

const initialOf = (text: Term): Term => apply("Int", "str.to_code", apply("String", "str.at", text, ZERO));

/** Whether one text comes before another. Between two unknown ones, the order is left open unless their initials differ. */
export function spelledOrder(a: Term, b: Term): Term {
  if (typeof b.value === "string") return before(a, b.value);
  if (typeof a.value === "string") return not(or(equal(b, a), before(b, a.value)));
  const [x, y] = [initialOf(a), initialOf(b)];
  const order = ite(equal(x, y), not(or(equal(a, b), variable("Bool"))), less(x, y));
  return noted(order, { wishes: [["small", or(equal(a, b), not(equal(x, y)))]] });
}
