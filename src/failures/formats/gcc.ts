import { type Format, firstOf, formatOf, INTERNAL_ERROR, type Report } from "../format.js";
import { codePlace, type Frame, outside, placeIn, sourcePlace } from "../frames.js";
import { functionName, pageOffset, withoutRuntime } from "../native-frames.js";
import { beforeQuotes } from "../normalize.js";

/** From gcc 14 on, a backtrace starts in the code that prints it. */
const REPORTING = /^(?:crash_signal|internal_error\w*|diagnostic_impl|diagnostics?(?:_|::)context::diagnostic_impl)$/;

/** Shared libraries lie at the top of the address space. */
const IN_LIBRARY = /^0x(?:7[\da-f]|ff)[\da-f]{10}$/;

function frameOf([, address = "", words = "", file = "", line]: RegExpMatchArray): Frame {
  const name = functionName(words);
  if (name !== "") return { name, ...sourcePlace(file, line) };
  return { name, ...codePlace(IN_LIBRARY.test(address) ? "libc.so" : "gcc", pageOffset(address)) };
}

/** The frames below the signal's handler. A stripped gcc has `???` for them, or only those of the C library. */
function backtraceIn(text: string): Frame[] {
  const frames = Array.from(text.matchAll(/^(0x[\da-f]+) (.+)(?:\n\s+(.*):(\d+))?/gm), frameOf);
  // The C library calls the handler, so its first frame after a run of nameless ones marks the fault.
  const first = frames.findIndex(({ name, file }) => name !== "" || file === "libc.so");
  const start = frames[first]?.file === "libc.so" && frames.slice(first).some(({ file }) => file === "gcc") ? first : 0;
  return withoutRuntime(outside(frames.slice(start), ({ name }) => REPORTING.test(name)));
}

const fault = formatOf(
  INTERNAL_ERROR,
  /internal compiler error: (?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception).*/,
  (_, rest) => ({ frames: backtraceIn(rest), isGeneric: true }),
);

const verifier = formatOf(INTERNAL_ERROR, /internal compiler error: ['‘]?verify_\w+['’]? failed/);

const passIn = (text: string): string | undefined => /^during \w+ pass: .*/m.exec(text)?.[0];

/** These messages say little. The pass says more, and so does the error with which a verifier explains itself. */
function withPass(text: string): Report | undefined {
  const faulted = fault(text);
  const report = faulted ?? verifier(text);
  if (!report || report.frames?.length) return report;
  const reason = faulted ? undefined : /(?<=: )error: .*/.exec(text.slice(0, report.index));
  const message = [report.message, passIn(text), reason?.[0]].filter(Boolean).join(", ");
  return { ...report, message, index: reason?.index ?? report.index };
}

/** A release build prints this in place of any internal error that follows an ordinary one. */
const bailOut = formatOf(INTERNAL_ERROR, /confused by earlier errors, bailing out$/m, () => ({ isGeneric: true }));

/** Only the errors tell two such crashes apart: the first and the last count, up to where they quote the input. */
function withEarlierErrors(text: string): Report | undefined {
  const report = bailOut(text);
  if (!report) return undefined;
  const errors = text.slice(0, report.index).match(/(?<=: )(?:error|sorry, unimplemented): .*/g) ?? [];
  const kinds = new Set([...errors.slice(0, 1), ...errors.slice(-1)].map((error) => beforeQuotes(error).trim()));
  return { ...report, message: [report.message, ...kinds].join(", after ") };
}

/** gcc, and the compilers that word their errors as it does. */
export const gcc: Format = firstOf(
  withPass,
  formatOf(INTERNAL_ERROR, /(?:internal )?compiler error: (?!.*(?:earlier|too many) errors).*/i, ([message]) => ({
    place: placeIn(message),
    isCommonWording: true,
  })),
  withEarlierErrors,
);
