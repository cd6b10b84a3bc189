// The operators that put several inputs, or several rows, together.
import type { Expression, Operator } from "../graph/graph.js";
import { BOOLEAN, type Field, type Schema, TEXT, untyped } from "../graph/types.js";
import { call, constant, NULL, tupleOf } from "./build.js";
import { builtinCall } from "./builtins.js";
import { checked, Expressions, fieldAt, type Named, together } from "./expressions.js";
import { type Builder, type Draft, productOf } from "./foreach.js";
import { castTo, sameType, unified, wider } from "./typing.js";

/** An input, with the name that the statement calls it by. */
export interface Input {
  readonly operator: Operator;
  readonly name?: string | undefined;
}

/** CUBE doubles the rows with each dimension. */
const MOST_GROUPINGS = 1024;

function groupOf(sides: readonly Input[], keys: readonly Expression[], required: readonly boolean[]): Draft {
  const bags = sides.map(
    ({ operator, name = operator.label?.alias }): Field => ({ name, type: { kind: "bag", fields: operator.schema } }),
  );
  const schema = [{ name: "group", type: (keys[0] as Expression).type }, ...bags];
  return { kind: "group", keys, required, inputs: sides.map(({ operator }) => operator), schema };
}

/** JOIN, GROUP or COGROUP. */
export async function keyed(script: Builder, isJoin: boolean, input: () => Promise<Input>): Promise<Draft> {
  const { tokens } = script;
  const first = tokens.peek(-1);
  const sides: (Input & { key: Expression; manner: string | undefined })[] = [];
  do {
    const side = await input();
    const all = !isJoin && tokens.accept("ALL");
    if (!all) tokens.expect("BY");
    const key = all ? constant("all", TEXT) : together(new Expressions(script, side.operator).several());
    sides.push({ ...side, key, manner: isJoin ? tokens.oneOf("LEFT", "RIGHT", "FULL") : tokens.oneOf("INNER") });
    tokens.accept("OUTER");
  } while (tokens.accept(","));
  const keys = checked(tokens, first, () => unified(sides.map(({ key }) => key)));
  const isInner = sides.map(({ manner }) => manner === "INNER" || sides.length === 1);
  if (!isJoin) return groupOf(sides, keys, isInner);
  const outer = sides.find(({ manner }) => manner)?.manner;
  if (sides.length < 2 || (outer && sides.length > 2))
    throw tokens.error(first, `${outer ? "an outer JOIN takes two" : "a JOIN takes two or more"} inputs`);
  const required = outer ? [outer === "LEFT", outer === "RIGHT"] : sides.map(() => true);
  return { kind: "join", keys, required, ...productOf(sides) };
}

/** An input whose fields are not those of the union goes through a projection first. */
export function union(script: Builder, inputs: readonly Operator[], byName: boolean): Draft {
  const columns = new Map<string | number, Field>();
  const keyOf = ({ name }: Field, index: number): string | number =>
    byName ? (name?.replace(/.*::/, "") ?? index) : index;
  for (const [index, field] of inputs.flatMap(({ schema }) => [...schema.entries()])) {
    const { name, type } = columns.get(keyOf(field, index)) ?? field;
    columns.set(keyOf(field, index), { name, type: wider(type, field.type) ?? untyped() });
  }
  const schema: Schema = [...columns.values()];
  const aligned = inputs.map((input) => {
    const places = [...columns.keys()].map((key) => input.schema.findIndex((field, at) => keyOf(field, at) === key));
    const fits = schema.every(({ type }, at) => places[at] === at && sameType(type, input.schema[at]?.type ?? type));
    const outputs = schema.map(({ type }, index) => {
      const place = places[index] ?? -1;
      return { expression: castTo(type, place < 0 ? NULL : fieldAt(input.schema, place)) };
    });
    return fits ? input : script.add({ kind: "project", outputs, inputs: [input], schema }, false);
  });
  return { kind: "union", inputs: aligned, schema };
}

/** As in Pig, each row is copied for each grouping, with nulls for the dimensions left out, and the copies are grouped. */
export function cube(script: Builder, input: Operator): Draft {
  const { tokens } = script;
  tokens.expect("BY");
  const dimensions: Named[] = [];
  let groupings: (readonly Named[])[] = [[]];
  do {
    const [first, isRollup] = [tokens.peek(), tokens.accept("ROLLUP")];
    if (!isRollup) tokens.expect("CUBE");
    tokens.expect("(");
    const own = tokens.listUntil(")", () => new Expressions(script, input).several()).flat();
    if (groupings.length * (isRollup ? own.length + 1 : 2 ** own.length) > MOST_GROUPINGS)
      throw tokens.error(first, `a CUBE may have up to ${MOST_GROUPINGS} groupings`);
    const subsets = isRollup
      ? [...own.map((_, at) => own.slice(0, own.length - at)), []]
      : own.reduce<Named[][]>((sets, next) => sets.flatMap((set) => [[...set, next], set]), [[]]);
    groupings = groupings.flatMap((grouping) => subsets.map((subset) => [...grouping, ...subset]));
    dimensions.push(...own);
  } while (tokens.accept(","));
  // Null stands for "all", so Pig calls a text that was null to begin with "unknown".
  const labelled = (value: Named): Expression => {
    if (value.type.kind !== "text" && value.type.kind !== "untyped") return value;
    const [tests, at] = [[call("isNull", BOOLEAN, value)], tokens.position(tokens.peek())];
    return { kind: "choice", type: value.type, tests, results: [constant("unknown", value.type), value], at };
  };
  const copies = groupings.map((kept) =>
    tupleOf(dimensions.map((each) => (kept.includes(each) ? labelled(each) : constant(null, each.type)))),
  );
  const others = input.schema
    .map((_, at) => fieldAt(input.schema, at))
    .filter((_, at) => !dimensions.some((each) => each.kind === "field" && each.index === at));
  const outputs = [
    { expression: builtinCall("TOBAG", copies) as Expression, spread: dimensions.length },
    ...others.map((expression) => ({ expression })),
  ];
  const schema = [...dimensions, ...others].map(({ name, type }) => ({ name, type }));
  const operator = script.add({ kind: "project", outputs, inputs: [input], schema }, false);
  return groupOf([{ operator, name: "cube" }], [together(dimensions.map((_, at) => fieldAt(schema, at)))], [true]);
}
