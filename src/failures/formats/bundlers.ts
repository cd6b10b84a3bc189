// esbuild, rollup, vite and webpack. Each wraps every error alike, so the wrapper and its stack identify nothing.
import { type Format, firstOf, formatOf, type Report } from "../format.js";
import { framesBy } from "../frames.js";
import { belowPanic } from "./go.js";
import { javascript } from "./javascript.js";

const FORM = "build error";

/** What leads up to an error: a sum, a place, or the name of the plugin or loader that failed. */
const LEAD =
  /^(?:.*(?:Build|Transform) failed with \d+ errors?:|\[plugin [^\]]*\](?: \S+)?|Module \w+(?: failed)? \(from .*\):|\S+ \d+:[\d-]+|\[tsl\] ERROR in .*)$/;
/** The place, as esbuild and rollup put it before a message and webpack after it. */
const PLACE = /^(?:\S+:\d+:\d+: )?(?:ERROR|error): |(?<=^|: )\S+ \(\d+:\d+\): | \(\d+:\d+\)$/g;
/** Quoted source, a stack, advice, or the many lines in which webpack tries to resolve a path. */
const MESSAGE_END =
  /^(?:$|at |file: |https?:|@ |>? *\d+ ?[:|│]|[╭╵]|resolve '|File was |You may need |\S+(?: \(\d+:\d+\))?$|\S+:\d+:\d+: )/;

/** The first error in a text. A plugin's or a loader's own exception has a stack that tells. */
function firstError(text: string): Partial<Report> {
  const all = text.split("\n").map((line) => line.trimEnd());
  const lines = all.slice(all.findIndex((line) => line !== "" && !LEAD.test(line.trim())));
  const [first = "", ...rest] = lines.map((line) => line.trim());
  const thrown = javascript([first, ...lines.slice(1)].join("\n"));
  if (thrown?.index === 0 && !/Rollup|Module not found/.test(first)) return { ...thrown, index: 0 };
  const end = rest.findIndex((line) => MESSAGE_END.test(line));
  const more = rest.slice(0, end < 0 ? undefined : end).join("\n");
  return { message: first.replace(PLACE, ""), more, isException: true };
}

const GO_FRAME = /^ +(?<name>\S+) \((?<file>\S+):(?<position>\d+)\)$/gm;

/** esbuild recovers from a panic, and prints it as an error with a stack of its own layout. */
const esbuildPanic = formatOf(
  "Go panic",
  /(?:\[ERROR\]|ERROR:|error:) (panic: .*?)(?: \(while \w+ ".*"\))?$/m,
  (_, rest) => ({
    frames: belowPanic(framesBy(GO_FRAME, /(?:^ +\S+ \(\S+\.go:\d+\)\n)+/m.exec(rest)?.[0] ?? "")),
    quotesInput: true,
  }),
);

const after = (heading: RegExp): Format =>
  formatOf(FORM, heading, ([whole], rest) => firstError(rest.slice(whole.length)));

const webpackError = after(/^ERROR(?:\[\w+\])? in .*\n/m);

/** Other tools head an error so too, but do not end as webpack does. */
const webpack: Format = (text) => (/ compiled with \d+ error/.test(text) ? webpackError(text) : undefined);

export const bundlers: Format = firstOf(
  esbuildPanic,
  after(/^error during build:\n/m),
  after(/^[✘X] \[ERROR\] /m),
  after(/\b(?:Build|Transform) failed with \d+ errors?:\n/),
  after(/^\[!\] (?:\(plugin [^)]*\) )?(?=RollupError: )/m),
  webpack,
);
