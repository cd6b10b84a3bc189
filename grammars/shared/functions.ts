// Rewrites of functions and their calls, for C and JavaScript.
import { choiceOf, type Offer, type Pass, REWRITE_REACH } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import { levelsOf } from "../../src/passes/unused.js";
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames, placesOf, WORD } from "../../src/syntax/names.js";
import { closest, findAll, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { contains, lengthOf, outermost } from "../../src/text/spans.js";
import {
  argumentsOf,
  enclosed,
  hasEffects,
  isBlock,
  isStatement,
  isWritten,
  substitute,
  textWith,
} from "./expressions.js";

export interface Parameter {
  readonly node: Node;
  /** Undefined for a pattern, or a parameter with no name. */
  readonly name: Node | undefined;
}

/** A function, with all that belongs to it. */
export interface Callable {
  readonly parameters: readonly Parameter[];
  /** A block, or an expression. */
  readonly body: Node;
  readonly calls: readonly Node[];
  /** How many arguments of each call come before those that the parameters take, as the `this` of `f.call(this, a)` does. */
  readonly leading?: number;
  /** The parameter lists of its other declarations. */
  readonly prototypes: readonly Node[];
  /** What goes once no call is left. Undefined where it has other uses than calls. */
  readonly wholes: readonly Node[] | undefined;
}

/** How one language writes functions. */
export interface Dialect {
  readonly isFunction: (node: Node) => boolean;
  readonly callables: (draft: Draft) => Callable[];
  /** The statement that declares a parameter as a variable, from their texts. */
  readonly declare: (parameter: string, value: string) => string;
  /** The splices that put a method call's receiver into the body. */
  readonly receiving?: (callable: Callable, call: Node, draft: Draft) => Splice[];
  /** What stands in a parameter list that has become empty, if that is an option. */
  readonly noParameters?: string;
}

interface Manner {
  readonly dialect: Dialect;
  /** Whether arguments may take the place of parameters. A compiler can fold the bug away where they do. */
  readonly substitutes: boolean;
}

/** More calls than this never shrink by inlining. */
const MOST_CALLS = 4;

/** Renames what the callable declares, wherever the caller uses the same word for something else. */
function avoidingCapture({ body, parameters }: Callable, caller: Node, draft: Draft): Splice[] {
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
function passing(
  callable: Callable,
  call: Node,
  renames: readonly Splice[],
  { dialect, substitutes }: Manner,
  draft: Draft,
): { before: string[]; splices: Splice[] } {
  const values = argumentsOf(call).slice(callable.leading);
  const before: string[] = [];
  const splices: Splice[] = [];
  for (const [index, { node, name }] of callable.parameters.entries()) {
    const [value, uses] = [values[index], draft.names.of(name)?.uses];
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
    } else before.push(dialect.declare(textWith(node, renames, draft), text));
  }
  const replaced = new Set(splices.map(({ start }) => start));
  return { before, splices: [...splices, ...renames.filter(({ start }) => !replaced.has(start))] };
}

function inlineCall(callable: Callable, call: Node, manner: Manner, draft: Draft): Splice[] | undefined {
  const [{ body }, { dialect }] = [callable, manner];
  const host = closest(call.parent, (node) => isStatement(node) || dialect.isFunction(node));
  const caller = closest(host, (node) => dialect.isFunction(node) || node.parent?.language !== node.language) ?? call;
  const { before, splices } = passing(callable, call, avoidingCapture(callable, caller, draft), manner, draft);
  splices.push(...(dialect.receiving?.(callable, call, draft) ?? []));
  const statements = isBlock(body) ? namedChildren(body) : [];
  const last = statements.at(-1)?.type === "return_statement" ? statements.pop() : undefined;
  const result = isBlock(body) ? namedChildren(last)[0] : body;
  // An early return becomes its bare value. The test says whether that matters.
  const returns = statements
    .flatMap((statement) =>
      findOutermost(statement, (node) => node.type === "return_statement" || dialect.isFunction(node)),
    )
    .flatMap(({ type, children: [keyword] }) => (keyword && type === "return_statement" ? replace(keyword, "") : []));
  const lines = [...before, ...statements.map((statement) => textWith(statement, [...splices, ...returns], draft))];
  const value = result ? enclosed(textWith(result, splices, draft), result, call) : "0";
  if (lines.length === 0) return [replace(call, value)];
  const block = lines.map((line) => (/[;}]$/.test(line) ? line : `${line};`)).join("\n");
  if (!host) return undefined;
  // The call is in a function whose body is an expression.
  if (!isStatement(host))
    return call.field === "body" ? [replace(call, `{${block}${result ? `return ${value}` : ""}}`)] : undefined;
  const [open, close] = isBlock(host.parent) ? ["", ""] : ["{", "}"];
  const lead = open + block;
  if (call.parent === host && host.type === "expression_statement" && !(result && hasEffects(result)))
    return [replace(host, lead + close)];
  return [insert(host.start, `${lead}\n`), replace(call, value), insert(host.end, close)];
}

