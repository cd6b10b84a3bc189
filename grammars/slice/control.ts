// Dependences of control: what decides whether the parts that stay are run.
import { placesOf } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, callOf, isCall } from "../shared/expressions.js";
import { unquoted } from "./mentions.js";
import { isGlued } from "./parts.js";
import {
  CATCHER,
  CONSTRUCTOR,
  hostOf,
  IMPLICIT_METHOD,
  isCase,
  isClass,
  isClause,
  isDiscarded,
  isDotted,
  isFunction,
  isHandler,
  isReturn,
  isScopeStatement,
  isString,
  isThrow,
  isYield,
  lastNameOf,
  leftBy,
  nameOf,
  PROTOCOL_METHOD,
  SELF,
  subjectOf,
} from "./roles.js";
import type { Fact, Rules } from "./rules.js";

/** Some code that stays takes an exception, or wants one. Otherwise a mended program throws none. */
export const CATCHES = "catches";

/** That code which stays, and never ran, would call a function of this name. */
export const entryFact = (name: string): Fact => `enters ${name}`;

function addNesting(rules: Rules): void {
  const { parts, coverage } = rules;
  for (const part of parts.all) {
    const outer = rules.stays(part.parent);
    rules.add([part], outer);
    if (isGlued(part) || parts.isField(part)) rules.add([outer], part);
    if (!isClause(part) && !isCase(part)) continue;
    const siblings = namedChildren(part.parent).filter((node) => isClause(node) || isCase(node));
    for (const [back, earlier] of siblings.slice(0, siblings.indexOf(part)).reverse().entries()) {
      const statements = namedChildren(earlier).filter(({ field }) => field !== "value");
      const last = statements.at(-1);
      const fallsThrough = back === 0 && !(last && (leftBy(last) || isReturn(last) || isThrow(last)));
      const wasTaken = statements[0] && !coverage.omissionAt(statements[0]);
      if (isClause(part) || fallsThrough || wasTaken) rules.add([part], earlier);
    }
  }
}

/** Whether a `throw` never ran, and is for the program's own code to take. */
const isGuard = (statement: Node, { coverage, accesses }: Rules): boolean =>
  coverage.omissionAt(statement) !== undefined && !PROTOCOL_METHOD.test(accesses.calledNameOf(hostOf(statement)));

function addJumps(rules: Rules): void {
  for (const node of rules.nodes) {
    const owner = (): Node | undefined => rules.stays(closest(node, isFunction));
    // With no `yield` left, a function of Python is no generator.
    if (isYield(node) && node.language === "python" && node === findAll(hostOf(node), isYield)[0])
      rules.add([owner()], rules.stays(node));
    else if (isReturn(node) || isYield(node)) rules.keep([owner() ?? node], node);
    else if (isThrow(node)) rules.keep([owner() ?? node, isGuard(node, rules) ? CATCHES : undefined], node);
    else if (leftBy(node)) rules.keep([rules.stays(leftBy(node))], node);
    else if (isScopeStatement(node)) {
      const bindings = namedChildren(node).flatMap((name) => rules.draft.names.of(name) ?? []);
      const places = bindings
        .flatMap(placesOf)
        .filter((place) => closest(place, isFunction) === closest(node, isFunction));
      for (const place of places) rules.add([rules.stays(place)], node);
    }
    const name = isDotted(node) || node.field === "function" ? rules.draft.textOf(lastNameOf(node)) : "";
    if (isHandler(node) || CATCHER.test(name)) rules.add([rules.stays(node)], CATCHES);
  }
}

const BORROWER = /^(?:call|apply|__init__)$/;

/** Whether a field of a Python class is one that a decorator or a base class may collect, as they do a model's columns. */
function isDeclaredField(node: Node): boolean {
  const owner = node.parent?.parent?.parent;
  const isCollected = isCall(child(node, "right")) && child(owner, "superclasses") !== undefined;
  return node.type === "assignment" && isClass(owner) && (child(node, "type") !== undefined || isCollected);
}

/** A class keeps what makes its objects, and what the language calls on them by itself. */
function addConstruction(rules: Rules): void {
  const { draft, coverage } = rules;
  for (const node of rules.nodes) {
    const isField = isDeclaredField(node);
    const name = isFunction(node) ? draft.textOf(nameOf(node)) : "";
    const owner = isField || name ? rules.stays(closest(node, isClass)) : undefined;
    if (!owner || !(isField || IMPLICIT_METHOD.test(name))) continue;
    const omission = isField || CONSTRUCTOR.test(name) ? undefined : coverage.omissionOf(node);
    rules.add([owner, rules.admitted(omission)], rules.stays(node));
  }
  for (const call of rules.accesses.calls) {
    const method = /^super(?:\(\)\.__init__)?$/.test(draft.textOf(subjectOf(call))) && closest(call, isFunction);
    if (method && CONSTRUCTOR.test(draft.textOf(nameOf(method))))
      rules.add([rules.stays(closest(method, isClass))], rules.stays(call));
    // `Base.call(this)` lends its object to a constructor, under a name that no write shows.
    const lendsSelf = BORROWER.test(rules.accesses.calleeNameOf(call)) && SELF.test(draft.textOf(argumentsOf(call)[0]));
    if (lendsSelf && isDiscarded(call)) rules.keep([rules.stays(closest(call, isFunction) ?? call)], call);
  }
}

/** To admit code that never ran is to admit the functions that it would be the first to enter. */
function addEntries(rules: Rules): void {
  const { coverage, accesses, draft } = rules;
  const unfinished = new Set(rules.nodes.filter((node) => coverage.isBrokenOff(node)).map((node) => rules.stays(node)));
  const isGetter = (declared: Node): boolean =>
    declared.children.some(ofType("get")) || /^@[\w.]*property\b/.test(draft.textOf(declared.parent?.children[0]));
  for (const node of rules.nodes) {
    const isName = node.type.endsWith("identifier") && node.field !== "name";
    const name = isName ? draft.textOf(node) : isString(node) ? unquoted(draft.textOf(node)) : "";
    const functions = accesses.functions.get(name);
    if (!functions) continue;
    const selection = isDotted(node.parent) ? node.parent : undefined;
    const isCalled = accesses.isFunctionName(node) || callOf(selection ?? node);
    // A getter is called by a read, and a method that is handed on, or that a string names, by code that does not show.
    const mayBeCalled =
      !isName || (selection && (functions.some(isGetter) || SELF.test(draft.textOf(subjectOf(selection)))));
    const isPending = coverage.omissionAt(node) || (mayBeCalled && unfinished.has(rules.stays(node)));
    if ((isCalled || mayBeCalled) && isPending) rules.add([rules.stays(node)], entryFact(name));
  }
  for (const declared of rules.nodes.filter(isFunction)) {
    const omission = coverage.omissionOf(declared);
    for (const name of accesses.namesOf(declared)) rules.add([entryFact(name)], omission);
    if (coverage.omissionAt(declared)) rules.add([rules.stays(declared)], omission);
  }
}

export function addControl(rules: Rules): void {
  for (const add of [addNesting, addJumps, addConstruction, addEntries]) add(rules);
}
