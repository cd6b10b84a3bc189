// Reads the selectors, values and arguments of Sass and Less, which postcss leaves as text.
import { adopt, isComment, type Node, sprout } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";

/** The text of all files, and the language of the nodes that are made of it. */
export interface Sheet {
  readonly view: string;
  readonly language: string;
}

const NAME = "-*[A-Za-z_][\\w-]*";

/** The kinds of token, by their node types. The first that matches counts, and any other character is a mark. */
const TOKENS = {
  address: "(?<=url\\()[^\"'()\\s$@#][^\"'()\\s{]*(?=\\))",
  comment: "/\\*[\\s\\S]*?\\*/|(?<!:)//.*",
  string_value: "\"[^\"\\\\]*(?:\\\\[\\s\\S][^\"\\\\]*)*\"|'[^'\\\\]*(?:\\\\[\\s\\S][^'\\\\]*)*'",
  integer_value: "-?\\d*\\.?\\d+[A-Za-z%]*",
  variable: `[$@]${NAME}`,
  class_selector: `[.%]${NAME}`,
  identifier: NAME,
  plain_value: "[#!][\\w-]+|&|\\\\\\S",
};
const TYPES = Object.keys(TOKENS);
const TOKEN = new RegExp(`(${Object.values(TOKENS).join(")|(")})|[#@]\\{|[=!<>]=|::|\\.{3}|\\S`, "g");
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "#{": "}", "@{": "}" };

export const leaf = (type: string, { start, end }: Span, { language }: Sheet, named = true): Node =>
  sprout(undefined, type, language, start, end, named);

export const branch = (type: string, children: readonly Node[], { language }: Sheet): Node =>
  adopt(sprout(undefined, type, language, 0, 0), children);

const markAt = (start: number, sheet: Sheet): Node =>
  leaf(sheet.view.charAt(start), { start, end: start + 1 }, sheet, false);

/** A string's quotes, its text, and its interpolations, which may use names. */
function piecesOf({ start, end }: Span, sheet: Sheet): Node[] {
  const pieces = sheet.view.slice(start + 1, end - 1).matchAll(/([#@]\{[^{}]*\})|[\s\S]+?(?=[#@]\{|$)/g);
  const inner = Array.from(pieces).flatMap(({ index, 0: text, 1: interpolation }) => {
    const span = { start: start + 1 + index, end: start + 1 + index + text.length };
    return interpolation ? termsIn(span, sheet) : leaf("string_content", span, sheet);
  });
  return [markAt(start, sheet), ...inner, markAt(end - 1, sheet)];
}

function tokenOf(type: string, span: Span, sheet: Sheet): Node {
  if (type === "string_value") return branch(type, piecesOf(span, sheet), sheet);
  if (type !== "variable" && type !== "class_selector") return leaf(type, span, sheet);
  // The name is a node without its sign, so that it can be renamed.
  return branch(
    type,
    [markAt(span.start, sheet), leaf("identifier", { ...span, start: span.start + 1 }, sheet)],
    sheet,
  );
}

/** Makes a `value` of each run of terms between separators. */
export function valuesOf(terms: readonly Node[], sheet: Sheet): Node[] {
  const runs: Node[][] = [[]];
  for (const term of terms) {
    if (term.type === "," || term.type === ";") runs.push([term], []);
    else runs.at(-1)?.push(term);
  }
  return runs.flatMap((run) =>
    run.some((term) => term.named && !isComment(term)) ? branch("value", run, sheet) : run,
  );
}

/** Ends the bracket that opens at `from` among the terms. Parentheses right after a name make a call. */
function close(terms: Node[], from: number, closer: Node, sheet: Sheet): void {
  const [opener, ...inside] = terms.splice(from) as [Node, ...Node[]];
  const type = /^[#@]/.test(opener.type) ? "interpolation" : "arguments";
  const group = branch(type, [opener, ...valuesOf(inside, sheet), closer], sheet);
  const callee = terms.at(-1);
  const isCall = opener.type === "(" && callee?.named && callee.end === opener.start && !isComment(callee);
  terms.push(isCall ? branch("call", [terms.pop() as Node, group], sheet) : group);
}

/** The tokens of a span, with what brackets enclose as one node. */
export function termsIn(span: Span, sheet: Sheet): Node[] {
  const [terms, openers]: [Node[], number[]] = [[], []];
  for (const match of sheet.view.slice(span.start, span.end).matchAll(TOKEN)) {
    const [text, ...groups] = match;
    const place = { start: span.start + match.index, end: span.start + match.index + text.length };
    const type = TYPES[groups.findIndex((group) => group !== undefined)];
    const node = type ? tokenOf(type, place, sheet) : leaf(text, place, sheet, false);
    if (text === CLOSERS[terms[openers.at(-1) ?? -1]?.type ?? ""]) close(terms, openers.pop() as number, node, sheet);
    else if (!type && text in CLOSERS) openers.push(terms.push(node) - 1);
    else terms.push(node);
  }
  return terms;
}
