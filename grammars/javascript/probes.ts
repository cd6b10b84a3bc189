// Where a script gets probes. They stay out of conditions' logic and off literals, so that a compiler still sees the
// shapes that it gets wrong, and two executions can disagree.
import type { AnyNode } from "acorn";
import type { Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { isOutline } from "../../src/syntax/outline.js";
import { viewOf } from "../../src/syntax/parse.js";
import { child, ERROR, isComment, type Node, namedChildren, ofType, walk } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";
import { callOf, isAssignment, isBlock, isCall, isStatement } from "../shared/expressions.js";
import { isGuarded, isShortCircuit, operatorOf, withParentheses } from "../shared/logic.js";
import { codeStartOf, expressionProbes, type Giving, isMisread, statementProbe } from "../shared/probes.js";
import { directivesEnd, isDirective } from "./functions.js";
import { isFunction } from "./names.js";
import { GIVE, HIT, recorderOf } from "./recorder.js";
import { parsedAs } from "./validity.js";

const GIVING: Giving = { opening: (id) => `${GIVE}(${id},`, closing: ")" };

export const isSelection = ofType("member_expression", "subscript_expression");
const isHoisted = ofType("function_declaration", "generator_function_declaration", "import_statement");

/** TypeScript's compiler sets a class's fields right after this call, and finds it only as a plain, first statement. */
const callsSuper = (node: Node | undefined): boolean => child(node, "function")?.type === "super";
const isSuperStatement = (node: Node | undefined): boolean =>
  node?.type === "expression_statement" && callsSuper(node.children[0]);

const blockProbe = (node: Span, at: number): Probe => ({
  node,
  isStatement: true,
  isDetail: false,
  at,
  opening: (id) => `;${HIT}(${id});`,
  closing: "",
});

function statementProbes(node: Node): Probe[] {
  const parent = node.parent as Node;
  if (isSuperStatement(node) || (isBlock(node) && isSuperStatement(namedChildren(node)[0]))) return [];
  if (node.type === "statement_block") {
    if (parent.type === "class_static_block") return [];
    return [blockProbe(node, (isFunction(parent) ? directivesEnd(node) : undefined) ?? node.start + 1)];
  }
  if (!isStatement(node) || isHoisted(node)) return [];
  if (isBlock(parent)) return isDirective(node) ? [] : [statementProbe(node, HIT, true)];
  // A label must stay on its loop.
  const isBranch = node.field === "consequence" || node.field === "body" || parent.type === "else_clause";
  return isBranch && parent.type !== "labeled_statement" ? [statementProbe(node, HIT, false)] : [];
}

/** Whether a `?.` in a chain of selections and calls can skip the rest of it. */
function isOptionalChain(node: Node): boolean {
  for (let link: Node | undefined = node; isSelection(link) || isCall(link); link = link?.children[0]) {
    if (link?.children.some(ofType("optional_chain", "?."))) return true;
  }
  return false;
}

const takesValues = ofType(
  ..."arguments array spread_element template_substitution return_statement throw_statement".split(" "),
  ..."binary ternary sequence await yield".split(" ").map((kind) => `${kind}_expression`),
  "expression_statement",
);

/** Whether only a node's value counts, and not its being a reference, as it does for a callee or after `delete`. */
function isValue(node: Node): boolean {
  const place = withParentheses(node);
  const { parent, field } = place;
  if (!parent || takesValues(parent)) return true;
  if (parent.type === "unary_expression")
    return operatorOf(parent) !== "delete" && (operatorOf(parent) !== "typeof" || node.type !== "identifier");
  // Of the objects that something is taken from, only a method's receiver and a call's result are of interest.
  if (field === "object") return (callOf(parent) !== undefined || isCall(node)) && !isOptionalChain(node);
  if (parent.type === "pair_pattern") return false;
  if (field === "body") return parent.type === "arrow_function";
  return ["right", "value", "index", "condition"].includes(field ?? "");
}

/** As an argument, an expression has a probe whatever it is made of, so that the call can be made again. */
const isCompound = ofType("array", "object", "ternary_expression", "binary_expression", "unary_expression");

const isLiteral = ofType("number", "string", "null", "undefined", "true", "false");
/** What only a type checker reads, or a compiler works out. */
const isStatic = ofType("ambient_declaration", "enum_body", "type_annotation", "type_alias_declaration");

function givesValue(node: Node, draft: Draft): boolean {
  if (node.type === "identifier") return Boolean(draft.names.of(node)?.declarations.length);
  if (node.parent?.type === "arguments" && isCompound(node)) return true;
  if (node.type === "binary_expression") return !isShortCircuit(node);
  if (node.type === "template_string") return node.children.some(ofType("template_substitution"));
  return isCall(node) || isSelection(node) || node.type === "await_expression";
}

/** What a function returns or a variable gets, whatever it is made of, and each object that something is taken from. */
function isFollowed(node: Node, draft: Draft): boolean {
  const { parent, field } = node;
  if (field === "object") return givesValue(node, draft) && !isOptionalChain(node);
  const isStored =
    field === "value" ? parent?.type === "variable_declarator" : field === "right" && isAssignment(parent);
  return (isStored || parent?.type === "return_statement") && (isCompound(node) || isLiteral(node));
}

/** A test runner or Vue's compiler knows these by their shape, and moves them to where no recorder is. */
const MOVED = /^(?:(?:jest|vi)\.(?:mock|unmock|hoisted)|define(?:Props|Emits|Model|Options|Slots)|withDefaults)$/;
/** Svelte's compiler takes these only as the whole value of a variable. */
const RUNE = /^\$(?:state|derived|props|bindable|effect|inspect)(?:\.\w+)?$/;

const calls = (callee: RegExp, node: Node, draft: Draft): boolean =>
  isCall(node) && callee.test(draft.textOf(child(node, "function")));

/** The parser reads `await (a).b()` as a call of a function named `await`. A probe around that would await too little. */
const isPartOfAwaited = (node: Node, draft: Draft): boolean =>
  (node.field === "object" || node.field === "function") &&
  /^await\s*\(/.test(draft.text.slice(node.start, node.start + 8));

function probesAt(node: Node, draft: Draft): Probe[] {
  if (callsSuper(node) || calls(RUNE, node, draft) || isPartOfAwaited(node, draft)) return [];
  const gives = (givesValue(node, draft) && isValue(node)) || (draft.settings.followsValues && isFollowed(node, draft));
  const isEntered = isGuarded(node) || (gives === true && isCall(node));
  return [...statementProbes(node), ...expressionProbes(node, isEntered ? HIT : undefined, gives ? GIVING : undefined)];
}

function probes(root: Node, draft: Draft): Probe[] {
  const found: Probe[] = [];
  // The recorder has no room in an attribute of HTML.
  if (root.parent?.field === "value") return found;
  walk(root, (node) => {
    if (!node.named || isComment(node) || node.type === ERROR || (!isBlock(node) && isMisread(node))) return false;
    if (isStatic(node) || calls(MOVED, node, draft)) return false;
    if (node !== root) found.push(...probesAt(node, draft));
    return true;
  });
  return found;
}

/** Acorn takes a fraction of the time and memory that a tree does, and is asked only where the bodies of functions are. */
function coarseProbes(root: Node, draft: Draft): Probe[] {
  const view = viewOf(draft.textOf(root));
  const [found, pending]: [Probe[], unknown[]] = [[], [parsedAs("commonjs", view) ?? parsedAs("module", view)]];
  while (pending.length > 0) {
    const syntax = pending.pop() as AnyNode | undefined;
    for (const inner of Object.values(syntax ?? {})) if (typeof inner === "object") pending.push(inner);
    if (!syntax || !("params" in syntax) || syntax.body.type !== "BlockStatement") continue;
    const { start, end, body } = syntax.body;
    const at = body.findLast((statement) => "directive" in statement)?.end ?? start + 1;
    found.push(blockProbe({ start: root.start + start, end: root.start + end }, root.start + at));
  }
  return found.sort((a, b) => a.node.start - b.node.start);
}

export const JS_PROBING: Probing = {
  probes,
  coarseProbes,
  // An outline does not show where its directives end. The recorder's functions are hoisted.
  recorder: (root, draft, allowance) =>
    isOutline(root)
      ? insert(root.end, `\n${recorderOf(allowance)}`)
      : insert(directivesEnd(root) ?? codeStartOf(root, draft.text), recorderOf(allowance)),
};
