// A name that is replaced in several files has to go from all of them at once, or none of them builds.

import { parse } from "node:path/posix";
import { groupBy } from "../../text/groups.js";
import { type Change, pathOf, wordsOf } from "./changes.js";

type Changes = readonly Change[];

/** Changes that go together, with the words that they take away and bring in. */
interface Rewording {
  readonly changes: Changes;
  readonly lost: readonly string[];
  readonly gained: readonly string[];
}

/** A line with more words replaced is taken to be rewritten. An import can replace both a name and its file. */
const MOST_SWAPPED = 2;

function rewording(changes: Changes, oldText = "", newText = ""): Rewording {
  const [old, now] = [new Set(wordsOf(oldText)), new Set(wordsOf(newText))];
  return {
    changes,
    lost: [...old].filter((word) => !now.has(word)),
    gained: [...now].filter((word) => !old.has(word)),
  };
}

function rewordingsOf(changes: Changes): Rewording[] {
  const pairs = groupBy(changes, ({ pair }) => pair).map((pair) => {
    const { kind, file } = pair[0] as Change;
    const text = (own: Change["kind"]): string | undefined => pair.find((change) => change.kind === own)?.line?.text;
    return kind === "rename"
      ? rewording(pair, file.old?.path, file.new?.path)
      : rewording(pair, text("remove"), text("add"));
  });
  // A file that changed too much on its way is not renamed to git: one is deleted, and another created.
  const wholeFiles = groupBy(changes, ({ file }) => file).flatMap((own) => {
    const { file } = own[0] as Change;
    const { name } = parse(pathOf(file));
    return file.old && file.new ? [] : [rewording(own, file.old && name, file.new && name)];
  });
  return [...pairs, ...wholeFiles];
}

/** For each name that replaces another more than once, the changes that bring it in or just remove the old one. */
export function renamings(changes: Changes): Changes[] {
  const rewordings = rewordingsOf(changes);
  const swaps = rewordings.flatMap(({ lost, gained }) =>
    lost.length === gained.length && lost.length <= MOST_SWAPPED
      ? gained.map((to, index) => ({ from: lost[index], to })).filter(({ to }) => /^\D/.test(to))
      : [],
  );
  const repeated = groupBy(swaps, ({ from, to }) => `${from} ${to}`).flatMap((same) => same.slice(1, 2));
  const newNames = new Set(repeated.map(({ to }) => to));
  const successors = new Map(repeated.map(({ from, to }) => [from, to]));
  const uses = rewordings.flatMap(({ changes: own, lost, gained }) => {
    const names = gained.length > 0 ? gained : lost.flatMap((name) => successors.get(name) ?? []);
    return names.filter((name) => newNames.has(name)).map((name) => ({ name, own }));
  });
  return groupBy(uses, ({ name }) => name)
    .map((group) => group.flatMap(({ own }) => own))
    .filter((group) => group.some(({ file }) => file !== group[0]?.file));
}

/** Renamings that meet in a line, joined. Undoing one of them undoes that line, which breaks the other. */
export function linkedRenamings(changes: Changes): Changes[] {
  const holders = new Map<Change, Set<Change>>();
  for (const group of renamings(changes)) {
    const met = [...new Set(group.flatMap((change) => holders.get(change) ?? []))].sort((a, b) => b.size - a.size);
    const [joined = new Set<Change>(), ...smaller] = met;
    for (const change of [...group, ...smaller.flatMap((set) => [...set])]) holders.set(change, joined.add(change));
  }
  return Array.from(new Set(holders.values()), (joined) => [...joined]);
}
