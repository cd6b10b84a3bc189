// Rewrites for a program that has to stay standard, where a crash's input would just lose the text.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { nameIn } from "./declarators.js";

/** `int main(int argc, char **argv)` → `int main()`: one parameter alone may not go. */
const plainMain: Pass = {
  name: "plain-main",
  on: ["function_declarator"],
  chance: 0.9,
  offers: (node, draft) => {
    const list = child(node, "parameters");
    const parameters = namedChildren(list);
    const isUsed = (parameter: Node): boolean => Boolean(draft.names.of(nameIn(parameter))?.uses.length);
    const isPlain = draft.textOf(child(node, "declarator")) === "main" && !parameters.some(isUsed);
    return list && isPlain && parameters.length > 1 ? [{ edit: [replace(list, "()")] }] : [];
  },
};

const CONVERSION = /%[-+ #0]*\d*(?:\.\d+)?(?:hh|h|ll|l|z|j|t|L)?[diuxXocsfgeap]/g;

interface Format {
  readonly conversions: readonly string[];
  /** It is a string, with one conversion for each value. */
  readonly isSound: boolean;
}

/** The format of a call of `printf`, where the text tells what that is. */
export function formatOf(call: Node, draft: Draft): Format | undefined {
  const [format, ...values] = argumentsOf(call);
  if (!/^(?:std::)?printf$/.test(draft.textOf(child(call, "function")))) return undefined;
  if (!format || format.type === "number_literal") return { conversions: [], isSound: false };
  const text = draft.textOf(format).replaceAll("%%", "");
  if (format.type !== "string_literal" || text.includes("*")) return undefined;
  const conversions = text.match(CONVERSION) ?? [];
  return { conversions, isSound: conversions.length === values.length && !text.replace(CONVERSION, "").includes("%") };
}

/** The ways to print one value in fewer words, each with its conversion. A format and its values only change together. */
function plainer(value: Node, conversion: string): (readonly [Node, string])[] {
  const cast = value.type === "cast_expression" ? child(value, "value") : undefined;
  const operand = cast?.type === "parenthesized_expression" ? namedChildren(cast)[0] : cast;
  const bare = operand?.type === "comma_expression" ? cast : operand;
  return [[value, conversion] as const, ...(bare ? ["%d", "%ld"].map((other) => [bare, other] as const) : [])];
}

/** `printf("a = %lld, b = %s", (long long)(a), b)` → `printf("%d", a)` */
const printOne: Pass = {
  name: "print-one",
  on: ["call_expression"],
  chance: 0.6,
  offers: (call, draft) => {
    const [format, ...values] = argumentsOf(call);
    const list = child(call, "arguments");
    const { conversions = [], isSound } = formatOf(call, draft) ?? {};
    if (!list || !format || !isSound) return [];
    return values.flatMap((value, index) =>
      plainer(value, conversions[index] as string).map(
        ([kept, conversion]): Proposal => ({
          edit: editOf([
            replace({ start: format.start, end: kept.start }, `"${conversion}", `),
            remove({ start: kept.end, end: list.end - 1 }),
          ]),
          variant: kept === value ? `${index}` : conversion,
        }),
      ),
    );
  },
};

/** `int f(int a) { g(a); return 0; }` → `void f(int a) { g(a); }`: a function may not just lose its `return`. */
const returnNothing: Pass = {
  name: "return-nothing",
  on: ["function_definition"],
  chance: 0.5,
  effect: "unwrapped",
  offers: (definition, draft) => {
    const [type, name] = [child(definition, "type"), nameIn(definition)];
    const last = namedChildren(child(definition, "body")).at(-1);
    const [value] = last?.type === "return_statement" ? namedChildren(last) : [];
    const binding = draft.names.of(name);
    const isIgnored = binding?.uses.every(({ parent }) => parent?.parent?.type === "expression_statement");
    if (!type || !last || !value || !isIgnored || binding?.external || name?.parent?.parent !== definition) return [];
    const types = binding?.declarations.flatMap(({ name }) => child(name.parent?.parent, "type") ?? []) ?? [];
    const retyped = types.map((each) => replace(each, "void"));
    return [
      { edit: editOf([...retyped, remove(last)]) },
      { edit: editOf([...retyped, remove({ start: last.start, end: value.start })]), variant: "evaluated" },
    ];
  },
};

/** `int (f)(int a)` → `int f(int a)`, which the rewrites of functions then know for one. */
const plainDeclarators: Pass = {
  name: "plain-declarators",
  on: "root",
  chance: 0.95,
  stage: "bulk",
  isUrgent: true,
  offers: (root, draft) => {
    const wrapped = findAll(
      root,
      (node) => node.type === "parenthesized_declarator" && namedChildren(node)[0]?.type === "identifier",
    );
    const edit = wrapped.map((node) => replace(node, ` ${draft.textOf(namedChildren(node)[0])}`));
    return edit.length === 0
      ? []
      : [{ edit, frees: wrapped.reduce((sum, { parent }) => sum + lengthOf(parent?.parent as Node), 0) }];
  },
};

/** What the headers that most programs include declare. */
export const DECLARED_BY: Readonly<Record<string, RegExp>> = {
  assert: /\bassert\b/,
  float: /\b(?:FLT|L?DBL)_/,
  limits: /\b(?:[SU]?CHAR|U?SHRT|U?INT|U?L?LONG)_(?:MIN|MAX|BIT)\b/,
  math: /\b(?:a?(?:sin|cos|tan)h?|sqrt|pow|l?d?exp|log|fabs|floor|ceil|fmod|round|isnan|isinf|copysign)[fl]?\b|\b(?:NAN|INFINITY)\b/,
  stdint: /\bu?int\w+_t\b|\bU?INT\d+_/,
  stdio: /printf\b|scanf\b|\b(?:f?puts|f?putc|putchar|fwrite|fflush|FILE|stdout|stderr)\b/,
  stdlib: /\b(?:[cm]alloc|realloc|free|abort|exit|l*abs|qsort|ato[il]|rand|size_t|NULL)\b/,
  string: /\b(?:mem|str)(?:cpy|cmp|set|move|len|chr|cat|n\w+)\b/,
};

/** Drops at once all the standard headers of which the program seems to use nothing. */
const dropIncludes: Pass = {
  name: "drop-includes",
  on: "root",
  chance: 0.9,
  isUrgent: true,
  offers: (root, draft) => {
    const code = draft.text.replace(/#\s*include.*/g, "");
    const isSpare = (node: Node): boolean => {
      const header =
        node.type === "preproc_include" && /^<(?:c|(?=\w+\.h))(\w+)(?:\.h)?>$/.exec(draft.textOf(child(node, "path")));
      return DECLARED_BY[header ? (header[1] as string) : ""]?.test(code) === false;
    };
    return [{ edit: pruning(findAll(root, isSpare), draft) }];
  },
};

/** `int printf(const char *, ...);` → `#include <stdio.h>` */
const includeHeaders: Pass = {
  name: "include-headers",
  on: "root",
  chance: 0.8,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ name, kind, declarations: [only, ...others] }) => {
      const prototype = kind === "function" && others.length === 0 && only?.whole?.type === "declaration" && only.whole;
      const header = Object.keys(DECLARED_BY).find((each) => DECLARED_BY[each]?.test(name));
      if (!prototype || !header) return [];
      const include = `#include <${header}.h>\n`;
      const file = draft.fileAt(prototype.start);
      const added = draft.textOf(file).includes(include) ? [] : [insert(file.start, include)];
      return { edit: editOf([...added, remove(prototype)]) };
    }),
};

/** `malloc(n)` → `calloc(1, n)`. The writes to a buffer can then go, though it is still read. */
const clearBuffers: Pass = {
  name: "clear-buffers",
  on: "root",
  chance: 0.9,
  stage: "bulk",
  isUrgent: true,
  offers: (root, draft) => {
    const calls = findAll(root, (node) => isCall(node) && draft.textOf(child(node, "function")) === "malloc");
    const edit = calls.map(({ start }) => replace({ start, end: draft.text.indexOf("(", start) + 1 }, "calloc(1, "));
    return calls.length > 0 && /\bcalloc\b|#\s*include/.test(draft.text)
      ? [{ edit: editOf(edit), frees: draft.text.length }]
      : [];
  },
};

export const PROGRAM_PASSES: readonly Pass[] = [
  plainMain,
  printOne,
  returnNothing,
  plainDeclarators,
  dropIncludes,
  includeHeaders,
  clearBuffers,
];
