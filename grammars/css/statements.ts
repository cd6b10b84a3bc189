// Finds where the statements of Sass and Less lie, and how they nest.
import type { ChildNode } from "postcss";
import { parse } from "postcss-scss";
import type { Span } from "../../src/text/spans.js";

export interface Statement extends Span {
  /** How many statements it lies in. */
  readonly depth: number;
  /** With its braces, if the syntax has any. */
  readonly block?: Span | undefined;
}

/** All statements and comments of a sheet, in text order. Nothing if it has a syntax error. */
export type StatementFinder = (text: string) => Statement[] | undefined;

function topLevelOf(text: string): ChildNode[] | undefined {
  try {
    // Otherwise postcss would read the source map that a comment names.
    return parse(text, { map: false }).nodes;
  } catch {
    return undefined;
  }
}

const startOf = (node: ChildNode | undefined): number | undefined => node?.source?.start?.offset;

export const bracedStatements: StatementFinder = (text) => {
  const top = topLevelOf(text);
  if (!top) return undefined;
  const statements: Statement[] = [];
  const lists = [{ nodes: top, limit: text.length, depth: 0 }];
  for (const { nodes, limit, depth } of lists) {
    for (const [index, node] of nodes.entries()) {
      // The ends that postcss gives are unsure where a semicolon is left out, so each runs up to the next start.
      const start = startOf(node) ?? 0;
      const end = start + text.slice(start, startOf(nodes[index + 1]) ?? limit).trimEnd().length;
      const inner = "nodes" in node ? node.nodes : undefined;
      const close = inner ? text.lastIndexOf("}", end - 1) : -1;
      const block = inner && { start: text.lastIndexOf("{", (startOf(inner[0]) ?? close) - 1), end: close + 1 };
      statements.push({ start, end, depth, block });
      if (inner) lists.push({ nodes: inner, limit: close, depth: depth + 1 });
    }
  }
  return statements.sort((a, b) => a.start - b.start);
};

/** Less reads as SCSS once its interpolations look like SCSS's, and its calls of mixins like at-rules. */
export const lessStatements: StatementFinder = (text) =>
  bracedStatements(
    text.replace(/@\{|(?<=(?:^|[;{}\n]|\*\/)[ \t]{0,80})(?:[.#](?!\{)|e(?=ach\())/g, (mark) =>
      mark === "@{" ? "#{" : "@",
    ),
  );

/** How many more brackets a line opens than it closes. */
function openedBy(line: string): number {
  const code = line.replace(/"[^"]*"|'[^']*'|(?<!\S)\/\/.*/g, "");
  return code.split(/[([]/).length - code.split(/[)\]]/).length;
}

/** The lines of indented Sass. One goes on while a bracket is open or after a comma, and a comment while it is indented. */
function linesOf(text: string): (Span & { readonly margin: number })[] {
  const lines: { start: number; end: number; margin: number }[] = [];
  let open = 0;
  for (const { index, 1: blanks = "", 2: content = "" } of text.matchAll(/^([ \t]*)(\S.*)/gm)) {
    const [last, start] = [lines.at(-1), index + blanks.length];
    const end = start + content.trimEnd().length;
    const isInComment = last && /^\/[/*]/.test(text.slice(last.start, last.start + 2));
    const goesOn = last && (isInComment ? blanks.length > last.margin : open > 0 || text.charAt(last.end - 1) === ",");
    if (goesOn) last.end = end;
    else lines.push({ start, end, margin: blanks.length });
    open = (goesOn ? open : 0) + openedBy(content);
  }
  return lines;
}

export const indentedStatements: StatementFinder = (text) => {
  const statements: { start: number; end: number; depth: number; margin: number; block?: Span }[] = [];
  const around: typeof statements = [];
  for (const { start, end, margin } of linesOf(text)) {
    while ((around.at(-1)?.margin ?? -1) >= margin) around.pop();
    for (const outer of around) Object.assign(outer, { end, block: { start: outer.block?.start ?? start, end } });
    const statement = { start, end, margin, depth: around.length };
    statements.push(statement);
    around.push(statement);
  }
  return statements;
};
