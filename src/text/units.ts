import type { Encoding } from "./source.js";
import type { Span } from "./spans.js";

/** The ways to cut text without a grammar. */
export const UNITS = ["lines", "chars", "bytes"] as const;
export type Unit = (typeof UNITS)[number] | "tokens";

export const isUnit = (name: string | undefined): name is (typeof UNITS)[number] => UNITS.some((unit) => unit === name);

const UTF8_CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|./gs;

function patternOf(unit: Unit, encoding: Encoding): RegExp {
  if (unit === "lines") return /[^\n]*\n|[^\n]+/g;
  if (unit === "tokens") return /[\w$\x80-\uffff]+|[ \t\r\n]+|./gs;
  if (unit === "bytes") return /./gs;
  return encoding === "bytes" ? new RegExp(UTF8_CHARACTER) : /./gsu;
}

/**
 * Cuts a span of `text` into units, which cover it without gaps. Neighbours are joined until each piece has at least
 * `atLeast` units of text, so that a huge span can be cut coarsely.
 */
export function unitsOf(
  text: string,
  unit: Unit,
  encoding: Encoding,
  within: Span = { start: 0, end: text.length },
  atLeast = 1,
): Span[] {
  const pattern = patternOf(unit, encoding);
  const part = text.slice(within.start, within.end);
  const pieces: Span[] = [];
  for (let start = 0; start < part.length; start = pattern.lastIndex) {
    pattern.lastIndex = Math.min(start + atLeast, part.length) - 1;
    pattern.exec(part);
    pieces.push({ start: within.start + start, end: within.start + pattern.lastIndex });
  }
  return pieces;
}
