import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import {
  describe as inWords,
  isNews,
  keyOf,
  losesValidity,
  sameFailure,
  signatureOf,
} from "../../src/failures/signature.js";

const FIXTURES = new URL("fixtures/", import.meta.url);

const signature = (stderr: string, name = "in.c", status = 1, more = {}) =>
  signatureOf({ status, stdout: "", stderr, ...more } as never, { names: [name] });

/** The runs that record.sh has recorded. */
const runsOf = (fixture: string) =>
  fs
    .readFileSync(new URL(`${fixture}.txt`, FIXTURES), "utf8")
    .split(/^=== (?=\d)/m)
    .slice(1)
    .map((text) => {
      const [heading, bug, name, status] = /^(\d+) (\S+) (\d+)\n/.exec(text);
      return { bug, ...signature(text.slice(heading.length), name, Number(status)) };
    });

/** Where each fixture's first bug lies. */
const FIRST_BUGS = {
  asan: "in last (tool.cc:6)",
  "asan-one-function": "in LLVMFuzzerTestOneInput (tool+0x",
  "asan-recursion": "recursion through ping",
  "asan-stripped": "at tool+0x",
  assertion: "at tool.cc:8",
  clang: "in clang::Sema::BuildPossibleImplicitMemberExpr (",
  "clang-no-symbolizer": "in clang::Sema::BuildPossibleImplicitMemberExpr (+0x",
  "cpp-exception": "in LLVMFuzzerTestOneInput (tool.cc:8:44)",
  cython: "visit_ClassDefNode (Visitor.py:383)",
  "esbuild-panic": "in js_parser.(*parser).lowerOptionalChain (js_parser_lower.go:541)",
  gcc: "at gimplify.cc:740",
  "gcc-stripped": "during GIMPLE pass: *build_cgraph_edges",
  go: "in main.at (tool.go:4)",
  "go-compiler": "shape types have no methods",
  java: "in Tool.read (Tool.java:3)",
  jvm: "in Unsafe_PutLong (libjvm.so+0x",
  libfuzzer: "in LLVMFuzzerTestOneInput (tool.cc:8:26)",
  lua: "in read (tool.lua:2)",
  mypy: "in get_function_hook (plugin.py:4)",
  node: "in look (tool.js:3:36)",
  "node-overflow": "recursion through inline, visit",
  pcc: "internal label N not defined",
  prettier: "in Object.print (plugin.js:5:37)",
  python: "in read (tool.py:3)",
  "python-fault": "in <module> (tool.py:2)",
  "python-group": "ZeroDivisionError: division by zero\nin work (tool.py:3)",
  ruby: "in read (tool.rb:2)",
  rust: "at tool.rs:2:",
  "rust-full-backtrace": "in tool::cut\nin tool::main",
  "rust-old": "at tool.rs:2:",
  rustc: "we captured two identical projections: capture1\nat upvar.rs:716:17",
  terser: "in Object.VariableDeclaration (bundle.min.js:",
  ubsan: "at tool.cc:8:43",
  "ubsan-stack": "at tool.cc:6:27\nin add\nin first",
  v8: "in v8::internal::Runtime_OptimizeFunctionOnNextCall",
};

/** What the first run of each other fixture says. These are no crashes. */
const FIRST_FAILURES = {
  "cargo-test": 'left: 90\nright: 1200\nin "heavy"',
  esbuild: 'Could not resolve "./gone.js"',
  "esbuild-api": 'Could not resolve "./gone.js"',
  "go-test": 'got 90, want 1200\nin "TestHeavy"',
  jest: '- "n": 1200\n+ "n": 90\nin "heavy"',
  mocha: '- "n": 90\n+ "n": 1200\nin "heavy"',
  "node-spec": '+ n: 90\n- n: 1200\nin "heavy"',
  "node-tap": '+ n: 90\n- n: 1200\nin "heavy"',
  postcss: 'got unexpected "LENGTH"',
  pytest: 'assert 90 == 1200\nin "test_heavy"',
  rollup: 'Could not resolve "./gone.js"',
  unittest: '90 != 1200\nin "test_heavy"',
  vite: "Could not resolve './gone.js'",
  vitest: '- "n": 1200\n+ "n": 90\nin "heavy"',
  webpack: "Can't resolve './gone.js'",
};

describe.each(fs.readdirSync(FIXTURES).map((file) => file.replace(".txt", "")))("%s", (fixture) => {
  const runs = runsOf(fixture);
  const pairs = runs.flatMap((a, index) => runs.slice(index + 1).map((b) => [a, b]));
  const verdicts = (chosen) => new Set(chosen.flatMap(([a, b]) => [sameFailure(a, b), keyOf(a) === keyOf(b)]));

  test("names the bug", () => {
    expect(runs[0].isCrash).toBe(fixture in FIRST_BUGS);
    expect(inWords(runs[0]).replaceAll("\n  ", "\n")).toContain(FIRST_BUGS[fixture] ?? FIRST_FAILURES[fixture]);
  });

  test("one bug stays the same while addresses, lines and names change", () => {
    expect(verdicts(pairs.filter(([a, b]) => a.bug === b.bug))).toEqual(new Set([true]));
  });

  test("two bugs are told apart", () => {
    expect(verdicts(pairs.filter(([a, b]) => a.bug !== b.bug))).toEqual(new Set([false]));
  });
});

