import { expect, test } from "vitest";
import { examples } from "./support.js";

test("what no row can reach is told apart from what the solver gives up on", async () => {
  const script = `a = LOAD 'a' AS (x:int, s:chararray);
    big = FILTER a BY x > 10;
    never = FILTER big BY x < 5;
    secret = FILTER a BY hashesToZero(s);`;
  const module = `import { createHash } from "node:crypto";
    export const hashesToZero = (s) => createHash("sha1").update(String(s)).digest().readBigInt64BE() === 0n;`;
  const { missed } = await examples({ "q.pig": script, "f.mjs": module }, "--udf", "f.mjs", "--timeout", "3");
  expect(missed).toEqual(["never: a row passes: unreachable", "secret: a row passes: gave-up"]);
});

test("a case that needs many rows is not called unreachable", async () => {
  const script = `a = LOAD 'a' AS (k:int);
    g = GROUP a BY k;
    many = FILTER g BY COUNT(a) > 5;`;
  expect(await examples({ "q.pig": script })).toMatchObject({ missed: [], size: 7 });
});

test("a user's function is called on new arguments, and rows that make it throw are left out", async () => {
  const script = `REGISTER 'f.js' USING javascript AS my;
    a = LOAD 'a' AS (x:int, s:chararray);
    w = FOREACH a GENERATE x, FLATTEN(my.words(s));
    b = FILTER w BY my.cube(x) == 1728 AND word == 'needle';`;
  const module = `words.outputSchema = "words:{(word:chararray)}";
    function words(s) { console.log("noise"); return s.split(" "); }
    function cube(x) { return x * x * x; }`;
  const result = await examples({ "q.pig": script, "f.js": module, a: "1\t\n2\thay stack\n" });
  expect(result.missed).toEqual([]);
  expect(result.stderr).toContain("words(null) failed");
  expect(result.cells("a")).toContainEqual(["12", expect.stringMatching(/\bneedle\b/)]);
  expect(result.cells("a")).not.toContainEqual(["1", ""]);
});

test("copies of rows fill a group and hold an average down, where the solver has no time", async () => {
  const script = `a = LOAD 'a' AS (k:int, v:double);
    whole = GROUP a ALL;
    overall = FOREACH whole GENERATE AVG(a.v) AS mean;
    high = FILTER a BY v > 2.5 * overall.mean;
    g = GROUP high BY k;`;
  const files = { "q.pig": script, a: "1\t1\n2\t1\n3\t1000\n" };
  expect(await examples(files, "--timeout", "0.001")).toMatchObject({ missed: [], size: 6, madeUp: 3 });
});

test("the order of texts is solved, between columns and beside a pattern", async () => {
  const script = `a = LOAD 'a' AS (name, city, age);
    b = FILTER a BY name > 'm' AND name < 'mb' AND city > name AND age > 40;
    never = FILTER b BY city < 'k';
    c = LOAD 'c' AS (s:chararray);
    d = FILTER c BY s >= 'x' AND s MATCHES '.*on';`;
  const { missed, cells } = await examples({ "q.pig": script });
  expect(missed).toEqual(["never: a row passes: unreachable"]);
  expect(cells("a").some(([name, city]) => name > "m" && name < "mb" && city > name)).toBe(true);
});

test("rows are made up to reach a rank and a computed limit", async () => {
  const script = `a = LOAD 'a' AS (x:int); r = RANK a BY x DENSE; f = FILTER r BY rank_a == 4;
    b = LOAD 'b' AS (x:int); g = GROUP b ALL; c = FOREACH g GENERATE COUNT(b) AS n; l = LIMIT b c.n / 6;`;
  const { missed, cells } = await examples({ "q.pig": script });
  expect([missed, cells("a").length, cells("b").length]).toEqual([[], 5, 6]);
});
