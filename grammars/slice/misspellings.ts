// A property that is only read, or only written, may be a misspelling. The fix then links it to one that is spelt much like it.
import leven from "leven";
import { groupBy } from "../../src/text/groups.js";
import { entryFact } from "./control.js";
import { isMemberFact, readsProperty } from "./mentions.js";
import { OBSERVER, subjectOf } from "./roles.js";
import type { Rules } from "./rules.js";

/** Shorter names are near each other by chance. From the second length on, a name may have two slips. */
const SHORTEST = { oneSlip: 4, twoSlips: 8 };

const lettersOf = (name: string): string => [...name].sort().join("");

const withoutDigits = (name: string): string => name.replace(/\d/g, "");

/** Letter case is no slip, and two letters that have changed places are one. Names that are numbered are meant to differ. */
export function isNear(one: string, other: string): boolean {
  if (withoutDigits(one) === withoutDigits(other)) return false;
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  const length = Math.max(a.length, b.length);
  if (length < SHORTEST.oneSlip || Math.abs(a.length - b.length) > 2) return false;
  const slips = leven(a, b);
  return slips <= 1 || (slips === 2 && (length >= SHORTEST.twoSlips || lettersOf(a) === lettersOf(b)));
}

/** Comes after the other rules, and gives a copy of each that waits for a name to the names that may be meant for it. */
export function addMisspellings(rules: Rules): void {
  const { accesses, coverage, draft } = rules;
  const read = new Set(rules.all.map(({ conclusion }) => conclusion).filter(isMemberFact));
  // A method that has returned is there, and so is one that checks or prints.
  const working = accesses.calls.filter(
    (call) => coverage.hasReturned(call) || OBSERVER.test(draft.textOf(subjectOf(call))),
  );
  const sound = new Set(working.map((call) => accesses.calleeNameOf(call)));
  const waiting = rules.all.flatMap((rule) => rule.premises.filter(isMemberFact).map((name) => ({ name, rule })));
  const written = new Set(waiting.map(({ name }) => name));
  // `this.rows.push(row)` changes a property, but does not make it.
  const made = rules.nodes.filter((node) => node.type.includes("identifier") && !readsProperty(node, draft));
  const makes = new Set(made.map((node) => draft.textOf(node)));
  const changes = new Set(accesses.writes.map(({ target }) => target));
  const isUnmade = (name: string): boolean => changes.has(name) && !makes.has(name);
  const onlyRead = [...read].filter((name) => !written.has(name) || isUnmade(name.slice(1)));
  for (const group of groupBy(waiting, ({ name }) => name)) {
    const name = group[0]?.name as string;
    const meant = (read.has(name) ? onlyRead : [...read]).filter(
      (other) => other[0] === name[0] && !sound.has(other.slice(1)) && isNear(name.slice(1), other.slice(1)),
    );
    for (const other of meant) rules.add([other], entryFact(name.slice(1)));
    for (const other of meant)
      for (const { premises, conclusion } of group.map(({ rule }) => rule))
        rules.add(premises.with(premises.indexOf(name), other), conclusion);
  }
}
