// C++ as tokens with paired brackets. That much can be read of any file, however large, and whatever a parser makes of it.
import { firstEndingAfter, type Span } from "../../src/text/spans.js";

/** Tokens by their indexes, from `from` up to but not including `to`. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

const OPERATOR = String.raw`operator\s*(?:\(\s*\)|\[\s*\]|(?:new|delete|co_await)\b(?:\s*\[\s*\])?|""\s*\w+|->\*?|<=>|<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|[~,])`;
const TOKEN = new RegExp(
  [
    String.raw`(\/\*[\s\S]*?\*\/|\/\/.*|#(?<=^[ \t\xef\xbb\xbf]*#)(?:.*\\\r?\n)*.*)`,
    String.raw`(?:u8|[uUL])?(?:R"([^(\s]{0,16})\([\s\S]*?\)\2"|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')\w*`,
    String.raw`\.?\d(?:[eEpP][-+]|'?\w|\.(?!\.))*`,
    OPERATOR,
    String.raw`[\w$\x80-\uffff]+`,
    // `>>` is two tokens, since it may close two lists.
    String.raw`\.\.\.|::|->\*?|<=>|<<=?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=|\S`,
  ].join("|"),
  "gm",
);

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

export const TYPE_KEYWORDS =
  words(`auto bool char char8_t char16_t char32_t double float int long short signed unsigned void
  wchar_t __int128 _Complex __complex__`);
export const CLASS_KEYS = words("class struct union enum");
/** With the brackets after them they are no declarator, so the search for a declared name passes over them. */
export const BRACKETED_KEYWORDS =
  words(`__attribute__ __attribute __declspec alignas asm __asm __asm__ decltype __decltype typeof
  __typeof __typeof__ __underlying_type _Atomic noexcept throw explicit static_assert _Static_assert sizeof alignof`);
const KEYWORDS = new Set([
  ...TYPE_KEYWORDS,
  ...CLASS_KEYS,
  ...BRACKETED_KEYWORDS,
  ...words(`break case catch co_await co_return co_yield concept const const_cast consteval constexpr constinit continue default
  delete do dynamic_cast else export extern false final for friend goto if inline mutable namespace new nullptr operator override
  private protected public register reinterpret_cast requires return static static_cast switch template this thread_local true
  try typedef typeid typename using virtual volatile while __extension__ __inline __inline__ __restrict __restrict__ __thread`),
]);

/** Whether a token is an identifier, or the name of an operator. */
export const isName = (word: string): boolean =>
  /^[A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*$|^operator/.test(word) && !KEYWORDS.has(word);

const CLOSERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };
const NONE = -1;

export class Tokens {
  readonly words: string[] = [];
  /** Comments, directives and line markers, which are no tokens. */
  readonly trivia: Span[] = [];
  /** The names that are declared as concepts. */
  readonly concepts = new Set<string>();
  readonly #starts: number[] = [];
  readonly #partners: Int32Array;

  constructor(
    readonly text: string,
    private readonly files: readonly Span[],
  ) {
    for (const { start, end } of files) {
      const part = text.slice(start, end);
      TOKEN.lastIndex = 0;
      for (let match = TOKEN.exec(part); match; match = TOKEN.exec(part)) {
        if (match[1] !== undefined) this.trivia.push({ start: start + match.index, end: start + TOKEN.lastIndex });
        else {
          this.words.push(match[0]);
          this.#starts.push(start + match.index);
        }
      }
    }
    this.#partners = new Int32Array(this.words.length).fill(NONE);
    this.#pair();
  }

