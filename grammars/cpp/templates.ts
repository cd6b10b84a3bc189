// Makes templates plainer.
import type { Offer, Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { lastArguments } from "./aliases.js";
import type { Declaration } from "./declarations.js";
import { dropping, droppingHeader, droppingItems, spelled, writing } from "./edits.js";
import type { Entity } from "./entities.js";
import { argumentsAfter, type Parameter, parametersOf, patternOf, takesType } from "./forms.js";
import { lambdasOf } from "./lambdas.js";
import { type Arguments, substitution } from "./substitution.js";
import { isIn, type Range, single, type Tokens } from "./tokens.js";
import { mentionsOutside, type Unit, unitOf } from "./unit.js";

/** A template header, and the text in which its parameters can be used. */
interface Scope {
  readonly header: number;
  readonly to: number;
  /** The `<` of the arguments, in a specialisation. */
  readonly pattern?: number | undefined;
}

/** All declarations of one template, with the names that pass it arguments. */
interface Template {
  readonly scopes: readonly Scope[];
  readonly mentions: readonly number[];
}

const scopeOf = (tokens: Tokens, declaration: Declaration): Scope[] =>
  declaration.headers
    .slice(-1)
    .map((header) => ({ header, to: declaration.to, pattern: patternOf(tokens, declaration) }));

function templatesOf({ tokens, entities, declarations }: Unit): Template[] {
  const ofEntity = ({ declarations: all, mentions }: Entity): Template[] => {
    // Each overload of a function is a template of its own.
    const groups =
      all[0]?.kind === "function" ? all.map((each) => [each]) : [all.filter(({ kind }) => kind !== "function")];
    return groups.map((group) => ({ scopes: group.flatMap((each) => scopeOf(tokens, each)), mentions }));
  };
  const constructors = declarations.filter(
    (each) => each.kind === "function" && entities.declaredBy(each).length === 0,
  );
  const lambdas = lambdasOf(tokens).flatMap(({ header, to }) => (header === undefined ? [] : { header, to }));
  const nameless: Template[] = [...constructors.flatMap((each) => scopeOf(tokens, each)), ...lambdas].map((scope) => ({
    scopes: [scope],
    mentions: [],
  }));
  return [...entities.all.flatMap(ofEntity), ...nameless].filter(
    ({ scopes }) => scopes[0] && scopes[0].pattern === undefined,
  );
}

export const plainArgument = (tokens: Tokens, parameter: Parameter): string =>
  takesType(tokens, parameter) ? "int" : "0";

export const isUsed = (tokens: Tokens, { name }: Parameter, range: Range): boolean =>
  name !== undefined && tokens.filter(range, (word, index) => word === tokens.at(name) && index !== name).length > 0;

/** A declaration's name as code outside all namespaces writes it, with plain template arguments or with those last given. */
export function spellingWith(unit: Unit, declaration: Declaration, isPlain: boolean): string {
  const { tokens, entities } = unit;
  const { parent, headers, names } = declaration;
  const given = isPlain ? [] : lastArguments(tokens, entities.declaredBy(declaration).flatMap(mentionsOutside));
  const plain = parametersOf(tokens, headers[0]).map((parameter) => plainArgument(tokens, parameter));
  const list = headers.length > 0 ? `<${(given.length > 0 ? given : plain).join(", ")}>` : "";
  const name = names.map((index) => tokens.at(index)).join("::");
  const own = name + (name.endsWith("<") ? " " : "") + list;
  return [parent ? spellingWith(unit, parent, isPlain) : "", own].filter(Boolean).join("::");
}

/** Takes parameters out of a header, and puts values in their place. `valuesFor` gives none for one that stays. */
export function fixing(
  tokens: Tokens,
  { header, to }: Scope,
  valuesFor: (parameter: Parameter, index: number) => readonly string[] | undefined,
  keepsHeader = false,
): Splice[] {
  const parameters = parametersOf(tokens, header);
  const chosen = parameters.map(valuesFor);
  const values: Arguments = new Map(
    parameters.flatMap(({ name, isPack }, index) => {
      const value = chosen[index];
      return name === undefined || !value ? [] : [[tokens.at(name), isPack ? value : (value[0] ?? "int")] as const];
    }),
  );
  const gone =
    chosen.includes(undefined) || keepsHeader
      ? droppingItems(tokens, parameters, (index) => chosen[index] !== undefined)
      : droppingHeader(tokens, header);
  return [...gone, ...substitution(tokens, { from: header, to }, values)];
}

/** The edit that fixes some of a template's parameters, by their positions, and takes their arguments away. */
function withoutParameters(
  tokens: Tokens,
  { scopes, mentions }: Template,
  values: ReadonlyMap<number, readonly string[]>,
): Splice[] {
  const parameters = parametersOf(tokens, scopes[0]?.header);
  const goes = (index: number): boolean =>
    values.has(parameters.at(-1)?.isPack ? Math.min(index, parameters.length - 1) : index);
  const becomesPlain = values.size === parameters.length;
  const inScope = (scope: Scope): Splice[] => {
    if (scope.pattern === undefined) return fixing(tokens, scope, (_, index) => values.get(index));
    const items = tokens.items(scope.pattern);
    const isDeduced = (parameter: Parameter): boolean =>
      items.some((item, index) => !goes(index) && isUsed(tokens, parameter, item));
    const own = fixing(
      tokens,
      scope,
      (parameter) => (isDeduced(parameter) ? undefined : [plainArgument(tokens, parameter)]),
      true,
    );
    return [...own, ...droppingItems(tokens, items, goes)];
  };
  const atMention = (name: number): Splice[] => {
    const list = argumentsAfter(tokens, name);
    if (list === undefined) return [];
    if (!becomesPlain) return droppingItems(tokens, tokens.items(list), goes);
    return [
      writing(tokens, tokens.group(list), ""),
      ...(tokens.at(name - 1) === "template" ? dropping(tokens, single(name - 1)) : []),
    ];
  };
  return becomesPlain && scopes.some(({ pattern }) => pattern !== undefined)
    ? []
    : [...scopes.flatMap(inScope), ...mentions.flatMap(atMention)];
}

function fixings(unit: Unit, template: Template): Proposal[] {
  const { tokens } = unit;
  const { scopes, mentions } = template;
  const parameters = parametersOf(tokens, scopes[0]?.header);
  const isOutside = (name: number): boolean => !scopes.some(({ header, to }) => isIn(name, { from: header, to }));
  const given = lastArguments(tokens, mentions.filter(isOutside));
  const isNeeded = (index: number): boolean =>
    scopes.some(
      ({ header, to, pattern }) =>
        pattern !== undefined ||
        isUsed(tokens, parametersOf(tokens, header)[index] ?? (parameters[index] as Parameter), { from: header, to }),
    );
  const plain = parameters.map((parameter) => [plainArgument(tokens, parameter)]);
  const actual = parameters.map(({ isPack, fallback }, index) => {
    const texts = given.slice(index, isPack ? undefined : index + 1);
    return texts.length > 0 ? texts : fallback ? [tokens.textOf(fallback)] : (plain[index] as string[]);
  });
  const propose = (
    variant: string,
    boost: number,
    values: readonly (readonly [number, readonly string[]])[],
  ): Proposal[] =>
    values.length > 0 ? [{ edit: editOf(withoutParameters(tokens, template, new Map(values))), variant, boost }] : [];
  const unused = [...plain.entries()].filter(([index]) => !isNeeded(index));
  const eachOne = parameters.flatMap(({ isPack }, index) =>
    isNeeded(index)
      ? [
          ...propose("argument", 0.7, [[index, actual[index] as string[]]]),
          ...(`${actual[index]}` === `${plain[index]}`
            ? []
            : propose("plain", 0.5, [[index, plain[index] as string[]]])),
          ...(isPack ? propose("empty", 0.4, [[index, []]]) : []),
        ]
      : propose("unused", 1, [[index, plain[index] as string[]]]),
  );
  const together = [
    ...(unused.length > 1 ? propose("unused", 1, unused) : []),
    ...(parameters.length > Math.max(1, unused.length) ? propose("all", 0.6, [...actual.entries()]) : []),
  ];
  return [...together, ...eachOne];
}

/** `template <class T, int N> struct a { T b; }; a<char, 1> c;` → `template <int N> struct a { char b; }; a<1> c;` */
export const fixTemplateParameters: Pass = {
  name: "fix-template-parameters",
  on: "root",
  chance: 0.8,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    return templatesOf(unit).flatMap((template) => fixings(unit, template));
  },
};

