// Follows a file's text through the edits that were kept, to tell which parts of the original the result is made of.
import { diffArrays } from "diff";
import { type Edit, print } from "../text/edit.js";
import { type PastSplice, readableText, type Source, type Sources } from "../text/source.js";
import { matches, type Span } from "./survivors.js";

/** The origin of a character that an edit made up. */
const NEW = -1;
const NAME = /^[a-z_$][\w$]*$/i;
/** Text that a splice copies from afar, such as a macro's body, is looked for only so far, and must be so many tokens. */
const COPY = { mostSearched: 200_000, leastTokens: 3 };
/** An inlined file that differs from its new form in more tokens than this is not matched token by token. */
const MOST_REWRITTEN = 4000;

/** The files, set to keep a history of their edits. */
export const traced = (sources: Sources): Sources => sources.map((source) => ({ ...source, history: [] }));

/** Whether `file` is what is left of `original`, or had that inlined. */
export const holdsTextOf = (file: Source, original: Source): boolean =>
  file.path === original.path ||
  (file.history ?? []).some((edit) => edit.some(({ from }) => from && holdsTextOf(from, original)));

/** The origins of `text`, which is an inlined file's text with some escapes and changes, or else an encoding of it. */
function carriedOver(file: Lineage, text: string): Int32Array {
  const tokensOf = (whole: string): string[] => whole.match(/\w+|\W/g) ?? [];
  const changes = diffArrays(tokensOf(file.text), tokensOf(text), { maxEditLength: MOST_REWRITTEN }) ?? [];
  const origins = new Int32Array(text.length).fill(NEW);
  let [read, written, shared] = [0, 0, 0];
  for (const { value, added, removed } of changes) {
    const { length } = value.join("");
    if (!added && !removed) {
      origins.set(file.origins.subarray(read, read + length), written);
      shared += length;
    }
    if (!added) read += length;
    if (!removed) written += length;
  }
  if (2 * shared >= file.text.length) return origins;
  return origins.map((_, index) => file.origins[Math.floor((index * file.text.length) / text.length)] ?? NEW);
}

/** Where the text of one original lies in a file, which is that original or another. */
class Lineage {
  /** For each character of `text`, its place in the original. */
  origins: Int32Array;

  constructor(
    public text: string,
    isOriginal: boolean,
    private readonly follow: (inlined: Source) => Lineage | undefined,
    /** Where each name that was renamed ends in the original, by its start. */
    private readonly nameEnds: Map<number, number>,
  ) {
    this.origins = new Int32Array(text.length).map((_, index) => (isOriginal ? index : NEW));
  }

  /** What a splice puts in is mostly a part of what it takes out, as when a child takes its parent's place. */
  private originsOf({ start, end, text, from: inlined, isMadeUp }: PastSplice, mayCopy: boolean): Int32Array {
    const origins = new Int32Array(text.length).fill(NEW);
    if (isMadeUp) return origins;
    if (inlined) {
      const lineage = this.follow(inlined);
      return lineage ? carriedOver(lineage, text) : origins;
    }
    const old = this.text.slice(start, end);
    const at = old.indexOf(text);
    if (NAME.test(text) && NAME.test(old)) {
      const [first = NEW, last = NEW] = [this.origins[start], this.origins[end - 1]];
      if (first !== NEW && last - first === old.length - 1 && !this.nameEnds.has(first))
        this.nameEnds.set(first, last + 1);
      origins[0] = first;
    } else if (at >= 0 && at === old.lastIndexOf(text)) {
      origins.set(this.origins.subarray(start + at, start + at + text.length));
    } else {
      const copied = mayCopy ? matches(this.text, text).filter(({ run }) => run >= COPY.leastTokens) : [];
      const near = matches(old, text).map((match) => ({ ...match, from: start + match.from }));
      // Where both have a token, the longer run has it.
      for (const { from, to, length } of [...copied, ...near].sort((a, b) => a.run - b.run)) {
        origins.set(this.origins.subarray(from, from + length), to);
      }
    }
    return origins;
  }

  apply(edit: Edit): void {
    const text = print(this.text, edit);
    const origins = new Int32Array(text.length);
    const mayCopy = edit.length * this.text.length <= COPY.mostSearched;
    let [read, written] = [0, 0];
    for (const splice of edit) {
      origins.set(this.origins.subarray(read, splice.start), written);
      written += splice.start - read;
      if (splice.text !== "") origins.set(this.originsOf(splice, mayCopy), written);
      [read, written] = [splice.end, written + splice.text.length];
    }
    origins.set(this.origins.subarray(read), written);
    [this.text, this.origins] = [text, origins];
  }

  /** The spans of the original that are left, less white space that stands alone. */
  spans(original: string): Span[] {
    const spans: [number, number][] = [];
    for (const start of this.origins.toSorted()) {
      if (start === NEW || /[ \t\r\n]/.test(original[start] as string)) continue;
      const [last, end] = [spans.at(-1), this.nameEnds.get(start) ?? start + 1];
      if (last && /^[ \t\r\n]*$/.test(original.slice(last[1], start))) last[1] = Math.max(last[1], end);
      else spans.push([start, end]);
    }
    return spans;
  }
}

function lineageOf(original: Source, result: Source, originals: Sources): Lineage | undefined {
  const nameEnds = new Map<number, number>();
  const follow = (file: Source): Lineage | undefined => {
    const first = originals.find(({ path }) => path === file.path);
    if (!first || !file.history || !holdsTextOf(file, original)) return undefined;
    const lineage = new Lineage(first.text, first.path === original.path, follow, nameEnds);
    for (const edit of file.history) {
      if ((edit.at(-1)?.end ?? 0) > lineage.text.length) return undefined;
      lineage.apply(edit);
    }
    return lineage.text === file.text ? lineage : undefined;
  };
  return follow(result);
}

/** Makes what gives, for an offset in the result, the offset in the original's readable text that it has come from. */
export function originFinder(
  original: Source,
  result: Source,
  originals: Sources,
): (offset: number) => number | undefined {
  const origins = lineageOf(original, result, originals)?.origins;
  return (offset) => {
    const origin = origins?.[offset] ?? NEW;
    return origin === NEW ? undefined : readableText({ ...original, text: original.text.slice(0, origin) }).length;
  };
}

/**
 * The spans of the original's readable text that the result is made of, if its history leads from one to the other.
 * `originals` are all the files, where one may have been inlined in another.
 */
export function survivedIn(original: Source, result: Source, originals: Sources = [original]): Span[] | undefined {
  const lineage = lineageOf(original, result, originals);
  if (!lineage) return undefined;
  let [done, place] = [0, 0];
  const readablePlace = (offset: number): number => {
    place += readableText({ ...original, text: original.text.slice(done, offset) }).length;
    done = offset;
    return place;
  };
  return lineage.spans(original.text).map(([start, end]) => [readablePlace(start), readablePlace(end)]);
}
