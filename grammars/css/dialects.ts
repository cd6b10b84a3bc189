// Sass in both its syntaxes, and Less.
import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import { isComment, type Node, ofType } from "../../src/syntax/tree.js";
import { modulePasses } from "../modules/passes.js";
import { retainersOf } from "../shared/retained.js";
import { inlineStyleNames } from "./inline.js";
import { STYLE_MODULES } from "./modules.js";
import { bind, isStatement } from "./names.js";
import { CSS } from "./plain.js";
import { bracedStatements, indentedStatements, lessStatements, type StatementFinder } from "./statements.js";
import { builderOf } from "./tree.js";

const BLOCKS = ["stylesheet", "block"];
const TERMS = [
  "value",
  "identifier",
  "plain_value",
  "integer_value",
  "string_value",
  "variable",
  "class_selector",
  "call",
  "arguments",
  "interpolation",
];
const isList = ofType("values", "value");

function fits(place: Node, type: string): boolean {
  if (place.type === "property") return type === "plain_value";
  if (!isStatement(place)) return (place.type === "value" || place.parent?.type === "value") && TERMS.includes(type);
  return type === "declaration" ? place.parent?.type === "block" : isStatement({ ...place, type });
}

/** Inside a value white space has meaning, as in `a -b` and `a :hover`, so it is left. */
const spacing: Spacing = (left, right) => {
  const parent = left.parent as Node;
  if (isComment(left) || isComment(right) || parent.type === "value") return undefined;
  if (BLOCKS.includes(parent.type)) return left.type === "{" && right.type === "}" ? "" : "\n";
  if ([",", ";", ":", ")"].includes(right.type) || left.type === "(") return "";
  return [",", ":"].includes(left.type) || right.type === "block" ? " " : undefined;
};

const dialect = (name: string, find: StatementFinder): LanguageDefinition => ({
  ...CSS,
  name,
  extensions: [`.${name}`],
  build: builderOf(name, find),
  ignoresRules: true,
  standIns: [
    ["plain_value", "a"],
    ["integer_value", "0"],
  ],
  joiners: [":", "::", "+", "-", "*", "/", "%", ">", "<", "~", "=", "==", "!=", "<=", ">="],
  atoms: ["string_value"],
  prose: ["string_content", "address"],
  isOptional: (node, text) => isList(node.parent) || CSS.isOptional?.(node, text),
  ifEmptied: (list) => (isList(list) ? list : undefined),
  fits,
  bind,
  spacing,
  retainers: retainersOf,
  passes: [...modulePasses(STYLE_MODULES), inlineStyleNames],
});

export const SCSS: LanguageDefinition = { ...dialect("scss", bracedStatements), blocks: BLOCKS };
export const LESS: LanguageDefinition = { ...dialect("less", lessStatements), blocks: BLOCKS };
export const SASS: LanguageDefinition = { ...dialect("sass", indentedStatements), isIndented: true };
