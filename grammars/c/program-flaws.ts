// What the tree alone shows of the flaws that compilers would find in a program. Each spares a run.
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, callOf, isCall } from "../shared/expressions.js";
import { nameIn } from "./declarators.js";
import { C_FUNCTIONS } from "./functions.js";
import { isSilent } from "./printing.js";
import { DECLARED_BY, formatOf } from "./programs.js";

const isDefinition = ofType("function_definition");
/** Compilers know that these never return. */
const NEVER_RETURNS =
  /^(?:std::|__builtin_)?(?:abort|_?exit|_Exit|quick_exit|terminate|trap|unreachable|longjmp)$|assert/;

/** Whether a statement surely lets a compiler see a way to its end. Loops and switches are left to the compiler. */
function reachesItsEnd(statement: Node | undefined, draft: Draft): boolean {
  if (!statement) return true;
  const parts = namedChildren(statement);
  switch (statement.type) {
    case "compound_statement":
    case "else_clause":
      return parts.every((part) => reachesItsEnd(part, draft));
    case "if_statement":
      return (
        !/^\(\s*(?:\d+|true|false)\s*\)$/.test(draft.textOf(child(statement, "condition"))) &&
        ["consequence", "alternative"].some((arm) => reachesItsEnd(child(statement, arm), draft))
      );
    case "expression_statement":
      return !findAll(statement, isCall).some((call) => NEVER_RETURNS.test(draft.textOf(child(call, "function"))));
    default:
      return statement.type === "declaration" || statement.type === "comment";
  }
}

/** A name for a type may stand for `void`. */
function returnsValue(definition: Node, draft: Draft): boolean {
  const type = draft.textOf(child(definition, "type"));
  if (/^(?:int|char|short|long|(?:un)?signed|float|double|u?int\d+_t|struct|union)\b/.test(type)) return true;
  return /^\w+$/.test(type) && new RegExp(`\\}\\s*${type}\\s*;`).test(draft.text);
}

function returnFlaws(definition: Node, draft: Draft): string[] {
  const body = child(definition, "body");
  if (!body || !returnsValue(definition, draft)) return [];
  const isMain = draft.textOf(nameIn(definition)) === "main";
  const isMissing = !isMain && !/noreturn/i.test(draft.text) && reachesItsEnd(body, draft);
  const isEmpty =
    definition.language === "c" &&
    findAll(body, ofType("return_statement")).some((each) => namedChildren(each).length === 0);
  return isMissing || isEmpty ? ["missing return value"] : [];
}

/** Standard C before C23 has no empty initialiser, and no standard has an empty record. */
const isEmptyList = (node: Node): boolean =>
  node.language === "c" &&
  (node.type === "initializer_list" || node.type === "field_declaration_list") &&
  namedChildren(node).length === 0;

function formatFlaws(call: Node, draft: Draft): string[] {
  const format = formatOf(call, draft);
  return format && !format.isSound ? ["wrong format"] : [];
}

/** Overloads and default arguments make this no flaw in C++. */
const hasWrongCall = (draft: Draft): boolean =>
  C_FUNCTIONS.definitionsOf(draft).some(
    ({ parameters, calls, body }) =>
      body.language === "c" &&
      !parameters.some(({ node }) => node.type === "variadic_parameter") &&
      calls.some((call) => argumentsOf(call).length !== parameters.length),
  );

/** No compiler objects to one that is never evaluated, but a reader takes it for the bug. */
const dividesByZero = (node: Node, draft: Draft): boolean =>
  node.type === "binary_expression" &&
  /^[/%]$/.test(draft.textOf(child(node, "operator"))) &&
  draft.textOf(child(node, "right")) === "0";

/** The standard headers that a C program calls a function of, and lacks. Any other header may bring them in. */
function missingHeaders({ names, text }: Draft): string[] {
  const included = Array.from(text.matchAll(/#\s*include\s*(?:<(\w+)\.h>)?/g), ([, name = ""]) => name);
  if (included.length === 0 || !included.every((name) => name in DECLARED_BY)) return [];
  const called = names.bindings.filter(
    ({ declarations, uses }) => declarations.length === 0 && uses.some((use) => use.language === "c" && callOf(use)),
  );
  return Object.entries(DECLARED_BY)
    .filter(([header, declared]) => !included.includes(header) && called.some(({ name }) => declared.test(name)))
    .map(([header]) => `no ${header}.h`);
}

export function programFlaws(draft: Draft): string[] {
  const { root, names, text, settings } = draft;
  const isFromLibrary = names.bindings.some(
    ({ name, kind, declarations, uses }) =>
      declarations.length === 0 && !name.startsWith("_") && (kind === "type" || uses.some((use) => callOf(use))),
  );
  // In C++ these may come from a template's argument.
  const missing = names.bindings.filter(
    ({ kind, declarations, uses: [use] }) =>
      /^(?:tag|field)$/.test(kind) && declarations.length === 0 && use?.language === "c",
  );
  return [
    ...missing.map(({ kind, name }) => `undeclared ${kind} ${name}`),
    ...(/\bmain\b/.test(text) ? [] : ["no main"]),
    ...(isFromLibrary && !/#\s*include/.test(text) ? ["no header"] : []),
    ...missingHeaders(draft),
    ...(/#\s*include\s*""/.test(text) ? ["empty include"] : []),
    // C++ also prints from constructors and operators, which no name leads to.
    ...(settings.mustPrint && !settings.languages.has("cpp") && isSilent(draft) ? ["no output"] : []),
    ...(hasWrongCall(draft) ? ["wrong number of arguments"] : []),
    ...findAll(root, (node) => dividesByZero(node, draft)).map(() => "division by zero"),
    ...findAll(root, isEmptyList).map(({ type }) => `empty ${type}`),
    ...findAll(root, isDefinition).flatMap((definition) => returnFlaws(definition, draft)),
    ...findAll(root, isCall).flatMap((call) => formatFlaws(call, draft)),
  ];
}
