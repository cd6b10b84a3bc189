import { cutByLevels, type Level } from "../../search/levels.js";
import type { Search } from "../../search/search.js";
import { groupBy } from "../../text/groups.js";
import type { Change } from "./changes.js";
import { linkedRenamings, renamings } from "./renamings.js";

type Changes = readonly Change[];

/** Hunks are cut into blocks at this many depths of indentation, before they are cut into lines. */
const BLOCK_DEPTHS = 3;

/** How deep a pair of lines is indented. Blank lines and those that only open or close a block start nothing. */
function indentOf(pair: Changes): number {
  const text = pair.at(-1)?.line?.text ?? "";
  return /^\s*(?:[{})\]]|$)/.test(text) ? Number.POSITIVE_INFINITY : text.search(/\S/);
}

/** Cuts a hunk before each line that is at one of its `depth` outermost indentations. */
function blocksOf(hunk: Changes, depth: number): Changes[] {
  const pairs = groupBy(hunk, ({ pair }) => pair);
  const indents = [...new Set(pairs.map(indentOf))].filter(Number.isFinite).sort((a, b) => a - b);
  const deepest = indents[depth - 1];
  if (deepest === undefined) return [];
  let [block, blockIndent] = [0, 0];
  const blocks = groupBy(pairs, (pair) => {
    const margin = pair.at(-1)?.line?.text.search(/\S/) ?? -1;
    const leavesBlock = margin >= 0 && margin < blockIndent;
    if (indentOf(pair) <= deepest || leavesBlock) [block, blockIndent] = [block + 1, margin];
    return block;
  });
  return blocks.length > 1 ? blocks.map((group) => group.flat()) : [];
}

const hunksOf = (changes: Changes): Changes[] => groupBy(changes, ({ hunk }) => hunk);

const LEVELS: readonly Level<Change>[] = [
  { pass: "renamed names", groups: linkedRenamings },
  { pass: "renamed names", groups: renamings },
  { pass: "files", groups: (changes) => groupBy(changes, ({ file }) => file) },
  // Before the hunks: while a file is deleted, its removed lines would all seem needless.
  { pass: "deletions", groups: (changes) => changes.filter(({ kind }) => kind === "delete").map((one) => [one]) },
  { pass: "hunks", groups: hunksOf },
  ...Array.from({ length: BLOCK_DEPTHS }, (_, index) => ({
    pass: "blocks",
    groups: (changes: Changes) => hunksOf(changes).flatMap((hunk) => blocksOf(hunk, index + 1)),
  })),
  { pass: "pairs of lines", groups: (changes) => groupBy(changes, ({ pair }) => pair) },
  { pass: "lines", groups: (changes) => changes.map((change) => [change]) },
];

/** Drops changes until no one of them can go. */
export const cutPatch = (changes: Changes): Search<Changes> => cutByLevels(changes, LEVELS, true);
