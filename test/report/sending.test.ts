import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { portableLine } from "../../src/report/local-paths.js";
import { scratch } from "../support/cli.js";
import { filler, QUICK, script } from "../support/needle.js";

const decoded = (html: string) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

test("a report has the versions and a line that works, and neither the original nor a local path", async () => {
  const box = scratch({ "in.txt": `private\n${filler(3)}needle\n`, t: script('true || node; grep -q needle "$1"') });
  await box.run([...QUICK, "--report", "r.html", box.path("t"), box.path("in.txt")]);
  const report = decoded(box.read("r.html"));
  expect(report).not.toContain("private");
  expect(report).not.toContain(box.dir);
  expect(report).toMatch(/<li>node: v\d+\..*<li>Coppice \d+\./);
  execFileSync("sh", ["-c", /```sh\n(.*)/.exec(report)?.[1] ?? "false"], { cwd: box.dir });
});

test.each([
  [`${tmpdir()}/build/cc -I${tmpdir()}/x/inc --sysroot=${process.cwd()}/root a.c`, "./cc -I./inc --sysroot=./root a.c"],
  [`cat '${tmpdir()}/my files/a b.c' </dev/null`, "cat './a b.c' </dev/null"],
  ["/usr/bin/sed /a/d http://a.test/tmp/b", "/usr/bin/sed /a/d http://a.test/tmp/b"],
])("the line %s is sent as %s", (line, sent) => {
  expect(portableLine(line)).toBe(sent);
});

test("with --compare, the two outputs are shown", async () => {
  const box = scratch({ "in.txt": `${filler(3)}needle\n` });
  const { stderr } = await box.run([
    ...QUICK,
    "--report",
    "r.html",
    "in.txt",
    "--compare",
    "cat {}",
    "--compare",
    "sed s/needle/pin/ {}",
  ]);
  expect(stderr).toContain("The first command prints:\n  needle\nThe second command prints:\n  pin\n");
  expect(box.read("r.html")).toContain("<h2>The second command prints</h2>\n<pre>\npin</pre>");
});

test("after --resume, the report counts and draws the runs of all calls", async () => {
  const box = scratch({ "in.txt": `${filler(200)}needle\n${filler(200)}`, t: script('grep -q needle "$1"') });
  const call = [...QUICK, "--json", "--report", "r.html", "./t", "in.txt"];
  await box.run([...call, "--max-runs", "5"]);
  await box.run([...call, "--max-runs", "4", "--resume"]);
  const { runs, earlierRuns } = JSON.parse((await box.run([...call, "--resume"])).stdout);
  expect(earlierRuns).toBe(9);
  expect(box.read("r.html").match(/\d+(?= runs(?: and|<))/g)).toEqual([`${9 + runs}`, `${9 + runs}`]);
  const drawn = Array.from(/<path d="(.*?)"/.exec(box.read("r.html"))?.[1].matchAll(/H([\d.]+)/g) ?? [], ([, x]) =>
    Number(x),
  );
  expect(drawn).toEqual(drawn.toSorted((a, b) => a - b));
  expect(new Set(drawn).size).toBeGreaterThan(runs / 2);
});
