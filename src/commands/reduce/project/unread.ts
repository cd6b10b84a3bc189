// The first cut of a project: all that its run never opened.
import { dirname, join } from "node:path";
import { foldersAround } from "../../../inputs/paths.js";
import type { Search } from "../../../search/search.js";
import { groupBy } from "../../../text/groups.js";
import type { Source, Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import { isManifest } from "./manifests.js";
import { DROP_UNREAD, type Reads, UNREAD_CHANCE, unreadTest } from "./reads.js";
import { isWithheld } from "./result.js";

export interface Seen {
  readonly reads: Reads;
  readonly top: string;
  /** What was not read of the packages that were taken in. */
  readonly unread: readonly string[];
}

/** An empty file for each folder that the run used, and that `kept` has nothing in. A tool may want to write there. */
function placeholders(all: Sources, kept: Sources, { reads, top }: Seen): Source[] {
  const folderOf = ({ path }: Source): string => dirname(join(top, path));
  const used = new Set([...reads.opened, ...foldersAround(reads.opened)]);
  const filled = foldersAround(kept.map(({ path }) => join(top, path)));
  const lacking = all.filter(
    (source) => used.has(folderOf(source)) && !filled.has(folderOf(source)) && !isWithheld(source),
  );
  return groupBy(lacking, folderOf).map(([first]) => ({ ...(first as Source), text: "" }));
}

/** Tries the boldest cut first, and then those that leave a tool what it may look for without opening it. */
export function* dropUnread(from: Candidate, seen: Seen | undefined): Search<Candidate> {
  const isUnread = seen ? unreadTest(seen.reads, seen.top) : () => false;
  const read = from.sources.filter((source) => !isUnread(source) || isManifest(source));
  const sendable = read.filter((source) => !isWithheld(source));
  const withFolders = (kept: Sources): Sources => [...kept, ...(seen ? placeholders(from.sources, kept, seen) : [])];
  for (const sources of [sendable, withFolders(sendable), withFolders(read), from.sources]) {
    const candidate = { ...from, sources, hides: seen?.unread ?? [] };
    if (sources.length > 0) yield { candidate, pass: DROP_UNREAD, chance: UNREAD_CHANCE, ifShows: () => [] };
  }
}

/** A file that has been emptied gains too little to be tried among the others. */
export function* dropNoLongerRead(from: Candidate, reads: Reads, top: string): Search<Candidate> {
  const isUnread = unreadTest(reads, top);
  const sources = from.sources.filter((source) => !isUnread(source) || isManifest(source));
  if (sources.length > 0 && sources.length < from.sources.length)
    yield { candidate: { ...from, sources }, pass: DROP_UNREAD, chance: UNREAD_CHANCE, ifShows: () => [] };
}
