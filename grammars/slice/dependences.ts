// What each part of a program depends on. It is a relevant slice's graph: it holds what could have changed a value, too.
import type { Draft } from "../../src/syntax/draft.js";
import { closest, isComment, type Node, walk } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";
import { argumentsOf } from "../shared/expressions.js";
import { Accesses } from "./accesses.js";
import { addCallbacks } from "./callbacks.js";
import { addControl, entryFact } from "./control.js";
import { Coverage, type Omission } from "./coverage.js";
import { addData } from "./data.js";
import { addHooks } from "./hooks.js";
import { addImplied, isImplied } from "./implicit.js";
import { addMentions } from "./mentions.js";
import { addMisspellings, isNear } from "./misspellings.js";
import { Parts } from "./parts.js";
import { IMPLICIT_METHOD, isClass, isCode, isInline, lastNameOf, nameOf } from "./roles.js";
import { type Fact, type Rule, Rules } from "./rules.js";
import { addUnread } from "./unread.js";

export interface Dependences {
  readonly parts: Parts;
  readonly coverage: Coverage;
  readonly accesses: Accesses;
  readonly rules: readonly Rule[];
  /** The parts in the order that they first ran, and then the `idle` ones: comments, and what never ran. */
  readonly active: readonly Node[];
  readonly idle: readonly Node[];
  readonly omissions: readonly Omission[];
  /** The parts with a call that was begun and never came back. */
  readonly unfinished: readonly Node[];
  /** Where the functions are declared that a call which threw has misspelt, or was to be given. */
  readonly wanted: readonly Node[];
  /** Whether an omission is what the failure has kept from running, so that a mended program is all but sure to run it. */
  readonly isCutOff: (omission: Omission) => boolean;
  /** Whether an omission is a function that is only handed on, and that nothing calls by its name. */
  readonly isOnlyPassed: (omission: Omission) => boolean;
  /** Whether an omission is a function whose name is called, but only by calls that have ended in another of that name. */
  readonly isNamesake: (omission: Omission) => boolean;
  /** Whether an omission is a method that only the language calls. */
  readonly isImplicit: (omission: Omission) => boolean;
  /** Whether an omission is a function that the code among some facts may come to call, though it does not name it. */
  readonly isAwaited: (omission: Omission, facts: ReadonlySet<Fact>) => boolean;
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
  for (const add of [addControl, addData, addCallbacks, addMentions, addHooks, addImplied, addUnread, addMisspellings])
    add(rules);

  const open = accesses.calls.filter((call) => !coverage.hasReturned(call));
  /** A call that has thrown, and that names none of the functions, may have misspelt one. */
  const meantBy = (call: Node): string[] => {
    const name = accesses.calleeNameOf(call);
    const isAstray = coverage.hasThrown(call) && !accesses.functions.has(name);
    return isAstray ? [...accesses.functions.keys()].filter((other) => isNear(name, other)) : [];
  };
  const namesOf = (calls: readonly Node[]): Set<string> =>
    new Set(calls.flatMap((call) => [accesses.calleeNameOf(call), ...meantBy(call)]));
  const handedTo = (call: Node): string[] =>
    coverage.hasThrown(call) ? argumentsOf(call).map((given) => draft.textOf(lastNameOf(given))) : [];
  const wanted = open.flatMap((call) => [...meantBy(call), ...handedTo(call)]);
  const [called, awaited] = [namesOf(accesses.calls), namesOf(open)];
  const unfinished = accesses.calls.filter((call) => coverage.hasThrown(call)).map((call) => parts.at(call));
  const interrupted = namesOf(open.filter((call) => unfinished.includes(parts.at(call))));
  const isEntered = (declared: Node): boolean => coverage.hasEntered(declared);
  const isNamesake = ({ kind, node }: Omission): boolean => {
    const name = accesses.calledNameOf(node);
    return kind === "function" && !awaited.has(name) && (accesses.functions.get(name) ?? []).some(isEntered);
  };
  const returned = namesOf(accesses.calls.filter((call) => coverage.hasReturned(call)));
  const hasObjects = (owner: Node | undefined, facts: ReadonlySet<Fact>): boolean => {
    const name = draft.textOf(owner && nameOf(owner));
    return returned.has(name) || facts.has(entryFact(name)) || (accesses.functions.get(name) ?? []).some(isEntered);
  };
  const isImplicit = ({ kind, node }: Omission): boolean =>
    kind === "function" && IMPLICIT_METHOD.test(accesses.calledNameOf(node));
  return {
    parts,
    coverage,
    accesses,
    rules: rules.all,
    ...scheduleOf(parts, coverage),
    omissions: [...rules.gates.keys()],
    unfinished,
    wanted: wanted.flatMap((name) => accesses.functions.get(name) ?? []).flatMap((declared) => nameOf(declared) ?? []),
    isCutOff: (omission) =>
      omission.kind === "function"
        ? accesses.namesOf(omission.node).some((name) => interrupted.has(name))
        : coverage.isCutOff(omission, draft),
    isImplicit,
    isAwaited: (omission, facts) =>
      isImplicit(omission)
        ? isImplied(accesses.calledNameOf(omission.node), facts)
        : omission.kind === "function" &&
          (accesses.hooks.has(omission.node) ||
            (isNamesake(omission) && hasObjects(closest(omission.node, isClass), facts))),
    isNamesake,
    isOnlyPassed: ({ kind, node }) =>
      kind === "function" && !isInline(node) && !accesses.namesOf(node).some((name) => called.has(name)),
  };
}
