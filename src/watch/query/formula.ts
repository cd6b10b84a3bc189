/** Where a path starts: at one of the query's variables, or at a value that the rules file holds. */
export interface Root {
  /** Its name in generated code. */
  readonly name: string;
  readonly isVariable: boolean;
  readonly value?: unknown;
}

/** A chain of field reads, such as `n.parent.children`. */
export interface Path {
  readonly root: Root;
  readonly fields: readonly string[];
}

export interface Equality {
  readonly kind: "equal";
  readonly left: Path;
  readonly right: Path;
}

export interface Membership {
  readonly kind: "member";
  readonly collection: Path;
  readonly member: Path;
}

/** A value that is worked out from the fields of one variable, such as `n.name.toLowerCase()`. */
export interface Key {
  readonly root: Root;
  readonly code: string;
}

export interface KeyEquality {
  readonly kind: "keys";
  readonly keys: readonly [Key, Key];
}

/** A condition with no `&&`, `||` or `!` at its top. */
export interface Atom {
  readonly kind: "atom";
  /** A JavaScript expression over the roots' names. */
  readonly code: string;
  readonly paths: readonly Path[];
  readonly memberships: readonly Membership[];
  /** Set if the whole atom is an equality or a membership, which an index can answer. */
  readonly join?: Equality | KeyEquality | Membership;
  /** Whether its reads are found by tracing it as it runs, in place of `paths` and `memberships`. */
  readonly isTraced?: boolean;
}

export type Formula =
  | Atom
  | { readonly kind: "not"; readonly part: Formula }
  | { readonly kind: "and" | "or"; readonly parts: readonly Formula[] };

/** More alternatives than this are not worth a plan each. */
const MAX_ALTERNATIVES = 32;

export function codeOf(formula: Formula): string {
  if (formula.kind === "atom") return `(${formula.code})`;
  if (formula.kind === "not") return `!${codeOf(formula.part)}`;
  return `(${formula.parts.map(codeOf).join(formula.kind === "and" ? " && " : " || ") || "true"})`;
}

export function atomsOf(formula: Formula): Atom[] {
  if (formula.kind === "atom") return [formula];
  return formula.kind === "not" ? atomsOf(formula.part) : formula.parts.flatMap(atomsOf);
}

/**
 * Lists of atoms, such that when the formula holds, so do all the atoms of one list. It is the disjunctive normal
 * form less the traced atoms, and gives `n.left === m || n.right === m` a join for each side.
 */
export function alternativesOf(formula: Formula, isNegated = false): Atom[][] {
  if (formula.kind === "not") return alternativesOf(formula.part, !isNegated);
  if (formula.kind === "atom") {
    if (formula.isTraced) return [[]];
    return [[isNegated ? { ...formula, code: `!(${formula.code})`, join: undefined } : formula]];
  }
  const parts = formula.parts.map((part) => alternativesOf(part, isNegated));
  if ((formula.kind === "or") !== isNegated) return parts.flat();
  return parts.reduce(
    (sofar, next) =>
      sofar.length * next.length > MAX_ALTERNATIVES ? sofar : sofar.flatMap((a) => next.map((b) => [...a, ...b])),
    [[]],
  );
}

const conjunctsOf = (formula: Formula): Formula[] =>
  formula.kind === "and" ? formula.parts.flatMap(conjunctsOf) : [formula];

/** Whether two variables can change places with no change to what the formula says, as in `a !== b && a.id === b.id`. */
export function isSymmetric(formula: Formula, a: Root, b: Root): boolean {
  const spelled = (rename: (name: string) => string): string[] =>
    conjunctsOf(formula).map((conjunct) => {
      const code = codeOf(conjunct).replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\$v\d+/g, rename);
      const atom = conjunct.kind === "not" ? conjunct.part : conjunct;
      const isEquality = atom.kind === "atom" && atom.join?.kind === "equal";
      return isEquality
        ? String(
            code
              .replace(/[() ]/g, "")
              .split(/([=!]+)/)
              .sort(),
          )
        : code;
    });
  const swapped = spelled((name) => (name === a.name ? b.name : name === b.name ? a.name : name));
  return String(swapped.sort()) === String(spelled((name) => name).sort());
}

/** Whether the formula may come to hold because something has left a collection. */
export function gainsByLoss(formula: Formula): boolean {
  if (formula.kind === "atom") return formula.memberships.some((membership) => membership !== formula.join);
  return formula.kind === "not"
    ? atomsOf(formula).some(({ memberships }) => memberships.length > 0)
    : formula.parts.some(gainsByLoss);
}

/** Code that reads a path, and gives undefined where the path breaks off. */
export const lenientRead = ({ root, fields }: Path): string =>
  root.name + fields.map((field) => `?.[${JSON.stringify(field)}]`).join("");

/** Code that reads a path. Where it breaks off, `$broken()` makes the condition false, far quicker than a throw. */
export const strictRead = ({ root, fields }: Path): string =>
  fields.reduce((code, field) => `(${code} ?? $broken())[${JSON.stringify(field)}]`, root.name);

export function membershipAtom(collection: Path, member: Path): Atom {
  const join: Membership = { kind: "member", collection, member };
  const code = `$collections.contains(${strictRead(collection)} ?? $broken(), ${strictRead(member)})`;
  return { kind: "atom", code, paths: [collection, member], memberships: [join], join };
}
