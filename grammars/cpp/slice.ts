// Cuts in bulk all that the file's own code does not reach: declarations, members and bodies. A slice counts as a
// rewrite, since failed cuts that took reached code along say nothing against it.
import type { Choice, Offer, Pass, Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";
import { type Declaration, isContainer } from "./declarations.js";
import { type Instantiation, instantiationsIn } from "./diagnostics.js";
import { dropping, writing } from "./edits.js";
import { hasSpecifier, patternOf, qualifierOf, typeNameIn } from "./forms.js";
import { probing, unusedIn } from "./instances.js";
import { reachedFrom } from "./reach.js";
import { repairOf } from "./repair.js";
import { tokensOf } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

interface Part extends Span {
  readonly declaration: Declaration;
}

const partsOf = ({ tokens }: Unit, declarations: readonly Declaration[], draft: Draft): Part[] =>
  declarations
    .map((declaration) => ({ ...tokens.span(declaration), declaration }))
    .filter((part) => !draft.isLocked(part));

/** A file's own code comes after its headers. This is only the first guess, and the search bisects if it is wrong. */
function entryPoints({ tokens, entities, atNamespaceLevel }: Unit): Declaration[] {
  const mains = entities.named("main").flatMap(({ declarations }) => declarations);
  const last = atNamespaceLevel.findLast((each) => !isContainer(each) && tokens.at(each.from) !== ";");
  return mains.length > 0 || !last ? mains : [last];
}

/** The declarations that are not reached, and lie in no class that is not. */
function unreached(declarations: readonly Declaration[], reached: ReadonlySet<Declaration>): Declaration[] {
  return declarations.flatMap((each) =>
    reached.has(each) || (isContainer(each) && each.members.length > 0) ? unreached(each.members, reached) : each,
  );
}

function outermostOutside(declarations: readonly Declaration[], reached: ReadonlySet<Declaration>): Declaration[] {
  return declarations.flatMap((each) => (reached.has(each) ? outermostOutside(each.members, reached) : each));
}

/** In less text than this, a bisection is over in a few quick runs, and no compiler is asked. */
const LEAST_REPAIRED = 10_000;

const repairIn = (
  { tokens }: Unit,
  parts: readonly Part[],
  combine: (parts: readonly Part[]) => Edit,
): Proposal["repair"] => (tokens.text.length < LEAST_REPAIRED ? undefined : repairOf(tokens, parts, combine));

/** The choice of what `roots` do not reach. A part that is not chosen stays, with all that it needs. */
function slice(
  draft: Draft,
  roots: readonly Declaration[],
  keepsMembers: boolean,
  variant: string,
  boost = 1,
): Offer[] {
  const unit = unitOf(draft);
  const reached = reachedFrom(unit, roots, () => keepsMembers);
  const dead = unreached(unit.outermost, reached);
  const parts = partsOf(unit, dead, draft);
  const combine = (chosen: readonly Part[]): Edit => {
    const going = new Set(chosen.map(({ declaration }) => declaration));
    const staying = dead.filter((each) => !going.has(each));
    const revived =
      staying.length === 0 ? reached : reachedFrom(unit, [...reached, ...staying], (each) => !reached.has(each));
    // What is only implied, as an operator is, may come back without having been a part.
    return editOf(outermostOutside(unit.outermost, revived).flatMap((each) => dropping(unit.tokens, each)));
  };
  return parts.length > 0
    ? [
        {
          parts,
          combine,
          variant,
          boost,
          isClosed: true,
          repair: (chosen) => repairIn(unit, chosen, combine),
        } satisfies Choice<Part>,
      ]
    : [];
}

/** `struct a {}; struct b {}; int f(a); int f(b); int main() { f(a()); }` → `struct a {}; int f(a); int main() { f(a()); }` */
export const sliceDeclarations: Pass = {
  name: "slice-declarations",
  on: "root",
  chance: 0.9,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  offers: (_, draft) => slice(draft, entryPoints(unitOf(draft)), true, ""),
};

/** `struct a { void f(); void g(); }; int main() { a().f(); }` → `struct a { void f(); }; int main() { a().f(); }` */
export const sliceMembers: Pass = {
  name: "slice-members",
  on: "root",
  chance: 0.85,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const bold = slice(draft, entryPoints(unit), false, "from the entry") as Choice<Part>[];
    const inNamespaces = unit.atNamespaceLevel.filter((each) => !isMemberDefinition(unit, each));
    return [
      // If this fails, the two smaller slices find out why.
      ...bold.map(({ parts, combine, variant, repair }) => ({
        edit: combine(parts),
        variant,
        repair: repair?.(parts),
      })),
      ...slice(draft, inNamespaces, false, "", 0.9),
    ];
  },
};

/** Classes stay whole in a carving, so the slice of members that follows takes about this share more. */
const FREED_SHARE = 0.2;

