// The form of a slice's dependences: Horn clauses over parts, and over what the parts that stay mention.
import type { Draft } from "../../src/syntax/draft.js";
import { closest, FILE, type Node } from "../../src/syntax/tree.js";
import type { Accesses } from "./accesses.js";
import { type Coverage, type Omission, outermostOf } from "./coverage.js";
import type { Parts } from "./parts.js";
import { CONSTRUCTOR, hostOf, isClass, nameOf } from "./roles.js";

/** That a part stays, that an omission may be kept, or something that follows from those. Facts are equal by identity. */
export type Fact = object | string;

export interface Rule {
  readonly premises: readonly Fact[];
  readonly conclusion: Fact;
}

/** What rules are made from, and where they are collected. */
export class Rules {
  readonly all: Rule[] = [];
  /** For each omission that a rule waits for, the fact that it is admitted, and all that it lies in. */
  readonly gates = new Map<Omission, Fact>();
  readonly draft: Draft;

  constructor(
    readonly parts: Parts,
    /** The nodes of the user's own code. */
    readonly nodes: readonly Node[],
    readonly coverage: Coverage,
    readonly accesses: Accesses,
  ) {
    this.draft = parts.draft;
  }

  add(premises: readonly (Fact | undefined)[], conclusion: Fact | undefined): void {
    if (conclusion) this.all.push({ premises: premises.filter((fact) => fact !== undefined), conclusion });
  }

  /** That the part around a node stays. */
  stays(node: Node | undefined): Node | undefined {
    return this.parts.around(node);
  }

  /** That an omission may be kept. */
  admitted(omission: Omission | undefined): Fact | undefined {
    const fresh: Omission[] = [];
    for (let each = omission; each && !this.gates.has(each); each = each.outer) fresh.unshift(each);
    for (const each of fresh) {
      this.gates.set(each, {});
      this.add([each, each.outer && this.gates.get(each.outer)], this.gates.get(each));
    }
    return omission && this.gates.get(omission);
  }

  /** Keeps the part around a node, given some premises, and given that it ran or is admitted. */
  keep(premises: readonly (Fact | undefined)[], node: Node): void {
    this.add([...premises, this.admitted(this.coverage.omissionAt(node))], this.stays(node));
  }

  /** That code which stays may call a hook. */
  isCalled(hook: Node): Fact {
    return `calls the hook at ${hook.start}`;
  }

  /** As `keep`, for code that acts from afar. It counts only where its own function stays, which another test does not. */
  keepInHost(premises: readonly Fact[], node: Node): void {
    const host = hostOf(node);
    const omission = this.coverage.omissionAt(node);
    // Nothing names a constructor, so it stays with its class.
    const isConstructor = host.type !== FILE && CONSTRUCTOR.test(this.draft.textOf(nameOf(host)));
    const holder = this.stays((isConstructor && closest(host, isClass)) || host);
    // What follows the failure in a script or a test cannot have led to it.
    if (this.accesses.isEntry(host) && omission && outermostOf(omission).kind === "rest") return;
    this.keep([...premises, holder], node);
    if (this.accesses.hooks.has(host)) this.keep([...premises, this.isCalled(host)], node);
  }
}
