// Puts arguments in the place of parameters, and expands packs.
import type { Splice } from "../../src/text/edit.js";
import { dropping, spelled, writing } from "./edits.js";
import { isSelected, type Parameter, qualifierOf } from "./forms.js";
import { isIn, isName, type Range, single, type Tokens } from "./tokens.js";

/** The text that each parameter stands for. A pack stands for a list. */
export type Arguments = ReadonlyMap<string, string | readonly string[]>;

/** A pattern with its `...`. */
interface Expansion extends Range {
  readonly pattern: Range;
  /** What joins the copies. */
  readonly joiner: string;
  /** The name that it declares, as in `T... name`. */
  readonly declared?: number;
}

const ENDS_ITEM = /^(?:[,(<[{:;]|)$/;
const FOLDS = /^(?:[,+*|^]|&&|\|\||<<|[=!]=)$/;

function expansionAt(tokens: Tokens, dots: number): Expansion | undefined {
  const [before, after] = [tokens.at(dots - 1), tokens.at(dots + 1)];
  if (before === "sizeof" || before === "class" || before === "typename") return undefined;
  const startOf = (end: number): number => {
    let from = end;
    while (!ENDS_ITEM.test(tokens.at(from - 1))) from = tokens.before(from);
    return from;
  };
  if (FOLDS.test(after) && (before === "(" || before === after)) {
    const to = tokens.find({ from: dots, to: tokens.words.length }, ")") ?? dots;
    return { from: dots, to, pattern: { from: dots + 2, to }, joiner: ` ${after} ` };
  }
  // `T&&...` is a list of references, and `(a && ...)` a fold, which has a space by convention.
  const isFold = FOLDS.test(before) && after === ")" && (before === "," || tokens.end(dots - 1) < tokens.start(dots));
  const end = isFold ? dots - 1 : dots;
  const [from, declared] = [startOf(end), !isFold && isName(after) ? dots + 1 : undefined];
  return {
    from,
    to: (declared ?? dots) + 1,
    pattern: { from, to: end },
    joiner: isFold ? ` ${before} ` : ", ",
    declared,
  };
}

const isFree = (tokens: Tokens, index: number): boolean =>
  qualifierOf(tokens, index) === undefined && !(isSelected(tokens, index) && tokens.at(index - 1) !== "->");

function expanded(tokens: Tokens, expansion: Expansion, packs: readonly string[], values: Arguments): Splice[] {
  const { from, to, pattern, joiner, declared } = expansion;
  const copies = (values.get(packs[0] as string) as readonly string[]).map((_, turn) => {
    const elements = packs.map((name): [string, string] => [
      name,
      (values.get(name) as readonly string[])[turn] ?? "int",
    ]);
    const text = substituted(tokens, pattern, new Map([...values, ...elements]));
    return declared === undefined ? text : `${text} ${tokens.at(declared)}${turn || ""}`;
  });
  if (copies.length > 0 || joiner !== ", ") return [writing(tokens, expansion, copies.join(joiner) || "1")];
  if (tokens.at(from - 1) === "," || tokens.at(from - 1) === ":") return dropping(tokens, { from: from - 1, to });
  return dropping(tokens, { from, to: tokens.at(to) === "," ? to + 1 : to });
}

/** The splices that put the arguments into a range. */
export function substitution(tokens: Tokens, range: Range, given: Arguments): Splice[] {
  const values = new Map(given);
  const isPack = (word: string): boolean => Array.isArray(values.get(word));
  const expansions = tokens.filter(range, (word) => word === "...").flatMap((dots) => expansionAt(tokens, dots) ?? []);
  const splices: Splice[] = [];
  const done: Range[] = [];
  for (const expansion of expansions.filter(({ from }) => from >= range.from)) {
    const isOwn = (index: number): boolean =>
      tokens.at(index - 2) !== "..." &&
      !expansions.some((inner) => inner.to < expansion.to && inner.from >= expansion.from && isIn(index, inner));
    const packs = tokens
      .filter(expansion.pattern, (word, index) => isPack(word) && isOwn(index))
      .map((index) => tokens.at(index));
    if (packs.length === 0) continue;
    splices.push(...expanded(tokens, expansion, packs, values));
    done.push(expansion);
    const name = tokens.at(expansion.declared ?? -1);
    if (name !== "")
      values.set(
        name,
        (values.get(packs[0] as string) as readonly string[]).map((_, turn) => `${name}${turn || ""}`),
      );
  }
  for (const index of tokens.filter(
    range,
    (word, at) => values.has(word) && isFree(tokens, at) && !done.some((each) => isIn(at, each)),
  )) {
    const value = values.get(tokens.at(index)) as string | readonly string[];
    if (typeof value === "string") splices.push(writing(tokens, single(index), value));
    else if (tokens.at(index - 3) === "sizeof")
      splices.push(writing(tokens, { from: index - 3, to: index + 2 }, `${value.length}`));
  }
  return splices;
}

export const substituted = (tokens: Tokens, range: Range, values: Arguments): string =>
  spelled(tokens, range, substitution(tokens, range, values));

/** Pairs parameters with the texts of arguments. One that has no argument takes its default, if it has one. */
export function argumentsFor(
  tokens: Tokens,
  parameters: readonly Parameter[],
  texts: readonly string[],
): Map<string, string | readonly string[]> {
  const values = new Map<string, string | readonly string[]>();
  parameters.forEach(({ name, isPack, fallback }, index) => {
    const value = isPack ? texts.slice(index) : (texts[index] ?? (fallback && substituted(tokens, fallback, values)));
    if (name !== undefined && value !== undefined) values.set(tokens.at(name), value);
  });
  return values;
}
