import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { dropDeadCode } from "../../grammars/traced/dead-code.js";
import { instrumented } from "../../src/passes/instrument.js";
import { Draft } from "../../src/syntax/draft.js";
import { loadGrammars } from "../../src/syntax/parse.js";
import { replace } from "../../src/text/edit.js";
import { sourceOf } from "../../src/text/source.js";
import { has } from "../support/cli.js";
import { draftOf } from "../support/drafts.js";
import { execute, withTrace } from "../support/traces.js";

/** Checks that the probes change nothing that the program prints, and that they report. */
function expectSameOutput(draft: Draft, line?: string) {
  const probed = instrumented(draft, GRAMMARS);
  const [plain, traced] = [execute(draft.sources, line), execute(probed?.sources ?? [], line)];
  expect(plain.status, plain.stderr).toBe(0);
  expect([traced.stderr, traced.stdout.replace(/^~c~.*\n/gm, "")]).toEqual([plain.stderr, plain.stdout]);
  expect(probed?.read(traced.events + traced.stdout)).toBeDefined();
}

/** What was seen of the last place with some text. */
function seenAt({ text, trace }: Draft, part: string) {
  const start = text.lastIndexOf(part);
  return trace?.ofExpression({ start, end: start + part.length });
}

const literalsAt = (draft: Draft, part: string) => seenAt(draft, part)?.samples.map(({ literal }) => literal);

/** Statements that C and JavaScript both take, over `a`, `b`, `list`, `box.n` and `f`. No expression races with itself. */
const { statement } = fc.letrec<{ value: string; statement: string }>((tie) => {
  const fill = (...forms: string[]) =>
    fc
      .tuple(fc.constantFrom(...forms), fc.array(tie("value"), { minLength: 3, maxLength: 3 }))
      .map(([form, values]) => form.replace(/\d?#/g, () => values.pop() ?? "a"));
  const nest = (...forms: string[]) =>
    fc
      .tuple(fill(...forms), tie("statement"), tie("statement"))
      .map(([form, x, y]) => form.replace("@", x).replace("@", y));
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "1", "box.n", "list[1]"),
      fill("(# + #)", "# < #", "(# && #)", "(# || #)", "(# ? # : #)", "(!#)", "f(#)", "(#, #)", "list[(#) & 1]"),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      fill("a = (#) & 7;", "b++;", "box.n ^= #;", "list[0] = (#) & 3;", "show(#);"),
      nest(
        "if (#) @",
        "if (#) { @ } else @",
        "{ @ @ }",
        "do @ while (0);",
        "switch (#) { case 1: @ break; default: @ }",
      ),
    ),
  };
});
const [STATEMENTS = []] = fc.sample(fc.array(statement, { minLength: 150, maxLength: 150 }), { seed: 12, numRuns: 1 });
const BODY = `for (i = 0; i < 3; i++) { ${STATEMENTS.join("\n")} }`;

test("a random script prints the same with probes", async () => {
  const head =
    "var i, a = 1, b = 0, list = [2, 0], box = { n: 3 }, show = console.log; function f(n) { return n ^ 1; }";
  expectSameOutput(await draftOf("js", head + BODY));
});

const TSC = fileURLToPath(new URL("../../node_modules/.bin/tsc", import.meta.url));
const THROUGH_TSC = `cp input a.ts && ${TSC} --strict --target es2020 a.ts >&2 && node a.js`;

test("a class whose constructor declares fields prints the same with probes, and compiles without its dead code", async () => {
  const text = `class A { constructor(public n: number) {} spare(): number { return 7; } }
    class B extends A { constructor(public m: number) { super(m + 1); } }
    console.log(new B(2).n);`;
  const draft = await draftOf("ts", text);
  expectSameOutput(draft, THROUGH_TSC);
  const traced = withTrace(draft, THROUGH_TSC);
  const [{ parts, combine }] = dropDeadCode.offers(traced.root, traced);
  const sources = traced.print(combine(parts));
  expect(sources[0].text).not.toContain("7");
  expect(execute(sources, THROUGH_TSC)).toMatchObject({ status: 0, stdout: "3\n" });
});

const C_HEAD = `int printf(const char *, ...); int a = 1, list[] = {2, 0}; unsigned char b; struct { int n; } box = {3};
  int f(int n) { return n ^ 1; } void show(int n) { printf("%d\\n", n); }`;

