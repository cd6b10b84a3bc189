import { type Format, firstOf, formatOf } from "../format.js";
import { type Frame, sourcePlace } from "../frames.js";

const FORM = "Python traceback";
/** Nothing marks the end of a message. It is taken to reach to a blank line, or to what a wrapper says next. */
const MESSAGE = /^(?:\n(?!npm |g?make\b|Exception ignored|sys:\d).+)*/;
const FRAME = /^ +File "(.*)", line (\d+)(?:,? in (.*))?(?:(?:\n {4}.*)*\n +\[Previous line repeated (\d+))?/gm;
const STANDARD_FILE = /\/lib\/python[\d.]+\/(?!\w+-packages\/)|^<frozen /;
/** Enough to make a function the one that recurs most. */
const MOST_REPEATS = 1000;

export const withLibraries = (frames: readonly Frame[]): Frame[] =>
  frames.map((frame) => ({ ...frame, isLibrary: STANDARD_FILE.test(frame.file) }));

/** In the order printed, with the frames that a recursion's traceback only counts. */
const framesIn = (text: string): Frame[] =>
  withLibraries(
    Array.from(text.matchAll(FRAME)).flatMap(([, file = "", line, name = "", repeats = "0"]) =>
      Array<Frame>(1 + Math.min(Number(repeats), MOST_REPEATS)).fill({ name, ...sourcePlace(file, line) }),
    ),
  );

/** Of a chain of exceptions, the last is the one that nothing caught. Cython has a heading of its own. */
const traceback = formatOf(
  FORM,
  /^(?:Traceback \(most recent call last\)|Compiler crash traceback from this point on):\n(?![\s\S]*?^Traceback \()(?: .*\n)+(.+)/m,
  ([whole], rest) => ({
    frames: framesIn(whole).reverse(),
    more: MESSAGE.exec(rest.slice(whole.length))?.[0],
    isException: true,
    quotesInput: true,
  }),
);

/** The first exception in the last group, which may lie in further groups. The others are free to go. */
const group: Format = (text) => {
  const index = [...text.matchAll(/^ {2}(?:\+ Exception Group Traceback |\| \w*Group: )/gm)].at(-1)?.index ?? -1;
  if (index < 0 || /^Traceback \(/m.test(text.slice(index))) return undefined;
  const [, member] = /^ +\+-\+-+ 1 -+\n((?: +\|.*\n)+)(?! +\+-\+)(?= +\+)/m.exec(text.slice(index)) ?? [];
  if (member === undefined) return undefined;
  const lines = member.replace(/^ +\| ?/gm, "");
  // An exception that was never raised has no traceback.
  const report = traceback(lines) ?? { form: FORM, message: lines.split("\n", 1)[0] ?? "", isException: true };
  return { ...report, index };
};

export const python: Format = firstOf(
  formatOf("Python fatal error", /^Fatal Python error: (.*)/m, (_, rest) => ({
    frames: framesIn(/^(?:Current thread|Stack).*\n(?: .*\n?)+/m.exec(rest)?.[0] ?? ""),
    isGeneric: true,
  })),
  group,
  traceback,
);
