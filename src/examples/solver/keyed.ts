// Joins and groups of unknown rows.
import type { Goal, Site } from "../graph/cases.js";
import type { Expression, OperatorOf } from "../graph/graph.js";
import { INT, typeAt } from "../graph/types.js";
import { firstOfEach } from "./bags.js";
import { same, sameRow } from "./compare.js";
import { int, less } from "./numbers.js";
import { anyOf, combined, possible, product, sizeOf, where } from "./rows.js";
import { constant, type Member, type Rows, type Sym, scalar, symbol } from "./symbols.js";
import { all, and, any, ite, not, type Term, TRUE } from "./terms.js";

interface KeyEncoder {
  keyOf(expression: Expression, row: Member): Sym;
  show(site: Site, goal: Goal, when: () => Term): void;
}

const hasNull = (key: Sym): Term =>
  any([key.isNull, ...(key.type.kind === "tuple" ? Array.from(key.parts.values(), ({ isNull }) => isNull) : [])]);

export function joined(encoder: KeyEncoder, operator: OperatorOf<"join">, inputs: readonly Rows[]): Member[] {
  const sides = inputs.map(({ members }, side) =>
    members.map((row) => ({ row, key: encoder.keyOf(operator.keys[side] as Expression, row) })),
  );
  const meet = (a: Sym, b: Sym): Term => and(not(hasNull(a)), same(a, b));
  const matched = sides.reduce((left, right) =>
    product([left, right]).flatMap((pair) => {
      const [a, b] = pair as [(typeof left)[0], (typeof left)[0]];
      return where([combined([a.row, b.row])], () => meet(a.key, b.key)).map((row) => ({ row, key: a.key }));
    }),
  );
  const members = matched.map(({ row }) => row);
  encoder.show(operator, "match", () => anyOf(members));
  const blanks = operator.inputs.map(
    ({ schema }): Member => ({ when: TRUE, values: schema.map(({ type }) => constant(null, type)) }),
  );
  const unmatched = sides.flatMap((own, side) => {
    if (operator.required[1 - side] !== false) return [];
    const others = sides[1 - side] ?? [];
    const alone = own.flatMap(({ row, key }) =>
      where([row], () => not(any(others.map((other) => and(other.row.when, meet(key, other.key)))))),
    );
    encoder.show(operator, `only ${side}`, () => anyOf(alone));
    return alone.map((row) => combined(blanks.with(side, row)));
  });
  return [...members, ...unmatched];
}

/** The groups that the `leaders` of each input belong to. */
export function grouped(
  encoder: KeyEncoder,
  operator: OperatorOf<"group">,
  inputs: readonly Rows[],
  leaders: readonly Rows[],
  restFor?: (side: number, members: readonly Member[], belongs: (row: Member) => Term) => Rows["rest"],
): Rows {
  // Null keys of different inputs make different groups.
  const identityOf = (row: Member, side: number): Sym[] => {
    const key = encoder.keyOf(operator.keys[side] as Expression, row);
    return [key, scalar(INT, ite(key.isNull, int(side), int(-1)))];
  };
  const keys = leaders.flatMap(({ members }, side) =>
    members.map((row): Member => ({ when: row.when, values: identityOf(row, side) })),
  );
  const members = firstOfEach(keys, (a, b) => sameRow(a.values, b.values)).map(({ when, values: identity }): Member => {
    const bags = inputs.map(({ members }, side): Rows => {
      const belongs = (row: Member): Term => sameRow(identity, identityOf(row, side));
      return { members: where(members, belongs), rest: restFor?.(side, members, belongs) };
    });
    const holds = (least: number, sides: readonly Rows[]): Term =>
      all(sides.map((bag) => less(int(least - 1), sizeOf(bag))));
    const needed = bags.filter((_, side) => inputs.length > 1 && operator.required[side]);
    const isThere = and(when, holds(1, needed));
    const [goal, least] = inputs.length > 1 ? (["match", 1] as const) : (["pair", 2] as const);
    encoder.show(operator, goal, () => and(isThere, holds(least, bags)));
    return {
      when: isThere,
      identity,
      values: [identity[0] as Sym, ...bags.map((rows, side) => symbol(typeAt(operator.schema, side + 1), { rows }))],
    };
  });
  return { members: possible(members) };
}
