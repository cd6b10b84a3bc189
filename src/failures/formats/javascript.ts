import { type Format, firstOf, formatOf } from "../format.js";
import { type Frame, framesBy } from "../frames.js";
import { stacksIn } from "../thrown.js";

const FORM = "uncaught exception";

/** What a logger puts before each line of an error that the tool has caught, as prettier does, and TAP before any output. */
const LOG_PREFIX = /^(?:\[(?:error|ERROR)\]|npm (?:ERR!|error)(?: stack)?|#(?= )) ?/gm;
const FRAME_LINE = /^[ \t]+at \S/;
const FRAME =
  /^[ \t]+at (?:async )?(?:(?<name>[^(\n]*?) ?\()?(?<file>.*?)(?::(?<position>\d+(?::\d+)?))?\)?(?: \{|,)?$/gm;
/** The error's class, perhaps after a file's name or other words. terser puts "ERROR" in its place. */
const HEADING =
  /^(?:Uncaught )?([\w.$]*(?:Error|Exception)\b.*)|^ ?\S.*?[:\])] ([\w$]*(?:Error|Exception)\b(?::.*|$))|^(ERROR: .*)/;
/** Frames of the engine's own, or of its library. */
const BUILT_IN = /^(?:node:|<anonymous>$|native$|index \d+$)/;

const outsideEngine = (frames: readonly Frame[]): Frame[] => frames.filter(({ file }) => !BUILT_IN.test(file));

/** The frames of the first stack in a text. */
export const javascriptFrames = (text: string): Frame[] =>
  outsideEngine(framesBy(FRAME, /(?:^[ \t]+at \S.*\n?)+/m.exec(text)?.[0] ?? ""));

const withStack: Format = (output) => {
  const text = output.replace(LOG_PREFIX, "");
  const [thrown] = stacksIn(text, FRAME_LINE, HEADING);
  if (!thrown) return undefined;
  const frames = framesBy(FRAME, thrown.stack);
  return {
    form: FORM,
    index: output.indexOf(thrown.heading),
    message: thrown.message,
    more: thrown.more,
    cause: /^ +\[cause\]:? (.+)/m.exec(text.slice(thrown.index))?.[1],
    frames: outsideEngine(frames),
    // What stands before the name depends on the receiver.
    builtIn: frames[0]?.file === "<anonymous>" ? frames[0].name.split(".").at(-1) : undefined,
    isException: true,
    isRejection: /^Parse error at /m.test(text.slice(0, thrown.index)),
    quotesInput: true,
  };
};

export const javascript: Format = firstOf(
  withStack,
  // Node prints a thrown value that is not an Error with no stack.
  formatOf(FORM, /^ *\^+\n+((?:.+\n){1,12}?)(?:\(Use .*\n)?\nNode\.js v/m, () => ({ isException: true })),
);