test("gcc's crash behind an error is a crash, and Go's and Cython's errors are their first", () => {
  expect(runsOf("gcc").at(-1)).toMatchObject({ form: "internal compiler error", isBare: true, followsErrors: true });
  expect(runsOf("go-compiler").at(-1)).toMatchObject({ form: "diagnostic", lines: ["undefined: b"] });
  expect(runsOf("cython").at(-1)).toMatchObject({
    form: "diagnostic",
    lines: ["First base of 'A' is not an extension type"],
  });
  expect(runsOf("terser").at(-1).isCrash).toBe(false);
});

test("gcc's crashes behind errors are told apart by those errors", () => {
  const after = (...errors: string[]) =>
    signature(
      `${errors.map((error) => `in.c:1:1: ${error}\n`).join("")}in.c:2: confused by earlier errors, bailing out\n`,
    );
  const [capture, other] = ["sorry, unimplemented: capture of", "error: array used as initializer"];
  const learned = after(`${capture} 'double [a][b]'`);
  expect(sameFailure(learned, after(`${capture} 'int [0][b]'`))).toBe(true);
  for (const errors of [[other], [other, capture], [capture, other]])
    expect(sameFailure(learned, after(...errors))).toBe(false);
});

// No package has a gcc with symbols, or a V8 that keeps its file names. These follow the layout that they print.
describe("builds that cannot be installed", () => {
  const gccFault = (line: number, ...frames: string[]) =>
    signature(`in.c:${line}:1: internal compiler error: Segmentation fault\n${frames.join("\n")}\nPlease submit`);
  const trampoline = (address: string) => `0x7f${address}2251f ???\n\t./signal/../sysdeps/unix/libc_sigaction.c:0`;

  test.each([
    [
      "0x2a5 diagnostic_context::diagnostic_impl(rich_location*)\n\t../gcc/diagnostic.cc:16\n0x13c crash_signal\n\t../gcc/toplev.cc:3",
    ],
    [
      "0x2a5 diagnostics::context::diagnostic_impl(rich_location*)\n\t???:0\n0x2a6 internal_error(char const*, ...)\n\t???:0",
    ],
  ])("gcc's backtrace starts below its reporting: %#", (reporting) => {
    const below = (line, address, place) =>
      gccFault(line, reporting, trampoline(address), `0xb1d fold(tree_node*)\n\t${place}`);
    expect(below(1, "3b5c0", "../gcc/fold.cc:100").lines[1]).toBe("in fold (fold.cc:100)");
    expect(below(9, "11aa0", "../gcc/fold.cc:100")).toEqual(below(1, "3b5c0", "../gcc/fold.cc:100"));
    expect(below(1, "3b5c0", "../gcc/fold.cc:200")).not.toEqual(below(1, "3b5c0", "../gcc/fold.cc:100"));
  });

  test("gcc's nameless frames count by their addresses", () => {
    const at = (line, library, address) => gccFault(line, "0x2a51f3f ???", trampoline(library), `${address} ???`);
    expect(at(1, "3b5c0", "0xb1d2e4").lines[1]).toBe("at gcc+0x…2e4");
    expect(at(7, "11aa0", "0xb1d2e4")).toEqual(at(1, "3b5c0", "0xb1d2e4"));
    expect(at(1, "3b5c0", "0xb1d777")).not.toEqual(at(1, "3b5c0", "0xb1d2e4"));
  });

  test("V8's fatal error keeps its file and line", () => {
    const at = (line, address) =>
      signature(
        `#\n# Fatal error in ../../src/heap/sweeper.cc, line ${line}\n# unreachable code\n#FailureMessage Object: ${address}`,
      );
    expect(at(77, "0x7ffd1a2b3c40").lines).toEqual(["unreachable code", "at sweeper.cc:77"]);
    expect(at(77, "0x7ffc00000010")).toEqual(at(77, "0x7ffd1a2b3c40"));
    expect(at(78, "0x7ffd1a2b3c40")).not.toEqual(at(77, "0x7ffd1a2b3c40"));
  });
});

