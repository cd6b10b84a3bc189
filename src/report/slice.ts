// A slice in the summary, the JSON and the report.
import { groupBy } from "../text/groups.js";
import type { Detail, Summary } from "./summary.js";
import { count } from "./text.js";

/** A line of the user's own files. Its number is not known for text that Coppice has put there. */
export interface Line {
  readonly file: string;
  readonly line: number | undefined;
  readonly text: string | undefined;
}

export interface Explanation {
  readonly lines: readonly Line[];
  /** Where the value that the failure is about was made. */
  readonly origin: (Line & { readonly value: string }) | undefined;
  /** The conditions with whose other outcome the test passes. */
  readonly decisive: readonly Line[];
}

const MOST = { quoted: 200, files: 12, lineLength: 160, valueLength: 60 };

const placeOf = ({ file, line }: Line): string => (line === undefined ? "" : `${file}:${line}`);
const shortened = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);

/** A probe's literal is ASCII that is safe inside HTML. A reader wants the characters, where they are visible ones. */
const unescaped = (literal: string): string =>
  literal.replace(/\\(?:u([\da-f]{4})|.)/g, (whole, code?: string) => {
    const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : "";
    return /[<\p{L}\p{N}\p{So}\p{Sc}]/u.test(character) ? character : whole;
  });

function quoted(lines: readonly Line[]): string {
  const width = Math.max(...lines.map((line) => placeOf(line).length));
  const rows = lines.map((line) => `${placeOf(line).padEnd(width)}  ${shortened(line.text ?? "", MOST.lineLength)}`);
  return rows.map((row) => row.trimEnd()).join("\n");
}

/** `a.js:1-3, 7` for each file. The lines of a file are in order. */
export function rangesOf(lines: readonly Line[]): string {
  const files = groupBy(lines, ({ file }) => file).map((own) => {
    const numbers = own.flatMap(({ line }) => line ?? []);
    const runs = groupBy([...numbers.entries()], ([index, number]) => number - index);
    const ranges = runs.map((run) => (run.length > 1 ? `${run[0]?.[1]}-${run.at(-1)?.[1]}` : `${run[0]?.[1]}`));
    return shortened(`${own[0]?.file}:${ranges.join(", ")}`, MOST.lineLength);
  });
  const more = files.length > MOST.files ? [`and ${count(files.length - MOST.files, "other file")}`] : [];
  return [...files.slice(0, MOST.files), ...more].join("\n");
}

const trimmed = (line: Line): Line => ({ ...line, text: line.text?.trim() });

function detailsOf({ lines, origin, decisive }: Explanation): Detail[] {
  const value = shortened(unescaped(origin?.value ?? ""), MOST.valueLength);
  return [
    { title: "The slice", text: lines.length <= MOST.quoted ? quoted(lines) : rangesOf(lines) },
    { title: `The bad value, ${value}, was made at`, text: origin ? quoted([trimmed(origin)]) : "" },
    { title: "The test passes if this condition goes the other way", text: quoted(decisive.map(trimmed)) },
  ].filter(({ text }) => text !== "");
}

/** A command's summary, with the slice in the place of the bare result. */
export function withSlice(summary: Summary, explanation: Explanation): Summary {
  const { lines, origin, decisive } = explanation;
  const place = ({ file, line }: Line): object => ({ file, line });
  return {
    ...summary,
    show: undefined,
    blame: undefined,
    details: [...detailsOf(explanation), ...(summary.details ?? [])],
    json: {
      ...summary.json,
      kind: "slice",
      sources: lines.filter(({ line }) => line !== undefined).map(place),
      origin: origin && { ...place(origin), value: origin.value },
      decisive: decisive.map(place),
    },
  };
}

export const SLICE_NOTICE =
  "Making a slice, since your own code raises this failure: the lines that lead to it, as you wrote them.\n" +
  "For the smallest input that fails in this way, give --smallest.";

export const LIBRARY_NOTICE =
  "Making a slice of your calls into a library, since that raises this failure. The library stays whole.\n" +
  "For the smallest page that fails in this way, give --smallest.";

export const smallestNotice = (reason: string): string =>
  `Making the smallest input that shows the bug, since ${reason}.`;
