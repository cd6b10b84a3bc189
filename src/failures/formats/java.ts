import type { Format } from "../format.js";
import { framesBy } from "../frames.js";
import { stacksIn } from "../thrown.js";

const FRAME = /^\tat (?:[\w.@-]*\/+)?(?<name>[^(\n]*)\((?<file>[^:)\n]*)(?::(?<position>\d+))?\)/gm;
const HEADING = /^(?:Exception in thread ".*?" |Caused by: )(.*)|^((?:\w+\.)*[\w$]*(?:Error|Exception)\b.*)/;
const STANDARD_NAME = /^(?:java|jdk\.internal|sun)\./;

/** A Java exception, or the last of its causes. */
export const java: Format = (text) => {
  const [first, ...later] = stacksIn(text, /^\tat [^\s(]+\(.*\)/, HEADING);
  if (!first) return undefined;
  const { message, more, stack } = later.findLast(({ heading }) => heading.startsWith("Caused by: ")) ?? first;
  const frames = framesBy(FRAME, stack).map((frame) => ({ ...frame, isLibrary: STANDARD_NAME.test(frame.name) }));
  return {
    form: "uncaught exception",
    index: first.index,
    message,
    more,
    frames,
    isException: true,
    quotesInput: true,
  };
};
