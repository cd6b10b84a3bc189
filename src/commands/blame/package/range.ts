// The releases around the installed one that have its bug.
import type { Detail } from "../../../report/summary.js";
import type { Outcome } from "../../../search/search.js";
import { gallop } from "../boundary.js";
import { showsIn } from "../judging.js";
import { columns, showingInWords, UNFINISHED } from "../sheet.js";

export interface Tried {
  readonly outcome: Outcome;
  /** How else it fails. */
  readonly remark?: string | undefined;
}

/** Where the bug ends, in one direction from the installed release. */
export interface End {
  /** The furthest release that shows it. */
  readonly bad: string;
  /** The nearest beyond that which does not. */
  readonly good: string | undefined;
  /** How many lie between the two, or beyond `bad`, and cannot tell or were not tried. */
  readonly doubtful: number;
}

const isPreRelease = (version: string): boolean => /^[\d.]+-/.test(version);

/** The installed release and those after it, and that one and those before it. */
export function rowsFrom(installed: string, all: readonly string[]): [later: string[], earlier: string[]] {
  const releases = all.filter((version) => isPreRelease(installed) || !isPreRelease(version));
  const at = releases.indexOf(installed);
  return [releases.slice(at), releases.slice(0, at + 1).reverse()];
}

export async function endOf(row: readonly string[], tryOut: (release: string) => Promise<Tried>): Promise<End> {
  const { before, after } = await gallop(
    async (step) => showsIn((await tryOut(row[step] as string)).outcome),
    row.length,
  );
  return { bad: row[before] as string, good: row[after], doubtful: after - before - 1 };
}

function startText(end: End | undefined): string {
  if (!end) return UNFINISHED;
  const { bad, good, doubtful } = end;
  if (doubtful > 0)
    return `${bad} or earlier: ${good === undefined ? "no earlier one" : `none between it and ${good}`} that was tried can tell`;
  return good === undefined ? `${bad}, the first release` : `${bad}, after ${good}`;
}

function fixText(end: End | undefined): string {
  if (!end) return UNFINISHED;
  const { bad, good, doubtful } = end;
  if (good === undefined)
    return doubtful > 0
      ? `none is known: no release after ${bad} that was tried can tell`
      : `none: ${bad} is the latest, and shows the bug`;
  return doubtful > 0
    ? `${good} or earlier: none between it and ${bad} that was tried can tell`
    : `${good}, after ${bad}`;
}

/** `tried` is in the order of the releases. */
export const findingsOf = (
  start: End | undefined,
  fix: End | undefined,
  tried: readonly (readonly [string, Tried])[],
): Detail[] => [
  { title: "First bad", text: startText(start) },
  { title: "First fixed", text: fixText(fix) },
  {
    title: "Releases",
    text: columns(tried.map(([release, { outcome, remark }]) => [release, showingInWords(showsIn(outcome), remark)])),
  },
];
