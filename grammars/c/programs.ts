// Rewrites for a program that has to stay standard, where a crash's input would just lose the text.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { child, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, remove, replace } from "../../src/text/edit.js";
import { argumentsOf } from "../shared/expressions.js";
import { nameIn } from "./declarators.js";

/** `int main(int argc, char **argv)` → `int main()`: one parameter alone may not go. */
export const plainMain: Pass = {
  name: "plain-main",
  on: ["function_declarator"],
  chance: 0.9,
  effect: "rewritten",
  offers: (node, draft) => {
    const list = child(node, "parameters");
    const parameters = namedChildren(list);
    const isUsed = (parameter: Node): boolean => Boolean(draft.names.of(nameIn(parameter))?.uses.length);
    const isPlain = draft.textOf(child(node, "declarator")) === "main" && !parameters.some(isUsed);
    return list && isPlain && parameters.length > 1 ? [{ edit: [replace(list, "()")] }] : [];
  },
};

const CONVERSION = /%[-+ #0]*\d*(?:\.\d+)?(?:hh|h|ll|l|z|j|t|L)?[diuxXocsfgeap]/g;

/** The ways to print one value in fewer words, each with its conversion. A format and its values only change together. */
function plainer(value: Node, conversion: string): (readonly [Node, string])[] {
  const cast = value.type === "cast_expression" ? child(value, "value") : undefined;
  const operand = cast?.type === "parenthesized_expression" ? namedChildren(cast)[0] : cast;
  const bare = operand?.type === "comma_expression" ? cast : operand;
  return [[value, conversion] as const, ...(bare ? ["%d", "%ld"].map((other) => [bare, other] as const) : [])];
}

/** `printf("a = %lld, b = %s", (long long)(a), b)` → `printf("%d", a)` */
export const printOne: Pass = {
  name: "print-one",
  on: ["call_expression"],
  chance: 0.6,
  effect: "unwrapped",
  offers: (call, draft) => {
    const [format, ...values] = argumentsOf(call);
    const list = child(call, "arguments");
    if (!list || !format || !/^(?:std::)?printf$/.test(draft.textOf(child(call, "function")))) return [];
    const conversions = draft.textOf(format).replaceAll("%%", "").match(CONVERSION) ?? [];
    if (conversions.length !== values.length) return [];
    return values.flatMap((value, index) =>
      plainer(value, conversions[index] as string).map(
        ([kept, conversion]): Proposal => ({
          edit: editOf([
            replace({ start: format.start, end: kept.start }, `"${conversion}", `),
            remove({ start: kept.end, end: list.end - 1 }),
          ]),
          variant: kept === value ? "" : conversion,
        }),
      ),
    );
  },
};

/** `int f(int a) { g(a); return 0; }` → `void f(int a) { g(a); }`: a function may not just lose its `return`. */
export const returnNothing: Pass = {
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
