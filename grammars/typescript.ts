import type { LanguageDefinition } from "../src/passes/definition.js";
import type { Node } from "../src/syntax/tree.js";
import { JAVASCRIPT } from "./javascript/index.js";

/** The node types list the two sides of an operator, and a parameter's name, as optional. */
function isOptional(node: Node, text: string): boolean | undefined {
  const isOperand = /^(?:(?:union|intersection)_type|(?:as|satisfies)_expression)$/.test(node.parent?.type ?? "");
  return isOperand || node.field === "pattern" ? false : JAVASCRIPT.isOptional?.(node, text);
}

export const TYPESCRIPT: LanguageDefinition = {
  ...JAVASCRIPT,
  name: "ts",
  extensions: [".ts", ".mts", ".cts"],
  parser: "typescript",
  standIns: [...JAVASCRIPT.standIns, ["literal_type", "0"], ["predefined_type", "any"]],
  isOptional,
  // The probes have no types, so a compiler that checks them would refuse the file.
  probing: undefined,
};

export const TSX: LanguageDefinition = { ...TYPESCRIPT, name: "tsx", extensions: [".tsx"], parser: "tsx" };
