// What is told of a finished slice: where each of its lines was, and where the bad value was made.

import { dependencesOf } from "../../grammars/slice/dependences.js";
import { originIn } from "../../grammars/slice/origin.js";
import { switchesIn } from "../../grammars/slice/switches.js";
import { originFinder } from "../report/lineage.js";
import type { Explanation, Line } from "../report/slice.js";
import type { Outcome } from "../search/search.js";
import { readableText, type Source, type Sources } from "../text/source.js";
import { holds, type Span } from "../text/spans.js";
import { Program, type Slicer } from "./program.js";

/** Makes one run each, or gives nothing where no run may be made. */
export interface Inquiry {
  readonly trace: (probed: Sources) => Promise<string | undefined>;
  readonly judge: (sources: Sources) => Promise<Outcome | undefined>;
}

/** A line, with the name that a source map gives to the identifier at the place. */
type Located = Line & { readonly name?: string | undefined };

/** Makes what gives the user's line for an offset in an original's readable text, where a build lies between the two. */
export type Locators = (original: Source) => ((offset: number) => Located | undefined) | undefined;

/** Each takes a run, and gains no byte. */
const MOST_SWITCHES = 12;
/** Of the lines or words of one file. Nobody reads more. */
const MOST_LOOKED_UP = 5000;

/** Makes what gives the line of the original for a place in the program's draft. */
function lineFinder(
  { draft, sources }: Program,
  originals: Sources,
  locators?: Locators,
): (at: number) => Line | undefined {
  const finders = sources.map((source) => {
    const original = originals.find(({ path }) => path === source.path);
    if (!original) return undefined;
    const [find, locate] = [originFinder(original, { history: [], ...source }, originals), locators?.(original)];
    const before = readableText(original);
    return (offset: number): Line | undefined => {
      const origin = find(offset);
      if (locate) return origin === undefined ? undefined : locate(origin);
      const start = source.text.lastIndexOf("\n", offset) + 1;
      const text = readableText({ ...source, text: /.*/.exec(source.text.slice(start))?.[0] ?? "" });
      return {
        file: source.path,
        line: origin === undefined ? undefined : before.slice(0, origin).split("\n").length,
        text,
      };
    };
  });
  return (at) => finders[draft.files.indexOf(draft.fileAt(at))]?.(at - draft.fileAt(at).start);
}

/** A mapping reaches over what a compiler has added after it, so a line counts only by a word that it has itself. */
const spells = ({ text, name }: Located, word: string): boolean =>
  text === undefined || name !== undefined || text.split(/[^\w$]+/).includes(word);

/** The lines of a result, but for libraries and the files that are not cut. A built file has one for each word's source. */
function linesOf(
  program: Program,
  lineAt: (at: number) => Located | undefined,
  isBuilt: (path: string) => boolean,
): Line[] {
  const { draft, libraries, slicer } = program;
  return draft.sources.flatMap(({ path, text }, index) => {
    if (slicer.fixedFiles?.includes(path) || text.includes("\0")) return [];
    const { start } = draft.files[index] as Span;
    const pieces = Array.from(text.matchAll(isBuilt(path) ? /[\w$]+/g : /\S.*/g), ({ 0: word, index }) => ({
      word,
      at: start + index,
    }));
    const own = pieces.filter(({ at }) => !holds(libraries, { start: at, end: at + 1 })).slice(0, MOST_LOOKED_UP);
    if (!isBuilt(path)) return own.flatMap(({ at }) => lineAt(at) ?? []);
    const lines = own.flatMap(({ word, at }) => [lineAt(at) ?? []].flat().filter((line) => spells(line, word)));
    return [...new Map(lines.map((line) => [`${line.file}:${line.line}`, line])).values()].sort(
      (a, b) => a.file.localeCompare(b.file) || (a.line ?? 0) - (b.line ?? 0),
    );
  });
}

export async function explain(
  slicer: Slicer,
  { originals, result, locators }: { originals: Sources; result: Sources; locators?: Locators },
  inquiry: Inquiry,
): Promise<Explanation> {
  const program = new Program(slicer, result);
  const lineAt = lineFinder(program, originals, locators);
  const isBuilt = (path: string): boolean => originals.some((file) => file.path === path && locators?.(file));
  const probed = program.probed();
  const draft = program.tracedBy(probed, (probed && (await inquiry.trace(probed.sources))) ?? "");
  const origin = originIn(dependencesOf(draft, program.libraries), slicer);
  const made = origin && lineAt(origin.made.start);
  const decisive: Line[] = [];
  // Any guard that is switched keeps a program from throwing, so that would tell nothing.
  for (const { edit, condition } of slicer.isAssertion
    ? switchesIn(draft, program.libraries).slice(0, MOST_SWITCHES)
    : [])
    if ((await inquiry.judge(program.print(edit))) === "gone") decisive.push(...[lineAt(condition.start) ?? []].flat());
  return { lines: linesOf(program, lineAt, isBuilt), origin: made && { ...made, value: origin.literal }, decisive };
}
