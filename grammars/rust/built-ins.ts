// A bug often needs a type of some shape, and the language has most small shapes built in.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { callOf } from "../shared/expressions.js";

/** A built-in type, with the splices that make values and patterns its own. */
interface Likeness {
  readonly type: string;
  readonly splices: readonly Splice[];
}

/** The built-in types of two variants, by how many fields each variant has. */
const CHOICES: Readonly<Record<string, readonly [type: string, ...variants: string[]]>> = {
  "0,0": ["bool", "false", "true"],
  "0,1": ["Option", "None", "Some"],
  "1,0": ["Option", "Some", "None"],
  "1,1": ["Result", "Ok", "Err"],
};

/** What an alias takes beyond its type. Inlining it frees that much. */
const ALIAS_LENGTH = "type a = ;".length;

const fieldsOf = (owner: Node): Node[] => namedChildren(child(owner, "body")).filter(({ field }) => field === "type");
const usesOf = (owner: Node, draft: Draft): readonly Node[] => draft.names.of(child(owner, "name"))?.uses ?? [];
const pathTo = (use: Node): Node => (use.field === "name" ? (use.parent as Node) : use);
const listed = (types: readonly Node[], draft: Draft): string => types.map((type) => draft.textOf(type)).join(", ");

function choiceLike(item: Node, draft: Draft): Likeness | undefined {
  const variants = namedChildren(child(item, "body")).filter(({ type }) => type === "enum_variant");
  const [type, ...names] =
    CHOICES[variants.map((variant) => namedChildren(child(variant, "body")).length).join()] ?? [];
  const fields = variants.flatMap(fieldsOf);
  if (!type) return undefined;
  return {
    type: fields.length > 0 ? `${type}<${listed(fields, draft)}>` : type,
    splices: variants.flatMap((variant, index) =>
      usesOf(variant, draft).map((use) => replace(pathTo(use), names[index] as string)),
    ),
  };
}

/** A struct of one field is a wrapper, which has a pass of its own. */
function tupleLike(item: Node, draft: Draft): Likeness | undefined {
  const fields = fieldsOf(item);
  const builds = (path: Node): boolean => Boolean(callOf(path)) || path.parent?.type === "tuple_struct_pattern";
  return fields.length > 1
    ? { type: `(${listed(fields, draft)})`, splices: usesOf(item, draft).map(pathTo).filter(builds).map(remove) }
    : undefined;
}

/** `enum A { B, C(u8) } … A::C(1)` → `type A = Option<u8>; … Some(1)`, and `struct A(u8, u8);` → `type A = (u8, u8);` */
export const useBuiltIns: Pass = {
  name: "use-built-ins",
  on: ["enum_item", "struct_item"],
  chance: 0.6,
  offers: (item, draft) => {
    const like = item.type === "enum_item" ? choiceLike(item, draft) : tupleLike(item, draft);
    const [name, body] = [child(item, "name"), child(item, "body")];
    if (!like || !name || !body) return [];
    const alias = `type ${draft.textOf({ start: name.start, end: body.start }).trim()} = ${like.type};`;
    return [{ edit: editOf([replace(item, alias), ...like.splices]), frees: ALIAS_LENGTH }];
  },
};
