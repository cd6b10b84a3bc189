// The roles that nodes play in a slice, under each parser's names for them, and the customs of naming that it reads.
import { inRole } from "../../src/syntax/roles.js";
import {
  child,
  closest,
  FILE,
  findOutermost,
  isComment,
  type Node,
  namedChildren,
  ofType,
} from "../../src/syntax/tree.js";
import { FUNCTIONS as JS_FUNCTIONS } from "../javascript/names.js";
import { FUNCTIONS as PYTHON_FUNCTIONS } from "../python/names.js";
import { argumentsOf, callOf, isAssignment, isBlock, isCall } from "../shared/expressions.js";
import { isLoop } from "../shared/logic.js";

/** The languages whose programs can be sliced. */
export const SLICED_LANGUAGES: readonly string[] = ["js", "ts", "tsx", "python", "c", "go", "java", "rust"];

export const isCode = ({ language }: Node): boolean => SLICED_LANGUAGES.includes(language);

/** A list with more items than this is a table, of which a reader wants only what matters. */
export const LONGEST_READ_WHOLE = 12;

export const isFunction = ofType(
  ...JS_FUNCTIONS,
  ...PYTHON_FUNCTIONS,
  ..."method_declaration constructor_declaration func_literal lambda_expression function_item closure_expression".split(
    " ",
  ),
);
export const isClass = ofType("class_declaration", "abstract_class_declaration", "class", "class_definition");
export const isCase = ofType("switch_case", "switch_default", "case_statement", "case_clause");
export const isClause = ofType("else_clause", "elif_clause");
/** A block of Rust gives the value of its last expression. */
export const isBlockValue = (node: Node): boolean =>
  node.language === "rust" &&
  isBlock(node.parent) &&
  namedChildren(node.parent).at(-1) === node &&
  !/(?:_item|_declaration)$/.test(node.type) &&
  node.children.at(-1)?.type !== ";";
export const isReturn = inRole("return");
export const isYield = ofType("yield_expression", "yield");
export const isThrow = ofType("throw_statement", "raise_statement");
export const isHandler = ofType("catch_clause", "except_clause");
export const isString = ofType("string", "template_string", "string_literal", "interpreted_string_literal");
export const isList = ofType("array", "list", "tuple");
export const isMapping = ofType("object", "dictionary");
export const isPattern = (node: Node | undefined): boolean => /pattern/.test(node?.type ?? "");
export const isDotted = inRole("member");
export const isIndexed = inRole("indexing");
export const isImport = ofType("import_statement", "import_from_statement");
export const isScopeStatement = ofType("global_statement", "nonlocal_statement");
export const isAnyAssignment = (node: Node | undefined): boolean => isAssignment(node) || node?.type === "assignment";

/** What holds statements, members or cases, each of which may go alone. */
export const isSequence = (node: Node | undefined): boolean =>
  isBlock(node) || ofType("translation_unit", "source_file", "declaration_list", "switch_body", "class_body")(node);

/** The loop or the case that a `break` or a `continue` leaves. */
export function leftBy(jump: Node): Node | undefined {
  if (/^continue_(?:statement|expression)$/.test(jump.type)) return closest(jump, isLoop);
  if (jump.type === "goto_statement") return closest(jump, isFunction);
  if (!/^break_(?:statement|expression)$/.test(jump.type)) return undefined;
  return closest(jump, (node) => isLoop(node) || (isCase(node) && node.language !== "python"));
}

const isWrapper = ofType("parenthesized_expression", "non_null_expression", "await_expression", "await");

/** An expression without what only passes its value on. */
export function bare(node: Node | undefined): Node | undefined {
  let inner = node;
  // A compiler writes `(0, a.b)()` to call a function without its object.
  while (isWrapper(inner) || ofType("pointer_expression", "sequence_expression")(inner))
    inner = namedChildren(inner).at(-1);
  return inner;
}

/** Whether nothing takes an expression's value. */
export const isDiscarded = (node: Node): boolean =>
  ofType("expression_statement", "sequence_expression")(closest(node.parent, (outer) => !isWrapper(outer)));

/** What a selection takes something from, or what a call calls. */
export const subjectOf = (node: Node | undefined): Node | undefined => bare(namedChildren(node)[0]);

/** The values that a function returns or yields itself. Its body may be one alone. */
export function returnedBy(declared: Node): Node[] {
  const body = child(declared, "body");
  if (!body || !isSequence(body)) return [bare(body) ?? []].flat();
  const exits = findOutermost(body, (node) => isFunction(node) || isReturn(node) || isYield(node));
  return exits.flatMap((exit) => (isFunction(exit) ? [] : (subjectOf(exit) ?? [])));
}

export const returnsValue = (declared: Node): boolean => returnedBy(declared).length > 0;

/** The name at the end of `a.b.c`, or the identifier itself. */
export const lastNameOf = (node: Node | undefined): Node | undefined =>
  isDotted(node) ? namedChildren(node).at(-1) : node?.type.endsWith("identifier") ? node : undefined;

