/** Source code that a tool quotes: in a margin, or over a caret. It may hold any words. */
const QUOTED_SOURCE = /^>? *(?:\d+ ?[|│]|\+\+\+ \|).*\n|^.*\n(?=[ \t~-]*\^[ \t~^]*$)|^\d+ .*\n(?= +~+$)/gm;

/** Very long lines are data, and would make the patterns slow. Their ends stay, since a place often stands last. */
const KEPT = { start: 700, end: 300 };

const shortened = (line: string): string =>
  line.length > KEPT.start + KEPT.end ? line.slice(0, KEPT.start) + line.slice(-KEPT.end) : line;

export const shortLines = (text: string): string => text.split("\n").map(shortened).join("\n");

/** What a tool says in its own words. */
export const ownWords = (text: string): string => shortLines(text).replace(QUOTED_SOURCE, "");

export const indentOf = (line: string): number => line.search(/\S|$/);
