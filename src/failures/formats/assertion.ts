import { type Format, firstOf, formatOf } from "../format.js";
import { placeIn } from "../frames.js";

export const FAILED_ASSERTION = "failed assertion";

export const assertion: Format = firstOf(
  // glibc's `assert`: the program, the place, the function and the condition.
  formatOf(
    FAILED_ASSERTION,
    /^(.*?)(?:: ([^:\n]*(?:::[^:\n]*)*): )?(Assertion [`'‘].*['’] failed)/m,
    ([, before = "", ...parts]) => ({ message: parts.filter(Boolean).join(": "), place: placeIn(before) }),
  ),
  // The engines' own macros. Node gives the place on the line above.
  formatOf(
    FAILED_ASSERTION,
    /^(?: *# .* at \S+:\d+\n)?(?!\w*Error).*?\b((?:Assertion fail(?:ed|ure)|ASSERTION FAILED|D?CHECK failed|Check failed|Hit MOZ_CRASH)[:(].*)/m,
    ([lines]) => ({ place: placeIn(lines), isCommonWording: true }),
  ),
);
