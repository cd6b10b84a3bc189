// Rewrites of constants and statements.

import { createContext, runInContext } from "node:vm";
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { findAll, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { lengthOf, outermost } from "../../src/text/spans.js";
import { isStatement } from "../shared/expressions.js";
import { SCRIPTS } from "./languages.js";

/** Only literals, operators and these words are ever evaluated, so no code of the input can run. */
const HARMLESS_WORDS = new Set(
  "RegExp String Number BigInt source length replace slice substring charAt concat join split trim toLowerCase toUpperCase".split(
    " ",
  ),
);
const isHarmless = ofType(
  ..."number string string_fragment escape_sequence regex regex_pattern regex_flags true false null array arguments".split(
    " ",
  ),
  ..."binary unary ternary parenthesized member call new".split(" ").map((kind) => `${kind}_expression`),
);
const LONGEST_CONSTANT = 400;
/** Only a pattern that backtracks without end can take this long. */
const FOLDING_MILLISECONDS = 500;
let realm: object | undefined;

function isConstant(node: Node, draft: Draft): boolean {
  const isKnown = (inner: Node): boolean =>
    !inner.named || (inner.type.endsWith("identifier") ? HARMLESS_WORDS.has(draft.textOf(inner)) : isHarmless(inner));
  // Powers of big integers have no bound.
  return (
    lengthOf(node) <= LONGEST_CONSTANT &&
    !draft.textOf(node).includes("**") &&
    findOutermost(node, (inner) => !isKnown(inner)).length === 0
  );
}

function evaluated(code: string): string | undefined {
  realm ??= createContext({}, { codeGeneration: { strings: false, wasm: false } });
  try {
    const value: unknown = runInContext(`(${code})`, realm, { timeout: FOLDING_MILLISECONDS });
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    const isLiteral =
      typeof value === "boolean" ||
      (typeof value === "number" && value >= 0) ||
      Object.prototype.toString.call(value) === "[object RegExp]";
    return isLiteral ? String(value) : undefined;
  } catch {
    return undefined;
  }
}

const MOST_REMEMBERED = 2000;
const literals = new Map<string, string | undefined>();

/** Each draft asks again for most of the same constants, and a run with a time limit starts a thread. */
function literalOf(code: string): string | undefined {
  if (literals.size > MOST_REMEMBERED) literals.clear();
  if (!literals.has(code)) literals.set(code, evaluated(code));
  return literals.get(code);
}

/** `RegExp("a" + "b")` → `/ab/` */
export const foldConstants: Pass = {
  name: "fold-constants",
  on: ["binary_expression", "unary_expression", "call_expression", "new_expression", "member_expression"],
  chance: 0.6,
  offers: (node, draft) => {
    const literal = isConstant(node, draft) ? literalOf(draft.textOf(node)) : undefined;
    return literal !== undefined && /^[ -~]*$/.test(literal) ? [{ edit: [replace(node, literal)] }] : [];
  },
};

/** `const a = 1;` → `var a = 1;`, which may then lose its value or its keyword. */
export const plainDeclarations: Pass = {
  name: "plain-declarations",
  on: "root",
  chance: 0.7,
  offers: (root) =>
    choiceOf(
      findAll(root, ({ type, field }) => type === "const" && field === "kind"),
      (keywords) => editOf(keywords.map((keyword) => replace(keyword, "var"))),
    ),
};

const isScript = ({ language }: Node): boolean => SCRIPTS.includes(language);

/** `a(); b();` → `a()⏎b()`. Edits are safer with semicolons, so they go last. */
export const dropSemicolons: Pass = {
  name: "drop-semicolons",
  on: "root",
  chance: 0.6,
  effect: "respelled",
  stage: "finish",
  offers: (root, draft) => {
    const endsStatement = ({ type, parent, end }: Node): boolean =>
      type === ";" &&
      parent !== undefined &&
      parent.end === end &&
      parent.children.length > 1 &&
      isStatement(parent) &&
      parent.parent?.type !== "for_statement";
    const isSpare = (mark: Node): boolean => !/^\s*[([`+\-/]/.test(draft.text.slice(mark.end, mark.end + 40));
    const marks = findAll(root, (node) => isScript(node) && endsStatement(node));
    return choiceOf(outermost(marks.filter(isSpare)), (parts) => editOf(parts.map((mark) => replace(mark, "\n"))));
  },
};
