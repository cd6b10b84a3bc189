// Cuts in bulk by a compiler's word on templates: which instantiation failed, and which it never made.
import type { Choice, Pass, Proposal } from "../../src/passes/pass.js";
import { type Edit, editOf, insert, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import { isDeduced, objectOf } from "./call-lambdas.js";
import { type Declaration, isContainer } from "./declarations.js";
import { type Instantiation, instantiationsIn } from "./diagnostics.js";
import { dropping, writing } from "./edits.js";
import { isStandard, isTemplated, nameOf, patternOf, qualifierOf, typeNameIn } from "./forms.js";
import { probing, type Unused, unusedIn } from "./instance-probes.js";
import { reachedFrom } from "./reach.js";
import { repairOf } from "./repair.js";
import { entryPoints, LEAST_ASKED_ABOUT, outermostOutside, type Part, withoutBody } from "./slice.js";
import { opened } from "./specifiers.js";
import { spellingWith } from "./templates.js";
import { type Range, tokensOf } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** The name of the declaration that takes the place of the entry points. */
const CARVED = "carved";
/** Classes stay whole in a carving, so the slice of members that follows takes about this share more. */
const FREED_SHARE = 0.2;
/** So many functions are guessed at, each with this share of the chance of one that a compiler names. */
const MOST_GUESSED = 4;
const GUESS_BOOST = 0.4;

/** The file cut down to what one instantiation reaches, with a declaration that asks for it. */
function carving(unit: Unit, { isClass, spelling }: Instantiation, use = `&${spelling}`): Proposal[] {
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
  const entry = isClass ? `\nint ${CARVED} = sizeof(${spelling});` : `\nvoid ${CARVED}() { ${use}; }`;
  const cuts = outermostOutside(unit.outermost, reached).flatMap((each) => dropping(tokens, each));
  const end = tokens.fileEndAt(tokens.start(entries.at(-1)?.from ?? 0));
  // What is carved may be private.
  const openings = roots
    .filter((each) => !isClass && !isStandard(tokens, each))
    .flatMap((each) => opened(tokens, each));
  return [
    { edit: editOf([...cuts, ...openings, insert(end, entry)]), variant: use, frees: FREED_SHARE * tokens.text.length },
  ];
}

/** `a<b>::c<d>` has the qualifier `a<b>::`, and the rest `c<d>`. */
function splitAtLastName(spelling: string): { readonly qualifier: string; readonly rest: string } {
  const given = tokensOf(spelling);
  const colons = given.outer(given.all).findLast((index) => given.at(index) === "::");
  const end = colons === undefined ? 0 : given.end(colons);
  return { qualifier: spelling.slice(0, end), rest: spelling.slice(end) };
}

const spellingsOf = (unit: Unit, declaration: Declaration): string[] => [
  ...new Set([true, false].map((isPlain) => spellingWith(unit, declaration, isPlain))),
];

/** A constructor has no address, so it is called. The parameters that name its class get an object of that. */
function carvingOf(unit: Unit, declaration: Declaration, spelling: string): Proposal[] {
  const { tokens } = unit;
  const { parent, headers, parameters } = declaration;
  const name = nameOf(tokens, declaration);
  if (parent?.kind !== "class" || name !== nameOf(tokens, parent)) return carving(unit, { isClass: false, spelling });
  const owner = splitAtLastName(spelling).qualifier.slice(0, -"::".length);
  const argumentFor = (item: Range): string => {
    if (isDeduced(tokens, headers[0], item)) return "0";
    return tokens.find(item, name) === undefined ? "{}" : objectOf(owner);
  };
  const call = `new ${owner}(${tokens.items(parameters).map(argumentFor).join(", ")})`;
  return carving(unit, { isClass: false, spelling: owner }, call);
}

/** A compiler may leave a function's own template arguments out. They are then guessed. */
function carvingsAt(unit: Unit, frame: Instantiation): Proposal[] {
  const { tokens, declarations } = unit;
  const { qualifier, rest } = splitAtLastName(frame.spelling);
  const name = tokensOf(rest).at(0);
  const declaration = declarations.findLast((each) => each.body && each.parameters && nameOf(tokens, each) === name);
  if (frame.isClass || !declaration) return carving(unit, frame);
  const rests = rest === name ? spellingsOf(unit, declaration).map((each) => splitAtLastName(each).rest) : [rest];
  return [...new Set(rests)].flatMap((each) => carvingOf(unit, declaration, qualifier + each));
}

/** Where no compiler's word helps, the bug most likely lies in the body of one of the file's last templates. */
function guessesIn(unit: Unit): Proposal[] {
  const { tokens, declarations } = unit;
  const guesses = declarations
    .filter((each) => each.kind === "function" && each.body !== undefined && isTemplated(tokens, each))
    .filter((each) => tokens.at((each.names[0] ?? 0) - 1) !== "~" && !isStandard(tokens, each))
    .slice(-MOST_GUESSED)
    .flatMap((each) => spellingsOf(unit, each).flatMap((spelling) => carvingOf(unit, each, spelling)));
  return groupBy(guesses, ({ variant }) => variant).map(([guess]) => ({ ...(guess as Proposal), boost: GUESS_BOOST }));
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
    const unit = unitOf(draft);
    return [...instantiationsIn(answer ?? "").flatMap((each) => carvingsAt(unit, each)), ...guessesIn(unit)];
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
