// Runs a program on lines of data, noting which rows cause which, and which cases they show.
import type { Case, Goal, Program, Site } from "./cases.js";
import { invoke } from "./functions.js";
import { type Call, CallFailure, type Expression, inputOf, type Operator, type OperatorOf } from "./graph.js";
import { type Line, loaded } from "./lines.js";
import { Bag, compare, fitted, groupBy, isRow, keyOf, type Row, type Value } from "./values.js";

export interface Traced {
  readonly values: Row;
  /** The rows that caused this one. A loaded row has its `line` instead. */
  readonly causes: readonly Traced[];
  readonly line?: Line;
  /** About how many lines are behind the row. A null counts a little, since whole rows make clearer examples. */
  readonly weight: number;
}

/** What an expression can see: a row, with the results of its nested operators so far, and a nested operator's row. */
interface Frame {
  readonly row: Traced;
  readonly nested: Map<Operator, readonly Traced[]>;
  readonly inner?: Row;
}

export type Observer = (call: Call, args: Row, result: Value) => void;

/** Joins, crosses and flattened bags multiply rows. Past about this many, a run keeps an even share of them. */
const MOST_ROWS = 50_000;

const traced = (values: Row, causes: readonly Traced[]): Traced => ({
  values,
  causes,
  weight: causes.reduce((sum, cause) => sum + cause.weight, 0),
});

/** The lines that a row comes from. Those of one cause stay together. */
export function linesBehind(row: Traced): Line[] {
  const seen = new Set<Traced>();
  const visit = (next: Traced): void => {
    if (seen.has(next)) return;
    seen.add(next);
    next.causes.forEach(visit);
  };
  visit(row);
  return [...seen].flatMap(({ line }) => line ?? []);
}

/** A key with a null in it matches no other in a join. */
const hasNull = (key: Value): boolean => key === null || (isRow(key) && key.includes(null));

export class Run {
  /** Each operator's rows. For a nested operator, those of all its turns. */
  readonly rows = new Map<Operator, Traced[]>();
  /** For each case that the run shows, the rows that show it. */
  readonly witnesses = new Map<Case, Traced[]>();
  /** Why the program would have stopped on these lines. The run itself goes on with a null. */
  failure: string | undefined;
  /** Some rows were left out, so the run suggests examples but proves nothing. */
  thinned = false;

  constructor(
    private readonly program: Program,
    private readonly lines: readonly Line[],
    private readonly observe?: Observer,
  ) {
    for (const operator of program.graph) if (!operator.nested) this.rows.set(operator, this.#step(operator));
  }

  /** The value of an expression on a row that is not nested. */
  valueOn(expression: Expression, row: Traced): Value {
    return this.#value(expression, { row, nested: new Map() });
  }

  #show(site: Site, goal: Goal, witness: Traced | undefined): void {
    const shown = witness && this.program.caseAt(site, goal);
    if (!shown) return;
    const known = this.witnesses.get(shown);
    if (known) known.push(witness);
    else this.witnesses.set(shown, [witness]);
  }

