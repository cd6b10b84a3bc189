// Which declarations some others need. It errs towards keeping, and where it errs the other way, the search bisects.
import { type Declaration, isContainer, ownRanges } from "./declarations.js";
import type { Entity } from "./entities.js";
import { argumentsAfter, hasSpecifier, parametersOf, patternOf, qualifierOf, typeNameIn } from "./forms.js";
import { isName, type Range, type Tokens } from "./tokens.js";
import type { Unit } from "./unit.js";

/** What a declaration needs, and what it is of no use without. */
interface Links {
  readonly uses: readonly (readonly Entity[])[];
  /** One entity of each list must be mentioned. An overload for a class that nothing mentions is never chosen. */
  readonly conditions: readonly (readonly Entity[])[];
}

const ORDERINGS = "strong_ordering weak_ordering partial_ordering less equal greater equivalent unordered";
const COROUTINES = `coroutine_traits coroutine_handle from_address promise_type get_return_object initial_suspend final_suspend
  unhandled_exception return_void return_value yield_value await_transform await_ready await_suspend await_resume`;

/** The operators that only their own symbol calls. The others also have a use in declarations, or are called unseen. */
const SPELLED_OUT = new Set("+ - / % ^ | ~ ! < > <= >= << ++ -- || += -= *= /= %= ^= &= |= <<=".split(" "));

