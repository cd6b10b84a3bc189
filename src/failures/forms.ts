// The usual forms in which tools report a failure, and what identifies the failure in each.
import { mentionsInput, normalize } from "./normalize.js";

export interface Finding {
  readonly form: string;
  /** Normalised: the message, and then the top frames. */
  readonly lines: readonly string[];
  /** The tool broke, as against turning its input down or passing on the input's own exception. */
  readonly isCrash: boolean;
}

interface Frame {
  readonly name: string;
  readonly place: string;
}

interface Form {
  readonly name: string;
  /** Finds the report. Its groups, or else all of it, are the message. */
  readonly pattern: RegExp;
  /** The stack, innermost first, from the text that starts at the report. */
  readonly frames?: (report: string) => readonly Frame[];
  /** A form that a faulty input provokes too. It is the tool's crash only if the top frame is the tool's. */
  readonly isException?: boolean;
}

/** More frames would tie the failure to one path through the tool, and keep input that only takes that path. */
const TOP_FRAMES = 2;

/** The top of a stack that has overflowed is a matter of chance. */
const OVERFLOW = /stack[- ]overflow|call stack size|recursion depth|too much recursion|StackOverflow/i;

/** Frames that report a failure, and are the same for every one. */
const PLUMBING =
  /^(?:_*(?:interceptor|asan|msan|tsan|ubsan|sanitizer|libc|GI|assert|pthread_kill|restore_rt)|(?:raise|abort|gsignal|crash_signal|panic|_start|SignalHandler|CrashRecoverySignalHandler)$|runtime\.|llvm::(?:sys::|CrashRecovery))/;

const framesBy =
  (pattern: RegExp) =>
  (report: string): Frame[] =>
    Array.from(report.matchAll(pattern), ({ groups }) => ({ name: groups?.name ?? "", place: groups?.place ?? "" }));

