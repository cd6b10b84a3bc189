// Follows a value back to the expression that made it. The code says where it may have come from, and the trace which of
// those places gave it. An equal value at any other place counts for nothing.
import { child, closest, findAll, isComment, type Node, ofType } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall, isSelection, isUpdate } from "../shared/expressions.js";
import { isConditional, isLoop, isShortCircuit } from "../shared/logic.js";
import { liveWithin, seenOf } from "../traced/observed.js";
import type { Accesses } from "./accesses.js";
import type { Coverage } from "./coverage.js";
import { unquoted } from "./mentions.js";
import { isParameters } from "./parts.js";
import {
  bare,
  isAnyAssignment,
  isDotted,
  isFunction,
  isList,
  isMapping,
  isReturn,
  isString,
  itemsOf,
  lastNameOf,
  nameOf,
  SELF,
  subjectOf,
} from "./roles.js";

/** A value as an expression gave it. */
interface Value {
  readonly node: Node;
  readonly literal: string;
}

const isConstant = ofType("number", "integer", "float", "true", "false", "null", "none", "undefined");
const isName = ofType("identifier", "shorthand_property_identifier");
const isChoice = (node: Node): boolean => isConditional(node) || isShortCircuit(node);
/** No probe tells what `a += 1` leaves in its variable. */
const isAccumulation = (node: Node): boolean => isUpdate(node) || node.type.startsWith("augmented");

/** The operands of which an expression gives one. Python has the condition between the two. */
const choicesOf = (node: Node): Node[] =>
  isConditional(node) ? itemsOf(node).toSpliced(node.language === "python" ? 1 : 0, 1) : itemsOf(node);

/** The way back of one value. */
export class Flow {
  /** A function that calls itself would lead round in a circle. */
  readonly #passed = new Set<Node>();

  constructor(
    private readonly accesses: Accesses,
    private readonly coverage: Coverage,
  ) {}

