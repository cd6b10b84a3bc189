// Cuts in bulk all that the file's own code does not reach: declarations, members and bodies. A slice counts as a
// rewrite, since failed cuts that took reached code along say nothing against it.
import type { Choice, Offer, Pass, Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Edit, editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";
import { type Declaration, isContainer } from "./declarations.js";
import { dropping } from "./edits.js";
import { hasSpecifier, qualifierOf } from "./forms.js";
import { reachedFrom } from "./reach.js";
import { repairOf } from "./repair.js";
import { type Unit, unitOf } from "./unit.js";

export interface Part extends Span {
  readonly declaration: Declaration;
}

const partsOf = ({ tokens }: Unit, declarations: readonly Declaration[], draft: Draft): Part[] =>
  declarations
    .map((declaration) => ({ ...tokens.span(declaration), declaration }))
    .filter((part) => !draft.isLocked(part));

/** A file's own code comes after its headers. This is only the first guess, and the search bisects if it is wrong. */
export function entryPoints({ tokens, entities, atNamespaceLevel }: Unit): Declaration[] {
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

export function outermostOutside(
  declarations: readonly Declaration[],
  reached: ReadonlySet<Declaration>,
): Declaration[] {
  return declarations.flatMap((each) => (reached.has(each) ? outermostOutside(each.members, reached) : each));
}

/** In less text than this, a bisection is over in a few quick runs, and no compiler is asked. */
export const LEAST_ASKED_ABOUT = 10_000;

const repairIn = (
  { tokens }: Unit,
  parts: readonly Part[],
  combine: (parts: readonly Part[]) => Edit,
): Proposal["repair"] => (tokens.text.length < LEAST_ASKED_ABOUT ? undefined : repairOf(tokens, parts, combine));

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
  isUrgent: true,
  stage: "bulk",
  offers: (_, draft) => slice(draft, entryPoints(unitOf(draft)), true, ""),
};

/** `struct a { void f(); void g(); }; int main() { a().f(); }` → `struct a { void f(); }; int main() { a().f(); }` */
export const sliceMembers: Pass = {
  name: "slice-members",
  on: "root",
  chance: 0.85,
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
export function withoutBody(unit: Unit, declaration: Declaration, emptiesTemplates: boolean): Splice[] {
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

/** All line markers go at once, and so do all pragmas, since many come in pairs. */
export const dropDirectives: Pass = {
  name: "drop-directives",
  on: "root",
  chance: 0.9,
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
