// The tree of a sheet in Sass or Less. Its node types are those of CSS, where the two have the same thing.
import type { Grammar } from "../../src/syntax/grammar.js";
import { adopt, ERROR, type GrowingNode, type Node, ofType, sprout } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";
import type { StatementFinder } from "./statements.js";
import { branch, leaf, type Sheet, termsIn, valuesOf } from "./values.js";

/** What starts an at-rule. Indented Sass writes `=a` for `@mixin a`, and `+a` for `@include a`. */
const AT_KEYWORD = /^(?:@[\w-]+(?![\w-]|\s*:)|[=+](?=[A-Za-z_]))/;

const listOf = (terms: readonly Node[], sheet: Sheet): Node[] =>
  terms.length > 0 ? [branch("values", valuesOf(terms, sheet), sheet)] : [];

/** The type of a statement, and the nodes of its text up to its block or its semicolon. */
function headOf(head: Span, hasBlock: boolean, sheet: Sheet): [type: string, children: Node[]] {
  const keyword = AT_KEYWORD.exec(sheet.view.slice(head.start, head.end))?.[0] ?? "";
  const rest = { start: head.start + keyword.length, end: head.end };
  const terms = termsIn(rest, sheet);
  if (keyword) return ["at_rule", [leaf("at_keyword", { ...head, end: rest.start }, sheet), ...listOf(terms, sheet)]];
  if (hasBlock) return ["rule_set", listOf(terms, sheet)];
  const colon = terms.findIndex(ofType(":"));
  if (colon < 1) return ["mixin_call", terms];
  const isAssignment = colon === 1 && terms[0]?.type === "variable";
  const name = isAssignment ? (terms[0] as Node) : branch("property", terms.slice(0, colon), sheet);
  return [
    isAssignment ? "assignment" : "declaration",
    [name, terms[colon] as Node, ...listOf(terms.slice(colon + 1), sheet)],
  ];
}

/** A block's node, with its braces if it has any. */
function blockOf({ start, end }: Span, items: readonly Node[], sheet: Sheet): Node {
  if (sheet.view.charAt(start) !== "{" || items[0]?.start === start) return branch("block", items, sheet);
  const [open, close] = [
    leaf("{", { start, end: start + 1 }, sheet, false),
    leaf("}", { start: end - 1, end }, sheet, false),
  ];
  return branch("block", [open, ...items, close], sheet);
}

function statementOf(span: Span, block: Node | undefined, sheet: Sheet): Node {
  if (!block && /^\/[/*]/.test(sheet.view.slice(span.start, span.start + 2))) return leaf("comment", span, sheet);
  const hasSemicolon = sheet.view.charAt(span.end - 1) === ";";
  const ending = hasSemicolon ? [leaf(";", { start: span.end - 1, end: span.end }, sheet, false)] : [];
  const head = { start: span.start, end: block?.start ?? span.end - ending.length };
  const [type, children] = headOf(head, block !== undefined, sheet);
  const tail = block ? [block, ...ending.filter(({ start }) => start >= block.end)] : ending;
  return Object.assign(branch(type, [...children, ...tail], sheet), span);
}

export const builderOf =
  (language: string, find: StatementFinder): NonNullable<Grammar["build"]> =>
  (span, parent, { view, parse }) => {
    const [sheet, text] = [{ view, language }, view.slice(span.start, span.end)];
    const statements = find(text);
    const root: GrowingNode = sprout(parent, statements ? "stylesheet" : ERROR, language, span.start, span.end);
    // CSS's parser makes something of any text, which is better than lines.
    if (!statements) return void parse(text, { language, offset: span.start, parent: root });
    const placed = ({ start, end }: Span): Span => ({ start: span.start + start, end: span.start + end });
    // From the end, a statement's items are made before it is. They wait here by their depth, the last one first.
    const waiting: Node[][] = [];
    for (const { depth, block, ...own } of statements.toReversed()) {
      const items = (waiting.splice(depth + 1)[0] ?? []).reverse();
      const node = statementOf(placed(own), block && blockOf(placed(block), items, sheet), sheet);
      if (!waiting[depth]?.push(node)) waiting[depth] = [node];
    }
    Object.assign(adopt(root, (waiting[0] ?? []).reverse()), { start: span.start, end: span.end });
  };
