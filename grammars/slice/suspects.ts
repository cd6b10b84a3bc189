// The code that may be at fault where a condition has gone the wrong way.
import { closest, findAll, type Node } from "../../src/syntax/tree.js";
import { isCall, isStatement } from "../shared/expressions.js";
import type { Accesses } from "./accesses.js";
import { hostOf, isDotted, isFunction, lastNameOf, readsOneField, subjectOf } from "./roles.js";
import { isParameter } from "./symbols.js";

/** The writes, in any function, to the fields that a condition reads itself. */
function fieldWritesFor(condition: Node, accesses: Accesses): Node[] {
  const callees = findAll(condition, isCall).map(subjectOf);
  const fields = findAll(condition, (node) => isDotted(node) && !callees.includes(node)).map((selection) =>
    accesses.draft.textOf(lastNameOf(selection)),
  );
  return accesses.writes.flatMap(({ node, target }) => (fields.includes(target as string) ? node : []));
}

/** The writes, in any function, to what a statement reads. One that came too late for it may be the bug. */
export function writesFor(statement: Node, accesses: Accesses): Node[] {
  const names = findAll(statement, ({ type }) => type === "identifier");
  const variables = new Set<unknown>(names.flatMap((name) => accesses.variableOf(name) ?? []));
  const writes = accesses.writes.flatMap(({ node, target }) => (variables.has(target) ? node : []));
  return [...writes, ...fieldWritesFor(statement, accesses)];
}

/** Those of them that a condition's own function makes. */
export const localWritesFor = (condition: Node, accesses: Accesses): Node[] =>
  writesFor(condition, accesses).filter((write) => hostOf(write) === hostOf(condition));

/** A condition, the functions that it calls, the writes to its fields, and those in its own function that its values may come from. */
export function suspectsOf(condition: Node, accesses: Accesses): Node[] {
  const host = hostOf(condition);
  const found = new Set([condition]);
  for (const suspect of found)
    for (const name of findAll(suspect, ({ type }) => type === "identifier")) {
      const variable = accesses.variableOf(name);
      const declared = isParameter(variable) ? [] : (variable?.declarations ?? []).map(({ name }) => name);
      const field = readsOneField(name) ? accesses.draft.textOf(lastNameOf(name.parent)) : undefined;
      const written = accesses.writes
        .filter(({ target, kind }) => (field && kind === "field" ? target === field : target === variable))
        .map(({ node }) => node);
      for (const place of [...declared, ...written]) {
        const write = closest(place, (node) => isFunction(node) || isStatement(node));
        // The head of a loop would bring its whole body.
        if (write && hostOf(write) === host)
          found.add(write.children.some(({ field }) => field === "body") ? place : write);
      }
    }
  const called = findAll(condition, isCall).flatMap(
    (call) => accesses.functions.get(accesses.calleeNameOf(call)) ?? [],
  );
  return [...found, ...called, ...fieldWritesFor(condition, accesses)];
}
