// Where a C file gets probes: in the bodies of its functions, wherever the compiler needs no constant and no lvalue.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findOutermost, isComment, type Node, ofType, walk } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { isBlock, isCall, isOperatedOn, isWritten } from "../shared/expressions.js";
import { isGuarded, isShortCircuit, operatorOf, withoutParentheses, withParentheses } from "../shared/logic.js";
import { codeStartOf, expressionProbes, type Giving, isMisread, statementProbe } from "../shared/probes.js";
import { GIVE, HIT, recorderOf } from "./recorder.js";
import { isInteger, type Sort, sortsIn } from "./sorts.js";

type Sorts = ReadonlyMap<Node, Sort>;

/** A value's probe repeats the expression to keep its type, which nested probes make quadratic. */
const LONGEST_REPEATED = 2000;
/** Names from headers that are likely macros or built-ins, whose arguments may have to stay as they are. */
const SPECIAL = /^(?:[A-Z\d_]+$|_|va_|atomic_|offsetof$|static_assert$|setjmp$)/;

const holdsCode = ({ type }: Node): boolean =>
  /_statement$|^(?:else_clause|argument_list|declaration|init_declarator|preproc_(?:if|ifdef|elif|else))$/.test(type) ||
  /^(?!sizeof|alignof|offsetof|generic|gnu_asm|compound_literal)\w+_expression$/.test(type);

function isMacroCall(node: Node, draft: Draft): boolean {
  const callee = isCall(node) ? draft.names.of(child(node, "function")) : undefined;
  return callee?.kind === "macro" || (callee?.declarations.length === 0 && SPECIAL.test(callee.name));
}

/** Whether a node is evaluated when the function runs, and may be anything of its type. */
function isRun(node: Node, draft: Draft): boolean {
  const { parent, field } = node;
  if (isMisread(node) && !isBlock(node)) return false;
  if (parent?.type === "case_statement") return field !== "value";
  if (parent?.type.startsWith("preproc_")) return field !== "condition" && field !== "name";
  if (parent?.type === "init_declarator") return field === "value";
  if (parent?.type === "declaration") return node.type === "init_declarator";
  if (node.type === "declaration") return !node.children.some(ofType("storage_class_specifier"));
  return node.type !== "argument_list" || !isMacroCall(parent as Node, draft);
}

/** A macro that opens a loop reads as a call with no semicolon, and a pragma may be about the statement after it. */
function isTiedToPrevious(node: Node, previous: Node | undefined): boolean {
  return (
    previous?.parent === node.parent &&
    previous !== undefined &&
    (isMisread(previous) || previous.type === "preproc_call")
  );
}

function statementProbes(node: Node): Probe[] {
  const parent = node.parent as Node;
  // A jump would pass a probe that stood before its label.
  if (!node.type.endsWith("_statement") || ofType("case_statement", "labeled_statement")(node)) return [];
  if (parent.type === "switch_statement" || parent.type === "parenthesized_expression") return [];
  // Braces would take the value from the last statement of `({ … })`.
  const isListed = isBlock(parent) || parent.type.startsWith("preproc_");
  return [statementProbe(node, HIT, isListed)];
}

/** Whether the place of an expression takes an integer, whatever the expression's own type is. */
function wantsInteger(place: Node, sorts: Sorts): boolean {
  const { parent, field } = place;
  if (parent?.type === "binary_expression") return /^(?:[%&|^]|<<|>>)$/.test(operatorOf(parent));
  const isConverted = parent?.type === "cast_expression" || (field === "right" && operatorOf(parent) === "=");
  return isConverted && isInteger(sorts.get(parent as Node));
}

function reporterOf(node: Node, sorts: Sorts): string | undefined {
  const [sort, place] = [sorts.get(node), withParentheses(node)];
  if (!sort) return isCall(node) && wantsInteger(place, sorts) ? GIVE.integer : undefined;
  if (sort.depth === 0) return sort.base === "real" ? GIVE.real : GIVE.integer;
  // Elsewhere a pointer to characters is too often a cursor, or a buffer that is not filled yet.
  return sort.base === "char" && sort.depth === 1 && place.parent?.type === "argument_list" ? GIVE.string : undefined;
}

const isComputed = ofType(
  "identifier",
  ..."binary call cast field pointer subscript".split(" ").map((kind) => `${kind}_expression`),
);

function givingOf(node: Node, sorts: Sorts, draft: Draft): Giving | undefined {
  const place = withParentheses(node);
  if (!isComputed(node) || isShortCircuit(node) || lengthOf(node) > LONGEST_REPEATED) return undefined;
  if (isWritten(place) || isOperatedOn(place) || place.parent?.type === "expression_statement") return undefined;
  const [reporter, text] = [reporterOf(node, sorts), draft.textOf(node)];
  // A block may hold a label, which cannot be there twice.
  if (!reporter || /[{#]/.test(text)) return undefined;
  return { opening: (id) => `(__typeof__((${text})+0))${reporter}(${id},`, closing: ")" };
}

/** Whether a node may be a null pointer constant, which is an integer once it stands after a comma. */
const mayBeNull = (node: Node, draft: Draft): boolean =>
  node.parent?.type === "conditional_expression" &&
  /^(?:\([^()]*\))?\s*(?:0[ul]*|NULL)$/i.test(draft.textOf(withoutParentheses(node)));

function probesIn(body: Node, draft: Draft): Probe[] {
  const sorts = sortsIn(body, draft);
  const found: Probe[] = [];
  const tied = new Set<Node>();
  walk(body, (node) => {
    if (!node.named || isComment(node) || !isRun(node, draft)) return false;
    if (isBlock(node)) {
      for (const [index, inner] of node.children.entries()) {
        if (isTiedToPrevious(inner, node.children[index - 1])) tied.add(inner);
      }
    }
    const giving = givingOf(node, sorts, draft);
    const isOwnCall = isCall(node) && !isMacroCall(node, draft) && !isOperatedOn(withParentheses(node));
    const isEntered = isOwnCall || (isGuarded(node) && !mayBeNull(node, draft));
    if (!tied.has(node)) found.push(...statementProbes(node));
    found.push(...expressionProbes(node, isEntered ? HIT : undefined, giving));
    return holdsCode(node);
  });
  return found;
}

export const C_PROBING: Probing = {
  probes: (root, draft) =>
    findOutermost(root, ofType("function_definition")).flatMap((definition) => {
      const body = child(definition, "body");
      return body && !isMisread(definition) ? probesIn(body, draft) : [];
    }),
  recorder: (root, draft, allowance) => insert(codeStartOf(root, draft.text), recorderOf(allowance)),
};
