// Where a module gets probes: on statements, on calls and on their arguments.
import { marginAt } from "../../src/passes/indentation.js";
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { isComment, type Node, namedChildren, ofType, walk } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import { isBlock, isStatement } from "../shared/expressions.js";
import { isMisread } from "../shared/probes.js";
import { GIVE, HIT, recorderOf } from "./recorder.js";
import { isDocstring } from "./statements.js";

/** Anything before these would undo them. */
const mustLead = (node: Node): boolean => isDocstring(node) || node.type === "future_import_statement";

const isLeftAlone = ofType("string", "decorator", "type");
const isComputed = ofType("identifier", "attribute", "subscript", "binary_operator", "list", "tuple", "dictionary");

/** A statement that has a block cannot follow a semicolon, so its probe gets a line of its own. */
function statementProbe(node: Node, draft: Draft): Probe {
  const end = node.children.some(isBlock) ? `\n${marginAt(node.start, draft)}` : ";";
  return { node, isStatement: true, isDetail: false, opening: (id) => `${HIT}(${id})${end}`, closing: "" };
}

function isArgument({ parent, field }: Node): boolean {
  const list = parent?.type === "keyword_argument" && field === "value" ? parent.parent : parent;
  return list?.type === "argument_list" && list.field === "arguments";
}

const isLiteral = ofType("integer", "float", "none", "true", "false");
const isOperation = ofType("binary_operator", "comparison_operator", "attribute", "subscript");

/** What is returned, assigned or operated on. A name that is assigned to or deleted is no value. */
function isFollowed(node: Node): boolean {
  const { parent, field } = node;
  if (parent?.type === "return_statement" || (field === "right" && /assignment$/.test(parent?.type ?? "")))
    return isComputed(node) || isLiteral(node);
  return isOperation(parent) && field !== "attribute" && isComputed(node);
}

function probeAt(node: Node, draft: Draft): Probe | undefined {
  if (isBlock(node.parent) && isStatement(node)) return mustLead(node) ? undefined : statementProbe(node, draft);
  const isCall = node.type === "call";
  const isValue = (isComputed(node) && isArgument(node)) || (draft.settings.followsValues && isFollowed(node));
  if (!isCall && !isValue) return undefined;
  const opening = (id: number): string => `${GIVE}(${isCall ? `${HIT}(${id})` : id},`;
  return { node, isStatement: false, isDetail: !isCall, opening, closing: ")" };
}

const firstCodeOf = (root: Node): Node | undefined => {
  const statements = namedChildren(root);
  const lastFuture = statements.findLastIndex(ofType("future_import_statement"));
  return statements[
    lastFuture >= 0 ? lastFuture + 1 : Number(statements[0] !== undefined && isDocstring(statements[0]))
  ];
};

function probes(root: Node, draft: Draft): Probe[] {
  const found: Probe[] = [];
  walk(root, (node) => {
    if (!node.named || isComment(node) || isLeftAlone(node) || (!isBlock(node) && isMisread(node))) return false;
    const probe = probeAt(node, draft);
    if (probe) found.push(probe);
    return true;
  });
  return found;
}

export const PYTHON_PROBING: Probing = {
  probes,
  recorder: (root, _, allowance) => insert(firstCodeOf(root)?.start ?? root.end, `${recorderOf(allowance)}\n`),
};
