// FOREACH, with its GENERATE clause and its nested block.
import type { Expression, Operator, Output, SortKey, Step } from "../graph/graph.js";
import { type Field, fieldsOf, isOpenType, LONG, type Schema, TEXT, type Type } from "../graph/types.js";
import { call } from "./build.js";
import { checked, Expressions, type Named, type Scope, type Surroundings } from "./expressions.js";
import { parseFields, prefixed } from "./schemas.js";
import type { Token, Tokens } from "./tokens.js";
import { castTo, isLoose, Mismatch } from "./typing.js";

/** An operator as a statement describes it, before it has a label. */
export type Draft = Step & { readonly inputs: readonly Operator[]; readonly schema: Schema };

export interface Builder extends Surroundings {
  /** How many fields to give what has no schema: enough for every position that the script mentions. */
  readonly defaultWidth: number;
  /** Adds an operator to the graph. With `written`, it is labelled with the text from `first` to the cursor. */
  add(draft: Draft, nested: boolean, written?: { alias: string; keyword: string; first: Token }): Operator;
}

interface Item {
  readonly output: Output;
  readonly fields: Schema;
}

type Declared = ReturnType<typeof parseFields>;

export const unnamedFields = (width: number, isOpen = false): Schema =>
  Array.from({ length: width }, () => ({ type: { kind: "untyped", isOpen } }));

/** The fields as AS renames them and, where it gives types, retypes them. */
const redeclared = (fields: Schema, declared: Declared): Field[] =>
  fields.map((field, index) => {
    const given = declared[index];
    const vague =
      given && "fields" in given.type && given.type.fields.length === 0 && given.type.kind === field.type.kind;
    return { name: given?.name ?? field.name, type: given?.declared && !vague ? given.type : field.type };
  });

function flattened(value: Named, declared: Declared, defaultWidth: number): Item {
  if (value.type.kind === "map") {
    const fields = [
      { name: "key", type: TEXT },
      { name: "value", type: value.type.of },
    ];
    return flattened({ ...call("entries", { kind: "bag", fields }, value), name: value.name }, declared, defaultWidth);
  }
  const kind = value.type.kind === "bag" ? "bag" : "tuple";
  const known = prefixed(value.name, fieldsOf(value.type));
  const own = known.length > 0 ? known : unnamedFields(declared.length || defaultWidth, isOpenType(value.type));
  if (declared.length > 0 && declared.length !== own.length) {
    throw new Mismatch(`FLATTEN gives ${own.length} fields here, but AS names ${declared.length}`);
  }
  const fields = redeclared(own, declared);
  // A function that does not say how many fields it gives is taken to give these.
  const open = known.length === 0 && value.kind === "call" && value.type.kind === kind;
  const sized: Expression = open ? { ...value, type: { kind, fields: own } } : value;
  return { output: { expression: castTo({ kind, fields }, sized), spread: fields.length }, fields };
}

function plain(value: Named, declared: Declared): Item {
  const [field] = redeclared([{ name: value.name, type: value.type }], declared) as [Field];
  return { output: { expression: castTo(field.type, value) }, fields: [field] };
}

function generateItems(script: Builder, expressions: Expressions): Item[] {
  const { tokens } = script;
  const first = tokens.peek();
  const flatten = tokens.accept("FLATTEN", "(");
  const values = expressions.several();
  if (flatten) tokens.expect(")");
  const declared = tokens.accept("AS") ? parseFields(tokens) : [];
  return checked(tokens, first, () => {
    const [value] = values;
    if (!value || values.length > 1) return values.map((each, index) => plain(each, declared.slice(index, index + 1)));
    const { type } = value;
    if (flatten && ("fields" in type || "of" in type || isOpenType(type) || (isLoose(type) && declared.length > 1))) {
      return [flattened(value, declared, script.defaultWidth)];
    }
    if (declared.length < 2) return [plain(value, declared)];
    const whole: Type = { kind: "tuple", fields: declared };
    return [plain(value, [{ name: value.name, type: whole, declared: true }])];
  });
}

