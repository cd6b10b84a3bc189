// Terms as SMT-LIB text, and the solver's values back.
import { Codes, labelsIn, reachable } from "./labels.js";
import { spelledOrder } from "./order.js";
import { type Atom, RANKS, type Sort, type Term } from "./terms.js";

/** The values of a formula's variables and watched terms. It has none for a term that the formula does not use. */
export type Model = (term: Term) => Atom | undefined;

export interface Script {
  /** Declares everything, and asserts the goal with its facts. */
  readonly text: string;
  readonly size: number;
  /** The names that switch the wishes on, most important first. */
  readonly wishes: readonly string[];
  readonly questions: string;
  modelOf(answers: string): Model;
}

/** Each wish that cannot be met costs a check. In a large formula, looks are not worth that. */
const MOST_LOOKS = 200;

function atomOf(answer: string, sort: Sort): Atom {
  if (sort === "Bool") return answer === "true";
  if (sort === "String") {
    const unescaped = (_: string, code: string | undefined): string =>
      code ? String.fromCodePoint(Number.parseInt(code, 16)) : '"';
    return answer.slice(1, -1).replace(/""|\\u\{([\da-f]+)\}/g, unescaped);
  }
  const digits = answer.replace(/[()?\s]/g, "");
  return sort === "Int" ? BigInt(/^-?\d+$/.test(digits) ? digits : 0) : Number(digits) || 0;
}

export function scriptOf(goal: Term): Script {
  const names = new Map<Term, string>();
  const lines: string[] = [];
  const asked = new Set<Term>();
  const withNotes: Term[] = [];
  const terms = reachable(goal);
  const labels = labelsIn(terms);
  const codes = new Codes(terms, labels);

  const define = (term: Term): string => {
    const { op, args } = term;
    const sort = labels.has(term) ? "Int" : term.sort;
    const isCoded = [term, ...args].some((each) => labels.has(each));
    if (isCoded && op === "str.in_re") return "true";
    if (!isCoded && op === "str.<") return nameOf(spelledOrder(...(args as [Term, Term])));
    const parts = args
      .map((arg) => (isCoded && typeof arg.value === "string" ? codes.codeOf(arg.value) : names.get(arg)))
      .join(" ");

    if (op !== undefined && (op === "" || args.length === 0)) return op || parts;
    const formula = `(${op === "str.<" ? "<" : op} ${parts})`;
    if (sort === "RegLan") return formula;
    const name = `t${names.size}`;
    if (op === undefined) asked.add(term);
    if (op === undefined) lines.push(`(declare-const ${name} ${sort})${isCoded ? `(assert (>= ${name} 0))` : ""}`);
    else lines.push(`(define-fun ${name} () ${sort} ${formula})`);
    return name;
  };
  // A chain of terms can be deeper than the call stack.
  const nameOf = (root: Term): string => {
    const stack = [root];
    for (let term = stack.at(-1); term; term = stack.at(-1)) {
      const waiting = names.has(term) ? [] : term.args.filter((arg) => !names.has(arg));
      for (const arg of waiting) stack.push(arg);
      if (waiting.length > 0) continue;
      stack.pop();
      if (names.has(term)) continue;
      names.set(term, define(term));
      if (term.notes) withNotes.push(term);
    }
    return names.get(root) as string;
  };

  lines.push(`(assert ${nameOf(goal)})`);
  const wishes = RANKS.map((): string[] => []);
  for (const { notes = {} } of withNotes) {
    if (notes.fact) lines.push(`(assert ${nameOf(notes.fact)})`);
    for (const [rank, term] of notes.wishes ?? []) wishes[RANKS.indexOf(rank)]?.push(nameOf(term));
    for (const term of notes.watched ?? []) if (nameOf(term) && term.value === undefined) asked.add(term);
  }
  const [needs, looks] = [
    wishes.slice(0, RANKS.indexOf("readable")).flat(),
    wishes.slice(RANKS.indexOf("readable")).flat(),
  ];
  const kept = looks.length > MOST_LOOKS ? needs : [...needs, ...looks];
  for (const [index, name] of kept.entries())
    lines.push(`(declare-const w${index} Bool)(assert (=> w${index} ${name}))`);
  return {
    text: lines.join("\n"),
    size: names.size,
    wishes: kept.map((_, index) => `w${index}`),
    questions: Array.from(asked, (term) => `(eval ${names.get(term)} :completion true)`).join(""),
    modelOf(answers) {
      const rows = answers.split("\n");
      const atoms = Array.from(
        asked,
        (term, at) => [term, atomOf(rows[at] ?? "", labels.has(term) ? "Int" : term.sort)] as const,
      );
      const texts = codes.textsOf(atoms.flatMap(([term, atom]) => (labels.has(term) ? (atom as bigint) : [])));
      const values = new Map(atoms.map(([term, atom]) => [term, labels.has(term) ? texts.get(atom as bigint) : atom]));
      const model: Model = (term) =>
        term.value ?? values.get(term) ?? (term.op === "" ? model(term.args[0] as Term) : undefined);
      return model;
    },
  };
}
