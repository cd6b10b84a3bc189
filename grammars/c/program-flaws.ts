// What the tree alone shows of the flaws that compilers would find in a program. Each spares a run.
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, callOf, isCall } from "../shared/expressions.js";
import { nameIn } from "./declarators.js";
import { C_FUNCTIONS } from "./functions.js";
import { isSilent } from "./printing.js";
import { formatOf } from "./programs.js";

const isDefinition = ofType("function_definition");
/** With one of these, a function may never reach its end. */
const mayNotEnd = (node: Node): boolean =>
  isCall(node) || /^(?:for|while|do|goto|throw|co_return)_statement$/.test(node.type);

function returnFlaws(definition: Node, draft: Draft): string[] {
  const [type, body] = [draft.textOf(child(definition, "type")), child(definition, "body")];
  if (!body || !/^(?:int|char|short|long|unsigned|float|double|u?int\d+_t)\b/.test(type)) return [];
  const returns = findAll(body, ofType("return_statement"));
  const isMain = draft.textOf(nameIn(definition)) === "main";
  const isMissing = returns.length === 0 && !isMain && findAll(body, mayNotEnd).length === 0;
  const isEmpty = definition.language === "c" && returns.some((each) => namedChildren(each).length === 0);
  return isMissing || isEmpty ? ["missing return value"] : [];
}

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
    ...(/#\s*include\s*""/.test(text) ? ["empty include"] : []),
    // C++ also prints from constructors and operators, which no name leads to.
    ...(settings.mustPrint && !settings.languages.has("cpp") && isSilent(draft) ? ["no output"] : []),
    ...(hasWrongCall(draft) ? ["wrong number of arguments"] : []),
    ...findAll(root, (node) => dividesByZero(node, draft)).map(() => "division by zero"),
    ...findAll(root, isDefinition).flatMap((definition) => returnFlaws(definition, draft)),
    ...findAll(root, isCall).flatMap((call) => formatFlaws(call, draft)),
  ];
}
