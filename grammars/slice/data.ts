// Dependences of data: what gives the variables and the properties that the parts that stay read their values.
import { type Binding, placesOf } from "../../src/syntax/names.js";
import { child, closest, FILE, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { isLoop } from "../shared/logic.js";
import { OWN_CONTENT, type Write } from "./accesses.js";
import { isOverwritten, propertyFact, stringFact, unquoted } from "./mentions.js";
import { isArguments, isTable } from "./parts.js";
import {
  CONSTRUCTOR,
  hostOf,
  isDiscarded,
  isDotted,
  isFunction,
  isIndexed,
  isString,
  itemsOf,
  LONGEST_READ_WHOLE,
  nameOf,
  readsOneField,
  receiverOf,
  SELF,
  SUBSCRIBER,
} from "./roles.js";
import type { Fact, Rules } from "./rules.js";
import { isParameter } from "./symbols.js";

/** Where the writes end that may come before a read in its own function. A loop or a callback puts later ones first. */
function horizonOf(read: Node, host: Node): number {
  let horizon = read.start;
  closest(read, (outer) => {
    if (outer !== host && (isLoop(outer) || isFunction(outer))) horizon = isLoop(outer) ? outer.end : host.end;
    return outer === host;
  });
  return horizon;
}

/** Whether a value is given a handler, there or in the function that it is passed to. What happens to it later may call that. */
function isWatched(read: Node, { accesses }: Rules): boolean {
  const subscribes = (call: Node | undefined): boolean =>
    call !== undefined && isCall(call) && SUBSCRIBER.test(accesses.calleeNameOf(call));
  if (!isArguments(read.parent)) return isDotted(read.parent) && subscribes(read.parent?.parent);
  const [call, place] = [read.parent?.parent as Node, itemsOf(read.parent).indexOf(read)];
  return (accesses.functions.get(accesses.calleeNameOf(call)) ?? []).some((callee) => {
    const parameters = itemsOf(child(callee, "parameters")).filter((each) => !SELF.test(accesses.draft.textOf(each)));
    const given = parameters[place];
    const parameter = given && accesses.variableOf(findAll(given, ofType("identifier"))[0]);
    return parameter?.uses.some(({ parent }) => isDotted(parent) && subscribes(parent?.parent));
  });
}

/** Links the reads of one variable to the writes that may reach them. */
function addFlow(rules: Rules, { declarations }: Binding, reads: readonly Node[], writes: readonly Node[]): void {
  if (writes.length === 0) return;
  for (const own of groupBy(reads, hostOf)) {
    const [host, isRead] = [hostOf(own[0] as Node), {}];
    const near = writes.filter((write) => hostOf(write) === host).sort((a, b) => a.start - b.start);
    // Each link of the chain says that a write, and so all before it, may be read.
    const links = near.map((): Fact => ({}));
    for (const [index, write] of near.entries()) {
      rules.keep([links[index]], write);
      rules.add([links[index]], links[index - 1]);
    }
    for (const write of writes) if (hostOf(write) !== host) rules.keepInHost([isRead], write);
    // A variable that outlives a function brings the writes of one call to the reads of the next.
    const outlives = !rules.accesses.isEntry(host) && !declarations.some(({ name }) => contains(host, name));
    for (const read of own) {
      const [part, horizon] = [
        rules.parts.at(read),
        outlives || isWatched(read, rules) ? host.end : horizonOf(read, host),
      ];
      rules.add([part], isRead);
      rules.add([part], links[near.findLastIndex(({ start }) => start < horizon)]);
    }
  }
}

/** In Python each assignment declares its name, and only one of them has to stay for that. */
function declarationsOf({ declarations }: Binding, rules: Rules): { needed: Node[]; others: Node[] } {
  const names = declarations.map(({ name }) => name);
  if (names[0]?.language !== "python") return { needed: names, others: [] };
  return { needed: [names.find((name) => !rules.coverage.omissionAt(name)) ?? names[0]], others: names };
}

function addVariables(rules: Rules, writes: readonly Write[]): void {
  const { draft, parts, accesses } = rules;
  const writesTo = new Map(groupBy(writes, ({ target }) => target).map((group) => [group[0]?.target, group]));
  for (const binding of draft.names.bindings) {
    // A compiler insists on each member that is named. Elsewhere a member counts only while its holder stays.
    if (binding.kind === "property" && /^(?:[jt]sx?|python)$/.test(placesOf(binding)[0]?.language ?? "js")) continue;
    const variable = accesses.canonical(binding);
    const { needed, others } = declarationsOf(binding, rules);
    for (const use of binding.uses) rules.add([parts.at(use)], variable);
    if (variable === binding) for (const name of needed) rules.add([variable], parts.at(name));
    const own = writesTo.get(variable) ?? [];
    const reads = binding.uses.filter((use) => !isOverwritten(use) && !parts.isInLibrary(use));
    const nodesOf = (isField: boolean): Node[] =>
      own.filter(({ kind }) => (kind === "field") === isField).map(({ node }) => node);
    addFlow(rules, variable, reads, [...nodesOf(false), ...(others.length > 1 ? others : [])]);
    addFlow(
      rules,
      variable,
      reads.filter((use) => !readsOneField(use)),
      nodesOf(true),
    );
  }
}

/** A function that changes what is read needs its calls, and so do the functions that call it. */
function addEffects(rules: Rules, writes: readonly Write[], rows: ReadonlySet<Node>): void {
  const { draft, accesses, coverage } = rules;
  const matters = (given: Fact, node: Node): void => {
    const [host, omission] = [hostOf(node), coverage.omissionAt(node)];
    const name = host.type === FILE ? "" : draft.textOf(nameOf(host));
    if (!name || CONSTRUCTOR.test(name)) return;
    rules.add([given, rules.admitted(omission)], `effects of ${name}`);
    // A function that was never entered is admitted by a call that never ran, so that call cannot wait for it.
    if (omission?.kind === "function") rules.add([given], `effects of entering ${name}`);
  };
  for (const write of writes) {
    const { node, target, kind, root } = write;
    const read = typeof target === "string" ? propertyFact(target) : target;
    if (typeof target === "string") rules.keepInHost([read], node);
    if (target === OWN_CONTENT) rules.add([closest(node, ofType(FILE))], read);
    // A handler is looked up by a key that is worked out, as in `handlers[event.type]`, so a string may name it.
    if (typeof target === "string" && isFunction(child(node, "right"))) rules.keepInHost([stringFact(target)], node);
    if (!accesses.escapes(write)) continue;
    // The caller reads what a function does to an argument, under a name of its own.
    if (kind === "whole" && isParameter(root)) rules.keepInHost([], node);
    else matters(read, node);
  }
  for (const call of accesses.calls) {
    const [receiver, name] = [receiverOf(call), accesses.calleeNameOf(call)];
    const isOnValue =
      receiver && !SELF.test(draft.textOf(receiver)) && !accesses.isForeign(accesses.variableOf(receiver));
    const isOnField = receiver && receiver.type !== "identifier" && !SELF.test(draft.textOf(receiver));
    // `emit("close")` may call a function of that name.
    const named = argumentsOf(call).flatMap((given) => (isString(given) ? unquoted(draft.textOf(given)) : []));
    const isDirect = !isOnValue && !isOnField && call.type !== "new_expression";
    const callees = [...(isDirect ? [name] : []), ...named].filter((each) => accesses.functions.has(each));
    for (const effects of callees.flatMap((callee) => [
      `effects of ${callee}`,
      ...(coverage.omissionAt(call) ? [`effects of entering ${callee}`] : []),
    ])) {
      if (!rows.has(call)) rules.keepInHost([effects], call);
      matters(effects, call);
    }
  }
}

/** Many calls of one function, each under a name, are a table: `define("a", …); define("b", …)`. */
function rowsIn({ accesses, draft }: Rules): Node[] {
  const named = accesses.calls.filter((call) => isDiscarded(call) && isString(argumentsOf(call)[0]));
  return groupBy(
    named.filter((call) => hostOf(call).type === FILE),
    (call) => draft.textOf(namedChildren(call)[0]),
  ).flatMap((calls) => (calls.length > LONGEST_READ_WHOLE ? calls : []));
}

/** An entry that a file adds to a table, as in `table["a"] = 1`, stays only by its name, as those written in it do. */
function addEntries(rules: Rules): Node[] {
  return rules.accesses.writes.flatMap(({ node, root }) => {
    const [place, declarator] = [child(node, "left"), root?.declarations[0]?.name.parent];
    const key = isIndexed(place) ? namedChildren(place).at(-1) : undefined;
    const isEntry = isString(key) && rules.accesses.variableOf(namedChildren(place)[0]) && hostOf(node).type === FILE;
    if (!isEntry || !isTable(child(declarator, "value") ?? child(declarator, "right"))) return [];
    for (const factOf of [propertyFact, stringFact])
      rules.keepInHost([root as Binding, factOf(unquoted(rules.draft.textOf(key)))], node);
    return node;
  });
}

export function addData(rules: Rules): void {
  const rows = new Set(rowsIn(rules));
  const entries = new Set(addEntries(rules));
  for (const row of rows) rules.keepInHost([propertyFact(rules.draft.textOf(argumentsOf(row)[0]).slice(1, -1))], row);
  const writes = rules.accesses.writes.filter(({ node }) => !rows.has(node) && !entries.has(node));
  addVariables(rules, writes);
  addEffects(rules, writes, rows);
}