  #textOf(node: Node | undefined): string {
    return this.accesses.draft.textOf(node);
  }

  /** Whether an expression has given a value. Nothing where it has no probe, and its text does not tell. */
  #hasGiven({ node, literal }: Value): boolean | undefined {
    const seen = seenOf(node, this.accesses.draft);
    if (this.coverage.omissionAt(node) || seen?.hits === 0 || (isCall(node) && this.coverage.hasThrown(node)))
      return false;
    if (seen?.samples.length) return seen.samples.some((sample) => sample.literal === literal);
    const isSpelled = isConstant(node) || (isString(node) && !/\$?\{/.test(this.#textOf(node)));
    return isSpelled ? unquoted(this.#textOf(node)) === unquoted(literal) : undefined;
  }

  /** When some code last gave a value, or else when its statement ran. */
  #timeOf(node: Node): number {
    const { draft } = this.accesses;
    const timed = closest(node, (outer) => liveWithin(outer, draft).length > 0);
    return Math.max(...(timed ? liveWithin(timed, draft) : []).map(({ seen }) => seen.last));
  }

  /** What a function's calls give to one of its parameters. Nothing if no call names it, or one leaves that out. */
  #givenTo(parameter: Node): Node[] | undefined {
    const { accesses } = this;
    const all = isParameters(parameter.parent) ? itemsOf(parameter.parent) : [parameter];
    const place = all.indexOf(parameter) - Number(SELF.test(this.#textOf(all[0])));
    const callee = accesses.calledNameOf(closest(parameter, isFunction) as Node);
    const name = /\w+/.exec(this.#textOf(parameter))?.[0];
    const calls = accesses.calls.filter((call) => callee !== "" && accesses.calleeNameOf(call) === callee);
    const given = calls.map((call) => {
      const items = argumentsOf(call).filter((item) => !isComment(item));
      const named = items.find(
        (item) => item.type === "keyword_argument" && this.#textOf(child(item, "name")) === name,
      );
      const placed = items[place]?.type === "keyword_argument" ? undefined : items[place];
      return child(named, "value") ?? placed ?? child(parameter, "right") ?? child(parameter, "value") ?? call;
    });
    return given.length > 0 && !given.some((node) => calls.includes(node)) ? given : undefined;
  }

  /** What is stored under a property's name, in any object. */
  #storedAs(name: string): Node[] {
    const { writes, draft } = this.accesses;
    const assigned = writes.flatMap(({ node, target }) =>
      target === name && (isAccumulation(node) || isDotted(child(node, "left"))) ? this.#valueOf(node) : [],
    );
    const members = findAll(draft.root, (node) => node.named && isMapping(node.parent) && !isFunction(node));
    const own = members.filter((member) => unquoted(this.#textOf(nameOf(member) ?? member)) === name);
    return [...assigned, ...own.map((member) => child(member, "value") ?? member)];
  }

  #valueOf(write: Node): Node {
    return isAccumulation(write) ? write : (child(write, "right") ?? write);
  }

  /** What a declaration gives its name. Nothing where that is not known. */
  #declaredBy(name: Node): Node[] | undefined {
    const holder = name.parent as Node;
    if (isParameters(holder) || name.field === "parameter") return this.#givenTo(name);
    if (isParameters(holder.parent) && /parameter$|^assignment_pattern$/.test(holder.type))
      return this.#givenTo(holder);
    if (name.type === "shorthand_property_identifier_pattern") return this.#storedAs(this.#textOf(name));
    if (holder.type === "variable_declarator") return [child(holder, "value") ?? name];
    if (isLoop(holder) && name.field === "left") return this.#itemsIn(child(holder, "right"));
    return isAnyAssignment(holder) && name.field === "left" ? [this.#valueOf(holder)] : undefined;
  }

  #sourcesOfVariable(use: Node): Node[] | undefined {
    const variable = this.accesses.draft.names.of(use);
    const declared = (variable?.declarations ?? []).map(({ name }) => this.#declaredBy(name));
    const assigned = this.accesses.writes
      .filter(({ target, kind }) => variable && target === this.accesses.canonical(variable) && kind === "value")
      .map(({ node }) => (isAccumulation(node) || isName(child(node, "left")) ? [this.#valueOf(node)] : undefined));
    const all = [...declared, ...assigned];
    return declared.length > 0 && !all.includes(undefined) ? all.flatMap((sources) => sources ?? []) : undefined;
  }

  /** The items of the list that an expression gave, if that was written out and has not changed. */
  #itemsIn(list: Node | undefined): Node[] | undefined {
    const literal = seenOf(list, this.accesses.draft)?.samples.at(-1)?.literal;
    const maker = list && literal !== undefined ? this.makerOf({ node: list, literal }) : list;
    return isList(maker) ? itemsOf(maker) : undefined;
  }

  /** The expressions that may have handed a value to a node. Nothing where those are not known. */
  #sourcesOf({ node, literal }: Value): Node[] | "itself" | undefined {
    if (isChoice(node)) return choicesOf(node);
    if (isName(node)) return node.field === "name" ? "itself" : this.#sourcesOfVariable(node);
    if (isAnyAssignment(node) && !isAccumulation(node)) return [this.#valueOf(node)];
    if (isSelection(node)) {
      const key = isDotted(node) ? lastNameOf(node) : itemsOf(node).slice(1).find(isString);
      const stored = key ? this.#storedAs(unquoted(this.#textOf(key))) : (this.#itemsIn(subjectOf(node)) ?? []);
      // To select what is not there makes a value.
      const isMissing = literal === "undefined" && !stored.some((each) => this.#hasGiven({ node: each, literal }));
      return isMissing ? "itself" : stored;
    }
    const isPlainCall = isCall(node) && node.type !== "new_expression";
    const callees = isPlainCall ? this.accesses.functions.get(this.accesses.calleeNameOf(node)) : undefined;
    if (callees) return callees.flatMap((callee) => this.#resultsOf(callee));
    const handed = isPlainCall ? this.#resultsJustBefore({ node, literal }) : [];
    return handed.length > 0 ? handed : "itself";
  }

  /** A function that is called under another name shows itself in the trace: its result is the event before the call's. */
  #resultsJustBefore({ node, literal }: Value): Node[] {
    const { draft } = this.accesses;
    const timesOf = (giver: Node): number[] =>
      (seenOf(bare(giver), draft)?.samples ?? []).flatMap((sample) => (sample.literal === literal ? sample.time : []));
    const ends = timesOf(node);
    return findAll(draft.root, isFunction)
      .flatMap((callee) => this.#resultsOf(callee))
      .filter((result) => !contains(result, node))
      .filter((result) =>
        [result, ...(isChoice(result) ? choicesOf(result) : [])]
          .flatMap(timesOf)
          .some((time) => ends.includes(time + 1)),
      );
  }

  #resultsOf(callee: Node): Node[] {
    const body = child(callee, "body");
    const returns = findAll(callee, (node) => isReturn(node) && closest(node, isFunction) === callee);
    return body && !/block/.test(body.type) ? [body] : returns.flatMap((exit) => itemsOf(exit).slice(0, 1));
  }

  /** Of several places that may have given a value to a reader, the one that ran last, if all ran before it. */
  #latestOf(sources: readonly Node[], reader: Node): Node | undefined {
    const [latest, next] = sources.toSorted((a, b) => this.#timeOf(b) - this.#timeOf(a));
    if (!latest || !next) return latest;
    return this.#timeOf(next) < this.#timeOf(latest) && this.#timeOf(latest) <= this.#timeOf(reader)
      ? latest
      : undefined;
  }

  /** The expression that made a value. Nothing where the way back is not sure. */
  makerOf({ node: start, literal }: Value): Node | undefined {
    for (let node = bare(start); node && !this.#passed.has(node); ) {
      this.#passed.add(node);
      const sources = this.#sourcesOf({ node, literal });
      if (sources === "itself") return node;
      const possible = (sources ?? [])
        .flatMap((source) => bare(source) ?? [])
        .filter((source) => !this.#passed.has(source) && this.#hasGiven({ node: source, literal }) !== false);
      node = this.#latestOf([...new Set(possible)], node);
    }
    return undefined;
  }
}
