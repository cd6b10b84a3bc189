// How compilers find undefined behaviour, and what is not standard, in C and C++.
import type { Inspection, Inspector } from "../../src/passes/inspection.js";
import type { Sources } from "../../src/text/source.js";
import { programFlaws } from "./program-flaws.js";
import { C_SELF_CHECKS } from "./self-checks.js";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Every other warning counts as a flaw. These are of style, or of code that is odd but well defined. */
const HARMLESS = words(`
  unknown-warning-option unused-command-line-argument unknown-attributes attributes ignored-attributes unknown-pragmas
  unused unused-value unused-result unused-comparison unevaluated-expression empty-body parentheses parentheses-equality
  dangling-else logical-not-parentheses constant-logical-operand constant-conversion literal-conversion bool-conversion
  bitfield-constant-conversion pointer-bool-conversion implicit-const-int-float-conversion overflow pointer-sign
  tautological-compare tautological-constant-compare tautological-constant-out-of-range-compare
  tautological-pointer-compare switch switch-bool switch-unreachable newline-eof overlength-strings long-long
  format-zero-length psabi`).map((name) => `-Wno-${name}`);
const WARNINGS = words("-pedantic -Wuninitialized -Wreturn-type -Wformat -Warray-bounds -Wsequence-point -Wnonnull");
/** Newer compilers stop at these in C, and would then tell nothing more of an input that has them. */
const LENIENT = words("implicit-function-declaration implicit-int int-conversion incompatible-pointer-types").map(
  (name) => `-Wno-error=${name}`,
);
const CLANG = words("-fno-caret-diagnostics -Wconditional-uninitialized -Wstrict-prototypes");
const GCC = words("-fno-diagnostics-show-caret -pipe -fstrict-aliasing -Wstrict-aliasing=2");
const UNDEFINED = "undefined,float-cast-overflow";
/** MSan takes the result of arithmetic that is checked for this as initialised, so it has a build of its own. */
const OVERFLOW = "signed-integer-overflow";
const MEMORY = [`-fsanitize=memory,${UNDEFINED}`, `-fno-sanitize=${OVERFLOW}`];
/** Without this, MSan lets an uninitialised value be printed. Older compilers lack it, and the C++ library would trip it. */
const EAGER = "-fsanitize-memory-param-retval";
/** Output that depends on an uninitialised local then differs from that of a plain build. */
const FILLED = "-ftrivial-auto-var-init=pattern";
const BUILT_CODE = /\.(?:a|o|so(?:\.\d+)*)$/;
/** gold links a sanitizer's runtime in half the time. */
const LINKERS = [["-fuse-ld=gold"], []];

