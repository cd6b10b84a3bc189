// Whether a mended program would come to code that never ran, as far as the calls of the failing run tell.
import { closest, type Node } from "../../src/syntax/tree.js";
import { argumentsOf } from "../shared/expressions.js";
import { entryFact } from "./control.js";
import type { Omission } from "./coverage.js";
import { isImplied } from "./implicit.js";
import { isNear } from "./misspellings.js";
import { IMPLICIT_METHOD, isClass, isInline, lastNameOf, nameOf } from "./roles.js";
import type { Fact, Rules } from "./rules.js";

export interface Prospects {
  /** The parts with a call that was begun and never came back. */
  readonly unfinished: readonly Node[];
  /** Where the functions are declared that such a call has misspelt, or was to be given. */
  readonly wanted: readonly Node[];
  /** Whether an omission is what the failure has kept from running, so that a mended program is all but sure to run it. */
  readonly isCutOff: (omission: Omission) => boolean;
  /** Whether an omission is a function that is only handed on, and that nothing calls by its name. */
  readonly isOnlyPassed: (omission: Omission) => boolean;
  /** Whether an omission is a function whose name is called, but only by calls that have ended in another of that name. */
  readonly isNamesake: (omission: Omission) => boolean;
  /** Whether an omission is a method that only the language calls. */
  readonly isImplicit: (omission: Omission) => boolean;
  /** Whether an omission is a function that the code among some facts may come to call, though no call that never ran names it. */
  readonly isAwaited: (omission: Omission, facts: ReadonlySet<Fact>) => boolean;
}

export function prospectsOf({ accesses, coverage, draft, parts }: Rules): Prospects {
  const { calls, functions } = accesses;
  /** A call that has thrown, and that names none of the functions, may have misspelt one. */
  const meantBy = (call: Node): string[] => {
    const name = accesses.calleeNameOf(call);
    const isAstray = coverage.hasThrown(call) && !functions.has(name);
    return isAstray ? [...functions.keys()].filter((other) => isNear(name, other)) : [];
  };
  const namesOf = (some: readonly Node[]): Set<string> =>
    new Set(some.flatMap((call) => [accesses.calleeNameOf(call), ...meantBy(call)]));
  const open = calls.filter((call) => !coverage.hasReturned(call));
  const thrown = open.filter((call) => coverage.hasThrown(call));
  const unfinished = thrown.map((call) => parts.at(call));
  const [called, pending] = [namesOf(calls), namesOf(open)];
  const returned = namesOf(calls.filter((call) => coverage.hasReturned(call)));
  const interrupted = namesOf(open.filter((call) => unfinished.includes(parts.at(call))));
  const wanted = thrown.flatMap((call) => [
    ...meantBy(call),
    ...argumentsOf(call).map((given) => draft.textOf(lastNameOf(given))),
  ]);

  const wasEntered = (name: string): boolean => (functions.get(name) ?? []).some((each) => coverage.hasEntered(each));
  const isNamesake = ({ kind, node }: Omission): boolean =>
    kind === "function" && !pending.has(accesses.calledNameOf(node)) && wasEntered(accesses.calledNameOf(node));
  const isImplicit = ({ kind, node }: Omission): boolean =>
    kind === "function" && IMPLICIT_METHOD.test(accesses.calledNameOf(node));
  /** Whether objects of a method's class were made, or are by code that never ran. */
  const hasObjects = (method: Node, facts: ReadonlySet<Fact>): boolean => {
    const owner = closest(method, isClass);
    const name = draft.textOf(owner && nameOf(owner));
    return name !== "" && (returned.has(name) || wasEntered(name) || facts.has(entryFact(name)));
  };
  return {
    unfinished,
    wanted: wanted.flatMap((name) => functions.get(name) ?? []).flatMap((declared) => nameOf(declared) ?? []),
    isCutOff: (omission) =>
      omission.kind === "function"
        ? accesses.namesOf(omission.node).some((name) => interrupted.has(name))
        : coverage.isCutOff(omission, draft),
    isOnlyPassed: ({ kind, node }) =>
      kind === "function" && !isInline(node) && !accesses.namesOf(node).some((name) => called.has(name)),
    isNamesake,
    isImplicit,
    isAwaited(omission, facts) {
      const { node } = omission;
      if (isImplicit(omission)) return isImplied(accesses.calledNameOf(node), facts);
      return accesses.hooks.has(node) || (isNamesake(omission) && hasObjects(node, facts));
    },
  };
}
