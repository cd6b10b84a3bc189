// Reads a Pig Latin script into a graph, statement by statement.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../report/errors.js";
import { type Expression, type Graph, hostOf, type Operator, type Source } from "../graph/graph.js";
import { BOOLEAN, DOUBLE, type Field, LONG, type Schema, TEXT, type Type } from "../graph/types.js";
import type { UserFunctions } from "../user-functions.js";
import { call, constant } from "./build.js";
import { builtinCall } from "./builtins.js";
import { checked, Expressions, fieldAt, type Named } from "./expressions.js";
import { type Builder, type Draft, ONE_INPUT, oneInput, productOf, sortKeys, unnamedFields } from "./foreach.js";
import { formatOf } from "./loaders.js";
import { cube, type Input, keyed, union } from "./relations.js";
import { parseField, parseFields } from "./schemas.js";
import { type Macro, type Parameters, type Passage, ScriptText, unquoted } from "./text.js";
import { type Token, Tokens } from "./tokens.js";
import { comparison, logic, Mismatch, not } from "./typing.js";

export interface Setting {
  readonly parameters: Parameters;
  readonly functions: UserFunctions;
  /** How many fields a source's data has, if there is any. It is asked where a LOAD has no schema. */
  readonly widthOf: (source: Source, least: Schema) => Promise<number | undefined>;
  /** The file that an IMPORT names. */
  readonly imported: (path: string) => Passage;
}

const FILE_COMMANDS = ["FS", "SH", "RM", "RMF", "MKDIR", "CP", "MV", "LS", "CAT", "COPYFROMLOCAL", "COPYTOLOCAL"];
const IGNORED = [...FILE_COMMANDS, "SET", "DESCRIBE", "EXPLAIN", "ILLUSTRATE", "EXEC", "QUIT"];
const UNSUPPORTED = ["MAPREDUCE", "NATIVE", "RUN"];
const SEVERAL_INPUTS = ["GROUP", "COGROUP", "JOIN", "CROSS", "UNION"] as const;
const OPERATORS = [...ONE_INPUT, ...SEVERAL_INPUTS, "LOAD", "CUBE", "RANK", "SAMPLE", "STREAM"] as const;
/** No row is made up with more fields than this, whatever positions a script mentions. */
const WIDEST = 1000;

const LOCAL_ALIAS = /(?<![$\w])\w+(?=\s*=[^=]|\s+(IF|OTHERWISE)\b)/gi;

const bodyOf = ({ text, start, end }: Macro): string => text.slice(start, end);

/** The fields of a schema that is written in a string. */
function fieldsIn(path: string, text: string): Field[] {
  const tokens = new Tokens(new ScriptText({ path, text }, new Map()));
  return tokens.list(() => parseField(tokens));
}

class Script implements Builder {
  readonly graph: Operator[] = [];
  relations = new Map<string, Operator>();
  defaultWidth = 1;
  /** Those of the file or macro that is being read. */
  tokens!: Tokens;
  /** The functions that DEFINE has named, with the arguments that it gave them. */
  readonly #defined = new Map<string, { name: string; args: readonly string[] }>();
  readonly #macros = new Map<string, Macro>();
  readonly #expanding = new Set<Macro>();
  readonly #imported = new Set<string>();
  readonly #sources = new Map<string, Source>();
  readonly #stored = new Map<string, Schema>();

  constructor(private readonly setting: Setting) {}

