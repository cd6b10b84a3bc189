import { type Format, firstOf, formatOf, type Report } from "../format.js";
import { interruptedStack } from "../native-frames.js";

/** The runtime aborts and prints no stack, though a handler of the program's may. */
const withAnyStack = (_: unknown, rest: string): Partial<Report> => ({
  frames: interruptedStack(rest),
  isGeneric: true,
});

/** The last words of the C and C++ libraries. */
export const cRuntime: Format = firstOf(
  formatOf("uncaught exception", /^(terminate called .*)(?:\n +(what\(\):.*))?/m, withAnyStack),
  formatOf("uncaught exception", /^libc\+\+abi(?:\.dylib)?: (terminating .*)/m, withAnyStack),
  formatOf(
    "heap corruption",
    /^(?:(?:free|malloc|realloc|munmap_chunk)\(\): .*|double free .*|\*\*\* .* \*\*\*)/m,
    withAnyStack,
  ),
);
