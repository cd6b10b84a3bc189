// The stacks of compiled programs, as sanitizers, LLVM, V8 and glibc print them.
import { codePlace, type Frame, sourcePlace } from "./frames.js";

/** The runtimes of C, C++ and the sanitizers, by their libraries and their sources. */
const RUNTIME_FILE =
  /(?:^|\/)(?:lib(?:c|m|pthread|stdc\+\+|c\+\+(?:abi)?|gcc_s|\w{1,3}san)(?:-[\d.]+)?\.so|ld-linux|libclang_rt|libsystem_\w+\.dylib|libc\+\+(?:abi|\.1)?\.dylib|libdyld\.dylib|dyld$)|\b(?:sysdeps|libsanitizer|compiler-rt|include\/c\+\+)\//;
const RUNTIME_NAME =
  /^(?:__|_(?:IO|int|dl|Unwind)_|(?:std|fuzzer)::|operator (?:new|delete)|(?:_start|raise|gsignal|abort|malloc_printerr|start_thread|printf_common)$)/;
/** A sanitizer that is linked statically has its own of these, under the plain names. */
const LIBRARY_NAME = /^(?:(?:mem|str|wcs)[a-z]+|v?[fs]?n?printf|[mc]alloc|realloc|free)$/;

/** Code is loaded at a random page, so only an address's place in its page is the same in every run. */
export const pageOffset = (address: string): string => `0x…${address.slice(-3)}`;

/** The qualified name at the start of a mangled one. */
function demangled(symbol: string): string {
  const parts: string[] = [];
  let rest = symbol.replace(/^_ZN?[KVRO]*L?/, "");
  for (let length = Number.parseInt(rest, 10); length > 0; length = Number.parseInt(rest, 10)) {
    const end = String(length).length + length;
    parts.push(rest.slice(end - length, end));
    rest = symbol.startsWith("_ZN") ? rest.slice(end) : "";
  }
  return parts.join("::") || symbol;
}

/** A function's qualified name, without its return type, template arguments and parameters. */
export function functionName(text: string): string {
  if (text.startsWith("_Z")) return demangled(text);
  const operator = /\boperator(?:\(\)|[^\w\s(]+| (?:new|delete))/.exec(text)?.[0];
  let name = text.replaceAll("(anonymous namespace)::", "").replace(operator ?? "operator", "operator");
  while (/<[^<>]*>/.test(name)) name = name.replace(/<[^<>]*>/g, "");
  const words = (name.replace(/^decltype ?\(.*?\) /, "").split("(")[0] ?? "").trim().split(/[\s*&]+/);
  return (words.at(-1) ?? "").replace(/\boperator$/, () => operator ?? "operator").replace(/^\?+$/, "");
}

const frame = (name: string, place: Omit<Frame, "name">): Frame => ({ name: functionName(name), ...place });

/** `#3 0x55d1 in name file.c:3:9`, or with `(module+0x1f)` in place of the file or after it. */
function numberedFrame(rest: string): Frame {
  const [, text = "", module, offset = ""] =
    /^(.*?) *(?:\(([^()]+)\+(0x[\da-f]+)\))?(?: \(BuildId: \w+\))? *$/.exec(rest) ?? [];
  const [, name = text, file = "", position] = /^(.*?) (\/[^:()<>]*|[^\s:()<>]+):(\d+(?::\d+)?)$/.exec(text) ?? [];
  const place = sourcePlace(file, position);
  return frame(name.replace(/ <null>$/, ""), place.label === "" && module ? codePlace(module, offset) : place);
}

/** Each way to print a frame. */
const STYLES: readonly (readonly [RegExp, (groups: readonly string[]) => Frame])[] = [
  [/^ *#\d+ (?:0x[\da-f]+ +)?(?:in )?(.*)/, ([rest = ""]) => numberedFrame(rest)],
  // glibc: `module(symbol+0x1f)[0x7f3a]`
  [
    /^ *([^\s(]+)\(([^()+]*)\+(0x[\da-f]+)\) ?\[0x[\da-f]+\]$/,
    ([file = "", name = "", offset = ""]) =>
      frame(name, name ? { file, label: `+${offset}` } : codePlace(file, offset)),
  ],
  [/^ *([^\s([]+)(?:\(\))? ?\[(0x[\da-f]+)\]$/, ([file = "", at = ""]) => frame("", codePlace(file, pageOffset(at)))],
  // LLVM without a symbolizer: `3  module 0x7f3a name + 31`
  [
    /^\d+ +(\S+) +(0x[\da-f]+)(?: (.*) \+ (\d+))?$/,
    ([file = "", at = "", name = "", offset]) =>
      frame(name, name ? { file, label: `+${offset}` } : codePlace(file, pageOffset(at))),
  ],
  // Node: `3: 0x7f3a name [module]`
  [
    /^ *\d+: (0x[\da-f]+) (.*?) ?(?:\[([^\]]*)\])?$/,
    ([at = "", name = "", file = ""]) => frame(name, name ? sourcePlace(file) : codePlace(file, pageOffset(at))),
  ],
];

function frameOn(line: string): Frame | undefined {
  for (const [pattern, read] of STYLES) {
    const found = pattern.exec(line);
    if (found) return read(found.slice(1));
  }
  return undefined;
}

/** The first stack in a text, whole. */
export function nativeStack(text: string): Frame[] {
  const frames: Frame[] = [];
  for (const line of text.split("\n")) {
    const found = frameOn(line);
    if (found) frames.push(found);
    else if (frames.length > 0) break;
  }
  return frames;
}

const isRuntime = ({ name, file }: Frame): boolean => RUNTIME_NAME.test(name) || RUNTIME_FILE.test(file);

export const withoutRuntime = (frames: readonly Frame[]): Frame[] =>
  frames.filter((each) => !isRuntime(each)).map((each) => ({ ...each, isLibrary: LIBRARY_NAME.test(each.name) }));

/** A signal's handler and what it calls take no more frames than this. */
const HANDLER_FRAMES = 8;

/** macOS gives this for a frame under the handler that holds no code's address. */
const STRAY_FILE = "???";

/** The stack that a signal's handler has printed, less the handler, which the C library calls. */
export function interruptedStack(text: string): Frame[] {
  const frames = nativeStack(text);
  const isCaller = ({ name, file }: Frame): boolean =>
    /^(?:__restore_rt|_sigtramp)$/.test(name) || /lib(?:c|pthread)[.-]|sysdeps/.test(file);
  const below = frames.slice(frames.slice(0, HANDLER_FRAMES).findIndex(isCaller) + 1);
  return withoutRuntime(below.filter(({ file }) => file !== STRAY_FILE));
}
