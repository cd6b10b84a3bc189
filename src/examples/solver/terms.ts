// Formulas for the solver. What is constant folds away as it is built, so real rows cost the solver little.
export type Sort = "Bool" | "Int" | "Real" | "String" | "RegLan";
export type Atom = boolean | bigint | number | string;

/** What a model should have if it can, most important first. */
export const RANKS = ["small", "absent", "tame", "known", "real", "readable", "typical"] as const;
export type Wish = readonly [rank: (typeof RANKS)[number], term: Term];

/** What comes along with a term, and so reaches the solver only if the term does. */
export interface Notes {
  readonly fact?: Term;
  readonly wishes?: readonly Wish[];
  /** Terms to read from the model, besides the variables. */
  readonly watched?: readonly Term[];
}

export interface Term {
  readonly sort: Sort;
  /** As SMT-LIB spells it. A variable has none. */
  readonly op?: string;
  readonly args: readonly Term[];
  /** The value of a literal. */
  readonly value?: Atom;
  readonly notes?: Notes;
}

export class TooLarge extends Error {}

/** Z3 gets nowhere with a formula of more terms, and building one can take all the memory. */
const MOST_TERMS = 300_000;
let termsLeft = Infinity;

/** Builds one formula, or gives nothing if it grows too large. */
export function bounded<Formula>(build: () => Formula): Formula | undefined {
  termsLeft = MOST_TERMS;
  try {
    return build();
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  } finally {
    termsLeft = Infinity;
  }
}

function compound(sort: Sort, op: string, args: readonly Term[]): Term {
  if (--termsLeft < 0) throw new TooLarge();
  return { sort, op, args };
}

export const apply = (sort: Sort, op: string, ...args: readonly Term[]): Term => compound(sort, op, args);
export const literal = (sort: Sort, op: string, value: Atom): Term => ({ sort, op, args: [], value });

export const TRUE = literal("Bool", "true", true);
export const FALSE = literal("Bool", "false", false);
export const bool = (value: boolean): Term => (value ? TRUE : FALSE);
export const text = (value: string): Term =>
  literal("String", `"${value.replace(/[^ !#-[\]-~]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`)}"`, value);

export function variable(sort: Sort, notesOn?: (self: Term) => Notes): Term {
  const self: { sort: Sort; args: Term[]; notes?: Notes } = { sort, args: [] };
  if (notesOn) self.notes = notesOn(self);
  return self;
}

/** The same term, with notes. */
export const noted = (term: Term, notes: Notes): Term => ({ sort: term.sort, op: "", args: [term], notes });

export const not = (term: Term): Term =>
  term.value !== undefined
    ? bool(!term.value)
    : term.op === "not"
      ? (term.args[0] as Term)
      : apply("Bool", "not", term);

function junction(op: string, neutral: Term, terms: readonly Term[]): Term {
  const args = [...new Set(terms)].filter((term) => term !== neutral);
  if (args.includes(not(neutral))) return not(neutral);
  return args.length > 1 ? compound("Bool", op, args) : (args[0] ?? neutral);
}

export const all = (terms: readonly Term[]): Term => junction("and", TRUE, terms);
export const any = (terms: readonly Term[]): Term => junction("or", FALSE, terms);
export const and = (...terms: readonly Term[]): Term => all(terms);
export const or = (...terms: readonly Term[]): Term => any(terms);
export const implies = (a: Term, b: Term): Term => or(not(a), b);

export const areLiterals = (a: Term, b: Term): boolean => a.value !== undefined && b.value !== undefined;

export function ite(test: Term, a: Term, b: Term): Term {
  if (test === FALSE) return b;
  return test === TRUE || a === b || (areLiterals(a, b) && a.value === b.value) ? a : apply(a.sort, "ite", test, a, b);
}

export const equal = (a: Term, b: Term): Term =>
  a === b || areLiterals(a, b) ? bool(a.value === b.value) : apply("Bool", "=", a, b);
