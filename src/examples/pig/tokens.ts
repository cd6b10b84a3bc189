import type { UserError } from "../../report/errors.js";
import type { Position } from "../graph/graph.js";
import type { ScriptText } from "./text.js";

export interface Token {
  readonly kind: "word" | "number" | "string" | "position" | "command" | "mark" | "end";
  readonly text: string;
  readonly start: number;
}

const KINDS = ["word", "number", "string", "position", "command"] as const;
const TOKEN =
  /([a-z_]\w*(?:::[a-z_]\w*)*)|((?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?(?:b[id]|[lf])?)|('(?:\\.|[^'\\\n])*')|(\$\d+)|(`[^`]*`)|[=!<>]=|\.\.|\S/giu;
const ESCAPES: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", b: "\b", f: "\f" };

export const unescaped = (text: string): string =>
  text.replace(/\\(?:u([\da-f]{4})|([tnrbf\\']))/gi, (_, code: string | undefined, mark: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[mark] ?? mark),
  );

/** A cursor over a script's tokens. Keywords are given in capitals, and match in any letter case. */
export class Tokens {
  readonly all: readonly Token[];
  index = 0;

  constructor(readonly script: ScriptText) {
    this.all = Array.from(script.expanded.matchAll(TOKEN), (match) => ({
      kind: KINDS.find((_, group) => match[group + 1] !== undefined) ?? "mark",
      text: match[0],
      start: match.index,
    }));
  }

  peek(ahead = 0): Token {
    return this.all[this.index + ahead] ?? { kind: "end", text: "", start: this.script.expanded.length };
  }

  next(): Token {
    this.index++;
    return this.peek(-1);
  }

  /** Whether the next tokens are these. */
  at(...texts: readonly string[]): boolean {
    return texts.every((text, ahead) => this.peek(ahead).text.toUpperCase() === text);
  }

  /** Passes over the next tokens if they are these. */
  accept(...texts: readonly string[]): boolean {
    const found = this.at(...texts);
    if (found) this.index += texts.length;
    return found;
  }

  /** Passes over the next token if it is one of these, and says which. */
  oneOf<Text extends string>(...texts: readonly Text[]): Text | undefined {
    return texts.find((text) => this.accept(text));
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.expected(/\w/.test(text) ? text : `"${text}"`);
  }

  take(kind: Token["kind"], what: string): Token {
    if (this.peek().kind !== kind) throw this.expected(what);
    return this.next();
  }

  string(what: string): string {
    return unescaped(this.take("string", `${what} in single quotes`).text.slice(1, -1));
  }

  /** A name with dots in it, such as a function's. */
  dottedName(what: string): string {
    const parts = [this.take("word", what).text];
    while (this.accept(".")) parts.push(this.take("word", what).text);
    return parts.join(".");
  }

  /** One or more items, with commas between. */
  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  /** Any number of items, and then the closing bracket. */
  listUntil<Item>(close: string, item: () => Item): Item[] {
    const items = this.at(close) ? [] : this.list(item);
    this.expect(close);
    return items;
  }

  /** Passes over the rest of a statement that has no bearing on the data, and gives its text. */
  skipStatement(): string {
    const first = this.peek();
    const { line } = this.position(this.peek(-1));
    while (this.peek().kind !== "end" && !this.at(";") && this.position(this.peek()).line === line) this.next();
    const text = this.textFrom(first);
    this.accept(";");
    return text;
  }

  /** Passes over advice on how to run an operator on a cluster, and over a comparator. */
  skipHints(): void {
    if (this.accept("USING")) this.peek().kind === "word" ? this.dottedName("a class") : this.next();
    if (this.accept("PARTITION", "BY")) this.dottedName("a class");
    if (this.accept("PARALLEL")) this.take("number", "a number");
  }

  /** The text from a token up to the cursor, on one line. */
  textFrom(first: Token): string {
    return this.script.expanded
      .slice(first.start, this.peek().start)
      .trim()
      .replace(/\s*\n\s*/g, " ");
  }

  position(token: Token): Position {
    return this.script.position(token.start);
  }

  error(token: Token, message: string): UserError {
    return this.script.errorAt(this.position(token), message);
  }

  expected(what: string): UserError {
    const token = this.peek();
    if (token.text === "'") return this.error(token, "this string has no closing quote");
    return this.error(
      token,
      `expected ${what}, but found ${token.kind === "end" ? "the end of the script" : `"${token.text}"`}`,
    );
  }
}
