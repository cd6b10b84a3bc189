// Operators and expressions over unknown rows. It follows graph/run.ts, with a term wherever that has a truth value.

import type { Case, Goal, Program, Site } from "../graph/cases.js";
import { builtinOf } from "../graph/functions.js";
import type { Call, Choice, Expression, Operator, OperatorOf, Output } from "../graph/graph.js";
import { inputOf } from "../graph/graph.js";
import { fieldsOf, typeAt } from "../graph/types.js";
import { anyPair, BAG_OPERATIONS, distinct, filtered, limited, type Order, ranked } from "./bags.js";
import { entryFor } from "./calls.js";
import { sameRow } from "./compare.js";
import { grouped, joined } from "./keyed.js";
import { ZERO } from "./numbers.js";
import { caster, FAILURES, OPERATIONS } from "./operations.js";
import { anyOf, combined, MOST_ROWS, merge, possible, product, some, where } from "./rows.js";
import type { Member, Rows, Sym } from "./symbols.js";
import { constant, fieldOf, isTrue, knownRow, symbol, termOf, tuple } from "./symbols.js";
import { all, and, any, FALSE, ite, not, or, type Term, TooLarge, TRUE } from "./terms.js";
import type { Unknowns } from "./unknowns.js";

/** What an expression can see, and when it is `reached`. */
interface Frame {
  readonly row: Member;
  readonly reached: Term;
  readonly nested: Map<Operator, Rows>;
  readonly inner?: readonly Sym[];
}

export class Encoder {
  /** Whether everything that real rows can do is allowed for, so that a formula with no model is a proof. */
  isSound = true;
  readonly #shown: ReadonlyMap<Case, Term[]>;
  readonly #failures: Term[] = [];
  readonly #keys = new WeakMap<readonly Sym[], Map<Expression, Sym>>();

  /** `scalarRows` gives the rows of an operator that is used as a scalar. */
  constructor(
    private readonly program: Program,
    cases: readonly Case[],
    private readonly unknowns: Unknowns,
    private readonly scalarRows: (operator: Operator) => Rows,
  ) {
    this.#shown = new Map(cases.map((item) => [item, []]));
  }

