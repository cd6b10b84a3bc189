// Where a C++ program gets probes.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Declaration } from "../../src/syntax/names.js";
import { child, closest, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import { HIT, recorderOf } from "../c/recorder.js";
import { callOf, isBlock, isCall, isOperatedOn, isWritten } from "../shared/expressions.js";
import { isShortCircuit, withParentheses } from "../shared/logic.js";
import { perDraft } from "../shared/per-draft.js";
import { codeStartOf, statementProbe } from "../shared/probes.js";
import { typedProbes } from "../shared/typed-probes.js";
import { TAP } from "./tap.js";

/** What the compiler works out itself, or does not evaluate at all. */
const isStatic = ofType(
  ..."template_argument_list template_parameter_list static_assert_declaration requires_expression requires_clause".split(
    " ",
  ),
  ..."sizeof_expression decltype noexcept parameter_list lambda_capture_specifier enumerator_list fold_expression".split(
    " ",
  ),
  ..."concept_definition type_descriptor gnu_asm_expression preproc_def preproc_function_def".split(" "),
);

/** The words of a declaration that come before its declarator. */
const specifiersOf = (node: Node, draft: Draft): string =>
  draft.text.slice(node.start, (child(node, "declarator") ?? node).start);

function isLeftAlone(node: Node, draft: Draft): boolean {
  const { type, field, parent } = node;
  if (isStatic(node) || field === "size" || (field === "value" && parent?.type === "case_statement")) return true;
  if (field === "condition" && parent?.children.some(ofType("constexpr"))) return true;
  // Many macros take no expression, or print the one that they take.
  if (isCall(node) && /^(?:[A-Z\d_]+|assert|offsetof|va_\w+|__\w+)$/.test(draft.textOf(node.children[0]))) return true;
  return (
    /^(?:function_definition|declaration)$/.test(type) && /\bconst(?:expr|eval|init)\b/.test(specifiersOf(node, draft))
  );
}

/** The white space that may stand between a bit-field's name and its colon. */
const LONGEST_GAP = 40;
const hasPackedClass = perDraft(({ text }) => /\b(?:__)?packed/.test(text));

/** A variable that is `const` may be a constant, whose address must not be taken. */
function isVariable(node: Node, draft: Draft): boolean {
  const { kind = "", home, declarations: [first] = [], uses = [] } = draft.names.of(node) ?? {};
  const owner = closest(first?.name, ({ type }) => /declaration$|^for_range_loop$/.test(type));
  if (!owner || !home || !/^(?:variable|parameter)$/.test(kind) || !uses.includes(node)) return false;
  const isConstant = owner.type === "declaration" && /\bconst/.test(specifiersOf(owner, draft));
  return !isConstant && owner.parent?.type !== "template_parameter_list";
}

/** A reference cannot be bound to a bit-field, or to a field of a packed class. */
function isField(name: Node | undefined, draft: Draft): boolean {
  const { kind, declarations = [] } = draft.names.of(name) ?? {};
  const isBits = ({ name: { end } }: Declaration): boolean => /^\s*:/.test(draft.text.slice(end, end + LONGEST_GAP));
  return kind === "field" && !declarations.some(isBits) && !hasPackedClass(draft);
}

/** Whether a name stands before an index, or before the call of a method. */
const isReceiver = ({ type, parent }: Node): boolean =>
  type === "identifier" &&
  (parent?.type === "subscript_expression" || (parent?.type === "field_expression" && callOf(parent) !== undefined));

function givesValue(node: Node, draft: Draft): boolean {
  const place = withParentheses(node);
  if (isWritten(place) || callOf(place) || place.parent?.type === "expression_statement") return false;
  if (isOperatedOn(place)) return isReceiver(place) && (isVariable(node, draft) || isField(node, draft));
  if (isField(node.type === "field_expression" ? child(node, "field") : node, draft))
    return node.type !== "field_identifier" && place.parent?.type !== "qualified_identifier";
  // A variable that is returned by its bare name is moved.
  if (node.type === "identifier") return isVariable(node, draft) && place.parent?.type !== "return_statement";
  const readsVariable =
    findOutermost(node, (inner) => inner.type === "identifier" && isVariable(inner, draft)).length > 0;
  if (isCall(node)) return readsVariable || !closest(node, ofType("declaration"));
  return ofType("binary_expression", "subscript_expression")(node) && !isShortCircuit(node) && readsVariable;
}

function probesAt(node: Node, _: string, draft: Draft): Probe[] {
  if (!closest(node.parent, isBlock)) return [];
  if (isBlock(node.parent) && /_statement$|^for_range_loop$/.test(node.type))
    return ofType("case_statement", "labeled_statement")(node) ? [] : [statementProbe(node, HIT, true)];
  const opening = (id: number): string => `(coppice_tap{${id}},`;
  return givesValue(node, draft) ? [{ node, isStatement: false, isDetail: true, opening, closing: ")" }] : [];
}

export const CPP_PROBING: Probing = {
  // Most inputs only crash a compiler, and a trace of them would be a wasted run.
  probes: (root, draft) => (/\bmain\s*\(/.test(draft.text) ? typedProbes({ isLeftAlone, probesAt })(root, draft) : []),
  recorder: (root, draft, allowance) => insert(codeStartOf(root, draft.text), recorderOf(allowance) + TAP),
};