  async read(text: ScriptText): Promise<void> {
    const outer = this.tokens;
    this.tokens = new Tokens(text);
    for (const [name, macro] of text.macros) this.#macros.set(name, macro);
    const bodies = Array.from(text.macros.values(), bodyOf);
    for (const [, position] of [text.expanded, ...bodies].join().matchAll(/'[^'\n]*'|`[^`]*`|\$(\d+)/g))
      this.defaultWidth = Math.max(this.defaultWidth, Math.min(WIDEST, 1 + Number(position ?? 0)));
    while (this.tokens.peek().kind !== "end") await this.#statement();
    this.tokens = outer;
  }

  add(draft: Draft, nested: boolean, written?: { alias: string; keyword: string; first: Token }): Operator {
    const { tokens } = this;
    const label = written && { ...written, text: tokens.textFrom(written.first), at: tokens.position(written.first) };
    const operator = { ...draft, nested, label };
    this.graph.push(operator);
    return operator;
  }

  callTo(written: string, args: readonly Named[]): Expression {
    const [{ functions }, name] = [this.setting, this.#defined.get(written)?.name ?? written];
    const declaredType = (schema: string): Type => {
      const fields = fieldsIn(`${name}.outputSchema`, schema);
      return fields.length === 1 ? (fields[0] as Field).type : { kind: "tuple", fields };
    };
    try {
      const own = functions.callTo(written, args, declaredType) ?? functions.callTo(name, args, declaredType);
      return own ?? builtinCall(name, args) ?? functions.unknownCall(written, args);
    } catch (error) {
      // Someone's own function may have the name of a built-in one, and other parameters.
      if (error instanceof Mismatch && /^(?!org\.apache\.pig\.builtin).*\./.test(name))
        return functions.unknownCall(written, args);
      throw error;
    }
  }

  async #statement(): Promise<void> {
    const { tokens } = this;
    const first = tokens.peek();
    if (tokens.accept(";") || (await this.#macroCall())) return;
    if (first.kind === "word" && tokens.peek(1).text === "=") {
      tokens.index += 2;
      const isAlias = tokens.peek(1).text === ";" && tokens.peek().kind === "word";
      const operator = isAlias ? (await this.#input()).operator : await this.#operator(first.text, first);
      this.relations.set(first.text, operator);
    } else if (tokens.oneOf(...IGNORED)) return void tokens.skipStatement();
    else if (tokens.accept("REGISTER")) return this.#register(first);
    else if (tokens.accept("IMPORT")) return this.#import(first);
    else if (tokens.accept("DEFINE")) this.#define();
    else if (tokens.accept("SPLIT")) await this.#split();
    else if (tokens.accept("ASSERT")) await this.#assert(first);
    else if (tokens.oneOf("STORE", "DUMP")) return this.#store(first);
    else throw this.#unexpected('a statement, such as "alias = LOAD …"');
    if (tokens.peek(-1).text !== "}" && tokens.peek().kind !== "end") tokens.expect(";");
  }

  #unexpected(wanted: string): UserError {
    const { tokens } = this;
    const token = tokens.peek();
    if (tokens.oneOf(...UNSUPPORTED)) return tokens.error(token, `${token.text.toUpperCase()} is not supported`);
    if (tokens.peek(1).text === "(") return tokens.error(token, `there is no macro "${token.text}"`);
    return tokens.expected(wanted);
  }

  /** Reads `x, y = name(a, 'b', 1)` or `name(a)`, if that comes next. The aliases of a macro's body are its own. */
  async #macroCall(): Promise<boolean> {
    const { tokens } = this;
    const targets: string[] = [];
    while (/^[,=]$/.test(tokens.peek(2 * targets.length + 1).text)) targets.push(tokens.peek(2 * targets.length).text);
    const name = tokens.peek(2 * targets.length);
    const macro = this.#macros.get(name.text);
    if (!macro || tokens.peek(2 * targets.length + 1).text !== "(") return false;
    tokens.index += 2 * targets.length + 2;
    const args = tokens.listUntil(")", () => (tokens.accept("-") ? "-" : "") + unquoted(tokens.next().text));
    const { parameters, results } = macro;
    const signature = `${name.text} takes (${parameters.join(", ")}) and returns ${results.join(", ") || "nothing"}`;
    if (args.length !== parameters.length || targets.length !== results.length) throw tokens.error(name, signature);
    if (this.#expanding.has(macro)) throw tokens.error(name, `the macro ${name.text} calls itself`);
    const given = [...args, ...targets];
    const values = [...parameters, ...results].map((parameter, at) => [parameter, given[at] ?? ""] as const);
    const aliases = [...args.filter((arg) => this.relations.has(arg)), ...targets];
    const clashing = bodyOf(macro)
      .match(LOCAL_ALIAS)
      ?.filter((local) => aliases.includes(local));
    const outer = new Map(this.relations);
    this.#expanding.add(macro);
    await this.read(new ScriptText(macro, new Map([...tokens.script.values, ...values]), clashing));
    this.#expanding.delete(macro);
    this.relations = new Map([...outer, ...[...this.relations].filter(([alias]) => targets.includes(alias))]);
    return true;
  }

  async #import(first: Token): Promise<void> {
    const { tokens } = this;
    const path = tokens.string("a path");
    if (this.#imported.has(path)) return;
    this.#imported.add(path);
    const file = checked(tokens, first, () => this.setting.imported(path));
    await this.read(new ScriptText(file, tokens.script.values));
  }

  async #register(first: Token): Promise<void> {
    const [, path = "", namespace] = /^('[^']*'|\S*).*?(?:\bAS\s+(\w+))?$/is.exec(this.tokens.skipStatement()) ?? [];
    try {
      // A jar or a Python file cannot be run. Its functions may come from --udf instead.
      if (/\.[cm]?js$/i.test(unquoted(path))) await this.setting.functions.register(unquoted(path), namespace);
    } catch (error) {
      throw error instanceof UserError ? this.tokens.error(first, error.message) : error;
    }
  }

  /** A streaming command is never run, so all that follows it is passed over. */
  #define(): void {
    const { tokens } = this;
    const alias = tokens.take("word", "a name").text;
    if (tokens.peek().kind !== "command") this.#defined.set(alias, this.#invocation());
    else while (!tokens.at(";") && tokens.peek().kind !== "end") tokens.next();
  }

  #invocation(): { name: string; args: readonly string[] } {
    const { tokens } = this;
    const name = tokens.dottedName("a function");
    const args = tokens.accept("(") ? tokens.listUntil(")", () => tokens.string("an argument")) : [];
    const defined = this.#defined.get(name);
    return { name: defined?.name ?? name, args: defined?.args.length ? defined.args : args };
  }

