// As much of an expression's type as the file itself spells out. What a header declares stays unknown.
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren } from "../../src/syntax/tree.js";
import { operatorOf } from "../shared/logic.js";
import { declaratorOf, specifiersOf } from "./declarators.js";

/** An arithmetic type, behind some number of pointers, arrays and functions. */
export interface Sort {
  readonly base: "char" | "integer" | "real";
  readonly depth: number;
}

const INTEGER: Sort = { base: "integer", depth: 0 };
const REAL: Sort = { base: "real", depth: 0 };
/** Typedefs of typedefs are followed this far, which also ends a circle of them. */
const MOST_TYPEDEFS = 8;
/** Types whose values fit neither a `long long` nor a `double`. */
const EXOTIC = /_Complex|__complex__|__int128|_BitInt|vector|\bmode\b|__mode__|\blong\s+double\b/;

export const isInteger = (sort: Sort | undefined): boolean => sort?.depth === 0 && sort.base !== "real";

function baseOf(type: Node | undefined, draft: Draft): Sort["base"] | undefined {
  if (!type || type.type === "enum_specifier") return "integer";
  const words = type.type.endsWith("_specifier") && type.type !== "sized_type_specifier" ? "" : draft.textOf(type);
  if (words === "char") return "char";
  if (/^(?:float|double)$/.test(words)) return "real";
  return /^(?:|.*\s)(?:int|char|long|short|signed|unsigned|_Bool|bool|s?size_t|u?int(?:\d\d?|ptr)_t)$/.test(words)
    ? "integer"
    : undefined;
}

function depthOf(name: Node, declaration: Node): number {
  let depth = 0;
  for (let node = name; node !== declaration; node = node.parent as Node) {
    if (/^(?:pointer|array|function)_declarator$/.test(node.type)) depth++;
  }
  return depth;
}

/** The sort that a name is declared with. */
function declaredSort(use: Node | undefined, draft: Draft): Sort | undefined {
  let [named, depth] = [use, 0];
  for (let step = 0; step < MOST_TYPEDEFS; step++) {
    const name = draft.names.of(named)?.declarations[0]?.name;
    const declaration = name && declaratorOf(name)?.parent;
    if (!name || !declaration) return undefined;
    const whole = declaration.type === "type_definition" ? declaration : specifiersOf(declaration);
    if (EXOTIC.test(draft.textOf(whole))) return undefined;
    named = child(declaration, "type");
    depth += depthOf(name, declaration);
    const base = baseOf(named, draft);
    if (base) return { base, depth };
  }
  return undefined;
}

/** Fields are linked by name alone, so all of one name have to agree. */
function fieldSort(field: Node | undefined, draft: Draft): Sort | undefined {
  const [first, ...others] = draft.names.of(field)?.declarations.map(({ name }) => declaredSort(name, draft)) ?? [];
  const isReal = (sort: Sort | undefined): boolean => sort?.base === "real";
  return others.every((sort) => sort?.depth === first?.depth && isReal(sort) === isReal(first)) ? first : undefined;
}

function castSort(descriptor: Node | undefined, draft: Draft): Sort | undefined {
  if (child(descriptor, "declarator") || EXOTIC.test(draft.textOf(descriptor))) return undefined;
  const type = child(descriptor, "type");
  const base = baseOf(type, draft);
  return base ? { base, depth: 0 } : declaredSort(type, draft);
}

const inside = (sort: Sort | undefined): Sort | undefined =>
  sort && sort.depth > 0 ? { ...sort, depth: sort.depth - 1 } : undefined;

const arithmetic = (operands: readonly (Sort | undefined)[]): Sort | undefined =>
  operands.every(isInteger) ? INTEGER : operands.every((sort) => sort?.depth === 0) ? REAL : undefined;

function sortOf(node: Node, operands: readonly (Sort | undefined)[], draft: Draft): Sort | undefined {
  switch (node.type) {
    case "identifier":
      return declaredSort(node, draft);
    case "char_literal":
    case "sizeof_expression":
      return INTEGER;
    case "number_literal":
      return /^-?(?:0x[\da-f]+|\d+)[ul]*$/i.test(draft.textOf(node))
        ? INTEGER
        : /^[-+\d.e]+f?$/i.test(draft.textOf(node))
          ? REAL
          : undefined;
    case "field_expression":
      return fieldSort(child(node, "field"), draft);
    case "cast_expression":
      return castSort(child(node, "type"), draft);
    case "pointer_expression":
      return operatorOf(node) === "*" ? inside(operands[0]) : undefined;
    case "call_expression":
    case "subscript_expression":
      return inside(operands[0]);
    case "parenthesized_expression":
    case "assignment_expression":
    case "update_expression":
      return operands[0];
    case "comma_expression":
      return operands.at(-1);
    case "conditional_expression":
      return arithmetic(operands.slice(-2));
    case "unary_expression":
    case "binary_expression":
      return /^(?:[!=<>]=|[!<>]|&&|\|\|)$/.test(operatorOf(node)) ? INTEGER : arithmetic(operands);
    default:
      return undefined;
  }
}

/** The sorts of the expressions in a tree, where they are known. */
export function sortsIn(root: Node, draft: Draft): Map<Node, Sort> {
  const sorts = new Map<Node, Sort>();
  // Backwards, each node comes after its children.
  for (const node of findAll(root, ({ type }) => /_expression$|_literal$|^identifier$/.test(type)).reverse()) {
    const operands = namedChildren(node).map((operand) => sorts.get(operand));
    const sort = sortOf(node, operands, draft);
    if (sort) sorts.set(node, sort);
  }
  return sorts;
}
