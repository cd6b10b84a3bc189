// Where a Java file gets probes: in its methods, on each expression that is no constant and does not take its type from its place.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, isStatement, isWritten } from "../shared/expressions.js";
import { isShortCircuit, withParentheses } from "../shared/logic.js";
import { statementProbe } from "../shared/probes.js";
import { typedProbing, valueProbe } from "../shared/typed-probes.js";
import { recorderOf } from "./recorder.js";

const isLeftAlone = ofType(
  ..."import_declaration package_declaration modifiers switch_label method_reference resource_specification".split(" "),
  "explicit_constructor_invocation",
);
const isList = ofType("block", "constructor_body", "switch_block_statement_group");

function isVariable(node: Node, draft: Draft): boolean {
  const { kind = "", declarations: [first] = [], uses = [] } = draft.names.of(node) ?? {};
  const declaration = closest(first?.name, ({ type }) => type.endsWith("_declaration"));
  const mayBeConstant =
    first?.value !== undefined &&
    (declaration?.type === "constant_declaration" || /\bfinal\b/.test(draft.textOf(declaration?.children[0]))) &&
    declaration &&
    child(declaration, "type")?.type !== "array_type" &&
    first.value.type !== "object_creation_expression";
  return /^(?:variable|parameter)$/.test(kind) && first !== undefined && !mayBeConstant && uses.includes(node);
}

/** A call with no receiver and no arguments of its own may have its type inferred from its place, as `List.of()` has. */
function givesValue(node: Node, draft: Draft): boolean {
  const readsVariable = (part: Node | undefined): boolean =>
    part !== undefined &&
    findOutermost(part, (inner) => inner.type === "identifier" && isVariable(inner, draft)).length > 0;
  if (node.type === "identifier") return node.field !== "field" && isVariable(node, draft);
  if (node.type !== "method_invocation")
    return (
      ofType("field_access", "array_access", "binary_expression")(node) && !isShortCircuit(node) && readsVariable(node)
    );
  const hasLambda = argumentsOf(node).some(ofType("lambda_expression", "method_reference"));
  const isOwn = Boolean(draft.names.of(child(node, "name"))?.declarations.length);
  return (
    !hasLambda &&
    (isOwn || (ofType("identifier", "field_access")(child(node, "object")) && readsVariable(child(node, "object"))))
  );
}

function probesAt(node: Node, recorder: string, draft: Draft): Probe[] {
  if (isStatement(node)) return isList(node.parent) ? [statementProbe(node, `${recorder}.hit`, true)] : [];
  const place = withParentheses(node);
  // Where its value is discarded, a call may be of a method that returns nothing.
  const isDiscarded =
    (ofType("expression_statement", "for_statement")(place.parent) && place.field !== "condition") ||
    place.field === "body";
  const gives = !isDiscarded && !isWritten(place) && givesValue(node, draft) && closest(node, isList);
  return gives ? [valueProbe(node, `${recorder}.give`)] : [];
}

export const JAVA_PROBING: Probing = typedProbing({ isLeftAlone, probesAt, recorderOf });
