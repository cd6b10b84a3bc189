import { stripVTControlCharacters } from "node:util";
import { byteOf, STRAY_BYTE } from "../text/file-names.js";

/** Controls other than tab and line feed, and the marks that reorder the text around them. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function escapeCode(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
}

/** Text that cannot steer a terminal: each control code is spelled out, as in `\x1b`. */
export const terminalSafe = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, escapeCode)
    .replace(STRAY_BYTE, (stray) => `\\x${byteOf(stray).toString(16)}`);

/** A name that stays on its line. */
export const oneLine = (name: string): string => name.replace(/[\r\n\u2028\u2029]/g, escapeCode);

/** A tool's output as plain text: its colours are dropped, and other control codes are spelled out. */
export const plainOutput = (text: string): string => terminalSafe(stripVTControlCharacters(text));

/** Text that stays text in an HTML element or a quoted attribute. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** A pattern that matches just this text. */
export const inRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A byte that text cannot hold, within single quotes. */
const printedByte = (stray: string): string => `'"$(printf '\\${byteOf(stray).toString(8)}')"'`;

/** One word for a POSIX shell, quoted only where it must be. */
export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''").replace(STRAY_BYTE, printedByte)}'`;

/** A command line to paste into a POSIX shell. */
export const shellLine = (words: readonly string[]): string => words.map(shellQuote).join(" ");

/** A number with its noun: "1 run", "1,200 runs". */
export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;

/** A length of time: "0.4 s", "2 min 5 s", "1 h 12 min". */
export function duration(seconds: number): string {
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

/** The most of one text that a report holds, so that it opens at once. */
export const MOST_CHARACTERS = 2_000_000;

export const clipped = (content: string): string =>
  content.length > MOST_CHARACTERS ? `${content.slice(0, MOST_CHARACTERS)}\n[the rest is left out]` : content;

export const indent = (text: string, margin = "  "): string => text.replace(/^(?=.)/gm, margin);

/** Tells the user something on standard error. */
export function say(text: string): void {
  process.stderr.write(`${terminalSafe(text)}\n`);
}
