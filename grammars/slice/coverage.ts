// What a trace says of a draft's code: when it first ran, or in which stretch that never ran it lies.
import type { Draft } from "../../src/syntax/draft.js";
import type { Observation, Trace } from "../../src/syntax/trace.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { isGuarded } from "../shared/logic.js";
import { isFunction, isReturn, isSequence, leftBy, NOTHING } from "./roles.js";

/** A stretch of code that never ran, and that a mended program might run. */
export interface Omission {
  /** A function that was never entered, a block of which all or the end never ran, or a branch without braces. */
  readonly node: Node;
  readonly kind: "function" | "branch" | "rest";
  /** Its first statement. */
  readonly first: Node;
  /** The stretch that it is a branch of, if its condition never ran either. */
  readonly outer: Omission | undefined;
}

/** The whole stretch that an omission lies in, within its own function. */
export function outermostOf(omission: Omission): Omission {
  let whole = omission;
  while (whole.outer) whole = whole.outer;
  return whole;
}

/** How often a run has come to the statement that a node is, or lies in, rounded down to a power of two. */
export const hitsAt = (run: Trace | undefined, node: Node | undefined): number | undefined =>
  run?.ofStatement(closest(node, (outer) => run.ofStatement(outer) !== undefined))?.hits;

/** Whether it has come there at all. What lies in no statement is there from the start. */
export const cameTo = (run: Trace | undefined, node: Node | undefined): boolean =>
  run !== undefined && hitsAt(run, node) !== 0;

/** Whether another run has executed an omission. */
export const ranIn = (run: Trace | undefined, { first }: Omission): boolean => Boolean(run?.ofStatement(first)?.hits);

export class Coverage {
  readonly #omissions = new Map<Node, Omission>();
  readonly #byStatement = new Map<Node, Omission>();
  readonly #trace: Trace | undefined;

  constructor({ trace, root }: Draft) {
    this.#trace = trace;
    // The outer come first, so each finds the one that it lies in.
    for (const statement of trace ? findAll(root, (node) => node.named && this.#seen(node)?.hits === 0) : [])
      this.#byStatement.set(statement, this.#omissionFrom(statement));
  }

  #seen(node: Node): Observation | undefined {
    // With no semicolon, an expression has the span of its statement.
    const { parent } = node;
    const isEcho = parent !== undefined && !isSequence(parent) && contains(node, parent);
    return isSequence(node) || isEcho ? undefined : this.#trace?.ofStatement(node);
  }

  /** What the first statement of a block did. */
  #opening(block: Node | undefined): Observation | undefined {
    for (const node of namedChildren(block)) if (this.#seen(node)) return this.#seen(node);
    return undefined;
  }

  #omissionFrom(statement: Node): Omission {
    const block = isSequence(statement.parent) ? (statement.parent as Node) : statement;
    const isEntered = block !== statement && this.#opening(block)?.hits !== 0;
    const kind = isEntered ? "rest" : block.field === "body" && isFunction(block.parent) ? "function" : "branch";
    const node = kind === "function" ? (block.parent as Node) : block;
    const known = this.#omissions.get(node);
    if (known) return known;
    const first = namedChildren(block).find((inner) => block !== statement && this.#seen(inner)?.hits === 0);
    const around = kind === "branch" ? this.#statementAt(block.parent) : undefined;
    const omission = { node, kind, first: first ?? statement, outer: around && this.#byStatement.get(around) } as const;
    this.#omissions.set(node, omission);
    return omission;
  }

  /** The innermost statement with a probe that a node is, or lies in. */
  #statementAt(node: Node | undefined): Node | undefined {
    return closest(node, (outer) => this.#seen(outer) !== undefined);
  }

  /** The innermost stretch that a node lies in. Nothing if it ran, or if nothing is known. */
  omissionAt(node: Node): Omission | undefined {
    const statement = this.#trace && this.#statementAt(node);
    return statement && this.#byStatement.get(statement);
  }

  /** The body of a function, if it was never entered. */
  omissionOf(declared: Node): Omission | undefined {
    const first = namedChildren(child(declared, "body")).find((node) => this.#seen(node));
    const omission = first && this.omissionAt(first);
    return omission?.kind === "function" ? omission : undefined;
  }

  /** Whether a function was seen to run. */
  hasEntered(declared: Node): boolean {
    const body = child(declared, "body");
    return Boolean((isSequence(body) ? this.#opening(body) : body && this.#trace?.ofExpression(body))?.hits);
  }

  /** Whether a block's end never ran because the code before it threw, or gave up and returned nothing. */
  isCutOff({ kind, node, first }: Omission, draft: Draft): boolean {
    const before =
      kind === "rest"
        ? namedChildren(node).findLast((other) => other.end <= first.start && this.#seen(other))
        : undefined;
    if (!before) return false;
    const exits = findOutermost(before, (inner) => isFunction(inner) || isReturn(inner) || leftBy(inner) !== undefined);
    const taken = exits.filter((exit) => !isFunction(exit) && this.#seen(exit)?.hits);
    return taken.every((exit) => isReturn(exit) && NOTHING.test(draft.textOf(namedChildren(exit)[0])));
  }

  hasReturned(call: Node): boolean {
    return Boolean(this.#trace?.ofExpression(call)?.samples.length);
  }

  /** Whether an expression never gave a value, though its statement ran and has no way round it. */
  isBrokenOff(expression: Node): boolean {
    if (this.#trace?.ofExpression(expression)?.samples.length !== 0) return false;
    const around = closest(
      expression,
      (outer) => isGuarded(outer) || isFunction(outer) || this.#seen(outer) !== undefined,
    );
    return around !== undefined && Boolean(this.#seen(around)?.hits);
  }

  /** Whether a call was begun, and never gave a value. */
  hasThrown(call: Node): boolean {
    const seen = this.#trace?.ofExpression(call);
    return seen !== undefined && seen.hits > 0 && seen.samples.length === 0;
  }

  /** When the code at a node first ran. What has no probe around it counts as there from the start. */
  timeOf(node: Node): number {
    const statement = this.#statementAt(node);
    return (statement && this.#seen(statement)?.first) ?? -1;
  }
}
