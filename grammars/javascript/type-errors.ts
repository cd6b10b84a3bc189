// Finds code that is sure to throw a TypeError. Where a tool's output fails, such code would fail without the tool too.
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, isWritten } from "../shared/expressions.js";
import { JS_FUNCTIONS } from "./functions.js";

/** A value of the same type as each literal, which thus has the same methods. */
const SAMPLES: Readonly<Record<string, unknown>> = {
  number: 0,
  string: "",
  true: true,
  false: false,
  array: [],
  regex: /./,
  null: null,
  undefined: undefined,
};

/** What an expression may be, as samples. Nothing where that is not known. */
type Values = readonly unknown[] | undefined;

const joined = (all: readonly Values[]): Values =>
  all.includes(undefined) ? undefined : all.flatMap((values) => values ?? []);

/** Makes what tells the values of an expression that is a literal, or a variable that only ever holds literals. */
function valueFinder(draft: Draft): (node: Node | undefined) => Values {
  const passed = new Map<Node | undefined, (Node | undefined)[]>();
  for (const { parameters, calls, wholes, receiverArguments = 0 } of JS_FUNCTIONS.definitionsOf(draft)) {
    const isPlain = wholes && calls.every((call) => !argumentsOf(call).some(ofType("spread_element")));
    for (const [index, { name }] of isPlain ? parameters.entries() : []) {
      if (name?.parent?.type !== "assignment_pattern")
        passed.set(
          name,
          calls.map((call) => argumentsOf(call)[index + receiverArguments]),
        );
    }
  }
  const literal = (node: Node | undefined): Values => {
    if (node?.type === "parenthesized_expression") return literal(namedChildren(node)[0]);
    if (node?.type === "object") return namedChildren(node).length === 0 ? [{}] : undefined;
    return node === undefined || Object.hasOwn(SAMPLES, node.type) ? [node && SAMPLES[node.type]] : undefined;
  };
  const given = (name: Node): Values => {
    const { parent } = name;
    if (parent?.type === "variable_declarator") return literal(child(parent, "value"));
    if (parent?.type === "assignment_expression") return literal(child(parent, "right"));
    return passed.has(name) ? joined(passed.get(name)?.map(literal) ?? []) : undefined;
  };
  const held = ({ declarations, uses }: Binding): Values =>
    declarations.length === 0
      ? undefined
      : joined([...declarations.map(({ name }) => name), ...uses.filter(isWritten)].map(given));
  return (node) => {
    const binding = node?.type === "identifier" ? draft.names.of(node) : undefined;
    return binding ? held(binding) : node && literal(node);
  };
}

export function typeErrorsIn(draft: Draft): string[] {
  const valuesOf = valueFinder(draft);
  const isAlways = (node: Node | undefined, test: (value: unknown) => boolean): boolean => {
    const values = valuesOf(node);
    return values !== undefined && values.length > 0 && values.every(test);
  };
  const lacks = (member: Node | undefined): boolean =>
    member?.type === "member_expression" &&
    isAlways(
      child(member, "object"),
      (value) => typeof value !== "object" && !(draft.textOf(child(member, "property")) in Object(value)),
    );
  return findAll(
    draft.root,
    ofType("call_expression", "new_expression", "member_expression", "subscript_expression"),
  ).flatMap((node) => {
    if (child(node, "optional_chain")) return [];
    const [callee, object] = [child(node, "function") ?? child(node, "constructor"), child(node, "object")];
    if (callee) return isAlways(callee, () => true) || lacks(callee) ? "calls what is no function" : [];
    return isAlways(object, (value) => value === undefined || value === null) || lacks(object)
      ? "reads a property of nothing"
      : [];
  });
}
