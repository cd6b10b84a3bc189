// The failure of a tool that has no known format: its first error, and all else that it says in its own words.

import { type Diagnostic, diagnosticIn, hasErrors, isAside, isError, startsWithPlace } from "./diagnostic.js";
import type { Finding } from "./finding.js";
import { placeIn } from "./frames.js";
import { normalize, withoutMeasures } from "./normalize.js";
import { indentOf, ownWords } from "./own-words.js";
import { type Ownership, toolPlace } from "./ownership.js";
import { kindOf, type Remarks, remarkReader } from "./remarks.js";

/** How a run that failed has ended. A program says why it gives up or aborts. What it printed before a fault is chance. */
export type Death = "exit" | "abort" | "fault";

/** How a tool says that it broke. A static assertion is the input's own. */
const BROKEN = /^[^'"‘`]*\b(?:crash|panic|internal error|(?<!static )assertion|segmentation|bug\b)/i;
/** It may say this of a bad input too. A compiler's "fatal error" is only a missing header. */
const STOPPED = /^[^'"‘`]*\b(?:abort|fatal\b(?! error))/i;

/** What npm, yarn, pnpm and make print around the command that they run. */
const WRAPPER =
  /^\n> .+\n> .+\n$|^npm (?:ERR!|error|warn|WARN|notice)(?: .*)?$|^(?:yarn run v|error Command failed with |info Visit https:\/\/yarnpkg|[^\S\n]*ELIFECYCLE\b|g?make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving)).*/gm;
/** A sum of what was reported, whose wording changes with the count. */
const TALLY =
  /^(?!\S+:\d|\S+\(\d)(?:[^'"‘`\n]*[ \t])?\(?\d+ (?:previous )?(?:error|warning|problem)s?\b(?!.*: \S).*/gim;
/** Work that is under way, or a count of what is done. */
const PROGRESS = /(?:\.\.\.|…)\s*(?:ok|done)?$|^\s*\[ *\d+(?:\/\d+|%)\]|\d%|^\s*\d+ [a-z]/;

/** An error that explains the one before it. */
const CAUSE = /^(?:caused? by|cause|reason|because|inner|original)\b/i;

/** rustc has one heading for all mismatched types, and names them in the margin of its quoted source. */
const TYPE_LABEL = /^ +\|.*\^ (expected .*found .*)/;

/** A step by which a type checker explains its error. The last ones are what tells two such errors apart. */
const STEP = /^\s+[A-Z][a-z]+ [^|]*'[^']*'.*\.$/;

/** A longer message is a dump. */
const MOST_DETAILS = 40;
/** Output with more lines, or more kinds of them, is data and no commentary. */
const MOST_CONTEXT = { lines: 2000, kinds: 200 };

/** The outputs without a pattern's lines, unless these are all that there is. */
function without(pattern: RegExp, outputs: readonly string[]): readonly string[] {
  const rest = outputs.map((text) => text.replace(pattern, ""));
  return rest.some((text) => text.trim() !== "") ? rest : outputs;
}

/** For a tool that uses none of an error's words: the last thing that it says, or else its first warning. */
function lastWords(
  streams: readonly (readonly string[])[],
  death: Death,
  names: readonly string[],
): Diagnostic | undefined {
  const lasts = streams.map((all) => {
    const lines = withoutBlocks(all, (line) => isAside(line) || /\bwarning/i.test(line));
    // Indented lines at the end, with their heading, are a stack or other detail of the words before them.
    const start = lines.findLastIndex((each) => !/^\s/.test(each));
    const hasHeading = start > 0 && start < lines.length - 1 && lines[start]?.endsWith(":");
    return lines.at(hasHeading ? start - 1 : start);
  });
  const said = lasts.find(Boolean) ?? (death === "exit" ? streams.flat()[0] : undefined);
  if (said === undefined) return undefined;
  const stream = streams.findIndex((lines) => lines.includes(said));
  return { stream, index: streams[stream]?.lastIndexOf(said) ?? 0, said, line: normalize(said, names) };
}

/** The lines less each that passes the test, with those that are indented under it. */
function withoutBlocks(lines: readonly string[], isHeading: (line: string) => boolean): string[] {
  let margin = Number.POSITIVE_INFINITY;
  return lines.filter((line) => {
    if (indentOf(line) > margin) return false;
    margin = isHeading(line) ? indentOf(line) : Number.POSITIVE_INFINITY;
    return margin === Number.POSITIVE_INFINITY;
  });
}

function remarksOn(
  { stream, index, said }: Diagnostic,
  streams: readonly string[][],
  ownership: Ownership,
): Remarks & { readonly steps?: readonly string[] } {
  const lines = streams[stream] ?? [];
  const [heading = "", ...after] = lines.slice(index);
  const isAtInput = (line: string): boolean => startsWithPlace(line, ownership);
  const isApart = (line: string): boolean => isAside(line) || isAtInput(line);
  const isNext = (line: string, at: number): boolean =>
    isApart(line) || (isError(line) && !CAUSE.test(line) && !(at === 0 && heading.endsWith(":")));
  // A compiler's error is whole in itself, with what is indented under it. The rest is of other places in the input.
  const isCompilers = said !== heading || isAtInput(heading) || /^ *--> /.test(after[0] ?? "");
  const end = after.findIndex((line, at) => indentOf(line) <= indentOf(heading) && (isCompilers || isNext(line, at)));
  const message = withoutBlocks(after.slice(0, end < 0 ? undefined : end), isAside).slice(0, MOST_DETAILS);
  const read = remarkReader(ownership);
  if (isCompilers) {
    const steps = message.filter((line) => STEP.test(line));
    const details = read(message.filter((line) => !steps.includes(line)));
    return { details, steps: steps.map((line) => normalize(line, ownership.names)) };
  }

  const before = withoutBlocks(lines.slice(0, index), isAside);
  const elsewhere = [...(end < 0 ? [] : after.slice(end)), ...streams.filter((each) => each !== lines).flat()];
  const others = [...before, ...withoutBlocks(elsewhere, isApart)];
  const routine = read(others.slice(-MOST_CONTEXT.lines));
  // A tool that goes on after an error says again what it said before.
  const kinds = new Set(routine.map(kindOf));
  const told = read(message.filter((line) => !PROGRESS.test(line))).filter((remark) => !kinds.has(kindOf(remark)));
  // The reason may come before the words that were taken for the error, which then only sum it up.
  const reason = before.filter((line) => isError(line, "likely") && !PROGRESS.test(line)).slice(0, 1);
  const context = [...routine, ...read(message.filter((line) => PROGRESS.test(line)))];
  const isData = others.length > MOST_CONTEXT.lines || context.length > MOST_CONTEXT.kinds;
  return { details: [...read(reason), ...told], ...(!isData && { context }) };
}

function typesIn({ stream, index }: Diagnostic, streams: readonly string[][], names: readonly string[]): string[] {
  const after = streams[stream]?.slice(index + 1, index + MOST_DETAILS) ?? [];
  const label = after.find((line) => TYPE_LABEL.test(line) || /^[a-z]/.test(line));
  return (TYPE_LABEL.exec(label ?? "")?.slice(1) ?? []).map((types) => normalize(types, names));
}

export function plainFinding(outputs: readonly string[], death: Death, ownership: Ownership): Finding {
  const died = death !== "exit";
  const heard = without(TALLY, without(WRAPPER, (died ? outputs.slice(0, 1) : outputs).map(ownWords)));
  const streams = heard.map((text) => text.split("\n").filter((line) => /[^\s|~^]/.test(line)));
  const diagnostic = diagnosticIn(streams, ownership.names);
  const first = diagnostic ?? (death === "fault" ? undefined : lastWords(streams, death, ownership.names));
  const line = withoutMeasures(first?.line ?? "");
  const isBroken = died || BROKEN.test(line);
  const isCrash = isBroken || STOPPED.test(line);
  const place = death === "fault" ? [] : toolPlace(placeIn(first?.said ?? ""), ownership);
  const {
    details = [],
    context = [],
    steps = [],
  } = first && death !== "fault" ? remarksOn(first, streams, ownership) : {};
  return {
    form: isCrash ? "crash" : line ? "diagnostic" : "failure",
    lines: line ? [line, ...steps, ...(diagnostic ? typesIn(diagnostic, streams, ownership.names) : []), ...place] : [],
    isCrash,
    ...(details.length > 0 && { details }),
    ...(context.length > 0 && { context }),
    ...(isCrash && !isBroken && { mayBeMeant: true }),
    ...((died ? place.length === 0 : line === "") && { isBare: true }),
    ...(died && hasErrors(outputs[0] ?? "") && { followsErrors: true }),
  };
}
