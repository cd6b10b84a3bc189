// What a trace says of a draft's code: when it first ran, or in which stretch that never ran it lies.
import type { Draft } from "../../src/syntax/draft.js";
import type { Observation, Trace } from "../../src/syntax/trace.js";
import { child, closest, FILE, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { isFunction, isReturn, isSequence, leftBy } from "./roles.js";

/** A stretch of code that never ran, and that a mended program might run. */
export interface Omission {
  /** A function that was never entered, a block of which all or the end never ran, or a branch without braces. */
  readonly node: Node;
  readonly kind: "function" | "branch" | "rest";
  /** Its first statement. */
  readonly first: Node;
}

const NOTHING = /^(?:undefined|null|None|NULL|)$/;

export class Coverage {
  readonly #omissions = new Map<Node, Omission>();
  readonly #byNode = new Map<Node, Omission | undefined>();
  readonly #trace: Trace | undefined;

  constructor({ trace }: Draft) {
    this.#trace = trace;
  }

  #seen(node: Node): Observation | undefined {
    return isSequence(node) ? undefined : this.#trace?.ofStatement(node);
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
    const first = namedChildren(block).find((inner) => block !== statement && this.#seen(inner)?.hits === 0);
    if (!this.#omissions.has(node)) this.#omissions.set(node, { node, kind, first: first ?? statement });
    return this.#omissions.get(node) as Omission;
  }

  /** The stretch that a node lies in, within its own function. Nothing if it ran, or if nothing is known. */
  omissionAt(node: Node): Omission | undefined {
    if (!this.#trace || this.#byNode.has(node)) return this.#byNode.get(node);
    let outermost: Node | undefined;
    closest(node, (outer) => {
      const seen = this.#seen(outer);
      if (seen?.hits === 0) outermost = outer;
      return (seen?.hits ?? 0) > 0 || (outer !== node && isFunction(outer) && outermost !== undefined);
    });
    this.#byNode.set(node, outermost && this.#omissionFrom(outermost));
    return this.#byNode.get(node);
  }

  /** The body of a function, if it was never entered. */
  omissionOf(declared: Node): Omission | undefined {
    const first = namedChildren(child(declared, "body")).find((node) => this.#seen(node));
    const omission = first && this.omissionAt(first);
    return omission?.kind === "function" ? omission : undefined;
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

  /** Whether a call was begun, and never gave a value. */
  hasThrown(call: Node): boolean {
    const seen = this.#trace?.ofExpression(call);
    return seen !== undefined && seen.hits > 0 && seen.samples.length === 0;
  }

  /** When the code at a node first ran. What has no probe around it counts as there from the start. */
  timeOf(node: Node): number {
    const probed = closest(node, (outer) => outer.type === FILE || this.#seen(outer) !== undefined);
    return (probed && this.#seen(probed)?.first) ?? -1;
  }
}
