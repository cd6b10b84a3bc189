import { read } from "../graph/cast.js";
import type { Expression, Operator } from "../graph/graph.js";
import type { Schema, Type } from "../graph/types.js";
import { BOOLEAN, DOUBLE, fieldsOf, INT, isOpenType, LONG, TEXT, typeAt } from "../graph/types.js";
import { call, constant, member, NULL } from "./build.js";
import { asMap, builtinCall, itemType } from "./builtins.js";
import { isTypeName, parseType, placesOf } from "./schemas.js";
import type { Token, Tokens } from "./tokens.js";
import { arithmetic, castTo, comparison, logic, Mismatch, needing, not, numeric, unified } from "./typing.js";

/** An expression with the name that GENERATE would give it. */
export type Named = Expression & { readonly name?: string | undefined };

export interface Scope {
  readonly schema: Schema;
  /** Within a nested operator, the scope of its block. */
  readonly outer?: Scope;
  /** What a block has defined so far. */
  readonly aliases?: ReadonlyMap<string, Named>;
}

/** What expressions need from the script around them. */
export interface Surroundings {
  readonly tokens: Tokens;
  readonly relations: ReadonlyMap<string, Operator>;
  callTo(name: string, args: readonly Named[]): Expression;
}

const ARITHMETIC = { "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder" } as const;
const WORDED_COMPARISONS = { EQ: "==", NEQ: "!=", LT: "<", LTE: "<=", GT: ">", GTE: ">=" } as const;
const MOST_NESTING = 200;

export const fieldAt = (schema: Schema, index: number, inner = false): Named => ({
  kind: "field",
  type: typeAt(schema, index),
  name: schema[index]?.name,
  index,
  inner,
});

/** Several expressions as a tuple, and one as itself. */
export function together(items: readonly Named[]): Named {
  const fields = items.map(({ name, type }) => ({ name, type }));
  return items.length === 1 ? (items[0] as Named) : call("tuple", { kind: "tuple", fields }, ...items);
}

/** Runs `build`, and reports a mismatch of types at a token. */
export function checked<Result>(tokens: Tokens, token: Token, build: () => Result): Result {
  try {
    return build();
  } catch (error) {
    throw error instanceof Mismatch ? tokens.error(token, error.message) : error;
  }
}

/** Reads the expressions of one scope, resolving names and types as it goes. */
export class Expressions {
  readonly #tokens: Tokens;
  #depth = 0;

  constructor(
    private readonly script: Surroundings,
    private readonly scope: Scope,
  ) {
    this.#tokens = script.tokens;
  }

