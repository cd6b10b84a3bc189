// Asks a compiler which templates it instantiates and which overloads it chooses. Each gets a probe: a mention of a
// deprecated constant that depends on its parameters, so that the warning comes only once they have arguments.
import { type Edit, editOf, insert, remove, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import type { Declaration } from "./declarations.js";
import { PROBE, probesIn } from "./diagnostics.js";
import { writing } from "./edits.js";
import { hasSpecifier, isTemplated, parametersOf, qualifierOf, spellingOf, takesType, typeNameIn } from "./forms.js";
import { single, type Tokens } from "./tokens.js";
import type { Unit } from "./unit.js";

/** One probe, which is heard if any of its declarations is used. Its number is its place in the list. */
interface Probe {
  readonly declarations: readonly Declaration[];
  /** It is in a function's exception specification, which is worked out when a call chooses it. Otherwise it is in a body. */
  readonly isOfChoice: boolean;
}

/** A type that depends on a declaration's template parameters, and that each of its redeclarations would name too. */
function dependentTypeOf(tokens: Tokens, declaration: Declaration): string | undefined {
  const { kind, names, headers, parent } = declaration;
  const [name] = names;
  if (name === undefined || !isTemplated(tokens, declaration)) return undefined;
  // A name after the body is a variable's, and the class has none.
  if (kind === "class") return name > (declaration.body ?? 0) ? undefined : tokens.at(name);
  const isFreeTemplate = headers.length > 0 && hasSpecifier(tokens, declaration, "friend");
  if (parent && isTemplated(tokens, parent) && !isFreeTemplate) return dependentTypeOf(tokens, parent);
  const isOfTemplate = tokens.find({ from: spellingOf(tokens, name).from, to: name }, "<") !== undefined;
  if (isOfTemplate) return tokens.at(qualifierOf(tokens, name) ?? -1);
  const [first] = parametersOf(tokens, headers.at(-1));
  if (first?.name === undefined || !takesType(tokens, first)) return undefined;
  return tokens.at(first.name) + (first.isPack ? "..." : "");
}

/** The same for all declarations of one function, since their exception specifications must match, and for few others. */
function signatureOf({ tokens, entities }: Unit, declaration: Declaration): string {
  const {
    names: [name = -1],
    parameters,
    parent,
  } = declaration;
  const isMember = parent?.kind === "class" && !hasSpecifier(tokens, declaration, "friend");
  const qualifier = isMember ? parent.names[0] : qualifierOf(tokens, name);
  const isClass = (index: number | undefined): boolean =>
    index !== undefined &&
    entities.named(tokens.at(index)).some(({ declarations }) => declarations[0]?.kind === "class");
  const owner = isClass(qualifier) ? tokens.at(qualifier ?? -1) : "";
  // Outside its class, a member may spell its parameters' types otherwise.
  const types = tokens
    .items(parameters)
    .map((item) => typeNameIn(tokens, item))
    .map((type) => (owner === "" && isClass(type) ? tokens.at(type ?? -1) : "."));
  return `${owner} ${tokens.at(name).replace(/\s/g, "")} ${types}`;
}

/** Where a function's exception specification is, or would be. */
function afterQualifiers(tokens: Tokens, { parameters = 0 }: Declaration): number {
  let index = tokens.after(parameters);
  while (/^(?:const|volatile|&&?)$/.test(tokens.at(index))) index++;
  return index;
}

function probesOf(unit: Unit): Probe[] {
  const { tokens, declarations } = unit;
  const hasType = (declaration: Declaration): boolean => dependentTypeOf(tokens, declaration) !== undefined;
  const isPlainFunction = (each: Declaration): boolean => {
    const [name = -1] = each.names;
    const isGuide = each.parent?.kind !== "class" && name === each.head;
    return each.kind === "function" && each.equals === undefined && tokens.at(name - 1) !== "~" && !isGuide;
  };
  const takesSpecification = (each: Declaration): boolean =>
    hasType(each) &&
    tokens.at(afterQualifiers(tokens, each)) !== "throw" &&
    tokens.find(each, "virtual", "override", "final") === undefined;
  const overloads = groupBy(declarations.filter(isPlainFunction), (each) => signatureOf(unit, each));
  const defined = declarations.filter(
    ({ kind, body }) => (kind === "class" || kind === "function") && body !== undefined,
  );
  return [
    ...overloads.filter((all) => all.every(takesSpecification)).map((all) => ({ declarations: all, isOfChoice: true })),
    ...defined.filter(hasType).map((each) => ({ declarations: [each], isOfChoice: false })),
  ];
}

/** Adds a condition that is true to a function's exception specification, which keeps its value. */
function inSpecification(tokens: Tokens, declaration: Declaration, truth: string): Splice[] {
  const at = afterQualifiers(tokens, declaration);
  if (tokens.at(at) !== "noexcept") return [insert(tokens.end(at - 1), ` noexcept(!${truth})`)];
  if (!tokens.opens(at + 1, "(")) return [insert(tokens.end(at), `(${truth})`)];
  return [writing(tokens, single(at + 1), `(${truth} && (`), writing(tokens, single(tokens.after(at + 1) - 1), "))")];
}

/** The edit that puts the probes in. */
export function probing(unit: Unit): Edit {
  const { tokens, files } = unit;
  const probes = probesOf(unit);
  const constants = probes.map(
    (_, id) =>
      `template <class...> struct coppice${id} { __attribute__((deprecated)) static const bool ${PROBE}${id} = true; };\n`,
  );
  const splices = probes.flatMap(({ declarations, isOfChoice }, id) =>
    declarations.flatMap((each) => {
      const truth = `coppice${id}<${dependentTypeOf(tokens, each)}>::${PROBE}${id}`;
      return isOfChoice
        ? inSpecification(tokens, each, truth)
        : insert(tokens.end(each.body ?? 0), `static_assert(${truth}, "");`);
    }),
  );
  // A line marker may make a system header of what follows, and a pragma may turn the warning off.
  const silencers = tokens.trivia.filter(({ start, end }) =>
    /^#\s*(?:\d|pragma .*(?:diagnostic|system_header))/.test(tokens.text.slice(start, end)),
  );
  // Nothing is warned of inside what is itself deprecated.
  const deprecations = tokens
    .filter(tokens.all, (word) => /^(?:__)?deprecated(?:__)?$/.test(word))
    .map((from) => tokens.span({ from, to: tokens.opens(from + 1, "(") ? tokens.after(from + 1) : from + 1 }));
  // After an error clang generates no code, so a crash in that cannot come before the warnings.
  const prelude = `#ifndef COPPICE_PROBES\n#define COPPICE_PROBES\n#ifdef __clang__\n#error\n#endif\n${constants.join("")}#endif\n`;
  return editOf([
    ...files.map(({ start }) => insert(start, prelude)),
    ...splices,
    ...[...silencers, ...deprecations].map(remove),
  ]);
}

export interface Unused {
  /** The functions that no call chose. */
  readonly unchosen: ReadonlySet<Declaration>;
  /** The classes and functions whose bodies were never instantiated. */
  readonly uninstantiated: ReadonlySet<Declaration>;
}

/** The declarations whose probes a compiler has not warned of. */
export function unusedIn(unit: Unit, gist: string): Unused {
  const heard = probesIn(gist);
  // With nothing heard, the compiler more likely did not get that far.
  const silent = heard.size === 0 ? [] : probesOf(unit).filter((_, id) => !heard.has(id));
  const among = (ofChoice: boolean): Set<Declaration> =>
    new Set(silent.flatMap(({ declarations, isOfChoice }) => (isOfChoice === ofChoice ? declarations : [])));
  return { unchosen: among(true), uninstantiated: among(false) };
}
