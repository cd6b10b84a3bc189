// Where a C++ program gets probes. A value passes a comma, which the recorder overloads for numbers alone. For any other
// type the language's own comma applies, and that changes neither the type nor whether it is an lvalue.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import { GIVE, HIT, recorderOf } from "../c/recorder.js";
import { callOf, isBlock, isCall, isOperatedOn, isWritten } from "../shared/expressions.js";
import { isShortCircuit, withParentheses } from "../shared/logic.js";
import { codeStartOf, statementProbe } from "../shared/probes.js";
import { typedProbes } from "../shared/typed-probes.js";

const NUMBERS = {
  [GIVE.integer]:
    "bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,long long,unsigned long long",
  [GIVE.real]: "float,double",
};

const TAP = `#ifndef COPPICE_TAP
#define COPPICE_TAP
struct coppice_tap { int id; };
template <class T> struct coppice_number {};
template <class T> struct coppice_number<T &> : coppice_number<T> {};
template <class T> struct coppice_number<const T> : coppice_number<T> {};
${Object.entries(NUMBERS)
  .flatMap(([give, types]) =>
    types
      .split(",")
      .map(
        (type) =>
          `template <> struct coppice_number<${type}> { static void give(int id, ${type} value) { ${give}(id, value); } };`,
      ),
  )
  .join("\n")}
template <class T, class = decltype(&coppice_number<T>::give)>
static T operator,(coppice_tap tap, T &&value) { coppice_number<T>::give(tap.id, value); return static_cast<T &&>(value); }
#endif
`;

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

/** A variable that is `const` may be a constant, whose address must not be taken. */
function isVariable(node: Node, draft: Draft): boolean {
  const { kind = "", home, declarations: [first] = [], uses = [] } = draft.names.of(node) ?? {};
  const owner = closest(first?.name, ({ type }) => /declaration$|^for_range_loop$/.test(type));
  if (!owner || !home || !/^(?:variable|parameter)$/.test(kind) || !uses.includes(node)) return false;
  const isConstant = owner.type === "declaration" && /\bconst/.test(specifiersOf(owner, draft));
  return !isConstant && owner.parent?.type !== "template_parameter_list";
}

function givesValue(node: Node, draft: Draft): boolean {
  const place = withParentheses(node);
  if (isWritten(place) || isOperatedOn(place) || callOf(place) || place.parent?.type === "expression_statement")
    return false;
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