/** clang lacks some types and attributes that the C library's headers use when gcc preprocesses them. */
function asGccReads(units: Sources): string[] {
  const isExpanded = units.some(({ text }) => /\b_Float128\b|__malloc__ \(/.test(text));
  if (!isExpanded) return [];
  const types = { 32: "float", 64: "double", "32x": "double", "64x": "long double", 128: "long double" };
  const isDefined = units.some(({ text }) => /#\s*include|typedef float _Float32/.test(text));
  return [
    "-D__malloc__(...)=__malloc__",
    ...(isDefined ? [] : Object.entries(types).map(([bits, type]) => `-D_Float${bits}=${type}`)),
  ];
}

const inspectors: Inspection["inspectors"] = (units, flags, installed) => {
  const isCpp = units.some(({ language }) => language === "cpp");
  const clangs = installed(isCpp ? /^clang\+\+(?:-\d+)?$/ : /^clang(?:-\d+)?$/);
  const gccs = installed(isCpp ? /^g\+\+(?:-\d+)?$/ : /^gcc(?:-\d+)?$/);
  const common = [...WARNINGS, ...HARMLESS, ...(isCpp ? ["-D_GLIBCXX_ASSERTIONS"] : LENIENT)];
  // An older compiler starts from an older standard than the user's may.
  const standards = isCpp && !flags.some((flag) => flag.startsWith("-std=")) ? [[], ["-std=gnu++17"]] : [[]];
  const ways = (compilers: readonly string[], what: string, options: readonly string[]): Inspector[] =>
    LINKERS.flatMap((linker) =>
      compilers.flatMap((compiler) =>
        standards.map((standard) => ({
          name: `${compiler} (${what})`,
          argv: [compiler, ...common, ...options, ...linker, ...standard],
          optionsFor: compilers === clangs ? asGccReads : undefined,
        })),
      ),
    );
  const [addresses, withAddresses] = [`-fsanitize=address,${UNDEFINED}`, "warnings, ASan, UBSan"];
  const memory = (isCpp ? [[]] : [[EAGER], []]).flatMap((eager) =>
    ways(clangs, "warnings, MSan, UBSan", [...CLANG, ...MEMORY, ...eager]),
  );
  const together = ways(gccs, "types across files", ["-flto", "-Wlto-type-mismatch", "-Wodr"]);
  return [
    // MSan takes all that uninstrumented code writes for uninitialised, as that of the C++ library or of an object.
    [
      ...memory.map((each) => ({ ...each, mayErr: isCpp || flags.some((flag) => BUILT_CODE.test(flag)) })),
      ...ways(clangs, "warnings", CLANG),
    ],
    [
      ...ways(gccs, withAddresses, [...GCC, addresses, FILLED]),
      ...ways(gccs, withAddresses, [...GCC, addresses]),
      ...ways(clangs, withAddresses, [...CLANG, addresses, FILLED]),
      // gcc finds uninitialised reads only when it optimises.
      ...ways(gccs, "warnings", [...GCC, "-O1"]),
    ],
    // gcc misses an overflow whose result is cast to a narrower type, or is not used.
    ways(clangs, "overflows", ["-w", `-fsanitize=${OVERFLOW}`, "-fsanitize-minimal-runtime"]),
    ...(units.length > 1 ? [together.map((each) => ({ ...each, isStatic: true }))] : []),
  ];
};

const FLAG_WITH_VALUE = /^-(?:[IDU]|include|isystem|iquote|idirafter|imacros)$/;
/** The flags that say what a program means. Those that say how to optimise it may be what the bug needs. */
const FLAG =
  /^-(?:[IDU].|i(?:system|quote|dirafter).|std=|ansi$|pthread$|m(?!llvm)|f(?:no-)?(?:wrapv|strict-aliasing|strict-overflow|(?:un)?signed-char|short-enums|common|permissive|exceptions|rtti|openmp|builtin|gnu89-inline|ms-extensions)$)/;
const LIBRARY = /^-[lL].|^-Wl,-rpath/;

const flagsIn: Inspection["flagsIn"] = (given) => ({
  flags: given.filter(
    (word, at) => FLAG.test(word) || [word, given[at - 1] ?? ""].some((one) => FLAG_WITH_VALUE.test(one)),
  ),
  libraries: [...given.filter((word) => LIBRARY.test(word) || BUILT_CODE.test(word)), "-lm"],
});

/** clang says this of `int main() {}`, which is standard. A call that passes such a function arguments has its own warning. */
const EMPTY_PARAMETERS = /^a function declaration without a prototype|^this old-style function definition/;

const warningsIn: Inspection["warningsIn"] = (output) =>
  Array.from(output.matchAll(/:\d+: warning: (.*)/g), ([, message = ""]) => message)
    .filter((message) => !EMPTY_PARAMETERS.test(message))
    .map((message) => message.replace(/ [({]aka '[^']*'[)}]/g, "").replace(/'[^']*'|(?<![\w+])\d+/g, "…"));

export const C_INSPECTION: Inspection = {
  compiler: /(?:^|-)(?:\w*cc|g\+\+|c\+\+|clang(?:\+\+)?|icp?x|ccomp)(?:-[\d.]+)?$/,
  isUnit: (path) => /\.(?:c|i|cc|cpp|cxx|c\+\+|ii)$/i.test(path),
  flagsIn,
  operands: (units) => [
    ...units.flatMap(({ path, language }) => ["-x", language === "cpp" ? "c++" : "c", path]),
    ...["-x", "none"],
  ],
  sample: "int main(void) { return 0; }",
  inspectors,
  warningsIn,
  flawsIn: programFlaws,
  broughtIn: ["printf", "calloc"],
  selfChecks: C_SELF_CHECKS,
};
