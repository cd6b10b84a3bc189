// Where a Rust file gets probes. To pass a variable through a function would move it, so each statement first shows
// the recorder the variables and fields that it reads. What is computed is passed through.
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { callOf, isCall, isStatement, isWritten } from "../shared/expressions.js";
import { isShortCircuit } from "../shared/logic.js";
import { typedProbing, valueProbe } from "../shared/typed-probes.js";
import { recorderOf } from "./recorder.js";

const isNoCode = ofType(
  ..."const_item static_item const_block enum_item struct_item attribute_item inner_attribute_item".split(" "),
  ..."macro_definition macro_invocation type_arguments type_parameters parameters closure_parameters".split(" "),
);

const isConstant = (node: Node): boolean =>
  node.type === "function_item" &&
  node.children.some(({ type, children }) => type === "function_modifiers" && children.some(ofType("const")));

/** An attribute would go to the probe, and not to the statement that it was written for. */
const hasAttribute = (node: Node): boolean =>
  node.parent?.type === "block" &&
  node.parent.children[node.parent.children.indexOf(node) - 1]?.type === "attribute_item";

const isLeftAlone = (node: Node): boolean =>
  isNoCode(node) ||
  isConstant(node) ||
  hasAttribute(node) ||
  node.type.endsWith("_type") ||
  /^(?:pattern|length)$/.test(node.field ?? "");

/** The variable that a chain of fields starts from. */
function baseOf(node: Node): Node {
  let base = node;
  while (base.type === "field_expression") base = child(base, "value") ?? (base.children[0] as Node);
  return base;
}

/** The variables, with their fields, that a statement reads and that have a value when it starts. */
function readsOf(statement: Node, draft: Draft): Node[] {
  const isRead = (node: Node): boolean => {
    const { home, declarations = [], uses = [] } = draft.names.of(baseOf(node)) ?? {};
    const isDeclared = declarations.some(
      ({ name }) =>
        (closest(name, (outer) => isStatement(outer) || outer.type === "block")?.type === "let_declaration"
          ? (closest(name, isStatement) as Node)
          : name
        ).end <= statement.start,
    );
    return (
      home !== undefined &&
      isDeclared &&
      uses.includes(baseOf(node)) &&
      !callOf(node) &&
      node.parent?.type !== "generic_function"
    );
  };
  // A loop's condition is read again after each turn.
  const isLater = ofType("block", "while_expression");
  return findOutermost(
    statement,
    (node) =>
      isLater(node) || isLeftAlone(node) || (ofType("identifier", "self", "field_expression")(node) && isRead(node)),
  ).filter(
    (node) => !isLater(node) && !isLeftAlone(node) && !isWritten(node) && node.parent?.type !== "scoped_identifier",
  );
}

/** Some macros are parsed as calls. Only `format!` and `vec!` among them give a value that a probe may pass on. */
const givesValue = (node: Node, draft: Draft): boolean =>
  isCall(node)
    ? !/(?<!^format|^vec)!$/.test(draft.textOf(node.children[0])) && node.parent?.type !== "expression_statement"
    : ofType("binary_expression", "type_cast_expression")(node) &&
      !isShortCircuit(node) &&
      findOutermost(node, ofType("identifier", "self")).length > 0;

/** The way from a node to the top of its file, where the recorder is. */
function pathUpFrom(node: Node): string {
  const module = closest(node.parent, ofType("mod_item"));
  return module ? `super::${pathUpFrom(module).replace("self::", "")}` : "self::";
}

function probesAt(node: Node, name: string, draft: Draft): Probe[] {
  const recorder = pathUpFrom(node) + name;
  const value =
    givesValue(node, draft) && closest(node, ofType("block")) ? valueProbe(node, `${recorder}::give`) : undefined;
  if (node.parent?.type !== "block" || /_item$|^(?:use_declaration|label)$/.test(node.type))
    return value ? [value] : [];
  const reads = readsOf(node, draft).map(
    (read): Probe => ({
      ...valueProbe(read, ""),
      at: node.start,
      opening: (id) => `${recorder}::see(${id},&${draft.textOf(read)});`,
      closing: "",
    }),
  );
  const opening = (id: number): string => `${recorder}::hit(${id});${value?.opening(id) ?? ""}`;
  const own = { node, isStatement: isStatement(node), isDetail: false, opening, closing: value?.closing ?? "" };
  // The last expression of a block may be no more than a read.
  return reads[0]?.node === node ? reads : [...reads, own];
}

export const RUST_PROBING: Probing = typedProbing({ isLeftAlone, probesAt, recorderOf });
