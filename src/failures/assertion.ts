// An assertion in the user's own code. Its expected and actual values are the failure, so its numbers stay.
import { withoutPlaces } from "./normalize.js";

const ASSERTION = /^(?:\w*Error: )?(?:AssertionError\b|assert(?:ion)?\b|expect\b|Failed: )/;
/** The legend of a diff, its hunks' places, and its pointers into a line. */
const LEGEND = /^(?:[-+] (?:Expected|Received|actual|expected)\b|@@ |\? |\.\.\.)/;
const CHANGED = /^[-+]/;
/** More lines are a dump, whose start tells it from others. */
const MOST_LINES = 20;

export const isAssertion = (message: string): boolean => ASSERTION.test(message);

/** The lines that must stay. Of a diff those are the ones that differ, so that what is equal on both sides can go. */
export function assertionLines(message: string, names: readonly string[]): string[] {
  const lines = message.split("\n").map((line) => withoutPlaces(line, names));
  const diffAt = lines.findIndex((line, index) => index > 0 && LEGEND.test(line));
  return lines
    .filter(
      (line, index) => line !== "" && (diffAt < 0 || index < diffAt || (CHANGED.test(line) && !LEGEND.test(line))),
    )
    .map((line) => line.replace(/,$/, ""))
    .slice(0, MOST_LINES);
}
