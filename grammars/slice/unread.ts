// Names and values that nothing reads. The bug may be just that, and the fix will then read them.

import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { isCall, isUpdate } from "../shared/expressions.js";
import { isLoop, isShortCircuit } from "../shared/logic.js";
import type { Accesses } from "./accesses.js";
import type { Coverage } from "./coverage.js";
import type { Parts } from "./parts.js";
import {
  bare,
  CONSTRUCTOR,
  calleeOf,
  hostOf,
  isAnyAssignment,
  isClass,
  isDiscarded,
  isFunction,
  isInline,
  isSequence,
  isString,
  isYield,
  itemsOf,
  MUTATOR,
  NOTHING,
  nameOf,
  returnsValue,
  subjectOf,
} from "./roles.js";
import type { Rules } from "./rules.js";

export const isListed = ofType("import_specifier", "shorthand_property_identifier_pattern");
const isDeclarator = ofType("variable_declarator", "assignment");

/** Whether some code holds or names a function or a class of the program's own, which could bring many lines. */
const bringsCode = (code: Node, { accesses, draft }: Rules): boolean =>
  findAll(
    code,
    (node) =>
      isFunction(node) ||
      isClass(node) ||
      (node.type.includes("identifier") && accesses.functions.has(draft.textOf(node))),
  ).length > 0;

/** A variable stays with its function, unless that is a test, and a name in a list of imports stays with the list. */
function addUnreadNames(rules: Rules): void {
  for (const { declarations, uses } of rules.draft.names.bindings) {
    const name = uses.length === 0 && declarations.length === 1 ? declarations[0]?.name : undefined;
    const declarator = isListed(name) ? name : name?.parent;
    if (!name || !declarator || rules.parts.isInLibrary(name)) continue;
    const isLocal =
      isDeclarator(declarator) &&
      (child(declarator, "value") ?? child(declarator, "right")) !== undefined &&
      !rules.accesses.isEntry(hostOf(name));
    if ((isListed(declarator) || isLocal) && !bringsCode(declarator, rules))
      rules.keep([rules.stays(rules.stays(name)?.parent)], name);
  }
}

const lastOperandOf = (expression: Node | undefined): Node | undefined =>
  isShortCircuit(expression) ? lastOperandOf(bare(child(expression, "right"))) : expression;

/** Whether an expression is there for its value alone, or was seen to give one. */
function givesValue(expression: Node, draft: Draft): boolean {
  if (isAnyAssignment(expression) || isUpdate(expression) || isYield(expression)) return false;
  // A plain string is a comment or a directive.
  if (isString(expression)) return expression.children.some(ofType("template_substitution", "interpolation"));
  if (!isCall(expression) || expression.type === "new_expression") return true;
  const samples = draft.trace?.ofExpression(expression)?.samples ?? [];
  return (
    !MUTATOR.test(draft.textOf(calleeOf(expression))) && samples.some(({ literal }) => !NOTHING.test(literal ?? "?"))
  );
}

/** Whether a function is meant to give a value: it does elsewhere, its value is used, or no call of it shows. */
function isValued(declared: Node, accesses: Accesses): boolean {
  if (returnsValue(declared)) return true;
  const name = accesses.calledNameOf(declared);
  const calls = isInline(declared)
    ? [closest(declared, isCall) as Node]
    : accesses.calls.filter((call) => call.type !== "new_expression" && accesses.calleeNameOf(call) === name);
  if (calls.length > 0) return calls.some((call) => !isDiscarded(call));
  if (name === "") return declared.parent?.field !== "arguments";
  return !accesses.isEntry(declared) && !CONSTRUCTOR.test(accesses.draft.textOf(nameOf(declared)));
}

/** The statements that ran, and threw a value away at the end of a block. Each may lack only its `return`. */
export const unreadValuesIn = (parts: Parts, coverage: Coverage, accesses: Accesses): Node[] =>
  parts.all.filter(ofType("expression_statement")).filter((statement) => {
    const [expression, declared] = [lastOperandOf(subjectOf(statement)), closest(statement, isFunction)];
    const block = isSequence(statement.parent) ? statement.parent : undefined;
    const isLast = (!block || itemsOf(block).at(-1) === statement) && !isLoop((block ?? statement).parent);
    if (!expression || !declared || !isLast || coverage.omissionAt(statement)) return false;
    return givesValue(expression, parts.draft) && (!isCall(expression) || isValued(declared, accesses));
  });

export function addUnread(rules: Rules): void {
  addUnreadNames(rules);
  for (const statement of unreadValuesIn(rules.parts, rules.coverage, rules.accesses)) {
    const declared = closest(statement, isFunction) as Node;
    rules.keep([rules.stays(declared)], statement);
    // A hook stays for the value that it was meant to give.
    if (rules.accesses.hooks.has(declared)) rules.add([rules.isCalled(declared)], rules.stays(declared));
  }
}
