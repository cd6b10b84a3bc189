// The types of fields and expressions.

export type NumberKind = "int" | "long" | "float" | "double";

/**
 * An `untyped` value is text that each use reads in its own way. Each untyped column has a type object of its own,
 * which follows the column through the graph, so that its uses can be traced back to it.
 */
export type Type =
  | { readonly kind: NumberKind | "boolean" | "text" | "datetime" | "null" }
  /** One that `isOpen` comes from an unknown function, and may have any fields. */
  | { readonly kind: "untyped"; readonly isOpen?: boolean }
  | { readonly kind: "tuple" | "bag"; readonly fields: Schema }
  | { readonly kind: "map"; readonly of: Type };

export interface Field {
  readonly name?: string | undefined;
  readonly type: Type;
}
export type Schema = readonly Field[];

export const INT: Type = { kind: "int" };
export const LONG: Type = { kind: "long" };
export const DOUBLE: Type = { kind: "double" };
export const BOOLEAN: Type = { kind: "boolean" };
export const TEXT: Type = { kind: "text" };
export const DATETIME: Type = { kind: "datetime" };
export const untyped = (): Type => ({ kind: "untyped" });

/** From narrowest to widest. */
export const NUMBER_KINDS: readonly string[] = ["int", "long", "float", "double"];
export const isNumber = (type: Type): boolean => NUMBER_KINDS.includes(type.kind);
export const isWhole = (type: Type): boolean => type.kind === "int" || type.kind === "long";
export const isOpenType = (type: Type): boolean => type.kind === "untyped" && type.isOpen === true;
export const fieldsOf = (type: Type): Schema => ("fields" in type ? type.fields : []);
export const typeAt = (schema: Schema, index: number): Type => schema[index]?.type ?? untyped();