/** What a list holds, less its comments. */
export const itemsOf = (node: Node | undefined): Node[] => namedChildren(node).filter((item) => !isComment(item));

/** Whether a use takes one field of a variable's value, so that the others do not matter to it. */
export const readsOneField = ({ parent }: Node): boolean => isDotted(parent) && !callOf(parent as Node);

/** The name that a call calls. */
export const calleeOf = (call: Node | undefined): Node | undefined =>
  call?.type === "method_invocation" ? child(call, "name") : lastNameOf(subjectOf(call));

/** The object whose method a call calls. */
export function receiverOf(call: Node): Node | undefined {
  const callee = subjectOf(call);
  return call.type === "method_invocation"
    ? bare(child(call, "object"))
    : isDotted(callee)
      ? subjectOf(callee)
      : undefined;
}

/** Whether a call hands a function over under a title, as to a test runner or for an event. It runs at another time. */
export function isRegistration(call: Node): boolean {
  const [title, ...others] = argumentsOf(call);
  return isString(title) && others.some(isFunction);
}

/** Whether a function runs as a part of the code around it: a callback, or one that is called on the spot. */
export function isInline(node: Node): boolean {
  const outer = closest(node.parent, ({ type }) => type !== "parenthesized_expression" && type !== "keyword_argument");
  return isCall(outer) || (outer?.field === "arguments" && !isRegistration(outer.parent as Node));
}

/** The function, or else the file, whose running makes a node run. */
export const hostOf = (node: Node): Node =>
  closest(node.parent, (outer) => outer.type === FILE || (isFunction(outer) && !isInline(outer))) ?? node;

/** Whether a name stands in the body of a Python class, which names its own members as variables. */
export const isInClassBody = (name: Node): boolean =>
  name.language === "python" &&
  name.type === "identifier" &&
  isClass(closest(name, (outer) => isClass(outer) || isFunction(outer)));

/** The identifier that a function, a class or a member goes by. */
export function nameOf(node: Node): Node | undefined {
  const holder = node.field === "value" || node.field === "right" ? node.parent : undefined;
  const given = lastNameOf(["name", "key", "left", "property"].flatMap((field) => child(holder, field) ?? [])[0]);
  let declarator = child(node, "declarator");
  while (child(declarator, "declarator")) declarator = child(declarator, "declarator");
  return given ?? child(node, "name") ?? child(node, "key") ?? child(node, "property") ?? declarator;
}

export const CONSTRUCTOR = /^(?:constructor|__init__|__post_init__|__new__)$/;
/** Functions that no other code of the user's calls. */
export const ENTRY = /^$|^(?:test|main$)/;
/** Those that run when a test is over. */
export const CLEANUP = /^(?:async)?tear_?down/i;
/** Calls that are given a function to call at a later event. */
export const SUBSCRIBER =
  /^(?:on|once|subscribe|listen|watch|observe|connect|register|add_?\w*(?:listener|handler|observer|callback))$/i;
/** Methods that the language calls without naming them. */
export const IMPLICIT_METHOD = /^__\w+__$|^(?:toString|valueOf|toJSON)$|^\[Symbol\./;
/** Methods whose exception the language itself takes, as the end of a loop or as "no such member". */
export const PROTOCOL_METHOD = /^__(?:a?next|getitem|getattr)__$/;
/** What a function gives that gives no value. */
export const NOTHING = /^(?:undefined|null|None|NULL|)$/;
export const SELF = /^(?:this|self|cls|super(?:\(\))?)$/;
/** The methods of the built-in collections that change them. */
export const MUTATOR =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear|append|extend|insert|remove|update|discard|setdefault|pop(?:left|item)|appendleft|put|addAll|__(?:set|del)(?:item|attr)__)$/;
/** Those that give something new. Any other method of a library may give a part of its object, as `cursor` does. */
export const COPIER =
  /^(?:slice|splice|concat|map|flat(?:Map)?|filter|reduce|r?split\w*|match\w*|exec|findall|groups|keys|values|entries|items|to[A-Z_]\w+|(?:deep)?copy|clone|read\w*)$/;
/** Calls that only look at their arguments: checks and output. */
export const OBSERVER =
  /^(?:t|console|log(?:ger|ging)?|warnings|System\.(?:out|err))\b|(?:^|\.)(?:assert|expect|should|f?[pP]rint|puts|debug|log$|std(?:out|err)\.)/;
/** The start of a statement that holds a value to what is expected. */
export const CHECK =
  /^(?:await\s+)?(?:(?:\w+\.)?assert(?:_eq|Equals|That|True|False)?\b|self\.assert|expect\(.*\)\s*\.)/s;
/** Calls that want an exception, or take one. */
export const CATCHER = /throw|raises|rejects|^catch$/i;
/** Calls that make a test of each record. */
export const PARAMETRIZER = /^(?:parametrize|each)$/;