const AWKWARD_C = `#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define EACH(i) for (i = 0; i < 2; i++)
#define NAME(a) #a
typedef struct { unsigned low : 3; double real; char text[4]; } pair;
enum { TWO = 2 };
static pair made(int n) { pair p = {1, 0.5, "ab"}; p.low = n; return p; }
static int sum(int n, ...) { va_list list; va_start(list, n); n += va_arg(list, int); va_end(list); return n; }
static void nothing(void) {}
int main(void) {
  static int kept = TWO + 1;
  int i, a = 1, b = 2, grid[TWO + 1] = {0}, *p = a ? 0 : &a;
  unsigned long big = -1;
  float third = 1.f / 3;
  SWAP(a, b);
  EACH(i) printf("%d\\n", i);
  assert(a == 2);
  switch (a) { case TWO + 0: b++; default: goto end; }
  a = 9;
end:
  a ? nothing() : nothing();
  (*(grid + 1))++;
  printf("%d %d %s %d %d\\n", made(9).low - 2 < 0, (int)sizeof(a + big), NAME(a + b), sum(1, kept), big > 0);
  printf("%.9f %d %d %d\\n", third * made(1).real, grid[1], !p, ({ int c = a; c + b; }));
  return 0;
}`;

for (const compiler of ["gcc", "clang-14", "tcc", "pcc"]) {
  test.skipIf(!has(compiler))(`C prints the same with probes, under ${compiler}`, async () => {
    const line = `${compiler} -w input.c -o a.out 2>log && ./a.out`;
    expectSameOutput(await draftOf("c", { "input.c": `${C_HEAD} int main() { int i; ${BODY} return 0; }` }), line);
    expectSameOutput(await draftOf("c", { "input.c": AWKWARD_C }), line);
  });
}

test("probes leave references, directives and the ends of lines as they are", async () => {
  const script = `"use strict"
    const process = 1, Object = 2, log = console.log
    let o = { n: 1, m() { return this.n }, get g() { log("got"); return 1 } }, none
    log(o.m(), (o.m)(), o["m"](), typeof missing, typeof (missing), delete o.n, none?.a.b(), none?.[0].c, o)
    ;[o.a, { b: o.b = 2 }] = [1, {}]
    const { a: renamed, c: [item = o.a] = [] } = o
    function strict() { 'use strict'
      return this }
    log(strict(), (function (a) { return eval("a") })(3), new (class { static A = Map }).A().size)
    outer: for (var i = 0; i < 2; i++) for (o.k in [1]) if (i) continue outer; else log(i)
    var named = () => {}
    log(named.name, String.raw\`a\${i}\`, (o.n)++, { i })
    do i--
    while (i)`;
  expectSameOutput(await draftOf("js", script));
});

test("modules that import each other are one execution", async () => {
  const files = {
    "a.mjs": 'import "./b.mjs"; export function twice(n) { return n + n; }',
    "b.mjs": 'import { twice } from "./a.mjs"; console.log(twice(4));',
  };
  const draft = withTrace(await draftOf("js", files), "node a.mjs");
  expect(seenAt(draft, "n + n")).toMatchObject({ samples: [{ literal: "8" }], isDisputed: false });
});

test.each([
  ["CRLF and a #! line", Buffer.from("#!/usr/bin/env node\r\nvar a = 2;\r\nconsole.log(a * 3);\r\n"), "node input"],
  ["a byte order mark", Buffer.from("\ufeffvar a = 2; console.log(a * 3);"), "node input"],
  ["UTF-16", Buffer.from("\ufeffvar a = 2; console.log(a * 3);", "utf16le"), "iconv -f utf-16 -t utf-8 input | node"],
])("a script with %s is traced", async (_, bytes, line) => {
  const sources = [sourceOf("input", bytes, "js")];
  const draft = new Draft(sources, {
    languages: await loadGrammars(sources, GRAMMARS),
    keepNames: false,
    keepFiles: [],
  });
  expect(literalsAt(withTrace(draft, line), "a * 3")).toEqual(["6"]);
});

for (const engine of ["duk", "mujs"]) {
  test.skipIf(!has(engine))(`${engine} reports by printing`, async () => {
    const draft = await draftOf("js", 'var a = [1, { b: "c" }]; print(a.concat(-0));');
    expect(literalsAt(withTrace(draft, `${engine} input`), "a.concat(-0)")).toEqual(['[1, {b: "c"}, -0]']);
  });
}

