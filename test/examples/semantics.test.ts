import { describe, expect, test } from "vitest";
import { interpret } from "./support.js";

const ONE_ROW =
  "a = LOAD 'a' AS (n:int, none:int, u, s:chararray, t:(x:int, y:int), b:{(v:int)}, m:map[], missing:chararray);";
const LINE = "7\t\t7\tHello, world\t(1,2)\t{(1),(),(4)}\t[k#5]";
const evaluated = async (expression: string) =>
  (await interpret(`${ONE_ROW} r = FOREACH a GENERATE ${expression};`, { a: [LINE] })).rows[0];

describe.each<[string, Record<string, string>]>([
  [
    "division",
    {
      "n / 2": "3",
      "-n / 2": "-3",
      "-n % 2": "-1",
      "n % -2": "1",
      "n / 2.0": "3.5",
      "(double)n / 2": "3.5",
      "(double)(n / 2)": "3.0",
      "n / 0": "null",
      "n / 0.0": "null",
      "none % 0": "null",
      "SQRT(-1.0) == SQRT(-1.0), SQRT(-1.0) > 1e300": "true|true",
      "u / 2": "3",
      "u / 2.0": "3.5",
      "u / u": "1.0",
      "2147483647 + n": "-2147483642",
      "2147483647L + n": "2147483654",
      "9007199254740993L / 1": "9007199254740993",
    },
  ],
  [
    "nulls",
    {
      "none + 1": "null",
      "none == none": "null",
      "none != 1": "null",
      "none IS NULL": "true",
      "NOT (none > 1)": "null",
      "none > 1 OR n > 1": "true",
      "none > 1 AND n > 1": "null",
      "none > 1 AND n < 1": "false",
      "(none > 1 ? 1 : 2)": "null",
      "CONCAT(s, missing)": "null",
      "missing MATCHES '.*'": "null",
      "SIZE(missing)": "null",
      "m#'absent'": "null",
      "COUNT(b), COUNT_STAR(b), SUM(b.v), AVG(b.v), MIN(b.v), MAX(b.v)": "2|3|5|2.5|1|4",
    },
  ],
  [
    "casts",
    {
      "(int)3.9, (int)-3.9": "3|-3",
      "(int)'12', (int)'3.7', (int)s": "12|3|null",
      "(int)'3000000000', (long)'3000000000'": "null|3000000000",
      "(int)'-3000000000', (int)'2147483648', (int)'NaN'": "-2147483648|2147483647|0",
      "(double)'1.5f', (int)' 2d ', (double)'infinity'": "1.5|2|null",
      "(boolean)' true', (boolean)SQRT(-1.0)": "null|true",
      "(biginteger)u + 1BI, (bigdecimal)u / 2BD": "8|3.5",
      "(int)4294967297L": "1",
      "(int)1e20": "2147483647",
      "(chararray)1e7, (chararray)0.1f": "1.0E7|0.1",
      "(boolean)'TRUE', (boolean)'yes'": "true|null",
      "u > 10, u > '10'": "false|true",
      "m#'k' + 1": "6",
    },
  ],
  [
    "built-ins",
    {
      "s MATCHES 'Hello', s MATCHES '(?i)hello.*'": "false|true",
      "SUBSTRING(s, 7, 99), INDEXOF(s, 'o', 5), UPPER(s)": "world|8|HELLO, WORLD",
      "REPLACE(s, '(l+)', '<$1>')": "He<ll>o, wor<l>d",
      "REGEX_EXTRACT(s, '(\\\\w+)$', 1)": "world",
      "TOKENIZE(s), STRSPLIT(s, ', ')": "{(Hello),(world)}|(Hello,world)",
      "ROUND(2.5), ROUND(-2.5), FLOOR(-2.5), POW(n, 2), ABS(-n)": "3|-2|-3.0|49.0|7",
      "t.y, t.$0, FLATTEN(t)": "2|1|1|2",
      "CASE n WHEN 1 THEN 'one' WHEN 7 THEN 'seven' END": "seven",
      "GetMonth(ToDate('31/12/2020', 'dd/MM/yyyy')), ToDate('31/04/2020', 'dd/MM/yyyy')": "12|null",
      "{n, s}, TOBAG((n, s), (1.5))": "{(7),(Hello, world)}|{(7.0,Hello, world),(1.5)}",
      "FLATTEN(m)": "k|5",
    },
  ],
  [
    "dates",
    {
      "ToString(ToDate('Tue, 3 March 20 1:05 PM', 'EEE, d MMMM yy h:mm a'), 'yyyy-MM-dd HH:mm')": "2020-03-03 13:05",
      "ToString(ToDate('20200303', 'yyyyMMdd', 'UTC'), 'EEEE d MMM yy, hh a Z')": "Tuesday 3 Mar 20, 12 AM +0000",
      "ToUnixTime(ToDate('01/Jan/1970:00:00:00 -0130', 'dd/MMM/yyyy:HH:mm:ss Z'))": "5400",
      "ToUnixTime(ToDate('1970-01-02 Z', 'yyyy-MM-dd ZZ'))": "86400",
      "GetYear(ToDate('99', 'yy')), GetHour(ToDate('12 AM', 'hh a')), ToDate('13 PM', 'hh a')": "1999|0|null",
    },
  ],
])("%s", (_, table) => {
  test.each(Object.entries(table))("%s is %s", async (expression, value) => {
    expect(await evaluated(expression)).toBe(value);
  });
});

