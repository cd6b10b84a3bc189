// What tree-sitter-c misreads in real C, and how it is put right.

import { adopt, child, type GrowingNode, MISSING, type Node, sprout, walk } from "../../src/syntax/tree.js";
import { type Edit, insert, type Splice } from "../../src/text/edit.js";
import { as, blank, type Disguise, disguising, filledWith } from "../shared/disguises.js";
import { isRecord } from "./declarators.js";

const PARENS = String.raw`\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\)`;

/** The forms of GNU C, and of standard C from C99 on. */
const DISGUISES: readonly Disguise[] = [
  // Line markers become comments, and go with them.
  [/^# *(?:line +)?\d+(?: .*)?$/gm, (text) => (text.length > 3 ? `/*${blank(text.slice(4))}*/` : blank(text))],
  [/\b(?:_Complex|__complex__)\b/g, (text) => "volatile".padStart(text.length)],
  [
    /\b__(?:volatile|const|signed|inline)(?:__)?\b(?!__)/g,
    (text) => (/inline|volatile__/.test(text) ? text : as(text.replaceAll("_", ""))(text)),
  ],
  [/\b__(?:real|imag)__\b/g, as("~")],
  [
    new RegExp(
      String.raw`\b(?:__typeof__|__typeof|typeof(?:_unqual)?|_Atomic|(?:(?:un)?signed +)?_BitInt) *${PARENS}`,
      "g",
    ),
    filledWith("T"),
  ],
  [
    /(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFlL]?(?:[ij][fFlL]?|[fF](?:16|32|64|128)x?|[qQ]|[uU]?wb)\b/g,
    filledWith("0"),
  ],
  [/(?<=[\w')] )\.\.\.(?= [\w'(-])/g, as("-")],
  [/\b(?:__builtin_)?va_arg *\([^,()\n]*,[^()\n;]*\)/g, (text) => text.replace(/(?<=, *)\w.*(?=\))/, filledWith("T"))],
  [/(?<=\bgoto\s*)\*/g, blank],
  [/(?<=[=,{(?:] ?)&&(?=\w)/g, as("&")],
  [/\bauto(?= +\w+ *=)/g, as("long")],
  [/(?<=\benum(?: +\w+)? *): *\w+(?: \w+)*(?= *\{)/g, blank],
  [/^ *# *embed\b.*/gm, as("0")],
  [/(?<=\()(?:static|constexpr|register)(?= [\w *[\]]+\) *\{)(?<![\w] ?\(\w+)/g, blank],
];

export const disguise = disguising(DISGUISES);

/** Comments and strings. */
export const OPAQUE = /\/\*[\s\S]*?\*\/|\/\/.*|(?<!\\)".*?(?<!\\)(?:\\\\)*"|(?<!\\)'.*?(?<!\\)(?:\\\\)*'/;

/** The start of `a, *b;` or `f(n) {`. A name in capitals is more likely a macro. */
const UNTYPED = new RegExp(
  String.raw`(\s*(?:(?:static|extern)\s+)?)(?:\*\s*)*(?!(?:[A-Z_\d]{2,}|int|void|char|long|short|unsigned|signed|float|double)\b)[a-zA-Z_$][\w$]*\s*(?:[=;,[]|${PARENS}\s*\{)`,
  "y",
);

/** The `int` that C89 lets a declaration outside functions go without. */
export function implied(view: string): Edit {
  const marks = new RegExp(String.raw`${OPAQUE.source}|#(?:.*\\\r?\n)*.*|\)\s*\{|[{};]`, "g");
  const insertions: Splice[] = [];
  let [depth, inFunction, atStart] = [0, false, true];
  for (let mark: string | undefined = ""; mark !== undefined; mark = marks.exec(view)?.[0]) {
    if (mark.endsWith("{") && depth++ === 0) inFunction = mark.startsWith(")");
    if (mark === "}") depth = Math.max(0, depth - 1);
    const endsItem = mark === ";" || mark.startsWith("#") || (mark === "}" && inFunction);
    atStart = depth === 0 && (endsItem || (atStart && !/^[{}"')]/.test(mark)));
    UNTYPED.lastIndex = marks.lastIndex;
    const lead = atStart ? UNTYPED.exec(view)?.[1] : undefined;
    if (lead !== undefined) insertions.push(insert(marks.lastIndex + lead.length, " int "));
    atStart &&= /^\s*\/[/*]/.test(view.slice(marks.lastIndex, marks.lastIndex + 80));
  }
  return insertions;
}

const MACRO_TOKEN =
  /(?<!\\)".*?(?<!\\)(?:\\\\)*"|(?<!\\)'.*?(?<!\\)(?:\\\\)*'|\/\*[\s\S]*?\*\/|\/\/.*|[A-Za-z_$][\w$]*|\.?\d[\w.]*|->|##|[^\s\\]/g;

/** The parser leaves a macro's body as one leaf. As tokens, its names can be followed. */
function tokenise(body: GrowingNode, view: string): void {
  for (const { index, 0: token } of view.slice(body.start, body.end).matchAll(MACRO_TOKEN)) {
    const type = /^[A-Za-z_$]/.test(token) ? "identifier" : /^\/[/*]/.test(token) ? "comment" : token;
    sprout(body, type, body.language, body.start + index, body.start + index + token.length, type !== token);
  }
}

function regroup(list: GrowingNode): void {
  const children: Node[] = [];
  for (const [index, node] of list.children.entries()) {
    if (node.start < (children.at(-1)?.end ?? 0)) continue;
    const next = list.children[index + 1];
    // `struct s { … };` comes as a type and a loose semicolon.
    const parts = isRecord(node) && next?.type === ";" ? [Object.assign(node, { field: "type" }), next] : undefined;
    children.push(parts ? adopt(sprout(undefined, "declaration", node.language, 0, 0), parts) : node);
  }
  const { start, end } = list;
  Object.assign(adopt(list, children), { start, end });
}

const LISTS = /^(?:translation_unit|compound_statement|declaration_list|preproc_(?:if|ifdef|elif|elifdef|else))$/;

export function refine(root: Node, view: string): void {
  walk(root, (node: GrowingNode) => {
    if (node.children.length > 0 && LISTS.test(node.type)) regroup(node);
    else if (node.type === "preproc_arg") tokenise(node, view);
    // An unnamed bit-field is no error.
    else if (node.type === "field_declaration" && child(node, "declarator"))
      node.children = node.children.filter(({ type, field }) => type !== MISSING || !field);
  });
}
