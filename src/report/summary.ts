import { type Figures, percentSmaller } from "./figures.js";
import type { Mask } from "./secrets.js";
import type { Span } from "./survivors.js";
import { count, duration, indent } from "./text.js";

export type StopReason = "done" | "max-time" | "max-runs" | "target-size" | "interrupted";

export interface Shown {
  readonly path: string;
  readonly text: string;
  /** Where a file of the result lies, if `path` does not tell. */
  readonly savedAs?: string;
  /** A reader needs the file to run the result, and need not read it. */
  readonly isFolded?: boolean;
  /** Of an original, the spans that the result is made of, where they are known. */
  readonly survived?: readonly Span[] | undefined;
}

/** Something that is told of the result, under a heading. */
export interface Detail {
  readonly title: string;
  readonly text: string;
  /** A fuller text, which quotes the original. */
  readonly privateText?: string;
}

export interface Screenshot {
  readonly caption: string;
  /** In base64. */
  readonly png: string;
}

/** What a command has to say about its result. */
export interface Summary {
  /** For standard output, unless that holds JSON. */
  readonly print?: string | undefined;
  /** The result, for standard error. It is left out if it is long. */
  readonly show?: string | undefined;
  /** A shell line that shows the bug on the result. */
  readonly reproduce?: string | undefined;
  /** A call of `coppice blame` on the result. */
  readonly blame?: string | undefined;
  /** What else the user should know of the result, a sentence each. */
  readonly notes?: readonly string[];
  readonly details?: readonly Detail[] | undefined;
  /** For `--report`: the programs that ran with their versions, and the texts. The original is there only if asked for. */
  readonly tools?: readonly string[] | undefined;
  /** What a reader does to see the bug, numbered, one a line. */
  readonly steps?: string | undefined;
  /** Where the original failed. */
  readonly stack?: string | undefined;
  /** What was reduced, for the title. */
  readonly subject?: string | undefined;
  /** What the report must not hold, beyond the secrets of the command line. */
  readonly secrets?: readonly string[];
  readonly screenshots?: readonly Screenshot[] | undefined;
  readonly original?: readonly Shown[] | undefined;
  readonly result?: readonly Shown[] | undefined;
  /** The closing words and the report, for a result that is not one reduction. */
  readonly views?: {
    readonly text: (account: Account) => string;
    readonly page: (account: Account, mask: Mask) => string;
  };
  /** More fields for `--json`. */
  readonly json?: Readonly<Record<string, unknown>>;
}

/** All that is known at the end of a session. The summary, the JSON and the report are views of it. */
export interface Account extends Summary, Figures {
  /** Nothing if the session stopped before it had a result. */
  readonly size: number | undefined;
  readonly output: string | undefined;
  readonly stopReason: StopReason;
  /** What the calls that this one resumes have spent. `curve` includes their runs, and `runs` does not. */
  readonly earlierRuns: number;
  readonly earlierSeconds: number;
  readonly failure: string | undefined;
  readonly isFlaky: boolean;
  readonly confirmed: { readonly shows: number; readonly runs: number } | undefined;
  readonly cutShort: number;
  readonly otherCrashes: readonly { readonly signature: string; readonly path: string }[];
  readonly report: string | undefined;
}

const LONGEST_SHOWN = { lines: 60, characters: 4000 };

export const originalSize = ({ curve, size }: Account): number | undefined => curve[0]?.[1] ?? size;

export const stopped = ({ stopReason }: Account): string =>
  stopReason === "interrupted" ? "Interrupted" : `Stopped at --${stopReason}`;

export function headline(account: Account): string {
  const { size = 0, unit, runs, seconds, earlierRuns, earlierSeconds, preprocessedSize = 0 } = account;
  const original = originalSize(account) ?? size;
  const cost = `in ${count(earlierRuns + runs, "run")} and ${duration(earlierSeconds + seconds)}`;
  const reduced = (before: number): string =>
    `${count(before, unit)} to ${count(size, unit)} (${percentSmaller(before, size)}) ${cost}`;
  if (size <= original) return `Reduced ${reduced(original)}.`;
  if (size > preprocessedSize) return `Rewrote ${count(original, unit)} as ${count(size, unit)} ${cost}.`;
  return `Reduced the preprocessed ${reduced(preprocessedSize)}. Without what it includes, the input has ${count(original, unit)}.`;
}

export function confirmation({ confirmed, isFlaky }: Account): string {
  if (!confirmed) return "The result showed the bug, but was not run again to confirm it.";
  return `The result showed the bug in ${confirmed.shows} of ${count(confirmed.runs, "run")}${isFlaky ? "; the test is flaky" : ""}.`;
}

export function summaryText(account: Account): string {
  const { show = "", output, reproduce, report, otherCrashes, cutShort } = account;
  if (account.size === undefined) return `${stopped(account)} before the bug had shown. Nothing was written.`;
  const fits = show.length <= LONGEST_SHOWN.characters && show.split("\n").length <= LONGEST_SHOWN.lines;
  return [
    fits && show.trim() !== "" && `\n${indent(show.trimEnd())}\n`,
    ...(account.details ?? []).map(({ title, text, privateText }) => `${title}:\n${indent(privateText ?? text)}`),
    headline(account),
    confirmation(account),
    ...(account.notes ?? []),
    cutShort > 0 && `${count(cutShort, "run")} passed the limit on time or memory, and counted as "cannot tell".`,
    account.stopReason !== "done" && `${stopped(account)}. To go on, repeat the call with --resume.`,
    output !== undefined && `Result:    ${output}`,
    reproduce !== undefined && `Reproduce: ${reproduce}`,
    report !== undefined && `Report:    ${report}`,
    otherCrashes.length > 0 && `${count(otherCrashes.length, "different crash", "different crashes")} met on the way:`,
    ...otherCrashes.map(({ path, signature }) => indent(`${path}: ${signature}`)),
    account.blame !== undefined && `Blame:     ${account.blame}`,
  ]
    .filter((line) => line !== false)
    .join("\n");
}

/** JSON escapes the C0 controls itself. The others could steer a terminal too. */
export const safeJson = (fields: object): string =>
  JSON.stringify(fields, (_, value) => value ?? null).replace(
    /[\x7f-\x9f]/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );

export function jsonOf(account: Account): string {
  const { runs, size, output, stopReason, unit, earlierRuns, failure, reproduce, confirmed, passes } = account;
  const fields = {
    runs,
    size,
    output,
    stopReason,
    originalSize: originalSize(account),
    unit,
    seconds: Number(account.seconds.toFixed(3)),
    earlierRuns,
    failure,
    reproduce,
    ...(account.blame !== undefined && { blame: account.blame }),
    flaky: account.isFlaky,
    confirmed: confirmed && { shows: confirmed.shows, runs: confirmed.runs },
    otherCrashes: account.otherCrashes,
    passes,
    ...(account.workers && { workers: account.workers }),
    ...account.json,
  };
  return safeJson(fields);
}