test.each([
  ["r = FOREACH a GENERATE n % (n - 7);", "7 % 0 is an error"],
  ["r = FILTER a BY none > 1 AND n % 0 == 1;", "7 % 0 is an error"],
  ["r = FILTER a BY n < 1 AND n % 0 == 1;", undefined],
  ["r = FILTER a BY n > 1 OR n % 0 == 1;", undefined],
  ["ASSERT a BY none > 0, 'none is positive';", "an ASSERT does not hold: none is positive"],
  ["ASSERT a BY Unknown(n);", undefined],
])("%s fails with %s", async (statement, failure) => {
  expect((await interpret(ONE_ROW + statement, { a: [LINE] })).failure).toBe(failure);
});

const TWO = "a = LOAD 'a' USING PigStorage(',') AS (k:int, x); b = LOAD 'b' USING PigStorage(',') AS (k:int, y);";
const DATA = { a: ["1,p", "1,q", ",r", ",s", "2,t"], b: ["1,u", ",v", "3,w"] };

test.each<[string, string[]]>([
  ["r = FILTER a BY k != 1;", ["2|t"]],
  ["r = JOIN a BY k, b BY k;", ["1|p|1|u", "1|q|1|u"]],
  ["r = JOIN a BY (k, x), b BY (k, 'r');", []],
  ["r = JOIN a BY k RIGHT OUTER, b BY k;", ["1|p|1|u", "1|q|1|u", "null|null|null|v", "null|null|3|w"]],
  ["r = GROUP a BY k;", ["1|{(1,p),(1,q)}", "null|{(,r),(,s)}", "2|{(2,t)}"]],
  [
    "c = COGROUP a BY k, b BY k; r = FOREACH c GENERATE group, COUNT_STAR(a), COUNT_STAR(b);",
    ["1|2|1", "null|2|0", "2|1|0", "null|0|1", "3|0|1"],
  ],
  ["c = COGROUP a BY k, b BY k; r = FOREACH c GENERATE FLATTEN(a.x), FLATTEN(b.y);", ["p|u", "q|u"]],
  ["o = ORDER a BY k, x DESC; r = LIMIT o 3;", ["null|s", "null|r", "1|q"]],
  ["SPLIT a INTO one IF k == 1, r OTHERWISE;", ["2|t"]],
  ["u = UNION a, b; k = FOREACH u GENERATE k; r = DISTINCT k;", ["1", "null", "2", "3"]],
  ["u = UNION ONSCHEMA a, b; r = FILTER u BY k > 1;", ["2|t|null", "3|null|w"]],
  [
    "g = GROUP a BY k; r = FOREACH g { o = ORDER a BY x DESC; l = LIMIT o 1; GENERATE FLATTEN(l.x); };",
    ["q", "s", "t"],
  ],
  ["r = RANK b;", ["1|1|u", "2|null|v", "3|3|w"]],
  ["k = RANK a BY k DESC; r = FOREACH k GENERATE rank_a, k;", ["1|2", "2|1", "2|1", "4|null", "4|null"]],
  ["k = RANK a BY k DESC DENSE; r = FOREACH k GENERATE rank_a;", ["1", "2", "2", "3", "3"]],
  ["g = GROUP a ALL; c = FOREACH g GENERATE COUNT_STAR(a) AS n; r = LIMIT b c.n / 2;", ["1|u", "null|v"]],
  ["r = SAMPLE b 1 - 1;", []],
  [
    "f = FILTER a BY k == 1; c = CUBE f BY CUBE(k, x); r = FOREACH c GENERATE FLATTEN(group), COUNT_STAR(cube);",
    ["1|p|1", "1|null|2", "null|p|1", "null|null|2", "1|q|1", "null|q|1"],
  ],
  [
    "f = LIMIT b 1; n = FOREACH f GENERATE k, (chararray)null AS y; c = CUBE n BY ROLLUP(y, k); r = FOREACH c GENERATE group;",
    ["(unknown,1)", "(unknown,)", "(,)"],
  ],
  [
    "DEFINE m(r, v) RETURNS o { b = FILTER $r BY k == $v; $o = UNION b, $r; }; r = m(b, 3);",
    ["3|w", "1|u", "null|v", "3|w"],
  ],
  ["f = FILTER (a) BY a::k == 2; r = FOREACH @ GENERATE x;", ["t"]],
  ["g = GROUP a ALL; m = FOREACH g GENERATE MAX(a.k) AS k; r = FILTER b BY k > m.k;", ["3|w"]],
])("%s", async (script, rows) => {
  expect((await interpret(TWO + script, DATA)).rows).toEqual(rows);
});

