// Where a program gets probes in a language whose compiler checks types. A probe hands its value on with its type.
import type { Allowance, Probe, Probing } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { isComment, type Node, walk } from "../../src/syntax/tree.js";
import { insert } from "../../src/text/edit.js";
import { isMisread } from "./probes.js";

export interface ProbeTable {
  /** Whether nothing at or below a node may have a probe, since the compiler wants a constant, a type or a pattern there. */
  readonly isLeftAlone: (node: Node, draft: Draft) => boolean;
  /** The probes of one node. They call the recorder of that name. */
  readonly probesAt: (node: Node, recorder: string, draft: Draft) => Probe[];
  /** The declarations of a recorder. */
  readonly recorderOf: (name: string, allowance: Allowance) => string;
  /** Where in a file they go. Default: at its end. */
  readonly recorderAt?: (root: Node) => number;
}

/** Files may share one scope, so each has a recorder with a name of its own. */
const recorderIn = (root: Node): string => `coppice${root.start}`;

export const typedProbes =
  ({ isLeftAlone, probesAt }: Pick<ProbeTable, "isLeftAlone" | "probesAt">): Probing["probes"] =>
  (root, draft) => {
    const found: Probe[] = [];
    walk(root, (node) => {
      if (node === root) return true;
      if (!node.named || isComment(node) || isMisread(node) || isLeftAlone(node, draft)) return false;
      found.push(...probesAt(node, recorderIn(root), draft));
      return true;
    });
    return found;
  };

export const typedProbing = (table: ProbeTable): Probing => ({
  probes: typedProbes(table),
  recorder: (root, _, allowance) =>
    insert(table.recorderAt?.(root) ?? root.end, `\n${table.recorderOf(recorderIn(root), allowance)}\n`),
});

/** Passes an expression through `give(id, value)`. */
export const valueProbe = (node: Node, give: string): Probe => ({
  node,
  isStatement: false,
  isDetail: true,
  opening: (id) => `${give}(${id},`,
  closing: ")",
});