  #value(expression: Expression, frame: Frame): Value {
    switch (expression.kind) {
      case "constant":
        return expression.value;
      case "field":
        return (expression.inner ? frame.inner : frame.row.values)?.[expression.index] ?? null;
      case "nested":
        return new Bag(this.#rowsOf(expression.operator, frame).map(({ values }) => values));
      case "scalar": {
        const rows = this.#rowsOf(expression.operator);
        if (rows.length > 1)
          this.failure ??= `${expression.operator.label?.alias} is used as a scalar, but has several rows`;
        return rows[0]?.values ?? null;
      }
      case "choice": {
        const decisive = expression.tests.findIndex((test) => this.#value(test, frame) !== false);
        const test = expression.tests[decisive];
        if (test && this.#value(test, frame) === null) return null;
        const branch = test ? decisive : expression.tests.length;
        this.#show(expression, `from ${branch}`, frame.row);
        return this.#value(expression.results[branch] as Expression, frame);
      }
      case "call":
        return this.#call(expression, frame);
    }
  }

  #call(call: Call, frame: Frame): Value {
    const args: Value[] = [];
    for (const arg of call.args) if (args.push(this.#value(arg, frame)) && args.at(-1) === call.callee.decisive) break;
    if (this.program.doubts.expressions.has(call)) return null;
    try {
      const result = invoke(call, args);
      this.observe?.(call, args, result);
      return result;
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      this.failure ??= error.message;
      return null;
    }
  }

  #rowsOf(operator: Operator, frame?: Frame): readonly Traced[] {
    if (!operator.nested || !frame) return this.rows.get(operator) ?? [];
    const known = frame.nested.get(operator);
    if (known) return known;
    const rows = this.#step(operator, frame);
    const all = this.rows.get(operator) ?? [];
    for (const row of rows) all.push(row);
    this.rows.set(operator, all);
    frame.nested.set(operator, rows);
    return rows;
  }

  #step(operator: Operator, outer?: Frame): Traced[] {
    const rows = this.#compute(operator, outer);
    if (this.program.caseAt(operator, "row")) for (const row of rows) this.#show(operator, "row", row);
    return rows;
  }

  #compute(operator: Operator, outer?: Frame): Traced[] {
    const inputs = operator.inputs.map((input) => this.#rowsOf(input, outer));
    const [rows = []] = inputs;
    const frameOf = (row: Traced): Frame => (outer ? { ...outer, inner: row.values } : { row, nested: new Map() });
    switch (operator.kind) {
      case "load":
        return this.lines
          .filter(({ source }) => source === operator.source)
          .map((line) => {
            const values = loaded(operator, line);
            return { values, causes: [], line, weight: values.includes(null) ? 1.01 : 1 };
          });
      case "unnest": {
        const bag = outer && this.#value(operator.bag, outer);
        return outer && bag instanceof Bag ? bag.rows.map((values) => traced(values, [outer.row])) : [];
      }
      case "filter":
        return rows.filter((row) => {
          const passes = this.#value(operator.condition, frameOf(row)) === true;
          if (!passes) this.#show(operator, "reject", row);
          return passes;
        });
      case "project":
        return rows.flatMap((row) => {
          const frame = frameOf(row);
          const parts = operator.outputs.map(({ expression, spread }) => this.#spread(expression, spread, frame));
          return this.#product(parts, (4 * MOST_ROWS) / rows.length).map((cells) => traced(cells.flat(), [row]));
        });
      case "cross":
        return this.#combine(inputs, MOST_ROWS);
      case "join":
        return this.#join(operator);
      case "group":
        return this.#group(operator);
      case "union":
        for (const [side, input] of inputs.entries())
          for (const row of input) this.#show(operator, `from ${side}`, row);
        return inputs.flat();
      case "distinct":
        return Array.from(groupBy(rows, ({ values }) => keyOf(values)).values(), ([first, second]) => {
          this.#show(operator, "pair", second && traced([], [first, second]));
          return first;
        });
      case "sort":
      case "rank":
        return this.#sort(operator, rows, frameOf);
      case "limit":
        return rows.slice(0, Math.max(0, Number(this.#value(operator.count, frameOf(traced([], []))))));
      case "store":
        return [...rows];
    }
  }

  /** The runs of cells that one output can contribute to a row. */
  #spread(expression: Expression, spread: number | undefined, frame: Frame): readonly Row[] {
    const value = this.#value(expression, frame);
    if (spread === undefined) return [[value]];
    return (value instanceof Bag ? value.rows : [isRow(value) ? value : []]).map((row) => fitted(row, spread));
  }

  /** Each way to take one item from every list, or `most` of them, evenly spaced. */
  #product<Item>(lists: readonly (readonly Item[])[], most: number): Item[][] {
    const total = lists.reduce((size, list) => size * list.length, 1);
    const kept = Math.min(total, Math.ceil(most));
    this.thinned ||= kept < total;
    const ways: Item[][] = [];
    for (let index = 0; index < kept; index++) {
      // The offset keeps an even stride from meeting the same few items of the last list.
      let rest = kept < total ? Math.floor(((index + ((index * 0.618034) % 1)) * total) / kept) : index;
      const way = new Array<Item>(lists.length);
      for (let at = lists.length - 1; at >= 0; at--) {
        const list = lists[at] as readonly Item[];
        way[at] = list[rest % list.length] as Item;
        rest = Math.floor(rest / list.length);
      }
      ways.push(way);
    }
    return ways;
  }

  #combine(sides: readonly (readonly Traced[])[], most: number): Traced[] {
    return this.#product(sides, most).map((rows) =>
      traced(
        rows.flatMap(({ values }) => values),
        rows,
      ),
    );
  }

  /** The rows of each input under each key. A key that is `lonely` is never shared between inputs. */
  #cogroup(
    operator: OperatorOf<"join" | "group">,
    lonely: (key: Value) => boolean,
  ): { key: Value; sides: Traced[][] }[] {
    const groups = new Map<string, { key: Value; sides: Traced[][] }>();
    for (const [side, expression] of operator.keys.entries()) {
      for (const row of this.#rowsOf(inputOf(operator, side))) {
        const key = this.valueOn(expression, row);
        const name = lonely(key) ? `${side} ${keyOf(key)}` : keyOf(key);
        const group = groups.get(name) ?? { key, sides: operator.inputs.map((): Traced[] => []) };
        group.sides[side]?.push(row);
        groups.set(name, group);
      }
    }
    return [...groups.values()].filter(({ sides }) =>
      sides.every((rows, side) => rows.length > 0 || !operator.required[side]),
    );
  }

