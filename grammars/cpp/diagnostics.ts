// Asks gcc or clang about a file, and reads what they print.
import type { Checker } from "../../src/syntax/grammar.js";
import { spellingOf } from "./forms.js";
import { substituted } from "./substitution.js";
import { tokensOf } from "./tokens.js";

/** A template with its arguments, which a compiler was at work on when it failed. */
export interface Instantiation {
  readonly isClass: boolean;
  /** As code outside all namespaces writes it. */
  readonly spelling: string;
}

const ERROR = /^(?:error: |note: undefined )/;
/** The first errors say what is missing. The later ones mostly follow from those. */
const MOST_ERRORS = 40;

/** The lines that tell which instantiations a message comes from. gcc prints them before it, and clang after. */
const FRAME = {
  before: /^(?:In instantiation of|required from) '(.*)'/,
  after: /^note: in instantiation of (?:(?:template|member) class|member function|function template \w+) '(.*)'/,
  inCrash: /^(?:instantiating (?:class|function) definition|Generating code for declaration) '(.*)'/,
};

/** With a number after it, the name of a constant whose use a compiler warns of. */
export const PROBE = "coppice_probe_";
const WARNING = new RegExp(`${PROBE}\\d+(?=' is deprecated)`, "g");

/** The lines that tell where the first error or the crash came from. */
function framesIn(lines: readonly string[]): string[] {
  const isMessage = (line: string): boolean => /^(?:warning|(?:fatal |internal compiler )?error): /.test(line);
  const first = lines.findIndex((line) => isMessage(line) && !line.startsWith("warning"));
  const [before, after] = first < 0 ? [[], []] : [lines.slice(0, first), lines.slice(first + 1)];
  const next = after.findIndex(isMessage);
  return [
    ...before.slice(before.findLastIndex(isMessage) + 1).filter((line) => FRAME.before.test(line)),
    ...after.slice(0, next < 0 ? undefined : next).filter((line) => FRAME.after.test(line)),
    ...lines.filter((line) => FRAME.inCrash.test(line)),
  ];
}

export const CHECKER: Checker = {
  // Older code mostly passes under a newer standard, and newer code never does under an older one.
  argvFor: (program) => [
    ...["c++", "-std=gnu++2a", "-x", "c++"],
    // clang's crash tells which function it was generating. To quote the source takes it longer than to compile it.
    ...(/clang(?:\+\+)?(?:-[\d.]+)?$/.test(program) ? ["-S", "-fno-caret-diagnostics"] : ["-fsyntax-only"]),
  ],
  gistOf(messages) {
    const lines = messages.split("\n").map((line) => /: +(.*)/.exec(line)?.[1] ?? "");
    const errors = lines.filter((line) => ERROR.test(line)).slice(0, MOST_ERRORS);
    // A lambda's name holds the path of a scratch file.
    return [...errors, ...framesIn(lines), ...new Set(messages.match(WARNING))]
      .join("\n")
      .replace(/\(lambda at .*?:\d+:\d+\)/g, "(lambda)");
  },
};

export const probesIn = (gist: string): Set<number> =>
  new Set(gist.split("\n").flatMap((line) => (line.startsWith(PROBE) ? Number(line.slice(PROBE.length)) : [])));

/** What each quotation in an error is about: `f` in `'int a::f(b<c>) [with d = e]'`, and `a` in `'struct n::a<int>'`. */
export function namesIn(gist: string): Set<string> {
  const errors = gist.split("\n").filter((line) => ERROR.test(line));
  const names = Array.from(errors.join("\n").matchAll(/'([^'\n]+)'/g), ([, quoted = ""]) => {
    const operator = /operator\s*(?:\(\)|""\s*\w+|[^\w\s(]+)/.exec(quoted)?.[0];
    let bare = quoted.replace(/ \[with .*/, "");
    while (/<[^<>]*>/.test(bare)) bare = bare.replace(/<[^<>]*>/g, "");
    return operator?.replace(/\s/g, "") ?? /(\w+)\(/.exec(bare)?.[1] ?? /(\w+)\W*$/.exec(bare)?.[1] ?? "";
  });
  return new Set(names);
}

/** `void a<T>::f(U) [with U = int; T = char]` is gcc's way to write `a<char>::f<int>`. */
function functionOfGcc(signature: string, bindings: string): string {
  const tokens = tokensOf(signature);
  const name = spellingOf(tokens, tokens.before(tokens.find(tokens.all, "(") ?? 0));
  const values = new Map(
    bindings.split("; ").flatMap((binding) => {
      // Aliases that the signature names are listed too, and mostly have a qualifier.
      const [, parameter, value = ""] = /^(?:.*[ .])?(\w+) = \{?(.*?)\}?$/.exec(binding) ?? [];
      return parameter === undefined ? [] : [[parameter, value] as const];
    }),
  );
  const isOfClass = (parameter: string): boolean => tokens.filter(name, (word) => word === parameter).length > 0;
  // The function's own parameters come before those of its class.
  const firstOfClass = [...values.keys()].findIndex(isOfClass);
  const own = [...values.values()].slice(0, firstOfClass < 0 ? undefined : firstOfClass);
  const qualified = substituted(tokens, name, values).replaceAll(" ...", "");
  return own.length > 0 ? `${qualified}<${own.filter((value) => value !== "").join(", ")}>` : qualified;
}

/** The instantiations that a failure happened in. Those of lambdas are left out, since no code can name them. */
export function instantiationsIn(gist: string): Instantiation[] {
  return gist.split("\n").flatMap((line) => {
    const [quoted = ""] = Object.values(FRAME).flatMap((frame) => frame.exec(line)?.[1] ?? []);
    const [, signature, bindings] = /^(.*?)(?: \[with (.*)\])?$/.exec(quoted) ?? [];
    if (!signature || /[(<]lambda\b|\(anonymous class|\(unnamed/.test(line)) return [];
    const named = signature.replace(/\(anonymous namespace\)::|\{anonymous\}::/g, "");
    const isClass = /^[^']* class |'(?:class|struct|union) /.test(line);
    const spelling =
      bindings === undefined ? named.replace(/^(?:class|struct|union) /, "") : functionOfGcc(named, bindings);
    return [{ isClass, spelling }];
  });
}
