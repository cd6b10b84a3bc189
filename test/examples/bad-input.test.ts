import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { examples, parse } from "./support.js";

test.each([
  ["b = FILTER a x > 1;", "2:14: expected BY"],
  ["b = FILTER a BY x = 1;", '2:19: equality is written "=="'],
  ["b = FILTER a BY s == 'open;", "2:22: this string has no closing quote"],
  ["b = FILTER c BY x > 1;", '2:12: there is no alias "c". The aliases so far are a'],
  ["b = FILTER a BY y > 1;", '2:17: there is no field "y". The fields are x, s'],
  ["b = FOREACH a GENERATE $2;", '2:24: there is no field "$2"'],
  ["b = FILTER a BY x > s;", "2:19: int and chararray do not go together"],
  ["b = FILTER a BY UPPER(s, x) == s;", "2:17: UPPER takes 1 argument, not 2"],
  ["b = FILTER a BY x > $least;", "2:21: $least has no value"],
  ["b = FILTER a BY s MATCHES '(';", "2:19: this pattern cannot be used"],
  ["b = MAPREDUCE 'job.jar';", "2:5: MAPREDUCE is not supported"],
  ["b = top(a);", '2:5: there is no macro "top"'],
  ["DEFINE m(r) RETURNS o { $o = LIMIT $r 1;", "2:1: this macro has no closing brace"],
  ["DEFINE m(r) RETURNS o { $o = LIMIT $r 1; }; b = m(a, 2);", "2:49: m takes (r) and returns o"],
  ["DEFINE m(r) RETURNS o { $o = m($r); }; b = m(a);", "2:30: the macro m calls itself"],
  ["DEFINE m(r) RETURNS o {\n$o = FILTER $r BY y > 1; }; b = m(a);", '3:19: there is no field "y"'],
  ["DEFINE m(r) RETURNS o { t = DISTINCT $r; $o = t; }; b = m(a); c = t;", '2:67: there is no alias "t"'],
  ["b = LIMIT a s;", '2:13: there is no field "s"'],
  ["b = FILTER a BY x NOT IN (1);", "2:19: NOT goes before the whole condition"],
  ["b = FOREACH a GENERATE ToDate(s, 'yyyy', 'Asia/Tokyo');", "2:24: a time zone other than 'UTC'"],
  ["b = LOAD 'a' USING CSVLoader();", "2:20: a is already loaded with another delimiter or loader"],
  ["b = a; c = CROSS a, b; d = FILTER c BY x > 1;", '2:40: "x" could be a::x or b::x'],
  ["/* two\r\nlines */ b = LIMIT a;", "3:21: expected a number of rows"],
])("%s is refused with its place", async (statement, message) => {
  await expect(parse(`a = LOAD 'a' AS (x:int, s:chararray);\n${statement}`)).rejects.toThrow(`q.pig:${message}`);
});

test("a place is where the user wrote it, whatever a parameter's length", async () => {
  const script = "%default n 1\na = LOAD '$path' AS (x); b = FILTER a BY y > $n;";
  await expect(parse(script, { path: "a/long/path/to/the/data" })).rejects.toThrow("q.pig:2:42:");
});

const SCRIPT = "a = LOAD 'a.csv' USING PigStorage(',') AS (x:int, y:int);\nb = FILTER a BY x == 1 AND y == 2;\n";

test.each<[string, string | Uint8Array]>([
  ["CRLF", "1,2\r\n3,4\r\n"],
  ["CR", "1,2\r3,4\r"],
  ["a BOM", "\ufeff1,2\n3,4"],
  ["UTF-16", Buffer.from("\ufeff1,2\r\n3,4\r\n", "utf16le")],
  ["a spreadsheet's first line", "sep=,\r\n1,2\r\n3,4\r\n"],
  ["blank lines", "\n1,2\n \n\n3,4\n\n"],
])("data and a script with %s read like clean ones", async (_, data) => {
  const result = await examples({ "q.pig": `\ufeff${SCRIPT.replaceAll("\n", "\r\n")}`, "a.csv": data });
  expect(result.box.read("q.examples/a.csv")).toBe("1,2\n3,4\n");
  expect(result.loads[0]?.rowsRead).toBe(2);
});

