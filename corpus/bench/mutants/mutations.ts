// Slips of one line, of kinds that people make.
import { operatorOf } from "../../../grammars/shared/logic.js";
import { isDotted, isMapping, isReturn } from "../../../grammars/slice/roles.js";
import type { Draft } from "../../../src/syntax/draft.js";
import { findAll, type Node, namedChildren } from "../../../src/syntax/tree.js";

export const SLIPS = ["lost guard", "misspelling", "wrong operator", "lost return"] as const;

export interface Mutation {
  readonly slip: (typeof SLIPS)[number];
  /** The code of the line before and after it. */
  readonly right: string;
  readonly wrong: string;
}

const OTHER_OPERATOR: Readonly<Record<string, string>> = {
  "<": "<=",
  ">": ">=",
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  "+": "-",
  "-": "+",
};

/** The slip that a node may have, and its text with that. */
function slipAt(node: Node, draft: Draft): readonly [Mutation["slip"], string] | undefined {
  const [left, right] = namedChildren(node);
  if (isDotted(node)) return ["misspelling", `${draft.textOf(node)}s`];
  if (isReturn(node) && left && !isMapping(left)) return ["lost return", draft.textOf(node).replace(/^return\s*/, "")];
  if (!left || !right || !/^(?:binary|boolean|comparison)_/.test(node.type)) return undefined;
  if (/^(?:&&|and)$/.test(operatorOf(node))) return ["lost guard", draft.textOf(right)];
  if (/^(?:\|\||or)$/.test(operatorOf(node))) return ["lost guard", draft.textOf(left)];
  const operator = draft.textOf(node.children[1]);
  const rest = draft.text.slice(left.end, node.end);
  const other = OTHER_OPERATOR[operator];
  return other ? ["wrong operator", draft.textOf(left) + rest.replace(operator, other)] : undefined;
}

/** A line without what a slice may drop from it: a comment, a brace, or the arm before it. */
const codeOf = (line: string, { language }: Node): string =>
  language === "python"
    ? line.replace(/\s+#.*$/, "").replace(/^\s*(?:el(?=if\b))?/, "")
    : line
        .replace(/\s*\/[/*].*$/, "")
        .replace(/\s*\{?\s*$/, "")
        .replace(/^\s*(?:\}\s*else\s*)?/, "");

/** Those whose line occurs once before and once after, so that both the slip and its fix are a plain replacement. */
export function mutationsOf(draft: Draft): Mutation[] {
  const { text } = draft;
  return findAll(draft.root, ({ named }) => named).flatMap((node) => {
    const [start, end] = [text.lastIndexOf("\n", node.start) + 1, text.indexOf("\n", node.start)];
    const [slip, slipped] = (node.end <= end && slipAt(node, draft)) || [];
    if (!slip) return [];
    const right = codeOf(text.slice(start, end), node);
    const wrong = codeOf(text.slice(start, node.start) + slipped + text.slice(node.end, end), node);
    const isPlain = text.split(right).length === 2 && text.replace(right, () => wrong).split(wrong).length === 2;
    return isPlain && wrong !== right ? { slip, right, wrong } : [];
  });
}