describe("a place", () => {
  const overflow = (place: string) => `${place}: runtime error: division by zero\n`;

  test("in the input, or in what the run made of it, is free to move", () => {
    expect(signature(overflow("in.c:3:1")).lines).toEqual(["runtime error: division by zero"]);
    expect(signature(overflow("$TMPDIR/copy.c:3:1")).lines).toHaveLength(1);
    expect(signature(overflow("/work/out/copy.c:3:1"), "in.c", 1, { written: ["/work/out"] }).lines).toHaveLength(1);
    expect(signature(overflow("/work/outer/copy.c:3:1"), "in.c", 1, { written: ["/work/out"] }).lines).toHaveLength(2);
  });

  test("in an installed file of the input's name is the tool's", () => {
    const thrown = "TypeError: no\n    at print (/work/node_modules/tool/index.js:3:1)\n    at /work/index.js:9:1";
    expect(signature(thrown, "index.js").lines).toEqual(["TypeError: no", "in print (index.js:3:1)"]);
  });

  test("in a tool's own function for giving up yields to its caller's", () => {
    const thrown = "Error: no\n    at Object.assert (/work/tool.js:1:1)\n    at fold (/work/tool.js:7:2)";
    expect(signature(thrown).lines).toEqual(["Error: no", "in fold (tool.js:7:2)"]);
  });
});

test("only an error before the crash makes its input invalid", () => {
  const crash = "in.c:2:1: internal compiler error: in fold, at fold.cc:7\n";
  const loses = (output: string) => losesValidity(signature(crash), signature(output));
  expect(loses(`in.c:1:1: error: expected ';'\n${crash}`)).toBe(true);
  expect(loses(`error[E0425]: cannot find value\n${crash}`)).toBe(true);
  expect(
    loses(`in.c:1:1: warning: #warning error: soon\n    1 | puts("a error: b");\n${crash}gcc: error: failed\n`),
  ).toBe(false);
});

test("the last words of a tool are not a line of its stack", () => {
  const [first, second] = ["no such key", "out of range"].map((words) => signature(`${words}\nCalls:\n\tf\n\tmain\n`));
  expect([first.lines, sameFailure(first, second)]).toEqual([["no such key"], false]);
});

test("a failed test is found among the others, whichever comes first", () => {
  const [both, heavy] = runsOf("jest");
  const empty = { ...both.others[0], ending: both.ending };
  expect([sameFailure(empty, both), sameFailure(empty, heavy)]).toEqual([true, false]);
});

test("frames of macOS's own libraries are passed over", () => {
  const dump = (name: string) =>
    [
      "Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH):",
      "0  clang                    0x000000010a794892 SignalHandler(int) + 258",
      "1  libsystem_platform.dylib 0x00000001855faf5a _sigtramp + 56",
      "2  libsystem_c.dylib        0x00000001854d1a20 abort + 180",
      `3  clang                    0x000000010b001234 clang::Sema::${name}() + 44`,
    ].join("\n");
  expect(signature(dump("fold")).lines).toEqual(["Stack dump", "in clang::Sema::fold (+44)"]);
});

test.each([
  ["TypeError: Cannot read properties of undefined (reading 'kind')", true],
  ["Error: Debug Failure. False expression.", true],
  ["RangeError: Maximum call stack size exceeded", true],
  ["Error: Unknown word", false],
  ["TypeError: The option must be a string", false],
  ["CssSyntaxError: Unclosed block", false],
])("%s is worth saving: %s", (heading, isCrash) => {
  expect(isNews(signature(`${heading}\n    at fold (/work/tool.js:7:2)\n`))).toBe(isCrash);
});

test("a fatal error of no known form is no crash to save, and an internal one is", () => {
  expect(["fatal: no such table", "internal error: lost a slot"].map((said) => isNews(signature(said)))).toEqual([
    false,
    true,
  ]);
});

test("an exception that is thrown for any error keeps the reason before it, or its cause", () => {
  const thrown = "Error: the build has failed\n    at build (/work/tool.js:7:2)";
  const [printed, wrapped] = [
    (why) => `error: ${why}\n${thrown}\n`,
    (why) => `${thrown} {\n  [cause]: Error: ${why}\n}`,
  ];
  for (const output of [printed, wrapped])
    expect(sameFailure(signature(output("no such table")), signature(output("a slot is taken")))).toBe(false);
});

test("no edit may rename a failed test", () => {
  const [, heavy, , other] = runsOf("jest");
  expect(sameFailure(heavy, other, [["heavy", "other"]])).toBe(false);
});

test.each([
  ["TestingLibraryElementError: Unable to find an element", "@testing-library/dom", "assertion"],
  ['Error: expected 200 "OK", got 404 "Not Found"', "supertest", "assertion"],
  ["TypeError: Cannot read properties of null", "@testing-library/dom", undefined],
  ["Error: no such column", "knex", undefined],
])("in a test, %s of %s is raised as: %s", (message, thrower, raised) => {
  const frames = ` ❯ fail node_modules/${thrower}/index.js:37:19\n ❯ a.test.js:18:17\n`;
  const output = `⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n\n FAIL  a.test.js > ships\n${message}\n${frames}\n⎯⎯⎯[1/1]⎯\n`;
  const { form, raised: found } = signature(output, "a.test.js");
  expect([form, found]).toEqual(["failed test", raised]);
});
