import { align, zip } from "../../text/align.js";
import type { Git } from "./git.js";

/** A file on one side of a change. */
export interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly blob: string;
}

/** A line of a changed text file. In file order, those that a candidate has make up its content. */
export interface Line {
  /** With its line break. */
  readonly text: string;
  /** The change that removes or adds it. */
  readonly change?: Change;
}

export interface ChangedFile {
  readonly old: Entry | undefined;
  readonly new: Entry | undefined;
  /** Empty where the content is the same, or changes as a whole. Unchanged lines in a row are held as one. */
  readonly lines: readonly Line[];
}

/** The smallest part of a patch. Any set of changes makes a patch that applies. */
export interface Change {
  readonly file: ChangedFile;
  /** `replace` swaps a whole content that has no lines: a binary file, a symbolic link, a submodule. */
  readonly kind: "remove" | "add" | "create" | "delete" | "rename" | "mode" | "replace";
  /** The line that is removed or added, with its number in the old or the new file. */
  readonly line?: { readonly text: string; readonly number: number };
  /** Shared by the changes of one hunk. */
  readonly hunk: object;
  /** Shared by a removed line and its replacement. */
  readonly pair: object;
}

/** Where a hunk starts in each file, counted from 0, and how many lines it has there. */
type Hunk = readonly [oldStart: number, oldCount: number, newStart: number, newCount: number];

const isRegular = (entry: Entry | undefined): boolean => !entry || entry.mode.startsWith("100");
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const wordsOf = (text: string): string[] => text.match(/[\w$\x80-\xff]+/g) ?? [];
export const pathOf = (file: ChangedFile): string => ((file.new ?? file.old) as Entry).path;

/** Reads git's raw diff format, as `-z --no-abbrev` writes it. */
export function entriesOf(raw: string): Pick<ChangedFile, "old" | "new">[] {
  const records = raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|[A-Z])\0([^\0]*)\0/g);
  const entry = (path = "", mode = "", blob = ""): Entry | undefined =>
    Number(mode) ? { path, mode, blob } : undefined;
  return Array.from(records, ([, oldMode, newMode, oldBlob, newBlob, oldPath, path]) => ({
    old: entry(oldPath ?? path, oldMode, oldBlob),
    new: entry(path, newMode, newBlob),
  }));
}

/** The hunks of each pair of blobs that git takes for text. */
function hunksOf(patch: string): Map<string, Hunk[]> {
  const byBlobs = new Map<string, Hunk[]>();
  let blobs = "";
  const headers = /(?:^|\n)(?:(diff )|index (\w+\.\.\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/g;
  let hunks: Hunk[] = [];
  for (const [, isFile, index, oldLine, oldCount = "1", newLine, newCount = "1"] of patch.matchAll(headers)) {
    if (isFile) hunks = [];
    else if (index) blobs = index.replace(/\b0+\b/, "");
    else {
      // A side with no lines is numbered by the line before it.
      const start = (line: string | undefined, count: string): number => Number(line) - Number(count !== "0");
      hunks.push([start(oldLine, oldCount), Number(oldCount), start(newLine, newCount), Number(newCount)]);
      byBlobs.set(blobs, hunks);
    }
  }
  return byBlobs;
}

async function readBlobs(git: Git, blobs: readonly string[]): Promise<Map<string, string>> {
  const output = await git(["cat-file", "--batch"], blobs.map((blob) => `${blob}\n`).join(""));
  const contents = new Map<string, string>();
  let at = 0;
  for (const blob of blobs) {
    const start = output.indexOf("\n", at) + 1;
    const end = start + Number(output.slice(at, start).split(" ")[2]);
    contents.set(blob, output.slice(start, end));
    at = end + 1;
  }
  return contents;
}

interface HunkLine {
  readonly kind: "remove" | "add";
  readonly text: string;
  readonly number: number;
  readonly words: ReadonlySet<string>;
}

const shareWords =
  (share: number) =>
  (a: HunkLine, b: HunkLine): boolean => {
    let shared = 0;
    for (const word of a.words) if (b.words.has(word)) shared++;
    return a.text.trim() === b.text.trim() || 2 * shared > share * (a.words.size + b.words.size);
  };

/** Each removed line with the added line that most resembles it, so that either can be applied in the right place. */
const pairsOf = (removed: readonly HunkLine[], added: readonly HunkLine[]): HunkLine[][] =>
  align(removed, added, [1, 0.7, 0.4].map(shareWords))
    .flatMap(zip)
    .map((match) => [...match.old, ...match.new]);

function changesOf(
  entries: Pick<ChangedFile, "old" | "new">,
  hunks: readonly Hunk[],
  [oldLines, newLines]: readonly [string[], string[]],
): Change[] {
  const lines: Line[] = [];
  const file: ChangedFile = { ...entries, lines };
  const { old, new: now } = file;
  const applies = {
    create: !old,
    delete: !now,
    rename: old && now && old.path !== now.path,
    mode: old && now && old.mode !== now.mode && isRegular(old) && isRegular(now),
    replace: old && now && hunks.length === 0 && (old.blob !== now.blob || isRegular(old) !== isRegular(now)),
  };
  const changes = (Object.keys(applies) as (keyof typeof applies)[])
    .filter((kind) => applies[kind])
    .map((kind): Change => ({ file, kind, hunk: {}, pair: {} }));
  const side = (kind: HunkLine["kind"], all: readonly string[], start: number, count: number): HunkLine[] =>
    all
      .slice(start, start + count)
      .map((text, index) => ({ kind, text, number: start + index + 1, words: new Set(wordsOf(text)) }));
  let done = 0;
  for (const hunk of hunks) {
    const [oldStart, oldCount, newStart, newCount] = hunk;
    lines.push({ text: oldLines.slice(done, oldStart).join("") });
    done = oldStart + oldCount;
    for (const pair of pairsOf(
      side("remove", oldLines, oldStart, oldCount),
      side("add", newLines, newStart, newCount),
    )) {
      for (const { kind, text, number } of pair) {
        const change = { file, kind, line: { text, number }, hunk, pair };
        changes.push(change);
        lines.push({ text, change });
      }
    }
  }
  if (hunks.length > 0) lines.push({ text: oldLines.slice(done).join("") });
  return changes;
}

/** All the changes between two commits or trees, in file order. */
export async function readChanges(git: Git, good: string, bad: string): Promise<Change[]> {
  const diff = (...format: string[]): Promise<string> => git(["diff-tree", "-r", "-M", ...format, good, bad]);
  const [raw, patch] = await Promise.all([diff("-z", "--no-abbrev"), diff("-U0", "--patience", "--full-index")]);
  const byBlobs = hunksOf(patch);
  const files = entriesOf(raw).map((entries) => {
    const hasLines = isRegular(entries.old) && isRegular(entries.new);
    return {
      entries,
      hunks: (hasLines && byBlobs.get(`${entries.old?.blob ?? ""}..${entries.new?.blob ?? ""}`)) || [],
    };
  });
  const blobs = files.flatMap(({ entries, hunks }) => (hunks.length > 0 ? [entries.old?.blob, entries.new?.blob] : []));
  const contents = await readBlobs(git, [...new Set(blobs.filter((blob) => blob !== undefined))]);
  const linesIn = (entry: Entry | undefined): string[] => linesOf(contents.get(entry?.blob ?? "") ?? "");
  return files.flatMap(({ entries, hunks }) => changesOf(entries, hunks, [linesIn(entries.old), linesIn(entries.new)]));
}
