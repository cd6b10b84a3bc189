// Files as people really bring them.
import { describe, expect, test } from "vitest";
import { languageOf } from "../../grammars/index.js";
import { reduce } from "../../src/index.js";
import { PARSE_LIMITS } from "../../src/syntax/parse.js";
import { findAll, ofType } from "../../src/syntax/tree.js";
import { draftOf, squeezed } from "../support/drafts.js";
import { SAMPLES } from "../support/samples.js";

const hasNeedle = (text: string) => text.includes("needle");
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

describe.each(["c", "js", "html"])("%s", (language) => {
  const sample = (SAMPLES[language] as string).replace("needle", "needlé");
  test.each([
    ["CRLF", Buffer.from(sample.replaceAll("\n", "\r\n")), "utf-8"],
    ["a BOM", Buffer.from(`\ufeff${sample}`), "utf-8"],
    ["Latin-1", Buffer.from(sample, "latin1"), "latin1"],
    ["NUL", Buffer.from(sample.replace("needlé", "needlé\0")), "utf-8"],
    ["UTF-16", utf16(sample), "utf-16le"],
    ["big-endian UTF-16", utf16(sample).swap16(), "utf-16be"],
  ])("with %s reduces like a clean file", async (_, bytes, encoding) => {
    const textOf = (candidate: Uint8Array) => new TextDecoder(encoding).decode(candidate);
    const shows = (text: string) => text.includes("needlé");
    const clean = await reduce(sample, { language, test: shows });
    const { result, runs } = await reduce(bytes, { language, test: (candidate) => shows(textOf(candidate)) });
    expect(textOf(result)).toBe(clean.result);
    expect(runs).toBeLessThan(2 * clean.runs);
  });
});

test.each([
  ["js", "x = ", "(", "needle", ")", ";"],
  ["js", "", "{", "needle", "}", ""],
  ["js", "x = ", "a + ", "needle", "", ";"],
  ["c", "int f() ", "{", "needle;", "}", ""],
  ["c", "int x = ", "(", "needle", ")", ";"],
  ["html", "", "<i>", "needle", "</i>", ""],
  ["html", "", "<div>", "needle", "", ""],
  ["json", "", "[", '"needle"', "]", ""],
])("%s nested deeper than any stack: %s%s", async (language, before, open, core, close, after) => {
  const input = before + open.repeat(25_000) + core + close.repeat(25_000) + after;
  const { result, runs } = await reduce(input, { language, test: hasNeedle });
  expect(result).toBe("needle");
  expect(runs).toBeLessThan(200);
});

test("a file past the parser's limit is cut coarsely, and then parsed", async () => {
  const filler = "function unused(a) { return [a, '}']; }\n".repeat(PARSE_LIMITS.marks / 6);
  const { result, runs } = await reduce(`${filler}if (a) { call(needle, 2); }\n${filler}`, {
    language: "js",
    test: (text) => /call\(.*needle.*\)/.test(text),
  });
  expect(result).toBe("call(needle)");
  expect(runs).toBeLessThan(100);
});

test("an outline gives way to the parser as soon as coarse cuts stop paying", async () => {
  // Each function is needed until the call of it has gone, and only names can tell that in bulk.
  const chain = Array.from({ length: 300 }, (_, n) => `function f${n}() { return f${Math.max(0, n - 1)}(); }\n`);
  const filler = "[0, 0, 0, 0, 0, 0, 0, 0];\n".repeat(PARSE_LIMITS.marks / 8);
  const isWhole = (text: string) =>
    Array.from(text.matchAll(/return (f\d+)/g)).every(([, name]) => text.includes(`function ${name}(`));
  let largeRuns = 0;
  const { result } = await reduce(`${chain.join("")}needle(function () { return f299(); });\n${filler}`, {
    language: "js",
    test: (text) => {
      largeRuns += Number(text.length > 4000);
      return hasNeedle(text) && isWhole(text);
    },
  });
  expect(result).toBe("needle");
  expect(largeRuns).toBeLessThan(25);
});

test.each([
  ["js", 'needle();\nvar s = "', "x", '";\n'],
  ["json", '{"needle": 1, "s": "', '\\"', '"}'],
])("a literal of nine megabytes in %s is cut down", async (language, before, unit, after) => {
  const input = before + unit.repeat(9e6 / unit.length) + after;
  // Quotes stay paired, as a real tool would insist.
  const test = (text: string) => hasNeedle(text) && text.replace(/\\.|[^"\\]+/g, "").length % 2 === 0;
  expect((await reduce(input, { language, test })).result).toMatch(/^"?needle"?$/);
});

test.each(["c", "js", "html", "css", "json"])("text that is not %s at all is still reduced", async (language) => {
  const { result } = await reduce("}} ]) @@ <<< '\n\\ ?? xxneedlexx ## \"\n%% {{{", { language, test: hasNeedle });
  expect(result).toBe("needle");
});

test("preprocessed C with GNU extensions keeps its structure", async () => {
  const draft = await draftOf(
    "c",
    `# 1 "a.c"
# 12 "/usr/include/math.h" 3 4
__extension__ typedef _Complex double wide __attribute__((aligned(16)));
extern int put(const char *__restrict s) __asm__("" "put64") __attribute__((__nothrow__));
int first(int a) { switch (a) { case 1 ... 5: return ({ typeof(a + 1) b = a; b; }); } }
int second(void *p) { static void *to = &&out; goto *p; out: return __builtin_va_arg(list, unsigned int); }
struct bits { int : 3; int a : 1; };
int third(void) { return 3; }
`,
  );
  expect(findAll(draft.root, ofType("function_definition"))).toHaveLength(3);
  expect(draft.faults).toBe(0);
});

test("V8's native calls are calls, and a remainder stays one", async () => {
  const draft = await draftOf("js", "%PrepareFunctionForOptimization(f); x = a %Max(b); if (%_IsSmi(x)) %Abort();");
  const calls = findAll(draft.root, ofType("call_expression")).map((call) => draft.textOf(call));
  expect(calls).toEqual(["%PrepareFunctionForOptimization(f)", "Max(b)", "%_IsSmi(x)", "%Abort()"]);
  expect(draft.faults).toBe(0);
});

test.each(["auto", "hdd", "ddmin"] as const)("%s leaves all but DDBEGIN to DDEND as it is", async (strategy) => {
  const [head, tail] = ["var  unused = 1;\n// DDBEGIN\n", "\n// DDEND\nlast( 1 );\n"];
  const { result } = await reduce(`${head}one(); needle(2);\ntwo();${tail}`, {
    language: "js",
    strategy,
    test: hasNeedle,
  });
  expect([result.slice(0, head.length), result.slice(-tail.length)]).toEqual([head, tail]);
  expect(squeezed(result.slice(head.length, -tail.length))).toMatch(/^needle(\(\);)?$/);
});

test("an extension picks the language in any letter case", () => {
  const paths = ["a.C", "a.i", "A.HTM", "a.b.Mjs", "a.ii", "a.tsx", "a.txt", "c"];
  expect(paths.map(languageOf)).toEqual(["c", "c", "html", "js", "cpp", "tsx", undefined, undefined]);
});