test("the scripts of a page get probes that do not end them", async () => {
  const page = await draftOf("html", '<p onclick="f(1)"><script>var a = "<" + "/script>"; console.log(a)</script>');
  const line = "sed 's/.*<script>//; s/<.script>.*//' input | node";
  expect(literalsAt(withTrace(page, line), '"<" + "/script>"')).toEqual(['"\\u003c/script>"']);
  expect(instrumented(page, GRAMMARS)?.sources[0]?.text).toContain('onclick="f(1)"');
});

test("executions that disagree dispute a value, and no other", async () => {
  const draft = withTrace(
    await draftOf("js", "var a = 1; console.log(a + 1, a + process.argv[2]);"),
    "node input x; node input y",
  );
  expect([seenAt(draft, "a + 1")?.isDisputed, seenAt(draft, "a + process.argv[2]")?.isDisputed]).toEqual([false, true]);
});

test("a hot loop gives a short report, with its last value", async () => {
  const draft = await draftOf("js", "for (var i = 0, n = 0; i < 3e6; i++) n = i * 2;");
  expect(execute(instrumented(draft, GRAMMARS)?.sources ?? []).events.length).toBeLessThan(100_000);
  expect(literalsAt(withTrace(draft), "i * 2")?.at(-1)).toBe("5999998");
});

test("a crash loses no event", async () => {
  const draft = withTrace(await draftOf("c", "int main() { int a = 2, *p = 0; *p = a * 3; }"));
  expect(literalsAt(draft, "a * 3")).toEqual(["6"]);
});

test("a trace follows edits, and forgets what they replace", async () => {
  const draft = withTrace(await draftOf("js", "var a = 2; console.log(a + 1, a * 3);"));
  const start = draft.text.indexOf("a + 1");
  const trace = draft.trace?.after([replace({ start, end: start + 5 }, "0")]);
  expect(trace?.ofExpression({ start, end: start + 1 })).toBeUndefined();
  expect(trace?.ofExpression({ start: start + 3, end: start + 8 })?.samples[0]?.literal).toBe("6");
});

test.each([
  ["css", "a { color: red }"],
  ["c", "int a;"],
  ["js", "// DDBEGIN\nf();\n// DDEND\n"],
])("there is nothing to trace in %s: %j", async (language, text) => {
  expect(instrumented(await draftOf(language, text), GRAMMARS)).toBeUndefined();
});

const AWKWARD_PYTHON = `#!/usr/bin/env python3
# -*- coding: utf-8 -*-
"""The module's own."""
from __future__ import annotations
import enum, functools
class Colour(enum.Enum): RED = 1; BLUE = int("2")
class Base:
	def name(self): return "é"
class Loud(Base, metaclass=type):
	"""Its own too."""
	__secret = [len(word) for word in ("a", "bc")]
	def name(self) -> Later(0):
		return super().name() * self.__secret[1]
	def __repr__(self): print("never"); return ""
@functools.lru_cache(maxsize=int(2))
def count(n, *rest, step=abs(-1), **more):
	"Counts."
	global total; total = sum(each for each in rest)
	while n: n -= step
	else:
		try: raise KeyError(n)
		except KeyError as error:
			with open(__file__) as file: return (last := str(error)), last
def rows():
	for row in zip(range(2), b"xy"):
		if row[0]: continue
		elif (yield row): pass
circle = []; circle.append(circle); id(Loud())
print(__doc__, Loud.__doc__, count.__doc__, list(Colour), Loud().name(), f"{len(circle)=}")
print(count(2, *[1, 2], **{"step": 2}), total, list(rows()), float("inf"), pow(9, 9999) > 0, sep=str(1),)
print(sorted(name for name in globals() if name[:2] != "__"))
`;

test.runIf(has("python3")).each([
  ["as it is", AWKWARD_PYTHON],
  ["with CRLF and a BOM", `\ufeff${AWKWARD_PYTHON.replaceAll("\n", "\r\n")}`],
])("probes change nothing that a Python module does, %s", async (_, text) => {
  const draft = await draftOf("python", text);
  expectSameOutput(draft);
  const traced = withTrace(draft);
  expect(["list(rows())", 'float("inf")', "Loud().name()"].map((part) => literalsAt(traced, part))).toEqual([
    ["[(0, 120)]"],
    [undefined],
    ["'\\xe9\\xe9'"],
  ]);
});
