// Scripts that lean on what Coppice cannot run: Java loaders and functions, and streaming commands.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Program } from "../../src/examples/graph/cases.js";
import { examples, interpret, parse } from "./support.js";

const SCRIPT = `DEFINE cut \`cut -f 2 --output-delimiter=';'\` SHIP('cut');
  a = LOAD 'a' USING com.example.Loader('x') AS (name:chararray, class:int);
  b = FOREACH a GENERATE class, com.example.Score(name, class) AS score;
  old = FILTER b BY class > 30;
  high = FILTER old BY score > 100;
  s = STREAM a THROUGH cut AS (n:int);`;

test("what does not depend on an unknown function is covered, and its stub covers the rest once filled in", async () => {
  const first = await examples({ "q.pig": SCRIPT, a: "\0binary" });
  expect(first.stderr).toMatch(/com.example.Loader is not known.*made up.*PigStorage/);
  expect(first.cases.filter(({ status }) => status !== "covered")).toMatchObject([
    { alias: "high", status: "needs-function", needs: ["Score"] },
    { alias: "high", status: "needs-function", needs: ["Score"] },
    { alias: "s", status: "needs-function", needs: ["cut"] },
  ]);
  expect(first.cells("a").map(([, age]) => Number(age) > 30)).toEqual(expect.arrayContaining([true, false]));
  expect(first.operators[1]?.rows[0]?.cells[1]).toBe("?");

  const bodies = ["return 2 * $1;", "return [[$1]];"];
  const module = first.stubs.replace(/throw .*/g, () => bodies.shift());
  expect((await examples({ "q.pig": SCRIPT, "f.mjs": module }, "--udf", "f.mjs")).missed).toEqual([]);
});

const STEPS = [
  "FOREACH @ GENERATE k, (int)F(v) AS v",
  "FOREACH @ GENERATE v AS k, k AS v",
  "FOREACH @ GENERATE k, (v IS NULL ? 1 : (k > 1 ? 2 : v)) AS v",
  "FILTER @ BY v > 1",
  "FILTER @ BY k > 1",
  "FILTER @ BY v IS NULL",
  "DISTINCT @",
  "ORDER @ BY v; r = LIMIT r 2",
  "RANK @ BY v; r = FOREACH r GENERATE k, (int)$0 AS v",
  "GROUP @ BY k; r = FOREACH r GENERATE group AS k, (int)COUNT($1.v) AS v",
  "GROUP @ BY v; r = FOREACH r GENERATE MAX($1.k) AS k, (int)COUNT_STAR($1) AS v",
  "GROUP @ BY k; r = FOREACH r { f = FILTER $1 BY v > 1; GENERATE group AS k, (int)COUNT_STAR(f) AS v; }",
  "JOIN @ BY v LEFT, a BY k; r = FOREACH r GENERATE $0 AS k, $3 AS v",
  "UNION @, a",
];

test("a case that is called covered is covered whatever the unknown function returns", async () => {
  const rows = fc.array(
    fc.tuple(fc.nat(3), fc.nat(3)).map((row) => row.join("\t")),
    { minLength: 1, maxLength: 5 },
  );
  const steps = fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    steps,
    rows,
    fc.constantFrom("v + 1", "2", "v % 2", "-v"),
    async (chosen, a, body) => {
      const script = `a = LOAD 'a' AS (k:int, v:int); ${[STEPS[0], ...chosen].map((step) => `r = ${step};`).join("\n")}`;
      const [unknown, known] = await Promise.all(
        [script, script.replaceAll("F(v)", `(${body})`)].map((text) => interpret(text, { a })),
      );
      const shownAt = unknown.shown.flatMap((isShown, at) => (isShown ? at : []));
      expect(shownAt.filter((at) => !known.shown[at])).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("a result of an unknown function may have any fields, and keeps its neighbours clear", async () => {
  const graph = await parse(`a = LOAD 'a' AS (k:int);
    b = FOREACH a GENERATE k, F(k).x AS x, FLATTEN(G(k)); c = FILTER b BY anyName > 1;
    d = FOREACH a GENERATE k, F(k) AS f; e = GROUP d BY f; STORE e INTO 'e';
    g = GROUP d BY k; h = FILTER g BY SUM(d.k) > COUNT(d);`);
  const needs = Array.from(
    new Program(graph).needs,
    ([item, all]) => `${item.operator.label.alias}:${all.map(({ name }) => name)}`,
  );
  expect(needs.join(" ")).toBe("a: b:G c:G c:G d: e:F e: g: h: h:");
});

test("a nested operator runs for an unknown function, unless one decides whether it runs", async () => {
  const script = `a = LOAD 'a' AS (k:int, v:int); g = GROUP a BY k;
    r = FOREACH g { o = ORDER a BY v; d = DISTINCT a; GENERATE F(o), (F(group) ? COUNT(d) : 0L); };`;
  const { missed } = await examples({ "q.pig": script });
  expect(missed.filter((line) => !line.startsWith("r:"))).toEqual(["d: a duplicate is removed: needs-function"]);
});

test("imported macros are read, and their cases are placed in their own file", async () => {
  const result = await examples({
    "lib.pig": "-- $unset\r\nDEFINE above(r, n) RETURNS o {\r\n$o = FILTER $r BY x > $n; };",
    "q.pig": "IMPORT 'lib.pig'; a = LOAD 'a' AS (x:int); b = above(a, 10); c = above(b, -5);",
  });
  expect(result.cases.filter(({ status }) => status !== "covered")).toMatchObject([
    { file: "lib.pig", line: 3, alias: "c", case: "a row does not pass", status: "unreachable" },
  ]);
});

test("JSON keeps its real lines, and made-up ones meet every ASSERT and divide by no zero", async () => {
  const line = '{"id":9007199254740993,"t":{"x":1},"b":[{"v":"p"}]}';
  const script = `a = LOAD 'a' USING JsonLoader('id:long, t:(x:int), b:{(v:chararray)}');
    ASSERT a BY id > 100; f = FILTER a BY id % t.x == 7 AND SIZE(b) == 2;`;
  const { missed, operators, box } = await examples({ "q.pig": script, a: `${line}\n{"id":1}\n` });
  const [real, madeUp] = box.read("q.examples/a").split("\n");
  expect([missed, real, operators[0]?.rows[0]?.cells[0]]).toEqual([[], line, "9007199254740993"]);
  const { id, t, b } = JSON.parse(madeUp);
  expect([id > 100, id % t.x, b.length]).toEqual([true, 7, 2]);
});
