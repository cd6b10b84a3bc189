// Pig's rules for the types of expressions. Every conversion that they imply becomes a cast in the graph.
import { cast } from "../graph/cast.js";
import type { FunctionName } from "../graph/functions.js";
import type { Expression } from "../graph/graph.js";
import { BOOLEAN, DOUBLE, fieldsOf, INT, isNumber, NUMBER_KINDS, type Type } from "../graph/types.js";
import { call, constant } from "./build.js";
import { typeName } from "./schemas.js";

/** A fault in an expression, which the parser reports at the place that it was reading. */
export class Mismatch extends Error {}

/** A type that takes on whatever type its context has. */
export const isLoose = ({ kind }: Type): boolean => kind === "untyped" || kind === "null";
const isComplex = (type: Type): boolean => "fields" in type || "of" in type;

export function sameType(a: Type, b: Type): boolean {
  if (a.kind === "map" && b.kind === "map") return sameType(a.of, b.of);
  const [these, those] = [fieldsOf(a), fieldsOf(b)];
  return (
    a.kind === b.kind &&
    these.length === those.length &&
    these.every(({ type }, at) => sameType(type, those[at]?.type ?? type))
  );
}

export function castTo(type: Type, expression: Expression): Expression {
  const from = expression.type;
  if (sameType(from, type)) return expression;
  if (!isLoose(from) && !isLoose(type) && (isComplex(from) || isComplex(type)) && from.kind !== type.kind) {
    throw new Mismatch(`${typeName(from)} cannot be cast to ${typeName(type)}`);
  }
  return expression.kind === "constant"
    ? constant(cast(expression.value, from, type), type)
    : call("cast", type, expression);
}

/** The type that values of two types meet in, if there is one. */
export function wider(a: Type, b: Type): Type | undefined {
  if (isLoose(a) || isLoose(b)) return b.kind === "null" || (isLoose(b) && a.kind !== "null") || !isLoose(a) ? a : b;
  if (isNumber(a) && isNumber(b)) return NUMBER_KINDS.indexOf(a.kind) < NUMBER_KINDS.indexOf(b.kind) ? b : a;
  if (a.kind !== b.kind) return undefined;
  if (!("fields" in a && "fields" in b)) return a;
  if (a.fields.length === 0 || b.fields.length === 0) return a.fields.length > 0 ? a : b;
  if (a.fields.length !== b.fields.length) return undefined;
  const fields = a.fields.flatMap(({ name, type }, at) => {
    const other = b.fields[at];
    const both = other && wider(type, other.type);
    return both ? [{ name: name ?? other.name, type: both }] : [];
  });
  return fields.length === a.fields.length ? { kind: a.kind, fields } : undefined;
}

export const commonType = (types: readonly Type[]): Type =>
  types.reduce((a, b) => {
    const type = wider(a, b);
    if (!type) throw new Mismatch(`${typeName(a)} and ${typeName(b)} do not go together here. Cast one of them`);
    return type;
  });

export function unified(expressions: readonly Expression[]): Expression[] {
  const type = commonType(expressions.map(({ type }) => type));
  return expressions.map((expression) => castTo(type, expression));
}

/** An expression where a certain type is needed. Only what is untyped, or a narrower number, is converted. */
export function needing(type: Type, expression: Expression): Expression {
  const from = expression.type;
  if (from.kind === type.kind) return expression;
  if (isLoose(from) || (isNumber(from) && isNumber(type))) return castTo(type, expression);
  throw new Mismatch(`expected ${typeName(type)}, but this is ${typeName(from)}`);
}

/** A number of its own type, or else a double. */
export const numeric = (expression: Expression): Expression =>
  isNumber(expression.type) ? expression : needing(DOUBLE, expression);

export function arithmetic(name: FunctionName, a: Expression, b: Expression): Expression {
  const common = commonType([a.type, b.type]);
  if (!isNumber(common) && !isLoose(common))
    throw new Mismatch(`arithmetic needs numbers, but this is ${typeName(common)}`);
  const type = isNumber(common) ? common : name === "remainder" ? INT : DOUBLE;
  return call(name, type, castTo(type, a), castTo(type, b));
}

export const not = (operand: Expression): Expression => call("not", BOOLEAN, needing(BOOLEAN, operand));

export const logic = (name: "and" | "or", operands: readonly Expression[]): Expression =>
  operands.length === 1
    ? (operands[0] as Expression)
    : call(name, BOOLEAN, ...operands.map((operand) => needing(BOOLEAN, operand)));

export function comparison(mark: string, a: Expression, b: Expression): Expression {
  if (mark === "!=") return not(comparison("==", a, b));
  const operands = unified([a, b]);
  if (mark === "==") return call("equal", BOOLEAN, ...operands);
  const complex = operands.find(({ type }) => isComplex(type));
  if (complex) throw new Mismatch(`a ${complex.type.kind} has no order`);
  return call(
    mark.endsWith("=") ? "atMost" : "less",
    BOOLEAN,
    ...(mark.startsWith(">") ? operands.reverse() : operands),
  );
}
