// Z3 is slow with strings, and most texts in a program are keys that are only compared. Those become numbers.
import type { Term } from "./terms.js";

/** Operators that pass a text on, or compare two, without looking inside. The empty one only carries notes. */
const BLIND = new Set([undefined, "", "=", "ite", "str.<"]);

const isUnknownText = ({ sort, value }: Term): boolean => sort === "String" && value === undefined;

/** Every term that a goal brings along, less its wishes for readable text, which any label meets. */
export function reachable(goal: Term): Set<Term> {
  const terms = new Set([goal]);
  for (const { args, notes: { fact, wishes = [], watched = [] } = {} } of terms) {
    const wished = wishes.flatMap(([rank, term]) => (rank === "readable" ? [] : [term]));
    for (const term of [...args, ...wished, ...watched, ...(fact ? [fact] : [])]) terms.add(term);
  }
  return terms;
}

/** The texts whose spelling matters nowhere: neither their own, nor that of any text which they may equal. */
export function labelsIn(terms: ReadonlySet<Term>): ReadonlySet<Term> {
  const links = new Map<Term, Term[]>();
  const spelled = new Set<Term>();
  for (const term of terms) {
    const texts = [term, ...term.args].filter(isUnknownText);
    for (const text of texts) {
      if (!BLIND.has(term.op)) spelled.add(text);
      (links.get(text) ?? links.set(text, []).get(text))?.push(...texts);
    }
  }
  for (const text of spelled) for (const other of links.get(text) ?? []) spelled.add(other);
  return new Set([...links.keys()].filter((text) => !spelled.has(text)));
}

/** Room between the numbers of two texts that a formula names. Z3 picks small numbers for what is free, and those stay clear. */
const GAP = 1_000_000n;
const STEMS = ["key", ..."abcdefghijklmnopqrstuvwxyzA"];

/** Numbers for texts, in the order of the texts. The empty text is 0, and no text is less. */
export class Codes {
  readonly #named: readonly string[];
  readonly #isOrdered: boolean;

  constructor(terms: ReadonlySet<Term>, labels: ReadonlySet<Term>) {
    const coded = [...terms].filter((term) => [term, ...term.args].some((each) => labels.has(each)));
    const texts = coded
      .flatMap(({ args }) => args.map(({ value }) => value))
      .filter((value) => typeof value === "string");
    this.#named = [...new Set(["", ...texts])].sort();
    this.#isOrdered = coded.some(({ op }) => op === "str.<");
  }

  codeOf(text: string): bigint {
    return GAP * BigInt(this.#named.indexOf(text));
  }

  /** A text for each of a model's numbers. Where order matters, a new one lies between its named neighbours. */
  textsOf(codes: readonly bigint[]): Map<bigint, string> {
    const named = new Map(this.#named.map((text, at) => [GAP * BigInt(at), text]));
    const free = [...new Set(codes)].filter((code) => !named.has(code)).sort((a, b) => Number(a - b));
    const numbers = free.map((_, at) => String(at + 1).padStart(String(free.length).length, "0"));
    const made = free.map((code, at): [bigint, string] => {
      const place = Math.min(Number(code / GAP), this.#named.length - 1);
      const [low = "", high = "\uffff"] = this.#isOrdered ? this.#named.slice(place) : [];
      // One that looks like a number would be taken for that number.
      const fits = (text: string): boolean =>
        low < text && text < high && !this.#named.includes(text) && Number.isNaN(Number(text));
      const stem = [...STEMS, `${low}a`, low, `${low}!`].find((each) => numbers.every((number) => fits(each + number)));
      return [code, `${stem ?? `${low} `}${numbers[at]}`];
    });
    return new Map([...named, ...made]);
  }
}
