// Moves a sink, a call that shows a value, up to where the value is written. All that lay between is then dead.

import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, replace } from "../../src/text/edit.js";
import { overlaps } from "../../src/text/spans.js";
import {
  argumentsOf,
  callOf,
  enclosed,
  isAssignment,
  isCall,
  isOperatedOn,
  isSelection,
  substitute,
  textWith,
} from "./expressions.js";
import { isDiscarded } from "./logic.js";

/** These bound the runs that the pass can cost in a file of any size: two for each write of each sink. */
const MOST_SINKS = 4;
const MOST_WRITES = 3;

/** A name whose value a sink shows. */
interface Read {
  readonly name: Node;
  /** The call in the sink that returns the value, where the name is not in the sink itself. */
  readonly through?: Node;
}

/** An assignment, an update or a method call that changes what a sink reads. */
interface Write {
  readonly node: Node;
  /** What it changes, such as `a.b` in `a.b = c`. */
  readonly target: Node;
  readonly read: Read;
}

const isName = (node: Node): boolean => node.type.endsWith("identifier");

/** What a name stands for as an expression: itself, or `a.b` for the property `b`. */
const accessOf = (name: Node): Node =>
  name.field === "property" || name.field === "field" ? (name.parent as Node) : name;

const variablesIn = (node: Node): Node[] => findAll(node, isName).filter((name) => !callOf(accessOf(name)));

const returnsOf = (name: Node, draft: Draft): Node[] =>
  (draft.names.of(name)?.declarations ?? []).flatMap(({ whole }) =>
    whole ? findAll(whole, ofType("return_statement")) : [],
  );

/** The names in a sink's arguments, and those that the functions called there return. */
const readsOf = (sink: Node, draft: Draft): Read[] =>
  argumentsOf(sink)
    .flatMap((argument) => findAll(argument, isName))
    .flatMap((name): Read[] => {
      const through = callOf(accessOf(name));
      if (!through) return [{ name }];
      return returnsOf(name, draft)
        .flatMap(variablesIn)
        .map((returned) => ({ name: returned, through }));
    });

/** Whether the input itself defines what a statement calls. What comes from outside is more likely to print. */
function callsOwnCode(call: Node, draft: Draft): boolean {
  const [name] = findAll(namedChildren(call)[0] ?? call, isName);
  const { kind, declarations = [] } = draft.names.of(name) ?? {};
  // In C a function may be declared and still come from outside.
  return declarations.some(({ whole }) => kind !== "function" || child(whole, "body") !== undefined);
}

/** The calls that are whole statements. Late calls of outside code are the likeliest to print, and so come first. */
function sinksOf(root: Node, draft: Draft): Node[] {
  const calls = findAll(root, (node) => isCall(node) && node.parent?.type === "expression_statement").reverse();
  const own = new Set(calls.filter((call) => callsOwnCode(call, draft)));
  return [...calls.filter((call) => !own.has(call)), ...own];
}

/** The write that a use of a name is the target of, however many selections lie between. */
function writeAt(use: Node): Omit<Write, "read"> | undefined {
  let target = accessOf(use);
  while (isOperatedOn(target) && (isSelection(target.parent) || target.parent?.type === "pointer_expression"))
    target = target.parent as Node;
  const node = target.parent as Node;
  const isMethodCall = target !== accessOf(use) && callOf(target) && isDiscarded(node);
  const writes = (isAssignment(node) && target.field === "left") || node.type === "update_expression" || isMethodCall;
  return writes ? { node, target } : undefined;
}

const functionAround = (node: Node): Node | undefined => closest(node, ({ type }) => /function|method/.test(type));

/** The writes that may reach a sink, nearest first. One that follows it counts only if it is in another function. */
function writesFor(sink: Node, draft: Draft): Write[] {
  const writes = new Map<Node, Write>();
  for (const read of readsOf(sink, draft)) {
    const { uses = [], declarations = [] } = draft.names.of(read.name) ?? {};
    // An assignment to a property counts as its declaration.
    for (const use of [...declarations.map(({ name }) => name), ...uses]) {
      const write = writeAt(use);
      if (write && !overlaps(write.node, sink) && !writes.has(write.node)) writes.set(write.node, { ...write, read });
    }
  }
  const all = [...writes.values()].sort((a, b) => b.node.start - a.node.start);
  const mayRunEarlier = ({ node }: Write): boolean =>
    node.start > sink.start && functionAround(node) !== functionAround(sink);
  return [...all.filter(({ node }) => node.start < sink.start), ...all.filter(mayRunEarlier)].slice(0, MOST_WRITES);
}

/** What the written value stands for in the sink: the write's target, or else all that is selected from the name. */
function placeOf({ target, read: { name, through } }: Write, draft: Draft): Node {
  let place = accessOf(name);
  while (draft.textOf(place) !== draft.textOf(target) && isOperatedOn(place)) place = place.parent as Node;
  return through ?? place;
}

function movesTo(sink: Node, write: Write, rank: number, draft: Draft): Proposal[] {
  const { node, read } = write;
  const [statement, place] = [sink.parent as Node, placeOf(write, draft)];
  const showing = (value: Node): string =>
    textWith(sink, [substitute(place, enclosed(draft.textOf(value), value, place), draft)], draft);
  const value = isCall(node) ? argumentsOf(node).at(-1) : child(node, "right");
  // Beside the write, the sink as it is would only amount to pruning the write.
  const isBeside = node.parent?.parent === statement.parent;
  const texts = {
    value: value && showing(value),
    name: read.through ? showing(accessOf(read.name)) : !isBeside && draft.textOf(sink),
  };
  // The function that holds the write must still be called.
  const left = read.through ? [replace(sink, draft.textOf(read.through))] : pruning([statement], draft);
  return Object.entries(texts).flatMap(([variant, text]) =>
    text ? { edit: editOf([replace(node, text), ...left]), variant, boost: 1 / (1 + rank) } : [],
  );
}

/** `if (a) b = c; print(b);` → `if (a) print(c);` or `if (a) print(b);` */
export const moveCalls: Pass = {
  name: "move-calls",
  on: "root",
  chance: 0.25,
  *offers(root, draft) {
    let moved = 0;
    for (const sink of sinksOf(root, draft)) {
      const writes = writesFor(sink, draft);
      yield* writes.flatMap((write, rank) => movesTo(sink, write, rank, draft));
      if (writes.length > 0 && ++moved === MOST_SINKS) return;
    }
  },
};
