// What a program's text suggests about its data: the keys that it looks up, its constants, and likely values.
import { cast } from "../graph/cast.js";
import { builtinOf } from "../graph/functions.js";
import { expressionsOf, type Graph } from "../graph/graph.js";
import { type Field, isNumber, LONG, type Schema, type Type } from "../graph/types.js";
import { Bag, type Row, type Value } from "../graph/values.js";
import { textMatching } from "./regex.js";

const DAY = 86_400_000;
const FIRST_DATE = Date.UTC(2020, 0, 0);

export class Vocabulary {
  readonly keys: readonly string[];
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
  /** Enough fields for a tuple whose schema is not known. */
  readonly width: number;
  /** The untyped columns that it reads as numbers anywhere. */
  readonly numeric = new Set<Type>();
  /** The type that the program first reads each untyped column as. */
  readonly #readings = new Map<Type, Type>();

  constructor(graph: Graph) {
    const parts = graph.flatMap(expressionsOf);
    const calls = parts.filter((part) => part.kind === "call");
    const constantsOf = (name: string): Value[] =>
      calls
        .filter((call) => builtinOf(call) === name)
        .flatMap(({ args }) => args.flatMap((arg) => (arg.kind === "constant" ? [arg.value] : [])));
    const constants = [
      ...parts.flatMap((part) => (part.kind === "constant" ? [part.value] : [])),
      ...calls.flatMap(({ callee }) => callee.userLiterals ?? []),
    ];
    const written = constants.filter((value) => typeof value === "string");
    this.keys = [...new Set(constantsOf("lookup").map(String))];
    this.width =
      1 +
      Math.max(1, ...[...constantsOf("member"), ...constantsOf("columns")].map(Number).filter((index) => index < 100));
    this.texts = [...new Set([...written.flatMap((text) => textMatching(text) ?? []), ...written])];
    this.numbers = [
      ...new Set(constants.filter((value) => ["number", "bigint"].includes(typeof value)).map(Number)),
    ].sort((a, b) => a - b);
    for (const call of calls.toReversed()) {
      const from = call.args[0]?.type;
      if (from?.kind !== "untyped" || builtinOf(call) !== "cast") continue;
      this.#readings.set(from, call.type);
      if (isNumber(call.type)) this.numeric.add(from);
    }
  }

  /** The fields that a tuple or bag is taken to have. */
  fieldsFor(fields: Schema): Schema {
    return fields.length > 0 ? fields : Array.from({ length: this.width }, () => ({ type: { kind: "untyped" } }));
  }

  /** The nth plain value for a field. */
  plain({ name, type }: Field, n: number): Value {
    const row = (fields: Schema): Row => this.fieldsFor(fields).map((field) => this.plain(field, n));
    switch (type.kind) {
      case "tuple":
        return row(type.fields);
      case "bag":
        return new Bag([row(type.fields)]);
      case "map":
        return new Map(
          (this.keys.length > 0 ? this.keys : ["key"]).map((key) => [key, this.plain({ name: key, type: type.of }, n)]),
        );
      case "datetime":
        return FIRST_DATE + n * DAY;
      case "text":
      case "untyped": {
        const reading = this.#readings.get(type);
        return reading
          ? cast(this.plain({ name, type: reading }, n), reading, type)
          : `${name?.replace(/\W/g, "") || "v"}${n}`;
      }
      default:
        return cast(BigInt(n), LONG, type);
    }
  }
}
