import fc from "fast-check";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../../grammars/index.js";
import { rowsOf, sizeOfDifference } from "../../../src/commands/isolate/difference.js";
import { type Blend, loadIsolation } from "../../../src/commands/isolate/search.js";
import type { Outcome } from "../../../src/search/search.js";
import { readableText, sourceOf } from "../../../src/text/source.js";
import { finish } from "../support.js";

async function isolate(
  language: string | undefined,
  passing: string,
  failing: string,
  judge: (text: string) => boolean | Outcome,
) {
  const [old, now] = [sourceOf("f", Buffer.from(passing), language), sourceOf("f", Buffer.from(failing), language)];
  const { gone, shows, asked } = await finish(
    (await loadIsolation({ old, new: now }, GRAMMARS))(),
    ({ source }: Blend) => {
      const verdict = judge(readableText(source));
      return verdict === true ? "shows" : verdict || "gone";
    },
  );
  const ends = [gone ?? { source: old, edit: [] }, shows ?? { source: now, edit: [] }] as const;
  const [rows, size] = [rowsOf(ends[0].source, ends[1], now), sizeOfDifference(ends[0].source, ends[1].source)];
  return {
    passing: readableText(ends[0].source),
    failing: readableText(ends[1].source),
    rows: rows.map(({ end, line, text }) => `${line} ${end === "passing" ? "-" : "+"}${text.trim()}`),
    size,
    asked,
  };
}

test("the SELECT tag comes down to one character", async () => {
  const { size, asked } = await isolate("chars", "", '<SELECT NAME="priority" MULTIPLE SIZE=7>', (text) =>
    /<SELECT.*>/.test(text),
  );
  expect(size).toBe(1);
  expect(asked).toBeLessThanOrEqual(7);
});

test("between any two texts, the ends differ by one character", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "\r\n"), maxLength: 30 });
  const hash = (value: string) => [...value].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 1009, 7) % 2 === 0;
  await fc.assert(
    fc.asyncProperty(text, text, async (a, b) => {
      fc.pre(!hash(a) && hash(b));
      const { passing, failing } = await isolate(undefined, a, b, hash);
      expect([hash(passing), hash(failing)]).toEqual([false, true]);
      const cuts = (value: string) => [value, ...[...value].map((_, at) => [...value].toSpliced(at, 1).join(""))];
      expect(cuts(passing).some((cut) => cuts(failing).includes(cut))).toBe(true);
    }),
    { seed: 3, numRuns: 150 },
  );
});

test("a line keeps the number that it has in the original", async () => {
  const lines = Array.from({ length: 3000 }, (_, at) => `line ${at + 1}\n`).join("");
  const judge = (text: string) => (text.includes("line 2777\n") ? true : text.includes("line 9\n") && "unknown");
  expect((await isolate("lines", "", lines, judge)).rows).toEqual(["2777 +line 2777"]);
});

test("a long line is shown around what differs", async () => {
  const line = (middle: string) => `${"x".repeat(500)}${middle}${"y".repeat(500)}`;
  const { rows } = await isolate(undefined, line("1"), line("2"), (text) => text.includes("2"));
  expect(rows).toEqual(["-…", "+…"].map((sign, at) => `1 ${sign}${"x".repeat(60)}${at + 1}${"y".repeat(60)}…`));
});

test("with a grammar, every candidate parses and the ends differ by a subtree", async () => {
  const program = "const a = 1;\nfunction f(x) {\n  g(1, 2);\n  if (x) {\n    h(x, boom, 3);\n  }\n}\nf(a);\n";
  const { rows, passing, failing } = await isolate("js", "", program, (text) => {
    new Function(text);
    return text.includes("boom");
  });
  expect(rows.at(-1)).toMatch(/^5 \+.*boom/);
  expect(failing.replace(/(, )?boom(, )?/, "")).toBe(passing);
});

test("a change among many between two programs is found, wherever in the tree", async () => {
  const old = "function f(x) {\n  check(x);\n  if (x) { lock(); work(); }\n  return x < 1;\n}\nf(1);\n";
  const now = "let n;\nfunction f(x, y) {\n  log(x);\n  return x <= 2;\n}\nf(1, [3, 4]);\n";
  const rowsFor = async (judge: (text: string) => boolean) =>
    isolate("js", old, now, (text) => Boolean(new Function(text)) && judge(text));
  const operator = await rowsFor((text) => text.includes("<="));
  expect(operator.failing.replace("<=", "<")).toBe(operator.passing);
  const lost = await rowsFor((text) => !text.includes("lock"));
  expect(lost.size).toBeLessThanOrEqual("lock(); ".length);
  expect(lost.passing).toContain("lock");
});

test("between any two JSON values, every candidate is JSON", async () => {
  // The parser misreads an exponent with a plus sign.
  const value = fc
    .jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom("a", "b") })
    .filter((json) => !JSON.stringify(json).includes("e+"));
  await fc.assert(
    fc.asyncProperty(fc.array(value), fc.array(value), fc.constantFrom(0, 2), async (a, b, indent) => {
      const [old, now] = [JSON.stringify(a, null, indent), JSON.stringify(b, null, indent)];
      const isOdd = (text: string) => JSON.stringify(JSON.parse(text)).length % 2 === 1;
      fc.pre(!isOdd(old) && isOdd(now));
      const { passing, failing } = await isolate("json", old, now, isOdd);
      expect([isOdd(passing), isOdd(failing)]).toEqual([false, true]);
    }),
    { seed: 4, numRuns: 60 },
  );
});
