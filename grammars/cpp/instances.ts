// Cuts in bulk by a compiler's word on templates: which instantiation failed, and which it never made.
import type { Choice, Pass, Proposal } from "../../src/passes/pass.js";
import { type Edit, editOf, insert, type Splice } from "../../src/text/edit.js";
import { lastArguments } from "./aliases.js";
import { type Declaration, isContainer } from "./declarations.js";
import { type Instantiation, instantiationsIn } from "./diagnostics.js";
import { dropping, writing } from "./edits.js";
import { isStandard, parametersOf, patternOf, qualifierOf, typeNameIn } from "./forms.js";
import { probing, type Unused, unusedIn } from "./instance-probes.js";
import { reachedFrom } from "./reach.js";
import { repairOf } from "./repair.js";
import { entryPoints, LEAST_ASKED_ABOUT, outermostOutside, type Part, withoutBody } from "./slice.js";
import { plainArgument } from "./templates.js";
import { tokensOf } from "./tokens.js";
import { mentionsOutside, type Unit, unitOf } from "./unit.js";

/** The name of the declaration that takes the place of the entry points. */
const CARVED = "carved";
/** Classes stay whole in a carving, so the slice of members that follows takes about this share more. */
const FREED_SHARE = 0.2;
/** So many functions are guessed at, each with this share of the chance of one that a compiler names. */
const MOST_GUESSED = 4;
const GUESS_BOOST = 0.4;

/** The file cut down to what one instantiation reaches, with a declaration that asks for it. */
function carving(unit: Unit, { isClass, spelling }: Instantiation): Proposal[] {
  const { tokens, entities } = unit;
  const [entries, given] = [entryPoints(unit), tokensOf(spelling)];
  // Qualifiers and arguments may be spelled otherwise, so only the last name tells what has been carved out already.
  const last = given.at(typeNameIn(given, given.all) ?? -1);
  const isCarved = (entry: Declaration): boolean =>
    tokens.at(entry.names[0] ?? -1) === CARVED && tokens.filter(entry, (word) => word === last).length > 0;
  if (entries.some(isCarved)) return [];
  const named = given.words.flatMap((word) => entities.named(word).filter(({ isMember }) => !isMember));
  const roots = named.flatMap(({ declarations }) => declarations.filter((each) => !isContainer(each)));
  const reached = reachedFrom(unit, roots, () => true);
  if (roots.length === 0 || entries.some((entry) => reached.has(entry))) return [];
  const entry = isClass ? `\nint ${CARVED} = sizeof(${spelling});` : `\nvoid ${CARVED}() { &${spelling}; }`;
  const cuts = outermostOutside(unit.outermost, reached).flatMap((each) => dropping(tokens, each));
  const end = tokens.fileEndAt(tokens.start(entries.at(-1)?.from ?? 0));
  return [{ edit: editOf([...cuts, insert(end, entry)]), variant: spelling, frees: FREED_SHARE * tokens.text.length }];
}

/** A function's name as code outside all namespaces writes it, with plain template arguments or with those last given. */
function spellingWith(unit: Unit, declaration: Declaration, isPlain: boolean): string {
  const { tokens, entities } = unit;
  const { parent, headers, names } = declaration;
  const given = isPlain ? [] : lastArguments(tokens, entities.declaredBy(declaration).flatMap(mentionsOutside));
  const plain = parametersOf(tokens, headers[0]).map((parameter) => plainArgument(tokens, parameter));
  const list = headers.length > 0 ? `<${(given.length > 0 ? given : plain).join(", ")}>` : "";
  const name = names.map((index) => tokens.at(index)).join("::");
  const own = name + (name.endsWith("<") ? " " : "") + list;
  return [parent ? spellingWith(unit, parent, isPlain) : "", own].filter(Boolean).join("::");
}

/** Where no compiler names an instantiation, the bug most likely lies in the body of one of the file's last templates. */
function guessedIn(unit: Unit): Instantiation[] {
  const { tokens, entities, declarations } = unit;
  const isTemplated = (each: Declaration | undefined): boolean =>
    each !== undefined && (each.headers.length > 0 || isTemplated(each.parent));
  const spellings = declarations
    .filter((each) => each.kind === "function" && each.body !== undefined && isTemplated(each))
    .filter((each) => entities.declaredBy(each).length > 0 && !isStandard(tokens, each))
    .slice(-MOST_GUESSED)
    .flatMap((each) => [spellingWith(unit, each, true), spellingWith(unit, each, false)]);
  return [...new Set(spellings)].map((spelling) => ({ isClass: false, spelling }));
}

