// pytest and unittest.
import { framesBy } from "../../frames.js";
import { python, withLibraries } from "../python.js";
import { type FailedTest, type Runner, sectionsOf } from "./runner.js";

/** The long style names only the exception after a place, and the short style the function. */
const FRAME = /^(?<file>[^\s:]+\.py):(?<position>\d+):(?: in (?<name>\S+)| \w*)?$/gm;
/** Advice, and counts of what is equal. */
const FILLER = /^\s*(?:Use -v|Omitting \d|\.\.\.Full output|Full diff:)/;
/** How a value came about, in the words of the test's source. */
const ORIGIN = /^\s*\+ +(?:where|and) /;
/** An assertion that shows no values of its own. */
const BARE = /assert (?:not )?(?:False|True|None)$/;

function fromTraceback(name: string, body: string): FailedTest[] {
  const report = python(body);
  return report ? [{ name, message: `${report.message}\n${report.more ?? ""}`, frames: report.frames ?? [] }] : [];
}

function fromPytest(name: string, body: string): FailedTest[] {
  const last = body.split(/^(?:During handling of|The above exception was) .*/m).at(-1) ?? "";
  const said = (last.match(/^E(?: .*)?$/gm) ?? []).map((line) => line.slice(1)).filter((line) => !FILLER.test(line));
  if (said.length === 0) return fromTraceback(name, body);
  const kept = said.filter((line, index) => !ORIGIN.test(line) || BARE.test(said[index - 1] ?? ""));
  // pytest names the class of a failed assertion or not, by the quotes in it.
  const message = kept.join("\n").replace(/^\s*AssertionError: (?=assert )/, "");
  return [{ name, message, frames: withLibraries(framesBy(FRAME, last)).reverse() }];
}

export const pytest: Runner = (text) =>
  sectionsOf(
    text.slice(text.search(/^=+ (?:FAILURES|ERRORS) =+$/m)),
    /^_+ (?!_ )(.+?) _+$/gm,
    /^(?:-+ Captured |=+ )/m,
  ).flatMap(({ name, body }) => fromPytest(name.replace(/^(?:\w+\.)+/, ""), body));

export const unittest: Runner = (text) =>
  sectionsOf(text, /^={70}\n(?:FAIL|ERROR): (\w+) .*\n(?:.*\n)?-{70}$/gm, /^-{70}$/m).flatMap(({ name, body }) =>
    fromTraceback(name, body),
  );