/** The file's own code, cut down to one instantiation. */
function carved(unit: Unit, { isClass, spelling }: Instantiation): Proposal[] {
  const { tokens, entities } = unit;
  const [entries, given] = [entryPoints(unit), tokensOf(spelling)];
  // Qualifiers and arguments may be spelled otherwise, so only the last name tells what has been carved out already.
  const last = given.at(typeNameIn(given, given.all) ?? -1);
  const isCarved = (entry: Declaration): boolean =>
    tokens.at(entry.names[0] ?? -1) === "carved" && tokens.filter(entry, (word) => word === last).length > 0;
  if (entries.some(isCarved)) return [];
  const named = given.words.flatMap((word) => entities.named(word).filter(({ isMember }) => !isMember));
  const roots = named.flatMap(({ declarations }) => declarations.filter((each) => !isContainer(each)));
  const reached = reachedFrom(unit, roots, () => true);
  if (roots.length === 0 || entries.some((entry) => reached.has(entry))) return [];
  const entry = isClass ? `\nint carved = sizeof(${spelling});` : `\nvoid carved() { &${spelling}; }`;
  const cuts = outermostOutside(unit.outermost, reached).flatMap((each) => dropping(tokens, each));
  const end = tokens.fileEndAt(tokens.start(entries.at(-1)?.from ?? 0));
  return [{ edit: editOf([...cuts, insert(end, entry)]), variant: spelling, frees: FREED_SHARE * tokens.text.length }];
}

/** `int main() { f(); }` → `int carved = sizeof(a<int>);`, where the compiler failed while it instantiated `a<int>`. */
export const carveInstantiations: Pass = {
  name: "carve-instantiations",
  on: "root",
  chance: 0.7,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  inquiry: ({ text }) => (text.length < LEAST_REPAIRED ? undefined : []),
  offers: (_, draft, answer = "") => instantiationsIn(answer).flatMap((each) => carved(unitOf(draft), each)),
};

/** Whether a member is defined here, outside its class. */
function isMemberDefinition({ tokens, entities }: Unit, declaration: Declaration): boolean {
  const owner = qualifierOf(tokens, declaration.names[0] ?? -1);
  return (
    declaration.kind === "function" &&
    entities.at(owner).some(({ declarations }) => !isContainer(declarations[0] as Declaration))
  );
}

/** A function's type, or a constant, may need its body. */
function needsBody({ tokens }: Unit, declaration: Declaration): boolean {
  const { head, parameters = head, body = head, names } = declaration;
  if (hasSpecifier(tokens, declaration, "friend") && hasSpecifier(tokens, declaration, "constexpr")) return true;
  const isDeduced = tokens.filter({ from: head, to: names[0] ?? head }, (word) => word === "auto").length > 0;
  return isDeduced && tokens.find({ from: parameters, to: body }, "->") === undefined;
}

/** A template that is given a lambda must be defined, so those have the option of an empty body. */
function withoutBody(unit: Unit, declaration: Declaration, emptiesTemplates: boolean): Splice[] {
  const { tokens } = unit;
  const { colon, body = declaration.from, to, headers, parent } = declaration;
  const isEmptied = emptiesTemplates && headers.length + (parent?.headers.length ?? 0) > 0;
  if (isMemberDefinition(unit, declaration) && !isEmptied) return dropping(tokens, declaration);
  // A friend that is only declared is another function.
  const filler = isEmptied || hasSpecifier(tokens, declaration, "friend") ? " {}" : ";";
  return [replace({ start: tokens.end((isEmptied ? body : (colon ?? body)) - 1), end: tokens.end(to - 1) }, filler)];
}

/** The bug most likely needs a body in this share of the file, at its end, so those bodies are tried apart. */
const OWN_SHARE = 1 / 16;

/** `int f() { return g(); } int main() { f(); }` → `int f(); int main() { f(); }`, for many functions at once. */
export const sliceBodies: Pass = {
  name: "slice-bodies",
  on: "root",
  chance: 0.75,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const entries = entryPoints(unit);
    const defined = unit.declarations.filter(
      (each) =>
        each.kind === "function" && each.body !== undefined && !entries.includes(each) && !needsBody(unit, each),
    );
    const groupOf = (declaration: Declaration): string => {
      if (tokens.end(declaration.to - 1) > (1 - OWN_SHARE) * draft.text.length) return "own";
      return hasSpecifier(tokens, declaration, "constexpr", "consteval") ? "constexpr" : "library";
    };
    const parts = defined
      .map((declaration) => ({
        ...tokens.span({ from: declaration.colon ?? (declaration.body as number), to: declaration.to }),
        declaration,
      }))
      .filter((part) => !draft.isLocked(part));
    const inGroup = (group: string): Part[] => parts.filter(({ declaration }) => groupOf(declaration) === group);
    const combine = (chosen: readonly Part[], emptiesTemplates = false): Edit =>
      editOf(chosen.flatMap(({ declaration }) => withoutBody(unit, declaration, emptiesTemplates)));
    const repair = (chosen: readonly Part[]): Proposal["repair"] => repairIn(unit, chosen, combine);
    const choices = Object.entries({ library: 1, constexpr: 0.8, own: 0.4 }).map(
      ([variant, boost]): Choice<Part> => ({ parts: inGroup(variant), combine, repair, variant, boost }),
    );
    return [
      ...choices.filter((choice) => choice.parts.length > 0),
      { edit: combine(inGroup("library"), true), variant: "emptied", boost: 0.9 },
    ];
  },
};

