// A program that checks a value against a constant can lose nothing that feeds the value: the right build would fail too.
// So the check gives way to a print while the program is reduced, and comes back with the constant that is then right.
import type { SelfChecks } from "../../src/passes/inspection.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { operatorOf } from "../shared/logic.js";
import { isAtFileLevel, nameIn } from "./declarators.js";
import { PRINTF } from "./printing.js";

/** A statement that ends the program unless a value is some constant. */
interface Check {
  readonly statement: Node;
  readonly value: Node;
  /** The statement that ends it. */
  readonly failure: string;
}

const ABORT = "abort();";
const ENDS_PROGRAM = /^(?:std::|__builtin_)?(?:abort|trap|exit|_[Ee]xit|__assert_fail)$/;
const CONSTANT = /^\(*-?(?:0x[\da-f]+|\d+)[ul]*\)*$/i;
const NAMED_CONSTANT = /^[A-Z][A-Z\d_]+$/;
/** Of the numbers that a result prints, and of its prints, this many are tried for its check. */
const MOST_TRIED = 3;

const calleeOf = (call: Node, draft: Draft): string => draft.textOf(child(call, "function"));

function bare(node: Node | undefined): Node | undefined {
  let inner = node;
  while (ofType("parenthesized_expression", "condition_clause")(inner)) inner = namedChildren(inner)[0];
  return inner;
}

/** The side of a comparison by `operator` that is not the constant. */
function comparedIn(condition: Node | undefined, operator: string, draft: Draft): Node | undefined {
  const comparison = bare(condition);
  if (comparison?.type !== "binary_expression" || operatorOf(comparison) !== operator) return undefined;
  const sides = namedChildren(comparison);
  const at = sides.findIndex((side) => [CONSTANT, NAMED_CONSTANT].some((form) => form.test(draft.textOf(side))));
  return at < 0 ? undefined : sides[1 - at];
}

const isInMain = (node: Node, draft: Draft): boolean =>
  draft.textOf(nameIn(closest(node, ofType("function_definition")))) === "main";

/** The statement by which a branch ends the program. */
function failureIn(branch: Node | undefined, draft: Draft): string | undefined {
  const isEnd = (node: Node): boolean =>
    isCall(node)
      ? ENDS_PROGRAM.test(calleeOf(node, draft))
      : node.type === "return_statement" && /^return [1-9]\d*;$/.test(draft.textOf(node)) && isInMain(node, draft);
  const [end] = branch ? findOutermost(branch, isEnd) : [];
  if (!end || !isCall(end)) return end && draft.textOf(end);
  return calleeOf(end, draft) === "__assert_fail" ? ABORT : `${draft.textOf(end)};`;
}

function checkAt(statement: Node, draft: Draft): Check | undefined {
  const of = (value: Node | undefined, failure: string | undefined): Check | undefined =>
    value && failure ? { statement, value, failure } : undefined;
  const [first] = namedChildren(statement);
  if (statement.type === "expression_statement" && first && isCall(first) && calleeOf(first, draft) === "assert")
    return of(comparedIn(argumentsOf(first)[0], "==", draft), ABORT);
  if (statement.type === "return_statement" && isInMain(statement, draft))
    return of(comparedIn(first, "!=", draft), "exit(1);");
  if (statement.type !== "if_statement") return undefined;
  const [condition, otherwise] = [child(statement, "condition"), child(statement, "alternative")];
  return otherwise
    ? of(comparedIn(condition, "==", draft), failureIn(otherwise, draft))
    : of(comparedIn(condition, "!=", draft), failureIn(child(statement, "consequence"), draft));
}

/** Includes a header in the file of a statement, unless that file knows the name already. */
function including(header: string, name: string, statement: Node, draft: Draft): Splice[] {
  const file = draft.fileAt(statement.start);
  const item = closest(statement, isAtFileLevel) ?? statement;
  const isKnown = new RegExp(String.raw`\b${name}\s*\(|<${header}>`).test(draft.textOf({ ...file, end: item.start }));
  return isKnown ? [] : [insert(file.start, `#include <${header}>\n`)];
}

function checked(print: Node, value: Node, constant: string, failure: string, draft: Draft): Edit {
  const statement = print.parent as Node;
  const name = /^(?:std::)?(abort|exit|_Exit)\(/.exec(failure)?.[1];
  const operand = value.type.endsWith("identifier") || isCall(value) ? draft.textOf(value) : `(${draft.textOf(value)})`;
  return editOf([
    ...(name ? including("stdlib.h", name, statement, draft) : []),
    replace(statement, `if (${operand} != ${constant}) ${failure.replace(/^std::/, "")}`),
  ]);
}

export const C_SELF_CHECKS: SelfChecks = {
  printed(draft) {
    const checks = findOutermost(draft.root, (node) => checkAt(node, draft) !== undefined).flatMap(
      (statement) => checkAt(statement, draft) ?? [],
    );
    const includes = checks.flatMap(({ statement }) => including("stdio.h", PRINTF.name, statement, draft));
    const edit = editOf([
      ...new Map(includes.map((splice) => [splice.start, splice])).values(),
      ...checks.map(({ statement, value }) => replace(statement, PRINTF.call(draft.textOf(value)))),
    ]);
    return checks.length > 0 ? { edit, failures: [...new Set(checks.map(({ failure }) => failure))] } : undefined;
  },
  restored(draft, failures, output) {
    const prints = findAll(draft.root, (node) => isCall(node) && /^(?:std::)?printf$/.test(calleeOf(node, draft)));
    const numbers = [...new Set(output.match(/-?\b[\da-f]+\b/gi))].slice(-MOST_TRIED);
    return prints.slice(-MOST_TRIED).flatMap((print) => {
      const [format, value] = argumentsOf(print);
      if (!value || print.parent?.type !== "expression_statement") return [];
      const radix = /%\w*x/i.test(draft.textOf(format)) ? "0x" : "";
      return numbers.flatMap((number) =>
        failures.map((failure) => checked(print, value, radix + number, failure, draft)),
      );
    });
  },
};
