// What is wrong with a draft, as far as its own tree and names can tell.
import type { Draft } from "./draft.js";
import type { Binding } from "./names.js";
import { ERROR, MISSING, type Node } from "./tree.js";

export interface Flaws {
  readonly kinds: ReadonlySet<string>;
  /** How many nodes the parser could not make sense of. */
  readonly errors: number;
}

const SYNTAX_ERROR = "syntax error";
/** Other kinds of name, such as fields, are looked up by types that no tree knows. */
const LOOKED_UP_BY_SCOPE = new Set(["variable", "type", "label"]);
const BRACKETS = ["()", "[]", "{}"];

const isMisparsed = ({ type }: Node): boolean => type === ERROR || type === MISSING;

function isUndeclared({ name, kind, declarations, uses: [use] }: Binding, draft: Draft): boolean {
  if (!use || declarations.length > 0 || !LOOKED_UP_BY_SCOPE.has(kind)) return false;
  return draft.languageOf(use)?.builtIns?.test(name) !== true;
}

/** A parser that misreads valid code still finds its brackets paired, so this tells real damage from a misreading. */
function unpairedBrackets({ text }: Draft, errors: readonly Node[]): string[] {
  const loose = errors.flatMap((error) =>
    error.type === MISSING ? [] : error.children.map(({ start, end }) => (end - start === 1 ? text[start] : "")),
  );
  const tally = (mark: string | undefined): number => loose.filter((each) => each === mark).length;
  return BRACKETS.filter(([opener, closer]) => tally(opener) !== tally(closer)).map((pair) => `unpaired ${pair}`);
}

/** Each undeclared name is a kind of its own: `window` may stay so, and a variable may not become so. */
export function flawsOf(draft: Draft, declaredElsewhere: readonly string[] = []): Flaws {
  const { faultyNodes, names, sources, settings } = draft;
  const errors = faultyNodes.filter(isMisparsed);
  const kinds = [
    ...faultyNodes.map((node) => (isMisparsed(node) ? SYNTAX_ERROR : `misplaced ${node.type}`)),
    ...unpairedBrackets(draft, errors),
    ...names.bindings
      .filter((binding) => isUndeclared(binding, draft) && !declaredElsewhere.includes(binding.name))
      .map(({ name }) => `undeclared ${name}`),
    ...sources.flatMap((source) => settings.languages.get(source.language ?? "")?.flawsIn?.(source) ?? []),
  ];
  return { kinds: new Set(kinds), errors: errors.length };
}
