// What an alias, a constant or a trait comes to. Specialisations are matched by their spelling, so the answer is a guess.
import { afterName, type Declaration } from "./declarations.js";
import { argumentsAfter, basesOf, hasSpecifier, type Parameter, parametersOf, patternOf } from "./forms.js";
import { type Arguments, argumentsFor, substituted } from "./substitution.js";
import { isName, type Range, type Tokens, tokensOf } from "./tokens.js";
import type { Unit } from "./unit.js";

/** A chain of definitions is followed this many steps in all, and no further once its text is this long. */
const LIMITS = { steps: 40, length: 400 };

const squeezed = (text: string): string => tokensOf(text).words.join(" ");

/** The type or the value that a declaration gives its name. */
export function definitionOf(tokens: Tokens, declaration: Declaration, values: Arguments): string | undefined {
  const { kind, names, head, equals, to, body } = declaration;
  if (names.length !== 1 || body !== undefined) return undefined;
  if (kind === "alias" && equals === undefined) {
    const name = names[0] as number;
    return name === to - 2 && tokens.at(head) === "typedef"
      ? substituted(tokens, { from: head + 1, to: name }, values)
      : undefined;
  }
  const isConstant = kind === "variable" && hasSpecifier(tokens, declaration, "const", "constexpr", "concept");
  if (equals === undefined || (kind !== "alias" && !isConstant)) return undefined;
  const value = { from: equals + 1, to: to - 1 };
  const isTight = kind === "alias" || afterName(tokens, value.from) >= value.to;
  return isTight ? substituted(tokens, value, values) : `(${substituted(tokens, value, values)})`;
}

/** Binds the parameters in `pattern` so that it is spelled as `given` is, if that can be done. */
function unify(
  tokens: Tokens,
  pattern: Range,
  parameters: readonly Parameter[],
  given: Tokens,
  text: Range,
  values: Map<string, string | readonly string[]>,
): boolean {
  const [wanted, offered] = [tokens.split(pattern), given.split(text)];
  const parameterAt = (index: number): Parameter | undefined =>
    parameters.find(({ name }) => tokens.at(name ?? -1) === tokens.at(index));
  const last = wanted.at(-1);
  const hasRest = last !== undefined && tokens.at(last.to - 1) === "..." && parameterAt(last.from)?.isPack === true;
  if (hasRest)
    values.set(
      tokens.at(last.from),
      offered.slice(wanted.length - 1).map((item) => given.textOf(item)),
    );
  const fixed = hasRest ? wanted.slice(0, -1) : wanted;
  if (hasRest ? offered.length < fixed.length : offered.length !== fixed.length) return false;

  return fixed.every((item, position) => {
    const [own, others] = [tokens.outer(item), given.outer(offered[position] as Range)];
    const spare = others.length - own.length;
    let shift = 0;
    const isAlike = own.every((index, at) => {
      const other = others[at + shift];
      if (other === undefined) return false;
      if (parameterAt(index)) {
        const value = given.textOf({ from: other, to: given.after(others[at + Math.max(shift, spare)] ?? other) });
        const earlier = values.get(tokens.at(index)) ?? value;
        values.set(tokens.at(index), value);
        shift = Math.max(shift, spare);
        return squeezed(`${earlier}`) === squeezed(value);
      }
      const isGroup = tokens.after(index) > index + 1;
      return (
        tokens.at(index) === given.at(other) &&
        (!isGroup || unify(tokens, tokens.inside(index), parameters, given, given.inside(other), values))
      );
    });
    return isAlike && shift === spare;
  });
}

export interface Instance {
  readonly declaration: Declaration;
  readonly values: Arguments;
}

