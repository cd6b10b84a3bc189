// How Go declares and fills its structs.
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import type { RecordTable, WrapperTable } from "../shared/records.js";

/** The literals of a type. In a list of them, the type is written only once. */
function literalsOf(use: Node): Node[] {
  const isListed = use.field === "element" && use.parent?.field === "type";
  const body = child((isListed ? use.parent : use)?.parent, "body");
  if (body?.type !== "literal_value") return [];
  return isListed ? namedChildren(body).flatMap(namedChildren).filter(ofType("literal_value")) : [body];
}

export const RECORDS: RecordTable = {
  lists: ["field_declaration_list"],
  fieldsIn: (list) =>
    namedChildren(list).flatMap((field) => {
      const names = namedChildren(field).filter((node) => node.field === "name");
      return names.length > 1 ? names : field;
    }),
  ownerOf: (list) => list.parent?.parent,
  valuesAfter: (use) => literalsOf(use).map((literal) => namedChildren(literal).filter(ofType("literal_element"))),
};

export const WRAPPERS: WrapperTable = {
  ...RECORDS,
  aliasing: (list, type) => [replace(list.parent as Node, type)],
  literalAt(use) {
    const whole = use.parent?.type === "generic_type" ? use.parent.parent : use.parent;
    const [item] = whole?.type === "composite_literal" ? namedChildren(child(whole, "body")) : [];
    return whole && item && { whole, value: child(item, "value") ?? item };
  },
};
