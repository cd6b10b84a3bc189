// Puts what aliases, constants and traits stand for in their place.
import { choiceOf, type Pass, type Proposal } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { nonBlankLength } from "../../src/text/order.js";
import { outermost } from "../../src/text/spans.js";
import { afterName, type Declaration } from "./declarations.js";
import { dropping, writing } from "./edits.js";
import type { Entity } from "./entities.js";
import { definitionOf, instancesOf, shortestForm } from "./evaluate.js";
import { argumentsAfter, basesOf, isSelected, spellingOf } from "./forms.js";
import { type Arguments, substituted } from "./substitution.js";
import type { Range, Tokens } from "./tokens.js";
import { mentionsOutside, type Unit, unitOf } from "./unit.js";

export const argumentTexts = (tokens: Tokens, name: number): string[] =>
  tokens.items(argumentsAfter(tokens, name)).map((item) => tokens.textOf(item));

/** The template arguments of the last mention that has any. The file's own code comes last. */
export const lastArguments = (tokens: Tokens, mentions: readonly number[]): string[] =>
  mentions.map((name) => argumentTexts(tokens, name)).findLast((texts) => texts.length > 0) ?? [];

/** A name with its qualifiers, its arguments and the members that are taken from it. */
export const wholeSpellingOf = (tokens: Tokens, name: number): Range => ({
  from: spellingOf(tokens, name).from,
  to: afterName(tokens, name),
});

/** Writes a type where `range` is. `typename` is needed before a qualified name, and allowed in no list of bases. */
function writingType({ tokens }: Unit, range: Range, text: string): Splice {
  const isQualifier = tokens.at(range.to) === "::";
  const isBase = /^(?::|public|private|protected)$/.test(tokens.at(range.from - 1));
  const bare = isQualifier || isBase ? text.replace(/^typename\s+/, "") : text;
  return writing(tokens, range, isQualifier && tokens.at(range.from) === "typename" ? `typename ${bare}` : bare);
}

/** In a larger file most mentions are about to be sliced away. */
const EVALUATED_UP_TO = 30_000;

/** `typename remove_reference<T>::type` → `T`, and `size<list<int>>::value` → `1`, for many at once. */
export const evaluateTraits: Pass = {
  name: "evaluate-traits",
  on: "root",
  chance: 0.7,
  effect: "replaced",
  offers: (_, draft) => {
    if (draft.text.length > EVALUATED_UP_TO) return [];
    const unit = unitOf(draft);
    const { tokens, entities } = unit;
    const evaluated = (name: number): Splice[] => {
      const range = wholeSpellingOf(tokens, name);
      const text = tokens.textOf(range);
      const form = shortestForm(unit, text);
      return nonBlankLength(form) < nonBlankLength(text) ? [writingType(unit, range, form)] : [];
    };
    const isDefinition = ({ isMember, declarations }: Entity): boolean =>
      !isMember && ["class", "alias", "variable"].includes(declarations[0]?.kind ?? "");
    const names = new Set(entities.all.filter(isDefinition).flatMap(({ mentions }) => mentions));
    const used = [...names].filter((name) => tokens.at(spellingOf(tokens, name).from - 1) !== "using");
    return choiceOf(outermost(used.flatMap(evaluated)), editOf);
  },
};

/** Puts a text in the place of each mention of an entity, and drops its declarations. */
function inlined(
  unit: Unit,
  entity: Entity,
  textOf: (declaration: Declaration, values: Arguments) => string | undefined,
): Proposal[] {
  const { tokens } = unit;
  const splices = mentionsOutside(entity).map((name) => {
    const [text] = instancesOf(tokens, entity.declarations, argumentTexts(tokens, name)).flatMap(
      ({ declaration, values }) => textOf(declaration, values) ?? [],
    );
    return text === undefined || (isSelected(tokens, name) && tokens.at(name - 1) === ".")
      ? undefined
      : writingType(unit, spellingOf(tokens, name), text);
  });
  if (splices.length === 0 || splices.includes(undefined)) return [];
  return [
    { edit: editOf([...(splices as Splice[]), ...entity.declarations.flatMap((each) => dropping(tokens, each))]) },
  ];
}

/** `template <class T> using p = T *; p<int> a;` → `int * a;`, and the same for constants and concepts. */
export const inlineAliases: Pass = {
  name: "inline-aliases",
  on: "root",
  chance: 0.75,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    return unit.entities.all.flatMap((entity) =>
      inlined(unit, entity, (declaration, values) => definitionOf(unit.tokens, declaration, values)),
    );
  },
};

/** `struct b : a<int> {}; b c;` → `a<int> c;` */
export const bypassClasses: Pass = {
  name: "bypass-classes",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const baseOf = (declaration: Declaration, values: Arguments): string | undefined => {
      const [base, ...others] = basesOf(tokens, declaration);
      return base && others.length === 0 ? substituted(tokens, base, values) : undefined;
    };
    return unit.entities.all.flatMap((entity) => inlined(unit, entity, baseOf));
  },
};
