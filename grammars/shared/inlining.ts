// Puts a function's body in the place of its calls.
import { marginAt, realigned } from "../../src/passes/indentation.js";
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames, placesOf, WORD } from "../../src/syntax/names.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import {
  enclosed,
  hasEffects,
  isBlock,
  isReturn,
  isStatement,
  isWritten,
  onlyItemOf,
  substitute,
  textWith,
} from "./expressions.js";
import { argumentFor, type FunctionDefinition, type FunctionSyntax } from "./functions.js";

interface InlineOptions {
  readonly syntax: FunctionSyntax;
  /** Whether arguments may take the place of parameters. A compiler can fold the bug away where they do. */
  readonly substitutes: boolean;
}

/** If a function has more calls than this, inlining it never makes the text smaller. */
const MOST_CALLS = 4;

/** Renames what the function declares, wherever the caller uses the same word for something else. */
function avoidingCapture({ body, parameters }: FunctionDefinition, caller: Node, draft: Draft): Splice[] {
  const own = { start: parameters[0]?.node.start ?? body.start, end: body.end };
  const words = new Set(draft.printed([replace(own, "")], caller).match(WORD));
  const locals = new Set(
    findAll(body, (node) => node.children.length === 0).flatMap((leaf) => draft.names.of(leaf) ?? []),
  );
  const clashing = [...locals].filter(
    ({ name, kind, declarations }) =>
      words.has(name) &&
      kind !== "property" &&
      declarations.length > 0 &&
      declarations.every((site) => contains(own, site.name)),
  );
  const names = clashing.length > 0 ? freshNames(draft.text) : undefined;
  return clashing.flatMap((binding) => {
    const name = names?.next().value ?? binding.name;
    return placesOf(binding).map((place) => replace(place, name));
  });
}

/** Hands each argument to the body: in place of the parameter's uses where that keeps the meaning, else as a variable. */
function passArguments(
  definition: FunctionDefinition,
  call: Node,
  renames: readonly Splice[],
  { syntax, substitutes }: InlineOptions,
  draft: Draft,
): { before: string[]; splices: Splice[] } {
  const before: string[] = [];
  const splices: Splice[] = [];
  for (const [index, { node, name, fallback }] of definition.parameters.entries()) {
    const given = argumentFor(definition, index, call, draft);
    const value = given?.type === "keyword_argument" ? child(given, "value") : (given ?? fallback);
    const uses = draft.names.of(name)?.uses;
    const text = draft.textOf(value) || "0";
    if (uses?.length === 0) {
      if (value && hasEffects(value)) before.push(`${text};`);
    } else if (
      substitutes &&
      uses &&
      !uses.some(isWritten) &&
      (uses.length === 1 || !value || value.children.length === 0)
    ) {
      splices.push(...uses.map((use) => substitute(use, value ? enclosed(text, value, use) : text, draft)));
    } else before.push(syntax.declare(textWith(node, renames, draft), text));
  }
  const replaced = new Set(splices.map(({ start }) => start));
  return { before, splices: [...splices, ...renames.filter(({ start }) => !replaced.has(start))] };
}

const standsAlone = ofType("expression_statement");

/** A block's statements, which Go's parser keeps in a list of their own. */
const statementsOf = (block: Node): Node[] =>
  namedChildren(block).flatMap((inner) => (inner.type === "statement_list" ? namedChildren(inner) : inner));

/** The text of a body as one expression, in a language whose blocks have values. The statements `before` run first. */
function blockValue(
  body: Node,
  before: readonly string[],
  splices: readonly Splice[],
  call: Node,
  draft: Draft,
): string {
  const [only, ...others] = isBlock(body) ? namedChildren(body) : [body];
  if (only && !isStatement(only) && others.length + before.length === 0)
    return enclosed(textWith(only, splices, draft), only, call);
  const text = textWith(body, splices, draft);
  return `{${before.join("")}${isBlock(body) ? text.slice(1, -1) : text}}`;
}