  one(): Named {
    const first = this.#tokens.peek();
    if (++this.#depth > MOST_NESTING) throw this.#tokens.error(first, `expressions nest at most ${MOST_NESTING} deep`);
    const expression = checked(this.#tokens, first, () => this.#choice(first));
    this.#depth--;
    return expression;
  }

  condition(): Expression {
    return this.oneOf(BOOLEAN);
  }

  oneOf(type: Type): Named {
    return checked(this.#tokens, this.#tokens.peek(), () => needing(type, this.one()));
  }

  /** An expression, or the fields that `*` or `first .. last` stands for. */
  several(): Named[] {
    const tokens = this.#tokens;
    const { schema, outer } = this.scope;
    const all = schema.map((_, index) => fieldAt(schema, index, outer !== undefined));
    if (tokens.accept("*")) return all;
    if (!tokens.at("..") && tokens.peek(1).text !== "..") return [this.one()];
    const first = tokens.at("..") ? 0 : this.#place(schema);
    tokens.expect("..");
    const closed =
      ["word", "position"].includes(tokens.peek().kind) && !["AS", "ASC", "DESC"].some((word) => tokens.at(word));
    return all.slice(first, closed ? this.#place(schema) + 1 : undefined);
  }

  #choice(first: Token): Named {
    const test = this.#chain("or", () => this.#chain("and", () => this.#negation()));
    if (!this.#tokens.accept("?")) return test;
    const ifTrue = this.one();
    this.#tokens.expect(":");
    return this.#choose(first, [test], [ifTrue, this.one()]);
  }

  #choose(first: Token, tests: readonly Expression[], branches: readonly Expression[]): Named {
    const results = unified(branches);
    const { type } = results[0] as Expression;
    const at = this.#tokens.position(first);
    return { kind: "choice", type, tests: tests.map((test) => needing(BOOLEAN, test)), results, at };
  }

  #chain(name: "and" | "or", operand: () => Named): Named {
    const operands = [operand()];
    while (this.#tokens.accept(name.toUpperCase())) operands.push(operand());
    return logic(name, operands);
  }

  #negation(): Named {
    return this.#tokens.accept("NOT") ? not(this.#negation()) : this.#comparison();
  }

  #comparison(): Named {
    const tokens = this.#tokens;
    const left = this.#sum();
    const token = tokens.peek();
    return checked(tokens, token, () => {
      const worded = Object.entries(WORDED_COMPARISONS).find(([word]) => tokens.accept(word))?.[1];
      const mark = worded ?? tokens.oneOf(...Object.values(WORDED_COMPARISONS));
      if (mark) return comparison(mark, left, this.#sum());
      if (tokens.at("=")) throw tokens.error(token, 'equality is written "=="');
      if (tokens.at("NOT")) throw tokens.error(token, 'NOT goes before the whole condition, as in "NOT x IN (1, 2)"');
      if (tokens.accept("MATCHES")) return builtinCall("MATCHES", [left, this.#sum()]) as Expression;
      if (tokens.accept("IS", "NULL")) return call("isNull", BOOLEAN, left);
      if (tokens.accept("IS", "NOT", "NULL")) return not(call("isNull", BOOLEAN, left));
      const tests = tokens.accept("IN", "(") && tokens.listUntil(")", () => comparison("==", left, this.one()));
      return tests ? logic("or", tests) : left;
    });
  }

  #sum(): Named {
    return this.#operations(["+", "-"], () => this.#operations(["*", "/", "%"], () => this.#unary()));
  }

  #operations(marks: readonly (keyof typeof ARITHMETIC)[], operand: () => Named): Named {
    let left = operand();
    for (let mark = this.#tokens.oneOf(...marks); mark; mark = this.#tokens.oneOf(...marks)) {
      const name = ARITHMETIC[mark];
      left = checked(this.#tokens, this.#tokens.peek(-1), () => arithmetic(name, left, operand()));
    }
    return left;
  }

  #unary(): Named {
    const tokens = this.#tokens;
    if (tokens.accept("+")) return this.#unary();
    if (tokens.accept("-")) {
      if (tokens.peek().kind === "number") return this.#number("-");
      return arithmetic("subtract", constant(0, INT), numeric(this.#unary()));
    }
    const { text: word } = tokens.peek(1);
    if (tokens.at("(") && isTypeName(word) && placesOf(word, this.scope.schema).length === 0) {
      tokens.next();
      const type = parseType(tokens);
      tokens.expect(")");
      const operand = this.#unary();
      const result = castTo(type, operand);
      return result === operand ? operand : { ...result, name: operand.name };
    }
    let value = this.#primary();
    for (let mark = tokens.oneOf(".", "#"); mark; mark = tokens.oneOf(".", "#")) {
      value = checked(tokens, tokens.peek(-1), () => (mark === "." ? this.#part(value) : this.#lookup(value)));
    }
    return value;
  }

  #lookup(operand: Expression): Named {
    const map = asMap(operand);
    return call("lookup", itemType(map), map, castTo(TEXT, this.#primary()));
  }

  #part(whole: Named): Named {
    const tokens = this.#tokens;
    if (isOpenType(whole.type)) {
      const names = tokens.accept("(") ? tokens.listUntil(")", () => tokens.next()) : [tokens.next()];
      return { ...whole, name: names[0]?.text };
    }
    const container = whole.type.kind === "bag" ? whole : needing({ kind: "tuple", fields: [] }, whole);
    const schema = fieldsOf(container.type);
    const places = tokens.accept("(") ? tokens.listUntil(")", () => this.#place(schema)) : [this.#place(schema)];
    const fields = places.map((index) => ({ name: schema[index]?.name, type: typeAt(schema, index) }));
    const indices = places.map((index) => constant(index, INT));
    if (container.type.kind === "bag")
      return { ...call("columns", { kind: "bag", fields }, container, ...indices), name: whole.name };
    return together(fields.map(({ name, type }, at) => ({ ...member(container, places[at] ?? 0, type), name })));
  }

  /** Reads a field's name or position. Where a schema is not known, any position will do. */
  #place(schema: Schema): number {
    const tokens = this.#tokens;
    const token = tokens.peek().kind === "position" ? tokens.next() : tokens.take("word", "a field");
    const places = token.kind === "position" ? [Number(token.text.slice(1))] : placesOf(token.text, schema);
    // Only an unknown function could say what its fields are called.
    const open = schema.findIndex(({ name, type }) => name === undefined && isOpenType(type));
    const [place = open < 0 ? undefined : open] = places;
    const names = schema.map(({ name }, index) => name ?? `$${index}`);
    if (places.length > 1)
      throw tokens.error(token, `"${token.text}" could be ${places.map((at) => names[at]).join(" or ")}`);
    if (place !== undefined && (place < schema.length || schema.length === 0)) return place;
    const known = names.length > 0 ? `The fields are ${names.join(", ")}` : "The fields here have no names";
    const hint =
      token.kind === "word" && schema.length > 0 && !schema.some(({ name }) => name) ? ". Name them with AS" : "";
    throw tokens.error(token, `there is no field "${token.text}". ${known}${hint}`);
  }

  #number(sign = ""): Named {
    const token = this.#tokens.next();
    const text = sign + token.text.replace(/(b[id]|[lf])$/i, "");
    const whole: readonly Type[] = /[li]$/i.test(token.text) ? [LONG] : [INT, LONG];
    const types: readonly Type[] = /f$/i.test(token.text)
      ? [{ kind: "float" }]
      : /[.ed]/i.test(token.text)
        ? [DOUBLE]
        : whole;
    const type = types.find((candidate) => Number.isFinite(Number(read(text, candidate) ?? Number.NaN)));
    if (!type) throw this.#tokens.error(token, "this number is too large");
    return constant(read(text, type), type);
  }

  #primary(): Named {
    const tokens = this.#tokens;
    const token = tokens.peek();
    if (token.kind === "number") return this.#number();
    if (token.kind === "string") return constant(tokens.string("text"), TEXT);
    if (tokens.accept("NULL")) return NULL;
    if (tokens.oneOf("TRUE", "FALSE")) return constant(token.text.length === 4, BOOLEAN);
    if (tokens.accept("CASE")) return this.#case(token);
    const items = tokens.accept("{") && tokens.listUntil("}", () => this.several());
    if (items) return builtinCall("TOBAG", items.flat()) as Expression;
    if (tokens.accept("["))
      return builtinCall("TOMAP", tokens.listUntil("]", () => this.#mapItem()).flat()) as Expression;
    if (tokens.accept("(")) return together(tokens.listUntil(")", () => this.several()).flat());
    if (token.kind !== "word" && token.kind !== "position") throw tokens.expected("an expression");
    let ahead = 1;
    while (tokens.peek(ahead).text === "." && tokens.peek(ahead + 1).kind === "word") ahead += 2;
    if (tokens.peek(ahead).text !== "(") return this.#reference(this.scope);
    const name = tokens.dottedName("a function");
    tokens.expect("(");
    const args = tokens.listUntil(")", () => this.several()).flat();
    return checked(tokens, token, () => this.script.callTo(name, args));
  }

  #mapItem(): Named[] {
    const key = this.#primary();
    return this.#tokens.accept("#") ? [key, this.one()] : [key];
  }

  #case(first: Token): Named {
    const tokens = this.#tokens;
    const subject = tokens.at("WHEN") ? undefined : this.one();
    const [tests, results]: [Expression[], Expression[]] = [[], []];
    do {
      tokens.expect("WHEN");
      tests.push(subject ? comparison("==", subject, this.one()) : this.one());
      tokens.expect("THEN");
      results.push(this.one());
    } while (tokens.at("WHEN"));
    results.push(tokens.accept("ELSE") ? this.one() : NULL);
    tokens.expect("END");
    return this.#choose(first, tests, results);
  }

  /** A name is a block's alias, else a field of the nearest scope that has it, else a relation of one row. */
  #reference(scope: Scope): Named {
    const tokens = this.#tokens;
    const { kind, text } = tokens.peek();
    const alias = scope.aliases?.get(text);
    if (alias) {
      tokens.next();
      return alias;
    }
    const here = kind === "position" || placesOf(text, scope.schema).length > 0;
    if (!here && scope.outer) return this.#reference(scope.outer);
    const operator = here || tokens.peek(1).text !== "." ? undefined : this.script.relations.get(text);
    if (!operator) {
      const owner = here ? scope : this.scope;
      return fieldAt(owner.schema, this.#place(owner.schema), owner.outer !== undefined);
    }
    tokens.next();
    return { kind: "scalar", type: { kind: "tuple", fields: operator.schema }, operator };
  }
}
