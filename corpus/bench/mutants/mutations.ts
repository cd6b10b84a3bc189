// Slips of one line, of kinds that people make.
import { type AnyNode, parse } from "acorn";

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
  "+": "-",
  "-": "+",
};

/** The slip that a node may have, and its text with that. */
function slipAt(node: AnyNode, text: string): readonly [Mutation["slip"], string] | undefined {
  const textOf = ({ start, end }: AnyNode): string => text.slice(start, end);
  if (node.type === "LogicalExpression") return ["lost guard", textOf(node.operator === "&&" ? node.right : node.left)];
  if (node.type === "MemberExpression" && !node.computed) return ["misspelling", `${textOf(node)}s`];
  if (node.type === "ReturnStatement" && node.argument && node.argument.type !== "ObjectExpression")
    return ["lost return", textOf(node).replace(/^return\s*/, "")];
  if (node.type !== "BinaryExpression") return undefined;
  const other = OTHER_OPERATOR[node.operator];
  const rest = text.slice(node.left.end, node.end);
  return other
    ? ["wrong operator", text.slice(node.start, node.left.end) + rest.replace(node.operator, other)]
    : undefined;
}

/** A line without what a slice may drop from it: a comment, a brace, or the arm before it. */
const codeOf = (line: string): string =>
  line
    .replace(/\s*\/[/*].*$/, "")
    .replace(/\s*\{?\s*$/, "")
    .replace(/^\s*(?:\}\s*else\s*)?/, "");

function nodesOf(text: string): AnyNode[] {
  const found: unknown[] = [parse(text, { ecmaVersion: "latest" })];
  for (const each of found)
    for (const inner of Object.values(each ?? {})) if (typeof inner === "object") found.push(inner);
  return found.filter((each): each is AnyNode => each !== null && "type" in (each as object));
}

/** Those whose line occurs once before and once after, so that both the slip and its fix are a plain replacement. */
export function mutationsOf(text: string): Mutation[] {
  return nodesOf(text).flatMap((node) => {
    const [start, end] = [text.lastIndexOf("\n", node.start) + 1, text.indexOf("\n", node.start)];
    const [slip, slipped] = (node.end <= end && slipAt(node, text)) || [];
    if (!slip) return [];
    const right = codeOf(text.slice(start, end));
    const wrong = codeOf(text.slice(start, node.start) + slipped + text.slice(node.end, end));
    const isPlain = text.split(right).length === 2 && text.replace(right, () => wrong).split(wrong).length === 2;
    return isPlain && wrong !== right ? { slip, right, wrong } : [];
  });
}
