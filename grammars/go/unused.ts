// Go refuses an import or a local variable that nothing uses, so each has to go with its last use.
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, WORD } from "../../src/syntax/names.js";
import { closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { holds, outermost, overlaps } from "../../src/text/spans.js";
import { perDraft } from "../shared/per-draft.js";

export const isAtTop = ({ parent }: Node): boolean => parent?.type === "source_file";

const isAssigned = ({ parent }: Node): boolean =>
  parent?.field === "left" && ofType("assignment_statement", "range_clause")(parent.parent);

const mustBeUsed = ({ kind, home, declarations }: Binding): boolean =>
  kind === "import" ||
  (kind === "variable" && home !== undefined && declarations.every(({ name }) => name.parent?.type !== "const_spec"));

const checkedIn = perDraft(({ names }) =>
  names.bindings.filter((each) => mustBeUsed(each) && each.declarations[0]?.name.language === "go"),
);

/** The bindings whose last read an edit takes away. */
function orphansOf(edit: Edit, draft: Draft): Binding[] {
  const orphans = checkedIn(draft).filter(
    ({ uses, declarations }) =>
      uses.some((use) => !isAssigned(use)) &&
      uses.every((use) => isAssigned(use) || holds(edit, use)) &&
      !declarations.some(({ name }) => holds(edit, name)),
  );
  // A rewrite may only have moved the use.
  const written = new Set(orphans.length > 0 ? edit.flatMap(({ text }) => text.match(WORD) ?? []) : []);
  return orphans.filter(({ uses: [use], name }) => !written.has(name.slice(use ? use.start - use.end : 0)));
}

/** `a, err := f()` → `_, err := f()`. With no name left to declare, `:=` becomes `=`. */
function blanking(names: readonly Node[], draft: Draft): Splice[] {
  const isBlank = (node: Node): boolean => names.includes(node) || draft.textOf(node) === "_";
  const lists = new Set(names.map(({ parent }) => parent as Node).filter((list) => namedChildren(list).every(isBlank)));
  const signs = [...lists].flatMap((list) => {
    const sign = list.parent?.children.find(ofType(":="));
    if (!sign) return [];
    return list.field === "alias" ? replace({ start: list.start, end: sign.end }, "") : replace(sign, "=");
  });
  return [...names.map((name) => replace(name, "_")), ...signs];
}

export function withoutUnused(edit: Edit, draft: Draft): Edit {
  const orphans = orphansOf(edit, draft);
  if (orphans.length === 0) return edit;
  const imports = orphans.flatMap(({ kind, declarations }) => (kind === "import" ? declarations : []));
  const specs = imports.flatMap(({ name }) => closest(name, ofType("import_spec")) ?? []);
  const variables = orphans.filter(({ kind }) => kind !== "import");
  // A variable that is still assigned to may matter. It moves to the top of the file, where Go asks for no use.
  const lifted = variables.flatMap(({ declarations: [first], uses }) =>
    first?.whole?.type === "var_declaration" && !first.value && uses.some((use) => !holds(edit, use))
      ? first.whole
      : [],
  );
  const names = variables
    .filter(({ declarations: [first] }) => !lifted.includes(first?.whole as Node))
    .flatMap(({ declarations, uses }) => [...declarations.map(({ name }) => name), ...uses.filter(isAssigned)]);
  const more = [
    ...pruning(outermost([...specs, ...lifted]), draft),
    ...lifted.map((whole) => insert(closest(whole, isAtTop)?.end ?? whole.end, `\n${draft.textOf(whole)}`)),
    ...blanking(names, draft),
  ];
  return editOf([
    ...edit,
    ...more.filter((splice) => !edit.some((other) => overlaps(other, splice) && other.text !== "")),
  ]);
}
