import { type Format, firstOf, formatOf } from "../format.js";
import { type Frame, sourcePlace } from "../frames.js";
import { nativeStack, withoutRuntime } from "../native-frames.js";

const FORM = "V8 fatal error";

/** The function that failed. Its callers are generated code, or depend on how far the script had been optimised. */
function failingFrame(text: string): Frame[] {
  const frames = nativeStack(text);
  const fatal = frames.findIndex(({ name }) => /^V8_(?:Fatal|Dcheck)$/.test(name));
  return fatal < 0 ? [] : withoutRuntime(frames.slice(fatal + 1, fatal + 2));
}

export const v8: Format = firstOf(
  // An official build leaves the file out, and gives line 0.
  formatOf(FORM, /^# Fatal error in (.*?)(?:, line (\d+))?\n# (.+)/m, ([, file = "", line, message = ""], rest) => {
    const place = sourcePlace(file, line);
    return { message, place, frames: place.label ? [] : failingFrame(rest) };
  }),
  formatOf(FORM, /^# Fatal (.*(?:out of memory|OOM|invalid size).*)/m),
  formatOf(FORM, /^FATAL ERROR: .*?(JavaScript heap out of memory)/m),
  formatOf(FORM, /^FATAL ERROR: (.+)(?=\n(?:-+ Native stack trace -+\n+)? *1: )/m),
);
