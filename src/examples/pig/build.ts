import { FUNCTIONS, type FunctionName } from "../graph/functions.js";
import type { Expression } from "../graph/graph.js";
import { INT, type Type } from "../graph/types.js";
import type { Value } from "../graph/values.js";

export const NULL: Expression = { kind: "constant", type: { kind: "null" }, value: null };
export const constant = (value: Value, type: Type): Expression => ({ kind: "constant", type, value });

export const call = (name: FunctionName, type: Type, ...args: readonly Expression[]): Expression => ({
  kind: "call",
  type,
  callee: FUNCTIONS[name],
  args,
});

export const member = (tuple: Expression, index: number, type: Type): Expression =>
  call("member", type, tuple, constant(index, INT));

export const tupleOf = (items: readonly Expression[]): Expression =>
  call("tuple", { kind: "tuple", fields: items.map(({ type }) => ({ type })) }, ...items);