/** The primary's parameters, under the names that a specialisation has for what stands in their places. */
function promoted(tokens: Tokens, entity: Entity, special: Declaration): Splice[] {
  const [scope, primary] = [scopeOf(tokens, special)[0], entity.declarations[0]?.headers.at(-1)];
  if (scope?.pattern === undefined || primary === undefined || special.body === undefined) return [];
  const [own, items] = [parametersOf(tokens, scope.header), tokens.items(scope.pattern)];
  const taken = new Set<Parameter>();
  const header = parametersOf(tokens, primary).flatMap((parameter, index) => {
    const places = items.slice(index, parameter.isPack ? undefined : index + 1);
    const heirs = own.filter(
      (each) =>
        !taken.has(each) &&
        places.some((item) => isUsed(tokens, each, item)) &&
        takesType(tokens, each) === takesType(tokens, parameter),
    );
    const kept = heirs.slice(0, parameter.isPack ? undefined : 1).filter(({ isPack }) => parameter.isPack || !isPack);
    for (const each of kept) taken.add(each);
    const fallback = parameter.fallback ? ` = ${plainArgument(tokens, parameter)}` : "";
    const unnamed = spelled(
      tokens,
      { from: parameter.from, to: parameter.name ?? (parameter.fallback ? parameter.fallback.from - 1 : parameter.to) },
      [],
    );
    const rest = kept.length === 0 || (parameter.isPack && !kept.at(-1)?.isPack) ? [unnamed] : [];
    return [...kept.map((each) => tokens.textOf(each)), ...rest].map((text) => text + fallback);
  });
  const lost = own.filter((each) => !taken.has(each) && each.name !== undefined);
  const values = new Map(
    lost.map((each) => [tokens.at(each.name as number), each.isPack ? [] : plainArgument(tokens, each)]),
  );
  return [
    ...entity.declarations.flatMap((each) => (each === special ? [] : dropping(tokens, each))),
    writing(tokens, tokens.group(scope.header), `<${header.join(", ")}>`),
    writing(tokens, tokens.group(scope.pattern), ""),
    ...substitution(tokens, { from: tokens.after(scope.pattern), to: special.to }, values),
  ];
}