  async #store(first: Token): Promise<void> {
    const { tokens } = this;
    const { operator, name = "" } = await this.#input();
    if (tokens.accept("INTO")) this.#stored.set(tokens.string("a path"), operator.schema);
    if (tokens.accept("USING")) this.#invocation();
    tokens.skipHints();
    const written = { alias: name, keyword: first.text.toUpperCase(), first };
    this.add({ kind: "store", inputs: [operator], schema: operator.schema }, false, written);
  }

  async #assert(first: Token): Promise<void> {
    const { tokens } = this;
    const { operator: input, name = "" } = await this.#input();
    tokens.expect("BY");
    const test = new Expressions(this, input).condition();
    const message = constant(tokens.accept(",") ? tokens.string("a message") : name, TEXT);
    const condition = call("assert", BOOLEAN, test, message);
    const draft: Draft = { kind: "filter", condition, mustPass: true, inputs: [input], schema: input.schema };
    this.relations.set(name, this.add(draft, false, { alias: name, keyword: "ASSERT", first }));
  }

  async #input(): Promise<Input> {
    const { tokens } = this;
    if (tokens.accept("(")) {
      const isAlias = tokens.peek(1).text === ")";
      const input = isAlias ? await this.#input() : { operator: await this.#operator("(inline)", tokens.peek()) };
      tokens.expect(")");
      return input;
    }
    const latest = this.graph.findLast(({ kind }) => kind !== "store");
    if (latest && tokens.accept("@")) return { operator: latest, name: latest.label?.alias };
    const token = tokens.take("word", "an alias");
    const operator = this.relations.get(token.text);
    if (operator) return { operator, name: token.text };
    const known = this.relations.size > 0 ? `. The aliases so far are ${[...this.relations.keys()].join(", ")}` : "";
    throw tokens.error(token, `there is no alias "${token.text}"${known}`);
  }

  async #operator(alias: string, first: Token): Promise<Operator> {
    const keyword = this.tokens.oneOf(...OPERATORS);
    if (!keyword) throw this.#unexpected("an operator, such as LOAD, FILTER or FOREACH");
    const draft = await this.#draft(keyword, alias);
    this.tokens.skipHints();
    return this.add(draft, false, { alias, keyword, first });
  }

  async #draft(keyword: (typeof OPERATORS)[number], alias: string): Promise<Draft> {
    const { tokens } = this;
    if (keyword === "LOAD") return this.#load();
    if (keyword === "JOIN" || keyword === "GROUP" || keyword === "COGROUP")
      return keyed(this, keyword === "JOIN", () => this.#input());
    const byName = keyword === "UNION" && tokens.accept("ONSCHEMA");
    const side = await this.#input();
    const [sides, input] = [[side], side.operator];
    while ((keyword === "CROSS" || keyword === "UNION") && tokens.accept(",")) sides.push(await this.#input());
    const [inputs, { schema }] = [sides.map(({ operator }) => operator), input];
    switch (keyword) {
      case "CROSS":
        return { kind: "cross", ...productOf(sides) };
      case "UNION":
        return union(this, inputs, byName);
      case "CUBE":
        return cube(this, input);
      case "RANK": {
        const by = tokens.accept("BY") ? sortKeys(tokens, new Expressions(this, input)) : [];
        const rank = { name: `rank_${side.name}`, type: LONG };
        return { kind: "rank", by, isDense: tokens.accept("DENSE"), inputs, schema: [rank, ...schema] };
      }
      case "SAMPLE": {
        // Of what chance may do, the run takes the outcome that keeps every row.
        const condition = comparison(">", new Expressions(this, { schema: [] }).oneOf(DOUBLE), constant(0, DOUBLE));
        return { kind: "filter", condition, mustPass: true, inputs, schema };
      }
      case "STREAM":
        return this.#stream(input, alias);
      default:
        return oneInput(this, keyword, input);
    }
  }

  /** The command is a function from a row's fields to any number of rows. It has the name of its DEFINE, or of its result. */
  #stream(input: Operator, alias: string): Draft {
    const { tokens, setting } = this;
    tokens.expect("THROUGH");
    const command =
      tokens.peek().kind === "command" ? tokens.next() && `stream_${alias}` : tokens.take("word", "a command").text;
    const args = input.schema.map((_, at) => fieldAt(input.schema, at));
    const schema = tokens.accept("AS") ? parseFields(tokens) : unnamedFields(Math.max(this.defaultWidth, args.length));
    const type: Type = { kind: "bag", fields: schema };
    const found = setting.functions.callTo(command, args, () => type);
    const expression = { ...(found ?? setting.functions.unknownCall(command, args, "an array of rows")), type };
    return { kind: "project", outputs: [{ expression, spread: schema.length }], inputs: [input], schema };
  }

  async #load(): Promise<Draft> {
    const { tokens } = this;
    const path = tokens.string("a path");
    const token = tokens.peek(tokens.at("USING") ? 1 : -1);
    const { name, args } = tokens.accept("USING") ? this.#invocation() : { name: "PigStorage", args: [] };
    const asked: Source = { path, ...formatOf(name, args) };
    const source = this.#sources.get(path) ?? asked;
    // The rows of an unknown loader may as well be written for the other.
    if (!asked.unknownLoader && !isDeepStrictEqual({ ...source, unknownLoader: "" }, { ...asked, unknownLoader: "" }))
      throw tokens.error(token, `${path} is already loaded with another delimiter or loader`);
    this.#sources.set(path, source);
    const declared: Field[] = tokens.accept("AS") ? parseFields(tokens) : [];
    if (declared.length === 0 && source.isJson && args[0]) declared.push(...fieldsIn(`the schema of ${name}`, args[0]));
    // Such loaders find the schema that a STORE has left with the data.
    const findsSchema = source.isJson || source.unknownLoader || args[1]?.includes("-schema");
    const known = declared.length > 0 ? declared : findsSchema && this.#stored.get(path);
    const least = unnamedFields(this.defaultWidth);
    const schema = known || unnamedFields((await this.setting.widthOf(source, least)) ?? least.length);
    return { kind: "load", source, inputs: [], schema };
  }

  /** Each branch is a filter of its own. */
  async #split(): Promise<void> {
    const { tokens } = this;
    const { operator: input } = await this.#input();
    const { schema } = input;
    const conditions: Expression[] = [];
    const otherwise = (): Expression => {
      const any = logic("or", conditions);
      return tokens.accept("ALL") ? logic("or", [call("isNull", BOOLEAN, any), not(any)]) : not(any);
    };
    tokens.expect("INTO");
    tokens.list(() => {
      const first = tokens.take("word", "an alias");
      const last = conditions.length > 0 && tokens.accept("OTHERWISE");
      if (!last) tokens.expect("IF");
      const condition = last ? otherwise() : new Expressions(this, { schema }).condition();
      conditions.push(condition);
      const written = { alias: first.text, keyword: "SPLIT", first };
      this.relations.set(first.text, this.add({ kind: "filter", condition, inputs: [input], schema }, false, written));
    });
  }
}

export async function parsePig(path: string, text: string, setting: Setting): Promise<Graph> {
  const script = new Script(setting);
  await script.read(new ScriptText({ path, text }, setting.parameters));
  if (script.graph.length === 0) throw new UserError(`${path} has no LOAD, so there is nothing to find examples for`);
  // A nested operator that its block never uses would never run.
  return script.graph.filter((operator) => !hostOf(script.graph, operator).nested);
}
