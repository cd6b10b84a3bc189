import type { LanguageDefinition } from "../../src/passes/definition.js";
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { findAll, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, insert, remove } from "../../src/text/edit.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { moduleBindings } from "../modules/project.js";
import { bracedSpacing } from "../shared/braces.js";
import { disguise } from "./disguise.js";
import { STYLE_MODULES } from "./modules.js";

const LISTS = ["stylesheet", "block", "keyframe_block_list"];

/** CSS's node types have no fields and say little, so places are told apart by what stands in them. */
function sortOf(type: string): string | undefined {
  if (/_selector$|^tag_name$/.test(type)) return "selector";
  if (/_value$|_expression$/.test(type)) return "value";
  if (/_query$/.test(type)) return "query";
  return /_statement$|^(?:rule_set|at_rule)$/.test(type) ? "rule" : undefined;
}

function isOptional(node: Node): boolean | undefined {
  const { type, children } = node.parent as Node;
  if (type === "selectors") return undefined;
  if (type === "declaration") return node !== children[0] && children.filter(({ named }) => named).length > 2;
  // The `a` of `a.b`, but not of `a > b`.
  if (/^(?:class|id|attribute|pseudo_\w+)_selector$/.test(type)) return node === children[0];
  return [...LISTS, "arguments", "string_value"].includes(type);
}

const endsList = ({ type, parent }: Node): boolean =>
  type === ";" &&
  parent?.language === "css" &&
  parent.type === "declaration" &&
  namedChildren(parent.parent).at(-1) === parent;

/** `a { b: c; d: e; }` → `a { b: c; d: e }` */
const dropLastSemicolons: Pass = {
  name: "drop-semicolons",
  on: "root",
  chance: 0.9,
  stage: "finish",
  offers: (root) => choiceOf(findAll(root, endsList), (marks) => editOf(marks.map(remove))),
};

const braced = bracedSpacing({ blocks: LISTS, tight: ["call_expression"] });

export const CSS: LanguageDefinition = {
  name: "css",
  extensions: [".css"],
  parser: "css",
  standIns: [
    ["universal_selector", "*"],
    ["plain_value", "a"],
    ["integer_value", "0"],
  ],
  atoms: ["string_value", "integer_value", "float_value", "color_value", "arguments"],
  prose: ["string_content"],
  opaque: /\/\*[\s\S]*?\*\/|(?<!\\)".*?(?<!\\)(?:\\\\)*"/,
  // The declarations of a style attribute need no last semicolon.
  implied: (view) => (/[^\s;}/]\s*$/.test(view.slice(-80)) && !view.includes("{") ? [insert(view.length, ";")] : []),
  disguise,
  isOptional,
  fits: (place, type) =>
    sortOf(type) !== undefined &&
    sortOf(type) === sortOf(place.type) &&
    !/^pseudo|^at_rule/.test(place.parent?.type ?? ""),
  spacing: (left, right, text) =>
    /_selector$|^class_name$/.test(left.parent?.type ?? "")
      ? undefined
      : right.type === ":"
        ? ""
        : braced(left, right, text),
  bind: (context) => moduleBindings(STYLE_MODULES, context),
  flatten: flattening(STYLE_MODULES),
  passes: [dropLastSemicolons, ...modulePasses(STYLE_MODULES)],
};