/** What goes of the templates that a compiler had no use for. */
function unusedParts(unit: Unit, gist: string): (Part & { readonly cut: readonly Splice[] })[] {
  const { tokens, entities } = unit;
  const { unchosen, uninstantiated } = unusedIn(unit, gist);
  /** A name that code mentions must stay declared, even if that code is never instantiated. */
  const isLastResort = (declaration: Declaration): boolean =>
    entities.declaredBy(declaration).some(({ name, declarations, isMember, lookups }) => {
      const overloads = declarations.filter(({ parent }) => !isMember || parent === declaration.parent);
      return lookups.length > 0 && !name.startsWith("operator") && overloads[0] === declaration;
    });
  const isOrphan = ({ names: [name = -1], kind }: Declaration): boolean => {
    const owners =
      kind === "import" ? [] : entities.at(qualifierOf(tokens, name)).flatMap(({ declarations }) => declarations);
    return owners.length > 0 && owners.every((each) => each.body === undefined || uninstantiated.has(each));
  };
  const cutOf = (declaration: Declaration): Splice[] => {
    const { kind, colon, body = 0, to } = declaration;
    if (isOrphan(declaration) || (unchosen.has(declaration) && !isLastResort(declaration)))
      return dropping(tokens, declaration);
    if (!uninstantiated.has(declaration)) return [];
    if (kind === "function") return withoutBody(unit, declaration, false);
    const isFirst =
      patternOf(tokens, declaration) === undefined && qualifierOf(tokens, declaration.names[0] ?? -1) === undefined;
    return isFirst
      ? [
          writing(
            tokens,
            { from: tokens.at((colon ?? body) - 1) === "final" ? (colon ?? body) - 1 : (colon ?? body), to },
            ";",
          ),
        ]
      : dropping(tokens, declaration);
  };
  const partsIn = (declarations: readonly Declaration[]): ReturnType<typeof unusedParts> =>
    declarations.flatMap((declaration) => {
      const cut = cutOf(declaration);
      return cut.length > 0 ? { ...tokens.span(declaration), declaration, cut } : partsIn(declaration.members);
    });
  return partsIn(unit.outermost);
}

/** `template <class T> struct a { void f() {} void g() {} }; a<int>().f();` → the same without `g`, by a compiler's word. */
export const sliceInstances: Pass = {
  name: "slice-instances",
  on: "root",
  chance: 0.85,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  inquiry: (draft) => (draft.text.length < LEAST_REPAIRED ? undefined : probing(unitOf(draft))),
  offers: (_, draft, answer) => {
    const unit = unitOf(draft);
    const parts = answer === undefined ? [] : unusedParts(unit, answer).filter((part) => !draft.isLocked(part));
    const combine = (chosen: Readonly<typeof parts>): Edit => editOf(chosen.flatMap(({ cut }) => cut));
    const repair = (chosen: Readonly<typeof parts>): Proposal["repair"] => repairOf(unit.tokens, chosen, combine);
    return parts.length > 0 ? [{ parts, combine, repair }] : [];
  },
};

/** All line markers go at once, and so do all pragmas, since many come in pairs. */
export const dropDirectives: Pass = {
  name: "drop-directives",
  on: "root",
  chance: 0.9,
  effect: "rewritten",
  isUrgent: true,
  stage: "bulk",
  offers: (_, draft) => {
    const { tokens } = unitOf(draft);
    const lines = (pattern: RegExp): Splice[] =>
      tokens.trivia
        .filter((span) => pattern.test(draft.textOf(span)) && !draft.isLocked(span))
        .map(({ start, end }) => remove({ start, end: Math.min(end + 1, tokens.fileEndAt(start)) }));
    const markers = lines(/^#\s*(?:line\s+)?\d/);
    // Compilers put up with more in a system header, so one marker may have to stay and make the whole file that.
    const inSystemHeader = markers.map((splice, index) => (index === 0 ? replace(splice, '# 1 "a" 3\n') : splice));
    return [
      { edit: editOf(markers), variant: "markers" },
      { edit: editOf(inSystemHeader), variant: "system", boost: 0.9 },
      { edit: editOf(lines(/^#\s*pragma\b/)), variant: "pragmas" },
    ];
  },
};
