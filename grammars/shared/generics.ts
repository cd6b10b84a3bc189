// Rewrites of named types and their parameters, for TypeScript, Rust, Go and Java.
import type { Offer, Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, replace, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import { contains, holds, outermost } from "../../src/text/spans.js";
import { choiceOfBindings, removable, withoutBindings } from "./bindings.js";
import { textWith } from "./expressions.js";
import { leavesOf } from "./graph.js";

const isParameterList = inRole("typeParameters");
const isArgumentList = inRole("typeArguments");

/** The list of type arguments that follows a name. */
function typeArgumentsOf(use: Node): Node | undefined {
  const siblings = use.parent?.children ?? [];
  const next = siblings.slice(siblings.indexOf(use) + 1).find(({ named }) => named);
  return isArgumentList(next) ? next : undefined;
}

/** A type's name, with its arguments if it has any. */
const mentionOf = (use: Node): Node => (use.parent?.type === "generic_type" ? use.parent : use);

interface TypeParameter {
  readonly node: Node;
  readonly uses: readonly Node[];
  /** The parameter's default type, or its bound if it has no default. */
  readonly fallback: Node | undefined;
}

function typeParametersOf(owner: Node | undefined, draft: Draft): TypeParameter[] {
  return namedChildren(owner?.children.find(isParameterList)).map((node) => {
    const [name] = findOutermost(node, ({ type }) => type.endsWith("identifier"));
    const bound = child(node, "value") ?? child(node, "constraint");
    return {
      node,
      uses: draft.names.of(name)?.uses ?? [],
      fallback: namedChildren(bound)[0] ?? child(node, "default_type"),
    };
  });
}

const isLoose = ofType(
  "union_type",
  "intersection_type",
  "function_type",
  "constructor_type",
  "conditional_type",
  "index_type_query",
);

/** A type's text, in parentheses if an operator at `place` would take it apart. */
function typeAt(place: Node, text: string, type: Node | undefined): string {
  const { parent, field } = place;
  const isOperand =
    ofType("array_type", "union_type", "intersection_type", "index_type_query")(parent) ||
    (parent?.type === "lookup_type" && parent.children[0] === place) ||
    (parent?.type === "conditional_type" && field === "left");
  return isOperand && isLoose(type) && type?.type !== parent?.type ? `(${text})` : text;
}

function parameterDropsOf(owner: Node, plain: string, draft: Draft): Offer[] {
  const mentions = draft.names.of(child(owner, "name"))?.uses ?? [];
  const lists = mentions.flatMap((use) => typeArgumentsOf(use) ?? []);
  return typeParametersOf(owner, draft).flatMap(({ node, uses, fallback }, index) => {
    const given = lists.flatMap((list) => namedChildren(list)[index] ?? []);
    const gone = outermost([node, ...given]);
    const left = uses.filter((use) => !holds(gone, use));
    const outside = given.find((type) => !contains(owner, type));
    const fixedTo = (variant: string, type: Node | undefined): Offer => ({
      variant,
      edit: editOf([
        ...pruning(gone, draft),
        ...left.map((use) => replace(use, type ? typeAt(use, draft.textOf(type), type) : plain)),
      ]),
    });
    if (left.length === 0) return [{ ...fixedTo("unused", undefined), boost: 1.5 }];
    const known = outside ?? fallback;
    return [...(known ? [fixedTo("argument", known)] : []), fixedTo("plain", undefined)];
  });
}

/** `type A<T, U> = T[]; let a: A<B, C>;` → `type A<T> = T[]; let a: A<B>;`. One that is used becomes its argument, or `plain`. */
export const dropTypeParameters = (plain: string): Pass => ({
  name: "drop-type-parameters",
  on: ["type_parameters", "type_parameter_list"],
  chance: 0.55,
  effect: "unwrapped",
  offers: (list, draft) => parameterDropsOf(list.parent as Node, plain, draft),
});

/** The text that a type stands for at one of its uses. */
function expansionOf(owner: Node, value: Node, use: Node, draft: Draft): Splice {
  const given = namedChildren(typeArgumentsOf(use));
  const splices = typeParametersOf(owner, draft).flatMap(({ uses, fallback }, index) => {
    const type = given[index] ?? fallback;
    return type ? uses.map((place) => replace(place, typeAt(place, draft.textOf(type), type))) : [];
  });
  return replace(mentionOf(use), typeAt(mentionOf(use), textWith(value, splices, draft), value));
}

function inlinedType(binding: Binding, draft: Draft): Edit | undefined {
  const {
    declarations: [first, ...others],
    uses,
  } = binding;
  const { name, whole, value } = first ?? {};
  if (!name || !whole || !value || others.length > 0 || uses.length === 0) return undefined;
  if (uses.some((use) => contains(whole, use)) || outermost(uses.map(mentionOf)).length < uses.length) return undefined;
  return withoutBindings([binding], (use) => expansionOf(name.parent as Node, value, use, draft), draft);
}

/** Whether a type lists fields or methods of its own. */
const hasMembers = ({ declarations: [first] }: Binding, draft: Draft): boolean =>
  (first?.value ? leavesOf(first.value) : []).some((leaf) =>
    draft.names.of(leaf)?.declarations.some(({ name }) => name === leaf),
  );

/**
 * `type A<T> = T[]; let a: A<B>;` → `let a: B[];`, and likewise an interface. A record goes late, since the rewrites of
 * its members need it to be declared in one place.
 */
const inlineTypes = (areRecords: boolean): Pass => ({
  name: "inline-types",
  on: "root",
  chance: 0.7,
  stage: areRecords ? "polish" : "structure",
  offers: (_, draft) =>
    removable(draft, ["type"]).flatMap((binding) => {
      const edit = hasMembers(binding, draft) === areRecords ? inlinedType(binding, draft) : undefined;
      return edit ? { edit } : [];
    }),
});

/** `type A = {…}; let a: A, b: A;` → `let a: any, b: any;` */
const replaceDeclaredTypes = (plain: string): Pass => ({
  name: "replace-types",
  on: "root",
  chance: 0.35,
  effect: "replaced",
  offers: (_, draft) =>
    choiceOfBindings("type", (types) => withoutBindings(types, (use) => replace(mentionOf(use), plain), draft), draft),
});

/**
 * Replaces all mentions of a type that the input does not declare. They have to agree with each other, so a failure to
 * replace one alone must not count against this edit.
 */
const replaceForeignTypes = (plain: string): Pass => ({
  ...replaceDeclaredTypes(plain),
  effect: "bypassed",
  offers: (root, draft) => {
    const isForeign = (node: Node): boolean =>
      ofType("type_identifier", "primitive_type", "predefined_type")(node) &&
      !draft.names.of(node)?.declarations.length;
    return groupBy(findAll(root, isForeign), (node) => draft.textOf(node))
      .filter((uses) => uses.length > 1 && draft.textOf(uses[0]) !== plain)
      .map((uses) => ({ edit: editOf(uses.map((use) => replace(mentionOf(use), plain))), variant: "foreign" }));
  },
});

export const replaceTypes = (plain: string): Pass[] => [replaceDeclaredTypes(plain), replaceForeignTypes(plain)];

export const typeRewrites = (plain: string): Pass[] => [
  dropTypeParameters(plain),
  inlineTypes(false),
  inlineTypes(true),
  ...replaceTypes(plain),
];
