// The JavaScript grammar misreads a few valid forms. A reducer can live with that, but rewritten code has to run.
import { isFunction } from "../../../grammars/javascript/names.js";
import { closest, findAll, type GrowingNode, type Node } from "../../syntax/tree.js";
import type { Parse } from "../../syntax/tree-sitter.js";
import { editOf, insert, print, replace, type Splice } from "../../text/edit.js";

const JS = { language: "js" };

const isHead = ({ field }: Node): boolean => field === "object" || field === "function";

/** `() => {}` and `a++` cannot be called or indexed, so a line break after them ends the statement. */
function endsStatement(node: Node, text: string): boolean {
  const cannotGoOn =
    node.type === "arrow_function"
      ? isHead(node) || node.field === "left"
      : node.type === "update_expression" && isHead(node);
  if (!cannotGoOn) return false;
  const next = node.parent?.children.find(({ start, type }) => start >= node.end && type !== "comment");
  return /[\n\r]/.test(text.slice(node.end, next?.start));
}

/** In `await (a).b` and `await [a].b`, the keyword is taken for a variable. */
function isAwaitKeyword(node: Node, text: string): boolean {
  if (node.type !== "identifier" || !isHead(node) || text.slice(node.start, node.end) !== "await") return false;
  return closest(node, isFunction)?.children.some(({ type }) => type === "async") ?? true;
}

/** The comment in `function () {} // …` is taken into the block, whose end is then not its brace. */
function isPastBlock(node: Node): boolean {
  if (node.type !== "comment" || node.parent?.type !== "statement_block") return false;
  return node.start > (node.parent.children.findLast(({ type }) => type === "}")?.start ?? Infinity);
}

/** Parses as V8 does. The text that comes back has the semicolons spelled out that the grammar would miss. */
export function parseAsV8(parse: Parse, source: string): { readonly text: string; readonly root: Node } {
  const first = parse(source, JS);
  const misread = findAll(
    first,
    (node) => endsStatement(node, source) || isAwaitKeyword(node, source) || isPastBlock(node),
  );
  if (misread.length === 0) return { text: source, root: first };

  const semicolons = misread.filter((node) => endsStatement(node, source)).map(({ end }) => insert(end, ";"));
  const maskOf = (node: Node): Splice[] => {
    if (node.type === "identifier") return [replace(node, "void ")];
    return node.type === "comment" ? [replace(node, source.slice(node.start, node.end).replace(/./g, " "))] : [];
  };
  const text = print(source, editOf(semicolons));
  const root = parse(print(source, editOf([...semicolons, ...misread.flatMap(maskOf)])), JS);
  // `void` binds as `await` does.
  for (const node of findAll(
    root,
    ({ type, start }) => type === "unary_expression" && text.startsWith("await", start),
  )) {
    (node as GrowingNode).type = "await_expression";
  }
  return { text, root };
}