test("a short row has nulls, and keeps its bytes", async () => {
  const data = Buffer.from("1,2,caf\xe9\n1\n", "latin1");
  const { box, operators } = await examples({ "q.pig": SCRIPT, "a.csv": data });
  expect(operators[0]?.rows[1]?.cells).toEqual(["1", null]);
  expect(box.read("q.examples/a.csv", "latin1")).toBe(data.toString("latin1"));
});

test("decimal commas do not pass for the delimiter, and a comma in a text does not pass for another", async () => {
  const script = (mark: string) =>
    `a = LOAD 'a' USING PigStorage('${mark}') AS (id:int, name:chararray, score:double);`;
  const stderrOf = async (mark: string, a: string) => (await examples({ "q.pig": script(mark), a })).stderr;
  expect(await stderrOf(",", "1;Ann;10,5\n2;Bo;7,25\n")).toContain("separated by semicolons");
  expect(await stderrOf(";", "1;Ann, Bo, Cy\n2;Di, Ed, Flo\n")).not.toContain("delimiter");
});

const EXCEL = `a = LOAD 'a.csv' USING CSVExcelStorage(',', 'YES_MULTILINE', 'NOCHANGE', 'SKIP_INPUT_HEADER')
  AS (x:int, s:chararray);
  b = FILTER a BY s == 'p,"q"';`;

test("CSV keeps its header and its quoted line ends, and a made-up cell is quoted", async () => {
  const { box, loads, missed } = await examples({ "q.pig": EXCEL, "a.csv": '\ufeffx,s\r\n1,"two\r\n\r\nlines"\r\n' });
  expect([missed, loads[0]?.rowsRead]).toEqual([[], 1]);
  expect(box.read("q.examples/a.csv")).toMatch(/^x,s\n1,"two\n\nlines"\n-?\d+,"p,""q"""\n$/);
});

test("a folder of parts is one source", async () => {
  const parts = { "a.csv/part-0": "1,2\n", "a.csv/part-1.gz": gzipSync("3,4\n"), "a.csv/_SUCCESS": "done\n" };
  const { loads } = await examples({ "q.pig": SCRIPT, ...parts });
  expect(loads[0]?.rows.map(({ from }) => from)).toEqual(["a.csv/part-0:1", "a.csv/part-1.gz:1"]);
});

test.each<[string, Record<string, string>, string[], string]>([
  ["another delimiter", { "a.csv": "1\t2\n3\t4\n" }, [], "a.csv seems to have another delimiter"],
  ["a first line that names another", { "a.csv": "sep=;\n1;2,5\n" }, [], "separated by semicolons"],
  ["what is not JSON", { "q.pig": "a = LOAD 'a.csv' USING JsonLoader('x:int');", "a.csv": "1,2" }, [], "JSON object"],
  ["an import that is not there", { "q.pig": "IMPORT 'm.pig';" }, [], "q.pig:1:1: cannot find m.pig"],
  ["an open quote", { "q.pig": EXCEL, "a.csv": 'x,s\n1,"p\n2,q\n' }, [], "a.csv:2: a quote in this row is not closed"],
  ["an empty script", { "q.pig": "-- nothing\n" }, [], "q.pig has no LOAD"],
  ["a module that is not there", {}, ["--udf", "gone.mjs"], "cannot load gone.mjs"],
  ["a parameter without a value", {}, ["-p", "input"], "NAME=VALUE"],
])("%s is refused, and nothing is written", async (_, files, args, message) => {
  const box = scratch({ "q.pig": SCRIPT, ...files });
  const { status, stderr } = await box.run(["examples", "q.pig", ...args]);
  expect(stderr).toContain(message);
  expect([status, box.exists("q.examples")]).toEqual([2, false]);
});

test("the result never replaces the data", async () => {
  const box = scratch({ "q.pig": SCRIPT, "a.csv": "1,2\n3,4\n5,6\n" });
  expect((await box.run(["examples", "q.pig", "-o", "."])).status).toBe(2);
  expect(box.read("a.csv")).toBe("1,2\n3,4\n5,6\n");
});
