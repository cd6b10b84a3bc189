// Where a Go file gets probes: in its functions, on each expression that surely has one value and is no constant.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { callOf, isCall, isWritten } from "../shared/expressions.js";
import { isShortCircuit, operatorOf, withParentheses } from "../shared/logic.js";
import { statementProbe } from "../shared/probes.js";
import { typedProbing, valueProbe } from "../shared/typed-probes.js";
import { recorderOf } from "./recorder.js";
import { isAtTop } from "./unused.js";

const isDeclared = ofType("function_declaration", "method_declaration");
const isNoCode = ofType(
  "parameter_list",
  "const_declaration",
  "type_declaration",
  "type_arguments",
  "receive_statement",
);

const isLeftAlone = (node: Node): boolean =>
  isAtTop(node)
    ? !isDeclared(node)
    : isNoCode(node) ||
      node.type.endsWith("_type") ||
      (node.field === "left" && node.type === "expression_list") ||
      node.field === "key";

function isVariable(node: Node, draft: Draft): boolean {
  const { kind, declarations: [first] = [], uses = [] } = draft.names.of(node) ?? {};
  const isHeld =
    kind === "variable" || (kind === "parameter" && first?.name.parent?.type !== "type_parameter_declaration");
  return isHeld && first !== undefined && first.name.parent?.type !== "const_spec" && uses.includes(node);
}

/** A constant takes its type from its place, and so does the left side of a shift. */
const hasOwnType = (node: Node, draft: Draft): boolean =>
  findOutermost(node, (inner) => inner.type === "identifier" && isVariable(inner, draft)).length > 0 &&
  findOutermost(
    node,
    (inner) => /^(?:<<|>>)$/.test(operatorOf(inner)) && !hasOwnType(child(inner, "left") as Node, draft),
  ).length === 0;

/** Whether a place takes just one value. Elsewhere a call or a map's item may give two. */
function takesOne(place: Node): boolean {
  const parent = place.parent as Node;
  if (parent.type === "argument_list") return !isCall(place) || namedChildren(parent).length > 1;
  if (parent.type !== "expression_list") return !/^(?:expression|go|defer)_statement$/.test(parent.type);
  const statement = parent.parent as Node;
  const targets = child(statement, "left")?.children ?? statement.children.filter(({ field }) => field === "name");
  return namedChildren(parent).length > 1 || targets.length === 1 || (targets.length === 0 && !isCall(place));
}

/** Whether only a node's value counts, and not where it lies. */
function isValue(node: Node): boolean {
  const place = withParentheses(node);
  const parent = place.parent as Node;
  if (isWritten(place) || (operatorOf(parent) === "&" && parent.type === "unary_expression") || callOf(place))
    return false;
  if (place.field !== "operand" || parent.type === "unary_expression") return takesOne(place);
  return parent.type === "index_expression" && (isValue(parent) || parent.parent?.type === "expression_list");
}

const isComputed = ofType(
  "identifier",
  ..."selector index call binary slice".split(" ").map((kind) => `${kind}_expression`),
);

function probesAt(node: Node, recorder: string, draft: Draft): Probe[] {
  if (node.parent?.type === "statement_list")
    return node.type === "labeled_statement" ? [] : [statementProbe(node, `${recorder}hit`, true)];
  const gives = isComputed(node) && !isShortCircuit(node) && closest(node, ofType("block")) && isValue(node);
  return gives && hasOwnType(node, draft) ? [valueProbe(node, `${recorder}give`)] : [];
}

export const GO_PROBING: Probing = typedProbing({
  isLeftAlone,
  probesAt,
  recorderOf,
  // The recorder has imports of its own, and imports must come before all other declarations.
  recorderAt: (root) => root.children.findLast(ofType("package_clause", "import_declaration"))?.end ?? root.start,
});
