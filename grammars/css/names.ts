// The variables, mixins and functions of Sass and Less. An import pastes names in, so the tops of all sheets are one scope.
import type { Bind } from "../../src/syntax/grammar.js";
import { type Binder, nearestScope, type Scope } from "../../src/syntax/scopes.js";
import { closest, type Node, ofType } from "../../src/syntax/tree.js";
import { moduleBindings, textIn } from "../modules/project.js";
import { STYLE_MODULES } from "./modules.js";

export const isStatement = ofType("rule_set", "at_rule", "declaration", "assignment", "mixin_call");

/** The kind of name that follows an at-keyword, and whether it is declared there. */
const NAMED_BY: Readonly<Record<string, readonly [kind: string, declares: boolean]>> = {
  "@mixin": ["mixin", true],
  "=": ["mixin", true],
  "@include": ["mixin", false],
  "+": ["mixin", false],
  "@function": ["function", true],
};

/** Whether a variable is a parameter of a mixin or a function, or the variable of a loop. */
function isParameter(variable: Node, statement: Node, keyword: string, text: string): boolean {
  const value = variable.parent as Node;
  if (keyword === "@each" || keyword === "@for")
    return !/\s(?:in|from)\s/.test(text.slice(statement.start, variable.start));
  const takesParameters =
    statement.type === "rule_set" ||
    NAMED_BY[keyword]?.[1] === true ||
    /\busing\s*$/.test(text.slice(statement.start, value.parent?.start));
  return takesParameters && value.parent?.type === "arguments" && value.children[0] === variable;
}

/** An assignment under one of these sets a variable of the scope around it. */
const FLOW = /^@(?:if|else|each|for|while)\b/;

const opensScope = (node: Node): boolean => isStatement(node) && node.children.some(ofType("block"));

function meetVariable(name: Node, statement: Node, keyword: string, scope: Scope, binder: Binder): void {
  const { global, text } = binder;
  const [variable, key] = [name.parent as Node, `$${textIn(binder, name)}`];
  if (variable.type === "variable" && variable.start === statement.start) {
    const isLocal = (node: Node): boolean => node !== statement && !FLOW.test(textIn(binder, node.children[0]));
    const home = textIn(binder, statement).includes("!global") ? global : nearestScope(scope, isLocal);
    // In Less the value may be a whole block, which is not inlined.
    const value = statement.type === "assignment" ? statement.children.find(ofType("values")) : undefined;
    binder.declare(home, key, "variable", { name, whole: statement, value });
  } else if (isParameter(variable, statement, keyword, text))
    binder.declare(scope, key, "variable", { name, whole: undefined });
  // An argument that is given by name, as in `f($a: 1)`, is no variable of the caller's.
  else if (text.charAt(variable.end) !== ":" || variable.parent?.parent?.parent?.type !== "call")
    binder.use(scope, key, "variable", name);
}

/** A placeholder, as in `%a {…}`, gives no output unless something extends it. */
function meetPlaceholder(name: Node, statement: Node, binder: Binder): void {
  const key = `%${textIn(binder, name)}`;
  const whole = textIn(binder, statement.children[0]) === key ? statement : undefined;
  if (statement.type === "rule_set") binder.declare(binder.global, key, "placeholder", { name, whole });
  else binder.use(binder.global, key, "placeholder", name);
}

/** In Less any rule of one class is a mixin. With no parentheses it is also a rule of the output. */
function meetClass(name: Node, statement: Node, binder: Binder): void {
  const [selector, key] = [name.parent as Node, `mixin ${textIn(binder, name)}`];
  if (statement.type === "mixin_call" && closest(selector, ofType("arguments")) === undefined)
    binder.use(binder.global, key, "mixin", name);
  else if (statement.type === "rule_set" && selector.start === statement.start) {
    const isOnlyMixin = /^\s*\(/.test(binder.text.slice(name.end, statement.end));
    if (isOnlyMixin || selector.end === statement.children[0]?.end)
      binder.declare(binder.global, key, "mixin", { name, whole: statement }, !isOnlyMixin);
  }
}

/** The kind of name that Sass means by a word, if it is a mixin's or a function's. It may follow a module's name and a dot. */
function calledKindOf(name: Node, statement: Node, keyword: string, text: string): string | undefined {
  const parent = name.parent as Node;
  if (text.charAt(name.end) === ".") return undefined;
  const kind = NAMED_BY[keyword]?.[0];
  if (kind && /^(?:[\w-]+\.)?$/.test(text.slice(statement.children[1]?.start, name.start))) return kind;
  return (parent.type === "class_selector" ? parent.parent : parent)?.type === "call" ? "function" : undefined;
}

function meet(name: Node, scope: Scope, binder: Binder): void {
  const statement = name.type === "identifier" ? closest(name, isStatement) : undefined;
  if (!statement) return;
  const { global, text } = binder;
  const keyword = statement.type === "at_rule" ? textIn(binder, statement.children[0]) : "";
  if (name.parent?.type === "variable" || text.startsWith("@{", name.start - 2))
    meetVariable(name, statement, keyword, scope, binder);
  else if (name.parent?.type === "class_selector" && text.charAt(name.start - 1) === "%")
    meetPlaceholder(name, statement, binder);
  else if (name.language !== "less") {
    const kind = calledKindOf(name, statement, keyword, text);
    const key = `${kind} ${textIn(binder, name)}`;
    if (kind && NAMED_BY[keyword]?.[1] && name.start === statement.children[1]?.start)
      binder.declare(global, key, kind, { name, whole: statement });
    else if (kind) binder.use(global, key, kind, name);
  } else if (name.parent?.type === "class_selector") meetClass(name, statement, binder);
}

export const bind: Bind = (context) => [
  // A function that no sheet declares is one of CSS's own, and no name of the input.
  ...context
    .resolve({ opensScope, meet })
    .filter(({ kind, declarations }) => kind !== "function" || declarations.length > 0),
  ...moduleBindings(STYLE_MODULES, context),
];