/** `int main() { f(); }` → `int carved = sizeof(a<int>);`, where the compiler failed while it instantiated `a<int>`. */
export const carveInstantiations: Pass = {
  name: "carve-instantiations",
  on: "root",
  chance: 0.7,
  isUrgent: true,
  stage: "bulk",
  inquiry: ({ text }) => (text.length < LEAST_ASKED_ABOUT ? undefined : []),
  offers: (_, draft, answer) => {
    // A compiler that knows gets there in one run, so it is heard before any guess.
    if (answer === undefined && draft.text.length >= LEAST_ASKED_ABOUT) return [];
    const [unit, named] = [unitOf(draft), instantiationsIn(answer ?? "")];
    if (named.length > 0) return named.flatMap((each) => carving(unit, each));
    return guessedIn(unit).flatMap((each) => carving(unit, each).map((guess) => ({ ...guess, boost: GUESS_BOOST })));
  },
};

/** A name that code mentions must stay declared, even if that code is never instantiated. So its first overload stays. */
const isLastResort = ({ entities }: Unit, declaration: Declaration): boolean =>
  entities.declaredBy(declaration).some(({ name, declarations, isMember, lookups }) => {
    const overloads = declarations.filter(({ parent }) => !isMember || parent === declaration.parent);
    return lookups.length > 0 && !name.startsWith("operator") && overloads[0] === declaration;
  });

/** What goes of a declaration that the compiler had no use for. Nothing goes of any other. */
function cutOf(unit: Unit, declaration: Declaration, { unchosen, uninstantiated }: Unused): Splice[] {
  const { tokens, entities } = unit;
  const { kind, names, body = 0, colon = body, to } = declaration;
  const qualifier = kind === "import" ? undefined : qualifierOf(tokens, names[0] ?? -1);
  const owners = entities.at(qualifier).flatMap(({ declarations }) => declarations);
  const losesItsClass =
    owners.length > 0 && owners.every((each) => each.body === undefined || uninstantiated.has(each));
  if (losesItsClass || (unchosen.has(declaration) && !isLastResort(unit, declaration)))
    return dropping(tokens, declaration);
  if (!uninstantiated.has(declaration)) return [];
  if (kind === "function") return withoutBody(unit, declaration, false);
  if (patternOf(tokens, declaration) !== undefined || qualifier !== undefined) return dropping(tokens, declaration);
  return [writing(tokens, { from: tokens.at(colon - 1) === "final" ? colon - 1 : colon, to }, ";")];
}

interface Cut extends Part {
  readonly splices: readonly Splice[];
}

const cutsIn = (unit: Unit, declarations: readonly Declaration[], unused: Unused): Cut[] =>
  declarations.flatMap((declaration) => {
    const splices = cutOf(unit, declaration, unused);
    return splices.length > 0
      ? { ...unit.tokens.span(declaration), declaration, splices }
      : cutsIn(unit, declaration.members, unused);
  });

/** `template <class T> void f(T); template <class T> void f(T, T); … f(0)` → the same without the second overload. */
export const sliceInstances: Pass = {
  name: "slice-instances",
  on: "root",
  chance: 0.85,
  isUrgent: true,
  stage: "bulk",
  inquiry: (draft) => (draft.text.length < LEAST_ASKED_ABOUT ? undefined : probing(unitOf(draft))),
  offers: (_, draft, answer) => {
    if (answer === undefined) return [];
    const unit = unitOf(draft);
    const parts = cutsIn(unit, unit.outermost, unusedIn(unit, answer)).filter((part) => !draft.isLocked(part));
    const combine = (chosen: readonly Cut[]): Edit => editOf(chosen.flatMap(({ splices }) => splices));
    const choice: Choice<Cut> = { parts, combine, repair: (chosen) => repairOf(unit.tokens, chosen, combine) };
    return parts.length > 0 ? [choice] : [];
  },
};
