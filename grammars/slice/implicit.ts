// The methods that the language calls by itself, and the code that makes it do so.
import type { Node } from "../../src/syntax/tree.js";
import { isCall } from "../shared/expressions.js";
import type { Fact, Rules } from "./rules.js";

/** Those that nearly any use of an object may call, in a library too, so that no text tells. JavaScript's all are. */
const ANYWHERE =
  /^__(?:a?(?:iter|next|enter|exit)|call|[gs]et(?:item|attr|_name)?|missing|contains|len|bool|eq|lt|hash|str)__$|^(?!__)/;

const OPERATORS: Readonly<Record<string, string>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "truediv",
  "//": "floordiv",
  "%": "mod",
  "**": "pow",
  "@": "matmul",
  "&": "and",
  "|": "or",
  "^": "xor",
  "<<": "lshift",
  ">>": "rshift",
  "<=": "le",
  ">": "gt",
  ">=": "ge",
  "!=": "ne",
};
const UNARY_OPERATORS: Readonly<Record<string, string>> = { "-": "neg", "+": "pos", "~": "invert" };

/** That code which stays may make the language call a method. */
const impliedFact = (method: string): Fact => `implies ${method}`;

export const isImplied = (method: string, facts: ReadonlySet<Fact>): boolean =>
  ANYWHERE.test(method) || facts.has(impliedFact(method));

/** A built-in function calls the method of its own name, and an operator may be reflected or work in place. */
function stemsAt(node: Node, { accesses, draft }: Rules): string[] {
  if (isCall(node)) return [accesses.calleeNameOf(node)];
  if (node.type === "unary_operator") return [UNARY_OPERATORS[draft.textOf(node.children[0])] ?? []].flat();
  if (!/_operator$|^augmented_assignment$/.test(node.type)) return [];
  const operator = draft.textOf(node.children[1]);
  const stem = OPERATORS[operator] ?? OPERATORS[operator.slice(0, -1)];
  return stem ? [stem, `r${stem}`, `i${stem}`] : [];
}

export function addImplied(rules: Rules): void {
  for (const node of rules.nodes.filter(({ language }) => language === "python"))
    for (const method of stemsAt(node, rules).map((stem) => `__${stem}__`))
      if (rules.accesses.functions.has(method)) rules.add([rules.stays(node)], impliedFact(method));
}
