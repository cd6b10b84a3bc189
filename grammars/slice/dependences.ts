// What each part of a program depends on. It is a relevant slice's graph: it holds what could have changed a value, too.
import type { Draft } from "../../src/syntax/draft.js";
import { isComment, type Node, walk } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";
import { Accesses } from "./accesses.js";
import { addActions } from "./actions.js";
import { addCallbacks } from "./callbacks.js";
import { addControl } from "./control.js";
import { Coverage, type Omission } from "./coverage.js";
import { addData } from "./data.js";
import { addHooks } from "./hooks.js";
import { addImplied } from "./implicit.js";
import { addMentions } from "./mentions.js";
import { addMisspellings } from "./misspellings.js";
import { Parts } from "./parts.js";
import { type Prospects, prospectsOf } from "./prospects.js";
import { isCode } from "./roles.js";
import { type Rule, Rules } from "./rules.js";
import { addUnread } from "./unread.js";

export interface Dependences extends Prospects {
  readonly parts: Parts;
  readonly coverage: Coverage;
  readonly accesses: Accesses;
  readonly rules: readonly Rule[];
  /** The parts in the order that they first ran, and then the `idle` ones: comments, and what never ran. */
  readonly active: readonly Node[];
  readonly idle: readonly Node[];
  readonly omissions: readonly Omission[];
}

export function scheduleOf({ all }: Parts, coverage: Coverage): Pick<Dependences, "active" | "idle"> {
  const times = new Map(all.map((part) => [part, isComment(part) ? Infinity : coverage.timeOf(part)]));
  const timeOf = (part: Node): number => times.get(part) as number;
  return {
    active: all.filter((part) => timeOf(part) < Infinity).sort((a, b) => timeOf(a) - timeOf(b)),
    idle: all.filter((part) => timeOf(part) === Infinity),
  };
}

/** The draft's trace, if it has one, tells what ran. */
export function dependencesOf(draft: Draft, libraries: readonly Span[]): Dependences {
  const [parts, coverage, nodes] = [new Parts(draft, libraries), new Coverage(draft), [] as Node[]];
  walk(draft.root, (node) => {
    if (node.named && isCode(node) && !parts.isInLibrary(node)) nodes.push(node);
    return !parts.isInLibrary(node);
  });
  const accesses = new Accesses(draft, nodes);
  const rules = new Rules(parts, nodes, coverage, accesses);
  for (const add of [
    addControl,
    addData,
    addCallbacks,
    addActions,
    addMentions,
    addHooks,
    addImplied,
    addUnread,
    addMisspellings,
  ])
    add(rules);
  return {
    parts,
    coverage,
    accesses,
    rules: rules.all,
    omissions: [...rules.gates.keys()],
    ...scheduleOf(parts, coverage),
    ...prospectsOf(rules),
  };
}
