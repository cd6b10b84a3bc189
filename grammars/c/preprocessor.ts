import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost, type Span } from "../../src/text/spans.js";
import { textWith } from "../shared/expressions.js";

const isConditional = ofType("preproc_if", "preproc_ifdef");

/** The value of a simple condition, if only the files' own macros are defined. */
function truthOf(node: Node | undefined, draft: Draft): number | undefined {
  const macroOf = (name: Node | undefined): Node | undefined =>
    draft.names
      .of(name)
      ?.declarations.find(({ whole }) => name && whole?.type.startsWith("preproc") && whole.start < name.start)?.whole;
  const [first, second] = namedChildren(node).slice(0, 2);
  const operator = child(node, "operator")?.type;
  switch (node?.type) {
    case "number_literal":
      return Number.parseFloat(draft.textOf(node));
    case "identifier":
      return macroOf(node) ? Number.parseFloat(draft.textOf(child(macroOf(node), "value"))) : 0;
    case "preproc_defined":
      return Number(macroOf(first) !== undefined);
    case "preproc_ifdef":
    case "preproc_elifdef":
      return Number((macroOf(first) !== undefined) === !node.children[0]?.type.endsWith("ndef"));
    case "preproc_if":
    case "preproc_elif":
    case "parenthesized_expression":
      return truthOf(first, draft);
    case "preproc_else":
      return 1;
    case "unary_expression":
      return operator === "!" ? Number(!truthOf(first, draft)) : undefined;
    case "binary_expression":
      return compared(truthOf(first, draft) ?? Number.NaN, operator, truthOf(second, draft) ?? Number.NaN);
    default:
      return undefined;
  }
}

function compared(a: number, operator: string | undefined, b: number): number | undefined {
  const results: Record<string, unknown> = {
    "&&": a && b,
    "||": a || b,
    "==": a === b,
    "!=": a !== b,
    "<": a < b,
    "<=": a <= b,
    ">": a > b,
    ">=": a >= b,
  };
  return operator !== undefined && operator in results ? Number(Boolean(results[operator])) : undefined;
}

/** Leaves the branch that is likely to be taken. */
function resolved(conditional: Node, draft: Draft): readonly Splice[] {
  let branch: Node | undefined = conditional;
  while (branch && !truthOf(branch, draft)) branch = child(branch, "alternative");
  const items = branch?.children.filter(({ named, field }) => named && field === undefined) ?? [];
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return pruning([conditional], draft);
  return [remove({ start: conditional.start, end: first.start }), remove({ start: last.end, end: conditional.end })];
}

/** `#ifdef A⏎int a;⏎#else⏎int b;⏎#endif` → `int b;`, for all conditions at once. Hoisting tries the other branches. */
export const resolveConditions: Pass = {
  name: "resolve-conditions",
  on: "root",
  chance: 0.6,
  effect: "unwrapped",
  offers: (root, draft) =>
    choiceOf(draft.text.includes("#") ? findOutermost(root, isConditional) : [], (parts) =>
      editOf(parts.flatMap((node) => resolved(node, draft))),
    ),
};

/** The arguments that follow a macro's name, and where they end. They are read from the text, as they need not be C. */
function argumentsAfter(name: Span, text: string): { values: string[]; end: number } | undefined {
  const marks = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[(),]/g;
  const open = /^\s*\(/.exec(text.slice(name.end, name.end + 40));
  if (!open) return undefined;
  const values: string[] = [];
  let [depth, start] = [0, name.end + open[0].length];
  marks.lastIndex = start;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (depth === 0 && (mark[0] === "," || mark[0] === ")")) {
      values.push(text.slice(start, mark.index).trim());
      start = marks.lastIndex;
    }
    depth += Number(mark[0] === "(") - Number(mark[0] === ")");
    if (depth < 0) return { values, end: start };
  }
  return undefined;
}

function expansion(macro: Node, use: Node, draft: Draft): Splice | undefined {
  const [body, list] = [child(macro, "value"), child(macro, "parameters")];
  const call = list ? argumentsAfter(use, draft.text) : { values: [], end: use.end };
  if (!call || use.parent?.type.startsWith("preproc_ifdef") || use.parent?.type === "preproc_defined") return undefined;
  const names = namedChildren(list).map((name) => draft.textOf(name));
  const splices = (body?.children ?? []).flatMap((token, index, tokens): Splice[] => {
    const [word, previous] = [draft.textOf(token), tokens[index - 1]];
    const value =
      word === "__VA_ARGS__" ? call.values.slice(names.length).join(", ") : call.values[names.indexOf(word)];
    if (token.type === "comment") return [remove(token)];
    if (word === "##")
      return [remove({ start: previous?.end ?? token.start, end: tokens[index + 1]?.start ?? token.end })];
    if (value === undefined) return [];
    return [
      previous?.type === "#"
        ? replace({ start: previous.start, end: token.end }, JSON.stringify(value))
        : replace(token, value),
    ];
  });
  return replace(
    { start: use.start, end: call.end },
    body
      ? textWith(body, splices, draft)
          .replace(/\\\r?\n/g, " ")
          .trim()
      : "",
  );
}

/** `#define TWICE(x) (x + x)⏎int a = TWICE(1);` → `int a = (1 + 1);` */
export const expandMacros: Pass = {
  name: "expand-macros",
  on: "root",
  chance: 0.8,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, declarations, uses }) => {
      const macros = declarations.flatMap(({ whole }) => (whole?.type.startsWith("preproc") ? whole : []));
      if (kind !== "macro" || uses.length === 0) return [];
      return macros.flatMap((macro, index) => {
        const splices = uses.filter((use) => !contains(macro, use)).map((use) => expansion(macro, use, draft));
        const all = splices.flatMap((splice) => splice ?? []);
        if (outermost(all).length < splices.length) return [];
        return { edit: editOf([...pruning(macros, draft), ...all]), variant: String(index), boost: 1 / macros.length };
      });
    }),
};