  /** That the steps so far show all the cases, and that none stops the program. */
  get goal(): Term {
    return all([...Array.from(this.#shown.values(), any), not(any(this.#failures))]);
  }

  /** Notes one more way to show a case, if it is among those that are wanted. */
  show(site: Site, goal: Goal, when: () => Term): void {
    const item = this.program.caseAt(site, goal);
    const terms = item && this.#shown.get(item);
    if (terms) terms.push(when());
  }

  #value(expression: Expression, frame: Frame): Sym {
    const { type } = expression;
    switch (expression.kind) {
      case "constant":
        return constant(expression.value, type);
      case "field":
        return fieldOf((expression.inner ? frame.inner : frame.row.values) ?? [], expression.index, type);
      case "nested":
        return symbol(type, { rows: this.#nested(expression.operator, frame) });
      case "scalar":
        return this.scalarRows(expression.operator).members.reduceRight(
          (later, { when, values }) => merge(when, tuple(type, values), later),
          constant(null, type),
        );
      case "choice":
        return this.#choice(expression, frame, 0);
      case "call":
        return this.#call(expression, frame);
    }
  }

  #choice(choice: Choice, frame: Frame, branch: number): Sym {
    const written = choice.tests[branch];
    const test = written && this.#value(written, frame);
    const holds = test ? isTrue(test) : TRUE;
    const reached = and(frame.reached, holds);
    this.show(choice, `from ${branch}`, () => reached);
    const result = this.#value(choice.results[branch] as Expression, { ...frame, reached });
    if (!test) return result;
    const onwards = and(frame.reached, not(test.isNull), not(holds));
    const later = this.#choice(choice, { ...frame, reached: onwards }, branch + 1);
    return merge(test.isNull, constant(null, choice.type), merge(holds, result, later));
  }

  #call(call: Call, frame: Frame): Sym {
    const [name, { decisive }] = [builtinOf(call), call.callee];
    let { reached } = frame;
    const args = call.args.map((written) => {
      const arg = this.#value(written, { ...frame, reached });
      if (decisive !== undefined) reached = and(reached, or(arg.isNull, decisive ? not(isTrue(arg)) : isTrue(arg)));
      return arg;
    });
    if (this.program.doubts.expressions.has(call)) return constant(null, call.type);
    this.#failures.push(and(reached, (name && FAILURES[name]?.(...args)) ?? FALSE));
    const isNull = call.callee.seesNulls ? FALSE : any(args.map((arg) => arg.isNull));
    const known = isNull === TRUE ? undefined : knownRow(args);
    const folded = isNull === TRUE ? null : known && entryFor(call, known).result;
    if (folded !== undefined) return constant(folded, call.type);
    const result =
      (name && (OPERATIONS[name] ?? BAG_OPERATIONS[name])?.(call.type, ...args)) ??
      this.unknowns.application(call, args);
    return isNull === FALSE ? result : { ...result, known: undefined, isNull: or(isNull, result.isNull) };
  }

  #nested(operator: Operator, frame: Frame): Rows {
    const inputs = operator.inputs.map((input) => this.#nested(input, frame));
    const rows = frame.nested.get(operator) ?? this.step(operator, inputs, frame);
    frame.nested.set(operator, rows);
    return rows;
  }

  /** A key is compared many times, but worked out once. */
  keyOf(expression: Expression, row: Member, outer?: Frame): Sym {
    const keys = this.#keys.get(row.values) ?? new Map<Expression, Sym>();
    const key = (outer ? undefined : keys.get(expression)) ?? this.#value(expression, frameOf(row, outer));
    this.#keys.set(row.values, keys.set(expression, key));
    return key;
  }

  /** How many rows a limit lets through. */
  countOf({ count }: OperatorOf<"limit">, outer?: Frame): Term {
    const value = this.keyOf(count, { when: TRUE, values: [] }, outer);
    return ite(value.isNull, ZERO, termOf(value));
  }

  /** A line's values, as a load reads them. */
  loaded({ schema }: Operator, values: readonly Sym[]): Sym[] {
    return schema.map(({ type }, at) => {
      const value = fieldOf(values, at, type);
      const result = value.type.kind === type.kind ? value : caster(value.type, type)?.(value);
      this.isSound &&= result !== undefined;
      return result ?? constant(null, type);
    });
  }

  /** An operator's rows, given those of its inputs. A load is given its own rows. */
  step(operator: Operator, inputs: readonly Rows[], outer?: Frame): Rows {
    const show = (goal: Goal, when: () => Term): void =>
      this.show(operator, goal, () => and(outer?.row.when ?? TRUE, when()));
    const rows = this.#compute(operator, inputs, show, outer);
    if (rows.members.length > MOST_ROWS) throw new TooLarge();
    show("row", () => anyOf(some(rows)));
    return rows;
  }

  #compute(
    operator: Operator,
    inputs: readonly Rows[],
    show: (goal: Goal, when: () => Term) => void,
    outer?: Frame,
  ): Rows {
    const [rows = { members: [] }] = inputs;
    const sorter = operator.kind === "limit" ? inputOf(operator) : operator;
    const by = "by" in sorter ? sorter.by : [];
    const order: Order = {
      keysOf: (row) => by.map(({ expression }) => this.keyOf(expression, row, outer)),
      descending: by.map(({ descending }) => descending),
    };
    switch (operator.kind) {
      case "unnest": {
        const bag = this.#value(operator.bag, outer as Frame);
        const { members, rest } = bag.rows;
        return {
          members: where(members, () => not(bag.isNull)),
          rest: rest && { ...rest, count: ite(bag.isNull, ZERO, rest.count) },
        };
      }
      case "filter": {
        const passes = (row: Member): Term => isTrue(this.keyOf(operator.condition, row, outer));
        show("reject", () => anyOf(where(some(rows), (row) => not(passes(row)))));
        return filtered(rows, passes);
      }
      case "project": {
        const project = (members: readonly Member[]): Member[] =>
          members.flatMap((row) => this.#project(operator, row, outer));
        const { rest } = rows;
        if (rest) project(some({ members: [], rest }));
        return {
          members: project(rows.members),
          rest: rest && { count: rest.count, draw: () => project(rest.draw()) },
        };
      }
      case "cross":
        this.isSound &&= !inputs.some(({ rest }) => rest);
        return { members: possible(product(inputs.map(({ members }) => members)).map(combined)) };
      case "join":
        return { members: joined(this, operator, inputs) };
      case "group":
        return grouped(this, operator, inputs, inputs);
      case "union":
        for (const [side, { members }] of inputs.entries()) show(`from ${side}`, () => anyOf(members));
        return { members: inputs.flatMap(({ members }) => members.map(({ when, values }) => ({ when, values }))) };
      case "distinct":
        show("pair", () => anyPair(rows, (a, b) => sameRow(a.values, b.values)));
        return distinct(rows);
      case "sort":
      case "rank": {
        const areTied = (a: Member, b: Member): Term => sameRow(order.keysOf(a), order.keysOf(b));
        show("pair", () => anyPair(rows, areTied));
        show("apart", () => anyPair(rows, (a, b) => not(areTied(a, b))));
        if (operator.kind === "sort") return rows;
        return { members: ranked(rows.members, order, operator.isDense, rows.rest?.count ?? ZERO) };
      }
      case "limit":
        return limited(rows, this.countOf(operator, outer), order);
      default:
        return rows;
    }
  }

  #project({ outputs, nested }: OperatorOf<"project">, row: Member, outer?: Frame): Member[] {
    const frame = frameOf(row, outer);
    const multiplies = outputs.some(({ expression, spread }) => spread !== undefined && expression.type.kind === "bag");
    this.isSound &&= !(multiplies && nested);
    const ways = product([[{ when: row.when, values: [] }], ...outputs.map((output) => this.#spread(output, frame))]);
    return possible(ways.map((way) => ({ ...combined(way), identity: multiplies ? undefined : row.identity })));
  }

  #spread({ expression, spread }: Output, frame: Frame): readonly Member[] {
    const value = this.#value(expression, frame);
    if (spread === undefined) return [{ when: TRUE, values: [value] }];
    const fitted = (values: readonly Sym[]): Sym[] =>
      Array.from({ length: spread }, (_, at) => fieldOf(values, at, typeAt(fieldsOf(expression.type), at)));
    const nulls = fitted([]);
    if (value.type.kind !== "bag") {
      const values = fitted([...value.parts.values()]).map((part, at) => merge(value.isNull, nulls[at] as Sym, part));
      return [{ when: TRUE, values }];
    }
    const members = where(some(value.rows), () => not(value.isNull)).map(({ when, values }) => ({
      when,
      values: fitted(values),
    }));
    return [...members, { when: value.isNull, values: nulls }].filter(({ when }) => when !== FALSE);
  }
}

const frameOf = (row: Member, outer?: Frame): Frame =>
  outer
    ? { ...outer, inner: row.values, reached: and(outer.row.when, row.when) }
    : { row, reached: row.when, nested: new Map() };
