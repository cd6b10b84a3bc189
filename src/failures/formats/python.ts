import { type Format, firstOf, formatOf } from "../format.js";
import { type Frame, sourcePlace } from "../frames.js";

const FRAME = /^ +File "(.*)", line (\d+)(?:,? in (.*))?(?:(?:\n {4}.*)*\n +\[Previous line repeated (\d+))?/gm;
const STANDARD_FILE = /\/lib\/python[\d.]+\/(?!\w+-packages\/)|^<frozen /;
/** Enough to make a function the one that recurs most. */
const MOST_REPEATS = 1000;

/** In the order printed, with the frames that a recursion's traceback only counts. */
const framesIn = (text: string): Frame[] =>
  Array.from(text.matchAll(FRAME)).flatMap(([, file = "", line, name = "", repeats = "0"]) =>
    Array<Frame>(1 + Math.min(Number(repeats), MOST_REPEATS)).fill({
      name,
      ...sourcePlace(file, line),
      isLibrary: STANDARD_FILE.test(file),
    }),
  );

export const python: Format = firstOf(
  formatOf("Python fatal error", /^Fatal Python error: (.*)/m, (_, rest) => ({
    frames: framesIn(/^(?:Current thread|Stack).*\n(?: .*\n?)+/m.exec(rest)?.[0] ?? ""),
    isGeneric: true,
  })),
  // Of a chain of exceptions, the last is the one that nothing caught. Cython has a heading of its own.
  formatOf(
    "Python traceback",
    /^(?:Traceback \(most recent call last\)|Compiler crash traceback from this point on):\n(?![\s\S]*?^Traceback \()(?: .*\n)+(.+)/m,
    ([traceback]) => ({ frames: framesIn(traceback).reverse(), isException: true, quotesInput: true }),
  ),
);
