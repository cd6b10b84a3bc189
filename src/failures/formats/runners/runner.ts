import type { Frame } from "../../frames.js";

/** What a test runner has said of one test. */
export interface FailedTest {
  /** Its own name. The suites around it are free to go. */
  readonly name: string;
  readonly message: string;
  /** Innermost first. */
  readonly frames?: readonly Frame[];
}

/** Finds the failed tests in one runner's output, in order. */
export type Runner = (text: string) => FailedTest[];

export interface Section {
  /** The first group of the heading's pattern. */
  readonly name: string;
  readonly body: string;
}

/** The text under each heading, up to the next one or to what matches `end`. */
export function sectionsOf(text: string, heading: RegExp, end: RegExp): Section[] {
  const headings = Array.from(text.matchAll(heading));
  return headings.map(({ 0: whole, 1: name = "", index }, at) => ({
    name,
    body: text.slice(index + whole.length, headings[at + 1]?.index).split(end, 1)[0] ?? "",
  }));
}

/** The last part of a test's full name. */
export const leafOf = (name: string, separator: string): string => name.split(separator).at(-1) ?? name;