/** The names that the language itself looks up for the construct at a token. */
function namesBehind(tokens: Tokens, index: number): string {
  const [before, word] = [tokens.at(index - 1), tokens.at(index)];
  const isBracket = tokens.after(index) > index + 1 || tokens.before(index + 1) < index;
  if (SPELLED_OUT.has(word)) return isBracket ? "" : `operator${word}`;
  switch (word) {
    case "for":
      return tokens.find(tokens.inside(index + 1), ";") === undefined ? "begin end operator++" : "";
    case "[":
      return /^(?:auto|&&?)$/.test(before) && tokens.at(index + 1) !== "["
        ? "get tuple_size tuple_element type value"
        : "";
    case "{": {
      const inside = tokens.inside(index);
      const isList = /^(?:[=(,:]|return)$/.test(before) || tokens.find(inside, ",", ";") !== undefined;
      return isList && inside.from < inside.to && tokens.find(inside, ";") === undefined ? "initializer_list" : "";
    }
    case "typeid":
      return "type_info";
    case "<=>":
    case "operator<=>":
      return ORDERINGS;
    case "co_await":
    case "co_yield":
    case "co_return":
      return COROUTINES;
    case "__builtin_source_location":
      return "source_location __impl";
    default:
      return "";
  }
}

const isClass = ({ declarations }: Entity): boolean =>
  declarations.some(({ kind }) => kind === "class" || kind === "enum") &&
  declarations.every(({ kind }) => kind !== "alias");

export function conditionsOf({ tokens, entities }: Unit, declaration: Declaration): (readonly Entity[])[] {
  const { kind, names, head, to, parameters } = declaration;
  if (kind === "directive") return [entities.at(to - 2)].filter((found) => found.length > 0);
  const owner = names[0] === undefined || kind === "import" ? undefined : qualifierOf(tokens, names[0]);
  const classesAt = (name: number | undefined): (readonly Entity[])[] =>
    [entities.at(name)].filter((found) => found.length > 0 && found.every(isClass));
  const taken = parametersOf(tokens, kind === "function" ? parameters : undefined)
    .flatMap((parameter) => (parameter.fallback ? [] : (typeNameIn(tokens, parameter) ?? [])))
    .filter((name) => classesAt(name).length > 0)
    // Beside one argument of a class, another may be converted to its class, unless a template is deduced from it.
    .filter((name, index) => index === 0 || argumentsAfter(tokens, name) !== undefined);
  const types: Range[] = [
    ...tokens.items(patternOf(tokens, declaration)),
    ...tokens.items(argumentsAfter(tokens, owner)),
    ...(kind === "other" && tokens.at(head) === "friend" ? [{ from: head, to }] : []),
  ];
  return [owner, ...taken, ...types.map((type) => typeNameIn(tokens, type))].flatMap(classesAt);
}

/** Whether the language uses a declaration with no mention of its name, as it does a constructor. */
function isImplied({ tokens, entities }: Unit, declaration: Declaration): boolean {
  const { kind, names, parent, head } = declaration;
  const name = tokens.at(names[0] ?? -1);
  const symbol = /^operator(?!\s*""|\w)\s*(.*)/.exec(name)?.[1];
  if (kind === "directive" || (symbol !== undefined && !SPELLED_OUT.has(symbol))) return true;
  if (kind === "function" || kind === "import") {
    const inheritsConstructors = kind === "import" && name === tokens.at(qualifierOf(tokens, names[0] ?? -1) ?? -1);
    return inheritsConstructors || entities.declaredBy(declaration).length === 0;
  }
  if (!parent || isContainer(parent)) return false;
  // Data gives a class its layout, and the order of its initialisers.
  if (kind === "variable") return !hasSpecifier(tokens, declaration, "static");
  return names.length === 0 ? !/static_assert/i.test(tokens.at(head)) : kind === "class" && names.length > 1;
}

function linksOf(unit: Unit, declaration: Declaration): Links {
  const { tokens, entities } = unit;
  const uses = new Set([entities.declaredBy(declaration)]);
  const add = (found: readonly Entity[]): unknown => found.length > 0 && uses.add(found);
  for (const { from, to } of ownRanges(declaration)) {
    for (let index = from; index < to; index++) {
      add(entities.at(index));
      const hidden = namesBehind(tokens, index);
      if (hidden !== "") for (const name of hidden.split(/\s+/)) add(entities.named(name));
    }
  }
  // What overrides a virtual function need not say so.
  if (hasSpecifier(tokens, declaration, "virtual")) add(entities.named(tokens.at(declaration.names[0] ?? -1)));
  return { uses: [...uses], conditions: conditionsOf(unit, declaration) };
}

const remembered = new WeakMap<Declaration, Links>();

/** Only what is reached needs its links worked out, which in a large file is little. */
function links(unit: Unit, declaration: Declaration): Links {
  if (!remembered.has(declaration)) remembered.set(declaration, linksOf(unit, declaration));
  return remembered.get(declaration) as Links;
}

/** A macro may be used anywhere, so all that it names is needed. */
function namedByMacros({ tokens, entities }: Unit): Entity[] {
  const macros = tokens.trivia
    .map(({ start, end }) => tokens.text.slice(start, end))
    .filter((text) => /^#\s*define/.test(text));
  return macros.flatMap((text) => text.split(/\W+/).filter(isName)).flatMap((name) => entities.named(name));
}

/** The declarations that `roots` need, themselves included. A class that `staysWhole` needs all its members. */
export function reachedFrom(
  unit: Unit,
  roots: Iterable<Declaration>,
  staysWhole: (declaration: Declaration) => boolean,
): Set<Declaration> {
  const { tokens, entities } = unit;
  const [reached, mentioned] = [new Set<Declaration>(), new Set<Entity>()];
  const followed = new Set<readonly Entity[]>();
  const waiting = new Map<Entity, Declaration[]>();
  const [whole, pending] = [new Set<Declaration | undefined>(), [] as Declaration[]];

  const keep = (declaration: Declaration | undefined): void => {
    if (!declaration || reached.has(declaration)) return;
    reached.add(declaration);
    pending.push(declaration);
  };
  const isWanted = (declaration: Declaration): boolean => {
    const { parent } = declaration;
    if (parent && !isContainer(parent) && !reached.has(parent)) return false;
    return entities.declaredBy(declaration).some((entity) => mentioned.has(entity)) || isImplied(unit, declaration);
  };
  const consider = (declaration: Declaration): void => {
    if (reached.has(declaration) || !isWanted(declaration)) return;
    const unmet = links(unit, declaration).conditions.find((found) => !found.some((entity) => mentioned.has(entity)));
    if (!unmet) keep(declaration);
    for (const entity of unmet ?? []) waiting.get(entity)?.push(declaration) ?? waiting.set(entity, [declaration]);
  };
  const mention = (entity: Entity): void => {
    if (mentioned.has(entity)) return;
    mentioned.add(entity);
    const [first] = entity.declarations;
    // The first opening of a namespace says whether it is inline. The others stay only for their members.
    if (first?.kind !== "namespace") entity.declarations.forEach(consider);
    else if (tokens.at(first.from) === "inline") keep(first);
    for (const declaration of waiting.get(entity) ?? []) consider(declaration);
  };
  const follow = (declaration: Declaration): void => {
    keep(declaration.parent);
    for (const found of links(unit, declaration).uses) {
      if (!followed.has(found)) found.forEach(mention);
      followed.add(found);
    }
    if (declaration.kind === "directive")
      for (const entity of entities.at(declaration.to - 2)) keep(entity.declarations[0]);
    if (isContainer(declaration)) return;
    if (whole.has(declaration.parent) || staysWhole(declaration)) whole.add(declaration);
    declaration.members.forEach(whole.has(declaration) ? keep : consider);
  };
  /** An argument may convert to a class that nothing mentions. So a function that is called keeps some overload, as a namespace that is named keeps an opening. */
  const keepLastResorts = (): void => {
    const served = new Set(Array.from(reached, ({ names }) => tokens.at(names[0] ?? -1)));
    const stranded = [...mentioned].filter(({ name }) => !served.has(name) && !name.startsWith("operator"));
    for (const { declarations } of stranded)
      keep(declarations.find((each) => each.kind === "namespace" || (each.kind === "function" && isWanted(each))));
  };

  for (const root of roots) keep(root);
  namedByMacros(unit).forEach(mention);
  for (const declaration of unit.atNamespaceLevel) consider(declaration);
  while (pending.length > 0) {
    for (let next = pending.pop(); next; next = pending.pop()) follow(next);
    keepLastResorts();
  }
  // A using-declaration of overloads that have all gone would be an error.
  const isStranded = ({ kind, names }: Declaration): boolean => {
    const targets = (kind === "import" ? entities.at(names[0]) : []).flatMap(({ declarations }) => declarations);
    const functions = targets.filter((target) => target.kind !== "import");
    return functions.length > 0 && !functions.some((target) => reached.has(target));
  };
  for (const declaration of reached) if (isStranded(declaration)) reached.delete(declaration);
  return reached;
}