function inlineCall(
  definition: FunctionDefinition,
  call: Node,
  options: InlineOptions,
  draft: Draft,
): Splice[] | undefined {
  const [{ body }, { syntax }] = [definition, options];
  const host = closest(
    call.parent,
    (node) => isStatement(node) || syntax.isFunction(node) || node.type === "class_body",
  );
  const caller = closest(host, (node) => syntax.isFunction(node) || node.parent?.language !== node.language) ?? call;
  const { before, splices } = passArguments(
    definition,
    call,
    avoidingCapture(definition, caller, draft),
    options,
    draft,
  );
  splices.push(...(syntax.bindThis?.(definition, call, draft) ?? []));
  if (syntax.hasBlockValues) return [replace(call, blockValue(body, before, splices, call, draft))];
  const statements = isBlock(body) ? statementsOf(body) : [];
  // Inside an expression, a body's only expression stays where the call was, under whatever condition guards it.
  const staysInPlace = statements.length === 1 && standsAlone(statements[0]) && !standsAlone(call.parent);
  const last = staysInPlace || isReturn(statements.at(-1)) ? statements.pop() : undefined;
  const result = isBlock(body) ? onlyItemOf(namedChildren(last)[0]) : body;
  // An early return becomes its bare value. The test says whether that matters.
  const returns = statements
    .flatMap((statement) => findOutermost(statement, (node) => isReturn(node) || syntax.isFunction(node)))
    .flatMap((node) => (isReturn(node) ? replace(node.children[0] as Node, "") : []));
  const lineOf = (statement: Node): string =>
    textWith(statement, [...splices, ...returns, ...realigned([statement], (host ?? call).start, draft)], draft);
  const lines = [...before, ...statements.map(lineOf)];
  const value = result ? enclosed(textWith(result, splices, draft), result, call) : "0";
  if (lines.length === 0) return [replace(call, value)];
  if (!host) return undefined;
  const newline = `\n${draft.languageOf(host)?.isIndented ? marginAt(host.start, draft) : ""}`;
  const block = lines.map((line) => (/[;}]$/.test(line) ? line : line + (syntax.terminator ?? ";"))).join(newline);
  // The call is in a function whose body is an expression.
  if (!isStatement(host))
    return call.field === "body" ? [replace(call, `{${block}${result ? `return ${value}` : ""}}`)] : undefined;
  const [open, close] = isBlock(host.parent) ? ["", ""] : ["{", "}"];
  const lead = open + block;
  if (standsAlone(call.parent) && !(result && hasEffects(result))) return [replace(host, lead + close)];
  return [insert(host.start, lead + newline), replace(call, value), insert(host.end, close)];
}

function inlined(definition: FunctionDefinition, options: InlineOptions, draft: Draft): Edit | undefined {
  const { wholes, calls, body } = definition;
  if (!wholes || calls.length === 0 || calls.length > MOST_CALLS || outermost(calls).length < calls.length)
    return undefined;
  if (calls.some((call) => contains(body, call))) return undefined;
  const splices = calls.map((call) => inlineCall(definition, call, options, draft));
  return splices.includes(undefined)
    ? undefined
    : editOf([...splices.flatMap((own) => own ?? []), ...pruning(wholes, draft)]);
}

/** `int f(int a) { return a + 1; } g() { h(f(2)); }` → `g() { h(2 + 1); }`. It also lifts a body out, and unwraps an IIFE. */
export const inlineFunctions = (syntax: FunctionSyntax): Pass => ({
  name: "inline-functions",
  on: "root",
  chance: 0.6,
  offers: (_, draft) =>
    syntax.definitionsOf(draft).flatMap((definition) => {
      const edit = inlined(definition, { syntax, substitutes: true }, draft);
      if (!edit) return [];
      const apart =
        definition.parameters.length > 0 ? inlined(definition, { syntax, substitutes: false }, draft) : undefined;
      return apart ? [{ edit }, { edit: apart, variant: "variables", boost: 0.5 }] : [{ edit }];
    }),
});
