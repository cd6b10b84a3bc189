// Pig's notation for types and schemas.
import type { Field, Schema, Type } from "../graph/types.js";
import { BOOLEAN, DATETIME, DOUBLE, INT, LONG, TEXT, untyped } from "../graph/types.js";
import type { Tokens } from "./tokens.js";

const SCALARS: Readonly<Record<string, Type>> = {
  INT,
  LONG,
  FLOAT: { kind: "float" },
  DOUBLE,
  BOOLEAN,
  CHARARRAY: TEXT,
  DATETIME,
  BIGINTEGER: LONG,
  BIGDECIMAL: DOUBLE,
};
const OTHERS = ["BYTEARRAY", "TUPLE", "BAG", "MAP"];

export const isTypeName = (word: string): boolean => [...Object.keys(SCALARS), ...OTHERS].includes(word.toUpperCase());

export const typeName = ({ kind }: Type): string =>
  kind === "text" ? "chararray" : kind === "untyped" ? "bytearray" : kind;

export function parseType(tokens: Tokens): Type {
  const word = tokens.oneOf(...Object.keys(SCALARS), ...OTHERS);
  const scalar = word && SCALARS[word];
  if (scalar) return scalar;
  if (word === "BYTEARRAY") return untyped();
  if (tokens.accept("(")) return { kind: "tuple", fields: tokens.listUntil(")", () => parseField(tokens)) };
  if (tokens.accept("{")) {
    const fields = tokens.listUntil("}", () => parseField(tokens));
    const only = fields.length === 1 ? fields[0]?.type : undefined;
    return { kind: "bag", fields: only?.kind === "tuple" ? only.fields : fields };
  }
  if (tokens.accept("["))
    return { kind: "map", of: tokens.listUntil("]", () => parseField(tokens))[0]?.type ?? untyped() };
  if (word === "MAP") return { kind: "map", of: untyped() };
  if (word) return { kind: word === "BAG" ? "bag" : "tuple", fields: [] };
  throw tokens.expected("a type, such as int, double or chararray");
}

/** A field, with whether its type was given. */
export function parseField(tokens: Tokens): Field & { readonly declared: boolean } {
  const { kind, text } = tokens.peek();
  const named = kind === "word" && (!isTypeName(text) || tokens.peek(1).text === ":");
  const name = named ? tokens.next().text : undefined;
  const declared = !named || tokens.accept(":");
  return { name, type: declared ? parseType(tokens) : untyped(), declared };
}

/** What follows AS: one field, or several in parentheses. */
export const parseFields = (tokens: Tokens): ReturnType<typeof parseField>[] =>
  tokens.accept("(") ? tokens.listUntil(")", () => parseField(tokens)) : [parseField(tokens)];

/** The fields as they are called after a JOIN, CROSS or FLATTEN. */
export const prefixed = (prefix: string | undefined, schema: Schema): Schema =>
  schema.map(({ name, type }) => ({ name: prefix && name ? `${prefix}::${name}` : name, type }));

/** The places of the fields that a name could mean. As in Pig, a prefix may be left off, or be one too many. */
export function placesOf(name: string, schema: Schema): number[] {
  const where = (fits: (other: string) => boolean): number[] =>
    schema.flatMap((field, index) => (field.name !== undefined && fits(field.name) ? [index] : []));
  const exact = where((other) => other === name || (other === "group" && name === "GROUP"));
  const [shortened, lengthened] = [
    where((other) => other.endsWith(`::${name}`)),
    where((other) => name.endsWith(`::${other}`)),
  ];
  return [exact, shortened].find((places) => places.length > 0) ?? lengthened;
}
