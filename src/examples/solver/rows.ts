import { countOf, less, sum, ZERO } from "./numbers.js";
import { constant, type Member, type Rows, type Sym, symbol } from "./symbols.js";
import { all, and, any, FALSE, ite, not, type Term, TooLarge, TRUE } from "./terms.js";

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

/** Rows that are made of other rows can soon be too many for a formula. */
export const MOST_ROWS = 4000;

export function product<Item>(lists: readonly (readonly Item[])[]): Item[][] {
  if (lists.reduce((size, list) => size * list.length, 1) > MOST_ROWS) throw new TooLarge();
  return lists.reduce<Item[][]>((ways, list) => ways.flatMap((way) => list.map((item) => [...way, item])), [[]]);
}

export const combined = (members: readonly Member[]): Member => ({
  when: all(members.map(({ when }) => when)),
  values: members.flatMap(({ values }) => values),
  identity: members.every(({ identity }) => identity) ? members.flatMap(({ identity = [] }) => identity) : undefined,
});

export const possible = (members: readonly Member[]): Member[] => members.filter(({ when }) => when !== FALSE);
