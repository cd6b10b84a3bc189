import { type Format, firstOf, formatOf, INTERNAL_ERROR, type Report } from "../format.js";
import { type Frame, framesBy, outside, placeIn, sourcePlace } from "../frames.js";

export const RUST_PANIC = "Rust panic";
const THREAD = String.raw`^thread '.*?'(?: \(\d+\))? `;

const STANDARD_FILE = /\blibrary\/(?:core|std|alloc)\//;
const PANICKING = /^(?:__rustc::)?rust_begin_unwind$|^(?:core|std)::panicking::(?:panic|begin_panic|assert_failed)/;
const PLUMBING =
  /^<?&?(?:core|std|alloc|__rustc|rustc_errors|rustc_middle::util::bug|rustc_middle::ty::context::tls)::|^_*rust_/;

/** Only names count, since the panic has the place. `RUST_BACKTRACE=full` adds addresses and hashes. */
function backtraceIn(text: string): Frame[] {
  const [stack = ""] = /^stack backtrace:\n(?: .*\n?)+/m.exec(text) ?? [];
  const frames = framesBy(/^ +\d+: +(?:0x[\da-f]+ - )?(?<name>.*)(?:\n +at (?<file>.*?)(?::\d+)*$)?/gm, stack).map(
    (frame) => ({ ...frame, name: frame.name.replace(/::h[\da-f]{16}$|\[[\da-f]+\]|::<.*>|\.llvm\.\d+$/g, "") }),
  );
  const callers = outside(frames, ({ name }) => PANICKING.test(name)).filter(({ name }) => !PLUMBING.test(name));
  // Past a frame with no name, the next that has one may be far from the bug.
  const unknown = callers.findIndex(({ name }) => name === "<unknown>");
  return unknown < 0 ? callers : callers.slice(0, unknown);
}

/** A message up to the first value that it dumps, which is full of the input's names and numbers. */
const withoutDump = (message: string): string => message.split(/ ?[{[]|(?<=\w)\((?!\))| = /, 1)[0] || message;

function panicAt(where: string, message: string, rest: string): Partial<Report> {
  const [, file = "", position] = /^(.*?):(\d+(?::\d+)?)$/.exec(where) ?? [];
  const place = sourcePlace(file, position);
  const isGeneric = STANDARD_FILE.test(file);
  const [, more] = /^.*:\n.*((?:\n(?!note: |stack backtrace:).+)*)/.exec(rest) ?? [];
  return {
    message: withoutDump(message),
    whole: message,
    more,
    place,
    frames: backtraceIn(rest),
    isGeneric,
    quotesInput: true,
  };
}

export const rust: Format = firstOf(
  // rustc's `bug!` gives its place and reason first, and then panics in one place for all of them.
  formatOf(
    INTERNAL_ERROR,
    /^error: internal compiler error(?:\[\w+\])?: (?!unexpected panic)(\S+\.rs:\d+:\d+: )?(.*)/m,
    ([, where = "", message = ""]) => ({ message: withoutDump(message), place: placeIn(where), quotesInput: true }),
  ),
  // Up to Rust 1.72 the message comes before the place.
  formatOf(
    RUST_PANIC,
    new RegExp(String.raw`${THREAD}panicked at '(.*?)(?:(?:\n.*){0,40}?\n.*?)??', (.+?:\d+:\d+)$`, "m"),
    ([, message = "", where = ""], rest) => panicAt(where, message, rest),
  ),
  formatOf(
    RUST_PANIC,
    new RegExp(String.raw`${THREAD}panicked at (.*):\n(.*)`, "m"),
    ([, where = "", message = ""], rest) => panicAt(where, message, rest),
  ),
  formatOf(RUST_PANIC, new RegExp(`${THREAD}(has overflowed its stack)`, "m"), () => ({ isGeneric: true })),
);