function generate(script: Builder, input: Operator, scope: Scope): Draft {
  script.tokens.expect("GENERATE");
  const expressions = new Expressions(script, scope);
  const items = script.tokens.list(() => generateItems(script, expressions)).flat();
  const outputs = items.map(({ output }) => output);
  return { kind: "project", outputs, inputs: [input], schema: items.flatMap(({ fields }) => fields) };
}

export function sortKeys(tokens: Tokens, expressions: Expressions): SortKey[] {
  const keys = tokens.list(() => {
    const fields = expressions.several();
    const descending = tokens.oneOf("ASC", "DESC") === "DESC";
    return fields.map((expression) => ({ expression, descending }));
  });
  return keys.flat();
}

export const ONE_INPUT = ["FILTER", "DISTINCT", "ORDER", "LIMIT", "FOREACH"] as const;

/** The rest of an operator that can stand both in a script and, with an `outer` scope, in a block. */
export function oneInput(script: Builder, keyword: (typeof ONE_INPUT)[number], input: Operator, outer?: Scope): Draft {
  const { tokens } = script;
  const scope: Scope = { schema: input.schema, ...(outer && { outer }) };
  const expressions = new Expressions(script, scope);
  const same = { inputs: [input], schema: input.schema };
  switch (keyword) {
    case "FILTER":
      tokens.expect("BY");
      return { kind: "filter", condition: expressions.condition(), ...same };
    case "DISTINCT":
      return { kind: "distinct", ...same };
    case "ORDER":
      tokens.expect("BY");
      return { kind: "sort", by: sortKeys(tokens, expressions), ...same };
    case "LIMIT":
      if (tokens.at(";")) throw tokens.expected("a number of rows");
      return { kind: "limit", count: new Expressions(script, { ...scope, schema: [] }).oneOf(LONG), ...same };
    case "FOREACH":
      return !outer && tokens.accept("{") ? block(script, input) : generate(script, input, scope);
  }
}

export const productOf = (
  sides: readonly { operator: Operator; name?: string | undefined }[],
): Pick<Draft, "inputs" | "schema"> => ({
  inputs: sides.map(({ operator }) => operator),
  schema: sides.flatMap(({ operator, name }) => prefixed(name, operator.schema)),
});

function block(script: Builder, input: Operator): Draft {
  const { tokens } = script;
  const aliases = new Map<string, Named>();
  const scope: Scope = { schema: input.schema, aliases };
  const expressions = new Expressions(script, scope);
  const rows = (): { operator: Operator; name?: string | undefined } => {
    const bag = expressions.oneOf({ kind: "bag", fields: [] });
    if (bag.kind === "nested") return bag;
    const [known, origin] = [fieldsOf(bag.type), bag.kind === "call" ? bag.args[0] : undefined];
    const schema = known.length > 0 ? known : unnamedFields(script.defaultWidth, origin && isOpenType(origin.type));
    return { operator: script.add({ kind: "unnest", bag, inputs: [], schema }, true), name: bag.name };
  };

  while (!tokens.at("GENERATE")) {
    const first = tokens.take("word", "an alias or GENERATE");
    const name = first.text;
    tokens.expect("=");
    const keyword = tokens.oneOf(...ONE_INPUT, "CROSS");
    if (keyword) {
      const draft: Draft =
        keyword === "CROSS"
          ? { kind: "cross", ...productOf(tokens.list(rows)) }
          : oneInput(script, keyword, rows().operator, scope);
      tokens.skipHints();
      const operator = script.add(draft, true, { alias: name, keyword, first });
      aliases.set(name, { kind: "nested", type: { kind: "bag", fields: operator.schema }, operator, name });
    } else aliases.set(name, { ...expressions.one(), name });
    tokens.expect(";");
  }
  const draft = generate(script, input, scope);
  tokens.accept(";");
  tokens.expect("}");
  return draft;
}