  /** Which `<` opens a list is a guess: one after a name that is a class's, or that has it attached somewhere. */
  #pair(): void {
    const templates = new Set(["template", "]"]);
    this.words.forEach((word, index) => {
      const isAttached = this.at(index + 1) === "<" && this.end(index) === this.start(index + 1);
      if (word.endsWith("_cast") || ((isAttached || CLASS_KEYS.has(this.at(index - 1))) && isName(word)))
        templates.add(word);
      if (word === "concept") this.concepts.add(this.at(index + 1));
    });
    const open: number[] = [];
    const top = (): string => this.at(open.at(-1) ?? NONE);
    const close = (index: number): void => {
      const opener = open.pop() as number;
      this.#partners[opener] = index;
      this.#partners[index] = opener;
    };
    this.words.forEach((word, index) => {
      if (word.length > 1) return;
      if ("([{".includes(word) || (word === "<" && templates.has(this.at(index - 1)))) open.push(index);
      else if (word === ">" && top() === "<") close(index);
      else if (word === ";" || word in CLOSERS) {
        // A brace outweighs the other brackets, so one that is never closed spoils no more than its block.
        while (top() === "<" || (word === "}" && open.length > 0 && top() !== "{")) open.pop();
        if (top() === CLOSERS[word]) close(index);
      }
    });
  }

  get all(): Range {
    return { from: 0, to: this.words.length };
  }

  at(index: number): string {
    return this.words[index] ?? "";
  }

  start(index: number): number {
    return this.#starts[index] ?? this.text.length;
  }

  end(index: number): number {
    return this.start(index) + this.at(index).length;
  }

  fileEndAt(position: number): number {
    return this.files[firstEndingAfter(this.files, position)]?.end ?? this.text.length;
  }

  /** The first token that starts at or after a position. */
  indexAt(position: number): number {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.start(middle) >= position) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Whether a token is that bracket, and has a partner. */
  opens(index: number, bracket: "(" | "[" | "{" | "<"): boolean {
    return this.at(index) === bracket && this.after(index) > index + 1;
  }

  /** The token after this one, or after its partner. */
  after(index: number): number {
    return Math.max(index, this.#partners[index] ?? NONE) + 1;
  }

  /** The token before this one, or that token's partner if it is a closing bracket. */
  before(index: number): number {
    const partner = this.#partners[index - 1] ?? NONE;
    return partner !== NONE && partner < index - 1 ? partner : index - 1;
  }

  /** A token, or an opening bracket with all up to its partner. */
  group(index: number): Range {
    return { from: index, to: this.after(index) };
  }

  inside(opener: number): Range {
    return { from: opener + 1, to: Math.max(opener + 1, this.after(opener) - 1) };
  }

  /** The tokens of a range that lie in none of its brackets, the opening ones included. */
  outer({ from, to }: Range): number[] {
    const indexes: number[] = [];
    for (let index = from; index < to; index = this.after(index)) indexes.push(index);
    return indexes;
  }

  /** The first of the outer tokens that is one of some words. */
  find({ from, to }: Range, ...sought: readonly string[]): number | undefined {
    for (let index = from; index < to; index = this.after(index)) if (sought.includes(this.at(index))) return index;
    return undefined;
  }

  /** The tokens of a range, at any depth, that match. */
  filter({ from, to }: Range, matches: (word: string, index: number) => boolean): number[] {
    const indexes: number[] = [];
    for (let index = from; index < to; index++) if (matches(this.at(index), index)) indexes.push(index);
    return indexes;
  }

  /** The parts of a range that commas separate. */
  split(range: Range): Range[] {
    if (range.from >= range.to) return [];
    const commas = this.outer(range).filter((index) => this.at(index) === ",");
    return [range.from - 1, ...commas].map((comma, index) => ({ from: comma + 1, to: commas[index] ?? range.to }));
  }

  /** The items of a list in brackets. */
  items(opener: number | undefined): Range[] {
    return opener === undefined ? [] : this.split(this.inside(opener));
  }

  span({ from, to }: Range): Span {
    return {
      start: this.start(from),
      end: to > from ? this.end(Math.min(to, this.words.length) - 1) : this.start(from),
    };
  }

  textOf(range: Range | undefined): string {
    const { start, end } = range ? this.span(range) : { start: 0, end: 0 };
    return this.text.slice(start, end);
  }
}

export const tokensOf = (text: string): Tokens => new Tokens(text, [{ start: 0, end: text.length }]);
export const single = (index: number): Range => ({ from: index, to: index + 1 });
export const isIn = (index: number, { from, to }: Range): boolean => from <= index && index < to;