/** The declarations that may serve some template arguments: the specialisations that match, and then the primary. */
export function instancesOf(
  tokens: Tokens,
  declarations: readonly Declaration[],
  texts: readonly string[],
): Instance[] {
  const given = tokensOf(texts.join(", "));
  const [special, primary, unmatched]: [Instance[], Instance[], Instance[]] = [[], [], []];
  for (const declaration of declarations) {
    const parameters = parametersOf(tokens, declaration.headers.at(-1));
    const pattern = patternOf(tokens, declaration);
    if (pattern === undefined) {
      primary.push({ declaration, values: argumentsFor(tokens, parameters, texts) });
      continue;
    }
    const values = new Map<string, string | readonly string[]>();
    if (unify(tokens, tokens.inside(pattern), parameters, given, given.all, values))
      special.push({ declaration, values });
    else {
      // Where an argument is not known yet, as a condition may not be, the parameters that stand alone are still bound.
      const bare = tokens
        .items(pattern)
        .flatMap((item, index): [string, string][] => (texts[index] ? [[tokens.textOf(item), texts[index]]] : []));
      const guessed = new Map(bare.filter(([name]) => parameters.some((each) => tokens.at(each.name ?? -1) === name)));
      if (guessed.size === parameters.length) unmatched.push({ declaration, values: guessed });
    }
  }
  return [...special, ...primary, ...unmatched];
}

/** One name of a qualified one, with its template arguments. */
interface Segment {
  readonly name: string;
  readonly texts: readonly string[];
}

class Evaluation {
  #steps = 0;

  constructor(private readonly unit: Unit) {}

  #segmentsOf(text: string): Segment[] | undefined {
    const given = tokensOf(text);
    const from = given.at(0) === "typename" ? 1 : 0;
    if (afterName(given, from) !== given.words.length) return undefined;
    const isNamespace = (name: string): boolean =>
      this.unit.entities.named(name)[0]?.declarations[0]?.kind === "namespace";
    return given
      .outer(given.all)
      .filter((index) => isName(given.at(index)) && !isNamespace(given.at(index)))
      .map((index) => ({
        name: given.at(index),
        texts: given.items(argumentsAfter(given, index)).map((item) => this.value(given.textOf(item))),
      }));
  }

  #instances({ name, texts }: Segment): Instance[] {
    const { tokens, entities } = this.unit;
    const found = entities.named(name).filter(({ isMember }) => !isMember);
    return instancesOf(
      tokens,
      found.flatMap(({ declarations }) => declarations),
      texts,
    );
  }

  /** The definition of a member of an instance of a class, or of one of its bases. */
  #member({ declaration, values }: Instance, member: Segment): string | undefined {
    const { tokens } = this.unit;
    const known = new Map(values);
    for (const own of declaration.members) {
      const name = tokens.at(own.names[0] ?? -1);
      const inner =
        name === member.name ? argumentsFor(tokens, parametersOf(tokens, own.headers[0]), member.texts) : [];
      const definition = definitionOf(tokens, own, new Map([...known, ...inner]));
      if (name === member.name) return definition;
      if (definition !== undefined && own.headers.length === 0 && definition.length < LIMITS.length)
        known.set(name, definition);
    }
    for (const base of basesOf(tokens, declaration)) {
      const found = this.#memberOf(this.value(substituted(tokens, base, values)), member);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  #memberOf(owner: string, member: Segment): string | undefined {
    const [segment, ...others] = (this.#steps++ < LIMITS.steps && this.#segmentsOf(owner)) || [];
    for (const instance of segment && others.length === 0 ? this.#instances(segment) : []) {
      const found = this.#member(instance, member);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** The text with one definition put in. */
  #step(text: string): string | undefined {
    const segments = this.#segmentsOf(text) ?? [];
    const last = segments.at(-1);
    if (!last) return undefined;
    if (segments.length === 1) {
      const definitions = this.#instances(last).map(({ declaration, values }) =>
        definitionOf(this.unit.tokens, declaration, values),
      );
      return definitions.find((definition) => definition !== undefined);
    }
    const owner = segments
      .slice(0, -1)
      .map(({ name, texts }) => (texts.length > 0 ? `${name}<${texts.join(", ")}>` : name));
    return this.#memberOf(this.value(owner.join("::")), last);
  }

  /** Each form that a name with its qualifiers and arguments takes, as definitions are put in. */
  forms(text: string): string[] {
    const forms: string[] = [];
    for (
      let form: string | undefined = text;
      form !== undefined && form.length < LIMITS.length && this.#steps++ < LIMITS.steps;
      form = this.#step(form)
    )
      forms.push(form);
    return forms;
  }

  value(text: string): string {
    return this.forms(text).at(-1) ?? text;
  }
}

/** The shortest form that a spelling takes when definitions are put in. */
export function shortestForm(unit: Unit, text: string): string {
  return new Evaluation(unit)
    .forms(text)
    .reduce((best, form) => (squeezed(form).length < squeezed(best).length ? form : best), text);
}
