import type { LanguageDefinition } from "../src/passes/definition.js";
import { type Node, ofType } from "../src/syntax/tree.js";
import { C } from "./c/index.js";
import { implyInt } from "./c/types.js";

/** The parts of classes that the node types call optional, though they cannot go alone. */
function isOptional(node: Node, text: string): boolean | undefined {
  const parent = node.parent as Node;
  if (node.type === "access_specifier") return parent.type === "base_class_clause";
  if (parent.type === "base_class_clause") return parent.children.some(ofType(","));
  if (parent.type === "class_specifier" && node.field === "body")
    return !parent.children.some(ofType("base_class_clause")) && parent.parent?.type !== "template_declaration";
  return parent.type === "field_initializer" ? false : C.isOptional?.(node, text);
}

export const CPP: LanguageDefinition = {
  ...C,
  name: "cpp",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ii"],
  parser: "cpp",
  atoms: [
    ...(C.atoms ?? []),
    "raw_string_literal",
    "qualified_identifier",
    "user_defined_literal",
    "destructor_name",
    "operator_name",
  ],
  implied: () => [],
  isOptional,
  // A probe would change which overload is called, and what is constant.
  probing: undefined,
  preprocessor: ["c++", "-E", "-P", "-x", "c++"],
  passes: (C.passes ?? []).filter((pass) => pass !== implyInt),
};
