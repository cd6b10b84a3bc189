import { spawnSync } from "node:child_process";
import { parse } from "parse5";
import { expect, test } from "vitest";
import { curveRows } from "../../src/report/curve.js";
import { liveView } from "../../src/report/live-view.js";
import { survivors } from "../../src/report/survivors.js";
import { shellLine } from "../../src/report/text.js";
import { has, MAIN, scratch } from "../support/cli.js";
import { filler, QUICK, script } from "../support/needle.js";

const HOSTILE = "needle \x1b]0;title\x07 </textarea></pre><script>alert(1)</script> ```\n";

test("control codes in a file or a tool's output never reach the terminal", async () => {
  const { run } = scratch({ "in.txt": filler(3) + HOSTILE, tool: '#!/bin/sh\n! grep needle "$1" >&2' });
  const { stderr } = await run([...QUICK, "in.txt", "--", "./tool", "{}"]);
  expect(stderr).toContain("\\x1b]0;title\\x07");
  expect(stderr.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test.skipIf(!has("script") || process.platform !== "linux")("a terminal gets the live view, and NO_COLOR holds", () => {
  const { dir, notes } = scratch({ "in.txt": filler(3) + HOSTILE, t: script('sleep 0.15; grep -q needle "$1"') });
  const onTerminal = (more) =>
    spawnSync("script", ["-qec", shellLine([process.execPath, MAIN, ...QUICK, "./t", "in.txt"]), "/dev/null"], {
      cwd: dir,
      env: { ...process.env, NOTES: notes, TERM: "xterm", NO_COLOR: "", ...more },
      encoding: "utf8",
    }).stdout;
  const coloured = onTerminal({});
  expect(coloured).toContain("\x1b[32m");
  expect(coloured).toContain(": checking that the bug shows");
  const plain = onTerminal({ NO_COLOR: "1" });
  expect(plain).toContain("bytes ┤");
  expect(plain.split("\x1b").filter((rest) => /^(\[\d+m|\])/.test(rest))).toEqual([]);
});

test("the live view has a falling curve, and the candidate only once it fits", () => {
  const figures = {
    unit: "byte",
    runs: 3,
    seconds: 1,
    passes: {},
    curve: [
      [0, 9999],
      [1, 99],
      [3, 9],
    ],
  } as const;
  expect(curveRows(figures, 17)).toEqual(["9,999 bytes ┤⠉⢹", "            │ ⢸⣀⣀", "    9 bytes ┤   ⢸"]);
  expect(curveRows({ ...figures, curve: [[0, 9999]] }, 80)).toEqual([]);
  expect(liveView("status", figures, () => "a\nb\n", { columns: 80, rows: 24 })).toMatch(/\na\nb$/);
  expect(liveView("status", figures, () => "a\n".repeat(30), { columns: 80, rows: 24 })).not.toContain("\na");
});

test("survivors are marked where they stood together, and not at their first look-alikes", () => {
  const original = "f(a); g(b, c); h(c); crash(c, 1); g(c);";
  expect(survivors(original, "crash(c)").map((span) => original.slice(...span))).toEqual(["crash(c", ")"]);
});

test("the report holds the result, the marks, the curve and Markdown, and the input's markup stays text", async () => {
  const { run, read } = scratch({ "<b>.txt": filler(300) + HOSTILE + filler(3) });
  await run([...QUICK, "--report", "r.html", "--report-original", "--match", "needle", "<b>.txt", "--", "cat", "{}"]);
  const nodes = [parse(read("r.html"))];
  for (const node of nodes) nodes.push(...(node.childNodes ?? []));
  const texts = (tag) => nodes.filter((node) => node.tagName === tag).map((node) => node.childNodes[0]?.value);
  const shown = HOSTILE.replace("\x1b", "\\x1b").replace("\x07", "\\x07");
  expect([texts("script"), texts("b")]).toEqual([[], []]);
  expect(texts("pre")).toEqual(["output that matches /needle/", shown, "cat '<b>.reduced.txt'"]);
  expect([texts("title"), texts("h2").at(-1)]).toEqual([["Output that matches /needle/"], "Size in bytes"]);
  expect(texts("mark")).toEqual([shown.trimEnd()]);
  expect(texts("path")).toHaveLength(1);
  expect(texts("textarea")[0]).toMatch(/^The failure.*\n`<b>\.reduced\.txt`:/s);

  expect(texts("textarea")[0]).toContain(`\`\`\`\`txt\n${shown}\`\`\`\``);
});

test("the marks follow the edits, past look-alikes, wide characters and a renaming", async () => {
  const input =
    "// é: function a() { crash(a) }\nfunction outer(other, value) { if (other) { skip(); crash(value); } }\n";
  const body = `! grep -q '//' "$1" || grep -q outer "$1" && tr -d ' \\n' <"$1" | grep -Eq 'function\\w+\\((\\w+,)?(\\w+)\\)\\{.*crash\\(\\2\\)'`;
  const { run, read } = scratch({ "in.js": input, t: script(body) });
  await run(["--report", "r.html", "--report-original", "./t", "in.js"]);
  const original = /<div class="original">(.*?)<\/div>/s.exec(read("r.html"))?.[1] ?? "";
  expect(read("in.reduced.js")).not.toContain("value");
  expect(read("r.html")).toContain('<span class="hljs-keyword">function</span>');
  expect(original).toMatch(/^[^<]*\n<mark>function outer\(<\/mark>other, <mark>value\).*<mark>crash\(value\)/s);
});

test("a file's name puts no Markdown into the text for the tracker", async () => {
  const { run, read } = scratch({ "in/# a\n\n# @b `c`.txt": "needle\n", t: script("grep -rq needle .") });
  await run([...QUICK, "--report", "r.html", "./t", "./in"]);
  expect(read("r.html")).toContain("\n\n`` # a\\x0a\\x0a# @b `c`.txt ``:\n\n```txt\nneedle");
});