test.each<[string, string[]]>([
  ["r = FILTER a BY k > 0;", ["a row does not pass"]],
  ["r = JOIN a BY k FULL, b BY k;", ["a row of a has no partner", "a row of b has no partner"]],
  ["r = JOIN a BY x, b BY y;", ["rows join"]],
  ["r = GROUP a BY k;", ["a group has two or more rows"]],
  ["r = COGROUP a BY x, b BY y;", ["a group has rows of every input"]],
  ["r = DISTINCT a;", ["a duplicate is removed"]],
  ["r = ORDER a BY k;", ["two rows differ in their keys"]],
  ["r = RANK a BY k;", ["two rows differ in their keys", "two rows share a rank"]],
  ["r = SAMPLE a 0.1; ASSERT r BY k > 0;", []],
  ["r = CROSS a, b;", []],
])("one row of each input leaves cases of %s", async (script, missed) => {
  expect((await interpret(TWO + script, { a: ["1,p"], b: ["1,u"] })).missed).toEqual(missed);
});

test.each([
  ["PigStorage('\\u0001')", "p\x01q", "p|q"],
  ["PigStorage('\\n')", "p\tq", "p\tq|null"],
  ["PigStorage(',')", '"p,q"', '"p|q"'],
  ["org.apache.pig.piggybank.storage.CSVLoader()", '"p,""q""",r', 'p,"q"|r'],
  ["CSVExcelStorage(';')", '"";"p;q"', "null|p;q"],
])("%s splits %j", async (loader, line, row) => {
  expect((await interpret(`a = LOAD 'a' USING ${loader} AS (x, y);`, { a: [line] })).rows).toEqual([row]);
});