function inlined(callable: Callable, manner: Manner, draft: Draft): Edit | undefined {
  const { wholes, calls, body } = callable;
  if (!wholes || calls.length === 0 || calls.length > MOST_CALLS || outermost(calls).length < calls.length)
    return undefined;
  if (calls.some((call) => contains(body, call))) return undefined;
  const splices = calls.map((call) => inlineCall(callable, call, manner, draft));
  return splices.includes(undefined)
    ? undefined
    : editOf([...splices.flatMap((own) => own ?? []), ...pruning(wholes, draft)]);
}

/** `int f(int a) { return a + 1; } g() { h(f(2)); }` → `g() { h(2 + 1); }`. It also lifts a body out, and unwraps an IIFE. */
export const inlineFunctions = (dialect: Dialect): Pass => ({
  name: "inline-functions",
  on: "root",
  chance: 0.6,
  effect: "rewritten",
  offers: (_, draft) =>
    dialect.callables(draft).flatMap((callable) => {
      const edit = inlined(callable, { dialect, substitutes: true }, draft);
      if (!edit) return [];
      const apart =
        callable.parameters.length > 0 ? inlined(callable, { dialect, substitutes: false }, draft) : undefined;
      return apart ? [{ edit }, { edit: apart, variant: "variables", boost: 0.5 }] : [{ edit }];
    }),
});

interface Slot {
  readonly start: number;
  readonly end: number;
  readonly callable: Callable;
  readonly index: number;
}

function withoutParameters(slots: readonly Slot[], filler: string, draft: Draft): Edit {
  const nodes = slots.flatMap(({ callable: { parameters, prototypes, calls, leading = 0 }, index }) => [
    parameters[index]?.node,
    ...prototypes.map((list) => namedChildren(list)[index]),
    ...calls.map((call) => argumentsOf(call)[leading + index]),
  ]);
  const emptied = [...new Set(slots.map(({ callable }) => callable))]
    .filter((callable) => slots.filter((slot) => slot.callable === callable).length === callable.parameters.length)
    .flatMap(({ parameters, prototypes }) => [parameters[0]?.node.parent as Node, ...prototypes]);
  return editOf([
    ...pruning(outermost(nodes.flatMap((node) => node ?? [])), draft),
    ...emptied.map((list) => insert(list.start + 1, filler)),
  ]);
}

function parameterDrops(dialect: Dialect, draft: Draft): Offer[] {
  const slots = dialect
    .callables(draft)
    .flatMap((callable) =>
      callable.parameters.flatMap(({ node: { start, end }, name }, index) =>
        draft.names.of(name)?.uses.length === 0 && callable.calls.length + callable.prototypes.length > 0
          ? { start, end, callable, index }
          : [],
      ),
    );
  const dropping = (filler: string, boost: number): Offer[] =>
    choiceOf(outermost(slots), (parts) => withoutParameters(parts, filler, draft), { variant: filler, boost });
  return [...dropping("", 1), ...(dialect.noParameters ? dropping(dialect.noParameters, 0.8) : [])];
}

/** `f(a, b) { return b; } f(1, 2)` → `f(b) { return b; } f(2)` */
export const dropParameters = (dialect: Dialect): Pass => ({
  name: "drop-parameters",
  on: "root",
  chance: 0.8,
  // The bug may lie in an argument.
  effect: "unwrapped",
  offers: (_, draft) => [{ reach: REWRITE_REACH, offers: () => parameterDrops(dialect, draft) }],
});

/** `f() { a(); } g() { b(); }` → `f() {} g() { b(); }`, for many functions at once. */
export const emptyFunctions = (bodiesOf: (draft: Draft) => Node[], empty: string): Pass => ({
  name: "empty-functions",
  on: "root",
  chance: 0.5,
  effect: "pruned",
  offers: (_, draft) =>
    levelsOf(bodiesOf(draft).filter((body) => lengthOf(body) > empty.length && !draft.isLocked(body))).flatMap(
      (bodies) =>
        choiceOf(bodies.length > 1 ? bodies : [], (parts) => editOf(parts.map((body) => replace(body, empty)))),
    ),
});
