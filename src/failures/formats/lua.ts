import { formatOf } from "../format.js";
import { framesBy } from "../frames.js";

const FRAME = /^\t(?<file>[^:\n]+):(?<position>\d+): in (?:\w+ '(?<name>[^'\n]*)')?/gm;

/** The variable that a message names in brackets comes and goes as the input is reduced. */
export const lua = formatOf(
  "uncaught exception",
  /^\S+: (?:[^:\n]+:\d+: )?(.*?)(?: \(\w+ '[^'\n]*'\))?\nstack traceback:$/m,
  (_, rest) => ({ frames: framesBy(FRAME, rest), isException: true, quotesInput: true }),
);
