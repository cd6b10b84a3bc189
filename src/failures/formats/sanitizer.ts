import { type Format, firstOf, formatOf } from "../format.js";
import { sourcePlace } from "../frames.js";
import { interruptedStack, nativeStack, withoutRuntime } from "../native-frames.js";

export const SANITIZER_REPORT = "sanitizer report";

export const sanitizer: Format = firstOf(
  formatOf(SANITIZER_REPORT, /(?:ERROR|WARNING): (\w+Sanitizer: .*?)(?: on | \(|: |$)/m, (_, rest) => ({
    frames: withoutRuntime(nativeStack(rest)),
  })),
  // UndefinedBehaviorSanitizer prints a stack only if it is asked to, and then before the next report.
  formatOf(
    SANITIZER_REPORT,
    /^(.*?):(\d+(?::\d+)?): (runtime error: .*)/m,
    ([line, file = "", position, message = ""], rest) => ({
      message,
      place: sourcePlace(file, position),
      frames: withoutRuntime(nativeStack(rest.slice(line.length).split("runtime error: ", 1)[0] ?? "")),
    }),
  ),
);

/** What libFuzzer reports itself, in a program that has no sanitizer or where that has nothing to say. */
export const libFuzzer: Format = firstOf(
  formatOf("crash", /ERROR: (libFuzzer: deadly signal)/, (_, rest) => ({ frames: interruptedStack(rest) })),
  formatOf("crash", /ERROR: (libFuzzer: (?:out-of-memory(?= \(malloc)|fuzz target .*))/, (_, rest) => ({
    frames: withoutRuntime(nativeStack(rest)),
  })),
  // Where the time or the memory ran out is chance.
  formatOf("crash", /ERROR: (libFuzzer: (?:timeout|out-of-memory))/),
);
