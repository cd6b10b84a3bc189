// What depends on functions that have no stand-in. A run takes their results for null, which must prove nothing.
import { builtinOf } from "./functions.js";
import { type Callable, type Expression, type Graph, inputOf, type Operator } from "./graph.js";

/** The unknown functions behind a value. For a bag or a relation, `own` is for which rows it has, and `parts` for their fields. */
export interface Doubt {
  readonly own: readonly Callable[];
  readonly parts: readonly Doubt[];
}

/** The fields of the row that an expression is evaluated on, and of a nested operator's row. */
interface Frame {
  readonly row: Doubt;
  readonly inner?: Doubt;
}

const SURE: Doubt = { own: [], parts: [] };
const ownOf = (...doubts: readonly Doubt[]): Callable[] => [...new Set(doubts.flatMap(({ own }) => own))];
const partOf = ({ parts }: Doubt, index: number): Doubt => parts[index] ?? SURE;
/** In doubt as a whole, wherever any part of these is. */
export const merged = (...doubts: readonly Doubt[]): Doubt => ({
  own: ownOf(...doubts, ...doubts.map(({ parts }) => (parts.length > 0 ? merged(...parts) : SURE))),
  parts: [],
});

export class Doubts {
  /** Calls whose results are unknown, and choices whose branches are. */
  readonly expressions = new Map<Expression, readonly Callable[]>();
  /** `own` and `parts` of each operator's rows; and the functions behind its keys, and behind whether it has any row. */
  readonly operators = new Map<Operator, Doubt & { readonly keys: Doubt; readonly emptiness: Doubt }>();

  constructor(graph: Graph) {
    for (const operator of graph) if (!operator.nested) this.of(operator);
  }

  of(operator: Operator, outer?: Frame): Doubt & { readonly keys: Doubt; readonly emptiness: Doubt } {
    const known = this.operators.get(operator);
    if (known) return known;
    const inputs = operator.inputs.map((input) => this.of(input, outer));
    const [input] = inputs;
    const on = (expression: Expression, row: Doubt = input ?? SURE): Doubt =>
      this.#value(expression, outer ? { ...outer, inner: row } : { row }, SURE);
    let [parts, keys, cause] = [inputs.flatMap((each) => each.parts), SURE, SURE];
    if ("keys" in operator) keys = merged(...operator.keys.map((key, side) => on(key, inputs[side])));
    if ("by" in operator) keys = merged(...operator.by.map(({ expression }) => on(expression)));
    if (operator.kind === "distinct") keys = merged(...parts);
    if (operator.kind === "filter") cause = merged(on(operator.condition));
    if (operator.kind === "join" || (operator.kind === "group" && inputs.length > 1)) cause = keys;
    if (operator.kind === "group") parts = [keys, ...inputs];
    if (operator.kind === "rank") parts = [keys, ...parts];
    if (operator.kind === "union")
      parts = operator.schema.map((_, at) => merged(...inputs.map((each) => partOf(each, at))));
    if (operator.kind === "limit") {
      cause = merged(on(operator.count));
      if (inputOf(operator).kind === "sort" && input?.keys.own.length) parts = operator.schema.map(() => input.keys);
    }
    if (operator.kind === "unnest") {
      const bag = on(operator.bag);
      [parts, cause] = [[...bag.parts], { own: ownOf(bag, outer?.row ?? SURE), parts: [] }];
    }
    if (operator.kind === "project") {
      parts = operator.outputs.flatMap(({ expression, spread }) => {
        const value = on(expression);
        if (spread === undefined) return value;
        cause = { own: ownOf(cause, value, input ?? SURE), parts: [] };
        return Array.from({ length: spread }, (_, at) => partOf(value, at));
      });
    }
    const own = ownOf(cause, ...inputs, operator.kind === "group" || operator.kind === "distinct" ? keys : SURE);
    const isNeverEmptied = input && inputs.length === 1 && operator.kind !== "filter" && cause.own.length === 0;
    const result = { own, parts, keys, emptiness: isNeverEmptied ? input.emptiness : { own, parts: [] } };
    this.operators.set(operator, result);
    return result;
  }

  /** `guard` is for whether the expression is evaluated at all. */
  #value(expression: Expression, frame: Frame, guard: Doubt): Doubt {
    if (expression.kind === "constant") return SURE;
    if (expression.kind === "field") return partOf((expression.inner && frame.inner) || frame.row, expression.index);
    if ("operator" in expression)
      return this.of(expression.operator, { row: { ...frame.row, own: ownOf(frame.row, guard) } });
    const whole = (...doubts: readonly Doubt[]): Doubt => {
      const { own } = merged(...doubts);
      if (own.length > 0) this.expressions.set(expression, own);
      return { own, parts: [] };
    };
    if (expression.kind === "choice") {
      const tests = whole(guard, ...expression.tests.map((test) => this.#value(test, frame, guard)));
      return merged(tests, ...expression.results.map((result) => this.#value(result, frame, tests)));
    }
    const args = expression.args.map((arg) => this.#value(arg, frame, guard));
    const [first = SURE] = args;
    const picked = expression.args
      .slice(1)
      .map((place) => partOf(first, place.kind === "constant" ? Number(place.value) : 0));
    switch (builtinOf(expression)) {
      case "tuple":
        return { own: [], parts: args };
      case "columns":
        return { own: first.own, parts: picked };
      case "member":
        return { own: ownOf(first, ...picked), parts: picked[0]?.parts ?? [] };
      case "size":
        return whole({ own: first.own, parts: [] });
      case "count":
        return whole({ own: first.own, parts: first.parts.slice(0, 1) });
      case "cast":
        return "fields" in expression.type ? first : whole(first);
      default:
        return whole({ own: expression.callee.stub ? [expression.callee] : [], parts: args });
    }
  }
}