  #join(operator: OperatorOf<"join">): Traced[] {
    const groups = this.#cogroup(operator, hasNull);
    const blanks = operator.inputs.map(({ schema }) => [traced(fitted([], schema.length), [])]);
    const total = groups.reduce(
      (sum, { sides }) => sum + sides.reduce((size, rows) => size * (rows.length || 1), 1),
      0,
    );
    return groups.flatMap(({ sides }) => {
      const padded = sides.map((rows, side) => (rows.length > 0 ? rows : (blanks[side] ?? [])));
      const joined = this.#combine(padded, total > MOST_ROWS ? MOST_ROWS / groups.length : total);
      const missing = sides.findIndex((rows) => rows.length === 0);
      for (const row of joined) this.#show(operator, missing < 0 ? "match" : `only ${1 - missing}`, row);
      return joined;
    });
  }

  #group(operator: OperatorOf<"group">): Traced[] {
    return this.#cogroup(operator, (key) => key === null).map(({ key, sides }) => {
      const fewest = sides.length > 1 ? sides.flatMap((rows) => rows.slice(0, 1)) : (sides[0]?.slice(0, 2) ?? []);
      if (fewest.length === Math.max(2, sides.length)) {
        this.#show(operator, sides.length > 1 ? "match" : "pair", traced([], fewest));
      }
      return traced([key, ...sides.map((rows) => new Bag(rows.map(({ values }) => values)))], sides.flat());
    });
  }

  #sort(operator: OperatorOf<"sort" | "rank">, rows: readonly Traced[], frameOf: (row: Traced) => Frame): Traced[] {
    const keyed = rows.map((row) => ({
      row,
      key: operator.by.map(({ expression }) => this.#value(expression, frameOf(row))),
    }));
    const order = (a: Row, b: Row): number =>
      operator.by.reduce(
        (sign, { descending }, at) => sign || (descending ? -1 : 1) * compare(a[at] ?? null, b[at] ?? null),
        0,
      );
    keyed.sort((a, b) => order(a.key, b.key));
    let rank = 0;
    return keyed.map(({ row, key }, index) => {
      const before = keyed[index - 1];
      const isTied = before !== undefined && key.length > 0 && order(before.key, key) === 0;
      this.#show(operator, isTied ? "pair" : "apart", before && traced([], [before.row, row]));
      if (operator.kind === "sort") return row;
      if (!isTied) rank = 1 + (operator.isDense ? rank : index);
      return traced([BigInt(rank), ...row.values], [row]);
    });
  }
}