/** `template <class> struct a; template <class T> struct a<T *> { T b; };` → `template <class T> struct a { T b; };` */
export const promoteSpecialisations: Pass = {
  name: "promote-specialisations",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const { tokens, entities } = unitOf(draft);
    return entities.all.flatMap((entity) =>
      entity.declarations.flatMap((each) =>
        each.kind === "class" ? { edit: editOf(promoted(tokens, entity, each)) } : [],
      ),
    );
  },
};

/** `a<b<c>, d::size>` → `a<int, d::size>` or `a<b<c>, 1>`, by what each parameter takes. */
export const plainArguments: Pass = {
  name: "plain-arguments",
  on: ["template_argument_list"],
  chance: 0.4,
  effect: "replaced",
  offers: (list, draft) => {
    const { tokens, entities } = unitOf(draft);
    const opener = tokens.indexAt(list.start);
    const declared = entities.at(opener - 1)[0]?.declarations.find(({ headers }) => headers.length > 0);
    const parameters = parametersOf(tokens, declared?.headers.at(-1));
    return tokens.items(opener).flatMap((item, index): Offer[] => {
      const parameter = parameters[index] ?? parameters.at(-1);
      const isType = !parameter || takesType(tokens, parameter);
      const texts = tokens.at(parameter?.from ?? -1) === "template" ? [] : isType ? ["int"] : ["1", "0"];
      return texts
        .filter((text) => text.length <= tokens.textOf(item).length)
        .map((text, rank) => ({ edit: [writing(tokens, item, text)], variant: text, boost: 0.7 ** rank }));
    });
  },
};
