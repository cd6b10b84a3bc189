import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import type { Span } from "../../src/text/spans.js";
import { type Declaration, isContainer } from "./declarations.js";
import { dropping } from "./edits.js";
import { qualifierOf } from "./forms.js";
import { isName, single } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** All openings of one name, at the first of them. */
interface Namespace extends Span {
  readonly openings: readonly Declaration[];
}

function flattening({ tokens, declarations }: Unit, namespaces: readonly Namespace[]): Splice[] {
  const openings = namespaces.flatMap((namespace) => namespace.openings);
  const names = new Set(openings.flatMap((opening) => opening.names.map((name) => tokens.at(name))));
  const qualifiers = tokens.filter(tokens.all, (word, index) => names.has(word) && tokens.at(index + 1) === "::");
  const isNeedless = ({ kind, names: [name = -1], from, to, parent }: Declaration): boolean => {
    if (kind === "directive") return tokens.filter({ from, to }, isName).every((index) => names.has(tokens.at(index)));
    if (kind !== "import" || (parent && !isContainer(parent))) return false;
    return qualifierOf(tokens, name) === from + 1 && tokens.at(from + 1) === "::"
      ? openings.includes(parent as Declaration)
      : names.has(tokens.at(qualifierOf(tokens, name) ?? -1));
  };
  // In a function too, `using a::b;` would be left without its qualifier.
  const imports = qualifiers.flatMap((index) =>
    tokens.at(index - 1) === "using" && tokens.at(index + 3) === ";" ? { from: index - 1, to: index + 4 } : [],
  );
  // `using namespace a::b;` still has to name `a`.
  const nominees = declarations.flatMap(({ kind, to }) =>
    kind === "directive" && names.has(tokens.at(to - 2)) && tokens.at(to - 3) === "::"
      ? { from: to - 3, to: to - 1 }
      : [],
  );
  return [
    ...nominees,
    ...openings.flatMap(({ from, body = from, to }) => [{ from, to: body + 1 }, single(to - 1)]),
    ...qualifiers.map((index) => ({
      from: qualifierOf(tokens, index) === index - 1 ? index - 1 : index,
      to: index + 2,
    })),
    ...declarations.filter(isNeedless),
    ...imports,
  ].flatMap((range) => dropping(tokens, range));
}

/** `namespace a { int b; } int c = a::b;` → `int b; int c = b;`, and the same for `extern "C" {…}`. */
export const flattenNamespaces: Pass = {
  name: "flatten-namespaces",
  on: "root",
  chance: 0.85,
  isUrgent: true,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const byName = groupBy(unit.declarations.filter(isContainer), ({ names, from }) =>
      unit.tokens.at(names.at(-1) ?? from),
    );
    const namespaces = byName.map((openings) => ({
      ...unit.tokens.span(single(openings[0]?.from ?? 0)),
      openings,
    }));
    return choiceOf(namespaces, (chosen) => editOf(flattening(unit, chosen)));
  },
};

/** `namespace a { int b; } namespace a { int c; }` → `namespace a { int b; int c; }`, for a namespace that has to stay. */
export const joinNamespaces: Pass = {
  name: "join-namespaces",
  on: "root",
  chance: 0.95,
  offers: (_, draft) => {
    const { tokens, declarations } = unitOf(draft);
    const openings = declarations.filter(isContainer);
    const titleOf = ({ from, body = from }: Declaration): string => tokens.words.slice(from, body).join(" ");
    const seams = openings.flatMap((opening) => {
      const earlier = openings.find(({ to, parent }) => to === opening.from && parent === opening.parent);
      const seam = { from: opening.from - 1, to: (opening.body as number) + 1 };
      return earlier && titleOf(earlier) === titleOf(opening) ? { ...tokens.span(seam), ...seam } : [];
    });
    return choiceOf(seams, (chosen) => editOf(chosen.flatMap((seam) => dropping(tokens, seam))));
  },
};
