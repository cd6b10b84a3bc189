import { formatOf } from "../format.js";
import { framesBy } from "../frames.js";

/** Ruby 3.4 opens a name with a plain quote, and earlier ones with a backquote. */
const FRAME = /^(?:\tfrom )?(?<file>[^\s:][^:\n]*):(?<position>\d+):in [`'](?<name>[^'\n]*)'/gm;

/** The class ends the message's first line. It goes first here, since a message may quote the input from any point on. */
export const ruby = formatOf(
  "uncaught exception",
  /^\S[^:\n]*:\d+:in [`'][^'\n]*': (.*) \(([A-Z][\w:]*)\)$/m,
  ([whole, message, name], rest) => ({
    more: rest.slice(whole.length).split(/^\tfrom /m, 1)[0],
    message: `${name}: ${message}`,
    frames: framesBy(FRAME, rest),
    isException: true,
    quotesInput: true,
  }),
);