const namedFrames = framesBy(/^ *#\d+ (?:0x[\da-f]+ )?(?:in )?(?<name>(?!0x)[^\s(/][^\s(]*)(?<place>.*)/gm);

/** The first stack of a report. In a stripped program, a frame's offset in its file stands for its name. */
function nativeFrames(report: string): Frame[] {
  const [stack = ""] = /(?:^ *#\d+ .*\n?)+/m.exec(report) ?? [];
  const named = namedFrames(stack).filter(({ name }) => !PLUMBING.test(name));
  const offsets = Array.from(stack.matchAll(/\/(?!lib(?:c|\wsan)\.)([^/\s]+)\+0x([\da-f]+)\)/g));
  return named.length > 0 ? named : offsets.map(([, file, offset]) => ({ name: `${file}_${offset}`, place: "" }));
}

const rustFrames = (report: string): Frame[] =>
  framesBy(/^ +\d+: (?<name>\S.*)(?<place>\n +at .*)?/gm)(report).filter(
    ({ name }) => !/^<?(?:core|std|alloc|__rustc)::|^rust_|^0x|^<.* as core::/.test(name),
  );
const gccFrames = framesBy(/^0x[\da-f]+ (?<name>[^\s(]+)/gm);
const goFrames = framesBy(/^(?<name>\S+)\(.*\)\n\t(?<place>.*)/gm);
const pythonFrames = framesBy(/^ +File "(?<place>.*)", line \d+(?:,? in (?<name>.*))?/gm);
const scriptFrames = (report: string): Frame[] =>
  framesBy(/^[ \t]+at (?:async )?(?:(?<name>[^(\n]*?) ?\()?(?<place>.*)/gm)(report).filter(
    ({ place }) => !/^node:|^<anonymous>\)/.test(place),
  );

/** In order: where several match, as when an assertion ends in a stack dump, the earlier one says more. */
const FORMS: readonly Form[] = [
  // `coppice watch` names the rule by its place. The message before that may quote any part of the input.
  { name: "broken rule", pattern: /^ {2}(breaks the rule at ".*")$/m },
  {
    name: "internal compiler error",
    pattern: /(internal compiler error: (?:Segmentation fault|Aborted|Bus error|Illegal instruction).*)/,
    frames: gccFrames,
  },
  // After a fault, pcc names only the line that it had reached, which may lie in any header.
  { name: "internal compiler error", pattern: /^((?:major )?internal compiler error): .*, line \d+$/m },
  { name: "internal compiler error", pattern: /((?:internal )?compiler error: (?!.*(?:earlier|too many) errors).*)/i },
  { name: "V8 fatal error", pattern: /^# Fatal (?:error in.*\n# (.+)|(.*(?:out of memory|OOM|invalid size).*))/m },
  { name: "V8 fatal error", pattern: /^FATAL ERROR: .*?(JavaScript heap out of memory)|^FATAL ERROR: (.+)/m },
  { name: "failed assertion", pattern: /(?:: ([^:\n]*(?:::[^:\n]*)*): )?(Assertion [`'‘].*['’] failed)/ },
  {
    name: "failed assertion",
    pattern:
      /^(?!\w*Error).*?\b((?:Assertion fail(?:ed|ure)|ASSERTION FAILED|D?CHECK failed|Check failed|Hit MOZ_CRASH)[:(].*)/m,
  },
  { name: "failed assertion", pattern: /^(?:(.*)\n)?(UNREACHABLE executed.*)/m },
  {
    name: "sanitizer report",
    pattern: /(?:ERROR|WARNING): (\w+Sanitizer: .*?)(?: on | \(|: |$)/m,
    frames: nativeFrames,
  },
  { name: "sanitizer report", pattern: /:\d+: (runtime error: .*)/ },
  // LLVM's verifier gives its reason, then the faulty code, and then the same last words for every fault.
  { name: "internal compiler error", pattern: /^([A-Z].*!)\n(?:.*\n){0,20}?.*(Broken (?:module|function) found)/m },
  { name: "internal compiler error", pattern: /(?:fatal error: error in backend|LLVM ERROR): (.*)/ },
  { name: "internal compiler error", pattern: /^(Stack dump):$/m, frames: nativeFrames },
  {
    name: "Rust panic",
    pattern: /^thread '.*?'(?: \(\d+\))? (panicked at .*:\n.*|panicked at .*|has overflowed .*)/m,
    frames: rustFrames,
  },
  { name: "Go panic", pattern: /^((?:panic|fatal error): .*)(?=[\s\S]*^goroutine \d+)/m, frames: goFrames },
  { name: "uncaught exception", pattern: /^(terminate called .*)(?:\n +(what\(\):.*))?/m },
  {
    name: "heap corruption",
    pattern: /^((?:free|malloc|realloc|munmap_chunk)\(\): .*|double free .*|\*\*\* .* \*\*\*)/m,
  },
  { name: "Python fatal error", pattern: /^Fatal Python error: (.*)/m, frames: pythonFrames },
  {
    name: "Python traceback",
    // Of a chain of exceptions, the last is the one that nothing caught.
    pattern: /^Traceback \(most recent call last\):\n(?![\s\S]*^Traceback \()(?: .*\n)+(.+)/m,
    frames: (report) => pythonFrames(report).reverse(),
    isException: true,
  },
  {
    name: "uncaught exception",
    pattern:
      /^(?:Uncaught |Exception in thread ".*?" )?((?:[\w.$]*(?:Error|Exception))\b.*)(?=(?:\n.*){0,40}?\n[ \t]+at )/m,
    frames: scriptFrames,
    isException: true,
  },
  // Node prints a thrown value that is not an Error with no stack.
  { name: "uncaught exception", pattern: /^ *\^+\n+((?:.+\n){1,12}?)(?:\(Use .*\n)?\nNode\.js v/m, isException: true },
];

/** Source code that a tool quotes: in gcc's margin, or over a caret. It may hold any words. */
const QUOTED_SOURCE = /^ *\d+ \|.*\n|^.*\n(?=[ \t~]*\^[ \t~^]*$)/gm;

/** What the tool says in its own words. Very long lines are data, and would make the patterns slow. */
const ownWords = (text: string): string => text.replace(/^(.{1000}).+/gm, "$1").replace(QUOTED_SOURCE, "");

/** The report of a crash or an exception in a tool's output, if there is one. `names` are the inputs' paths. */
export function crashIn(output: string, names: readonly string[]): Finding | undefined {
  const text = ownWords(output);
  for (const { name: form, pattern, frames, isException } of FORMS) {
    const found = pattern.exec(text);
    if (!found) continue;
    const message = found.slice(1).filter(Boolean).join(": ");
    const stack = (frames?.(text.slice(found.index)) ?? []).filter(({ name }) => !PLUMBING.test(name));
    // The input's own functions come and go as it is reduced.
    const inputAt = stack.findIndex(({ place }) => mentionsInput(place, names));
    const ofTool = inputAt < 0 ? stack : stack.slice(0, inputAt);
    const top = OVERFLOW.test(message) ? [] : [...new Set(ofTool.map(({ name }) => name).filter(Boolean))];
    return {
      form,
      lines: [message, ...top.slice(0, TOP_FRAMES).map((name) => `in ${name}`)].map((line) => normalize(line, names)),
      isCrash: !isException || (ofTool.length > 0 && !/Syntax|Pars(?:e|ing)/.test(message)),
    };
  }
  return undefined;
}

/** Surest first. */
const DIAGNOSTICS = [
  /(?:\berror|Error|ERROR|Exception|\bfatal|FATAL|\bpanic)\b(?: ?\[?\w*\d\]?)?[:\]]|undefined reference/,
  /\b(?:error|fatal|fail(?:ed|ure|s)?|assert(?:ion)?|abort(?:ed)?|crash(?:ed)?|panic|exception|bug|invalid|unexpected|cannot|segmentation)\b/i,
];

/** Warnings, and the lines around a message. */
const ASIDE = /\b(?:warning|note):|^ +\||: In function |^In file included /i;

/** Where a message points. That moves from a header or a macro into the input, as line markers and includes go. */
const PLACE = /^(?:[^\s:]+(?:(?::\d+)+|, line \d+|\(\d+(?:,\d+)?\))|<[\w -]+>): /;

/** The first line of the outputs that reads as an error. */
export function diagnosticIn(outputs: readonly string[], names: readonly string[]): string | undefined {
  const lines = outputs.flatMap((text) => ownWords(text).split("\n")).filter((line) => !ASIDE.test(line));
  for (const pattern of DIAGNOSTICS) {
    for (const line of lines) {
      // An input may be called crash.c.
      const said = pattern.test(line) ? normalize(line.replace(PLACE, ""), names).replace(PLACE, "") : "";
      if (pattern.test(said)) return said;
    }
  }
  return undefined;
}
