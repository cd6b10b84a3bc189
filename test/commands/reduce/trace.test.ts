import { expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";

/** No cut shortens it, since each changes the pattern in the message. */
const GENERATOR = `var seed = 7, pattern = "";
function next() { seed = (seed * 75 + 74) % 65537; return seed; }
for (var i = 0; i < 8; i++) pattern += "abcdefgh".charAt(next() % 8);
new RegExp(pattern + "(");
`;
const MESSAGE = "/hhebfggg(/";

test("a test that hides its output still gives a trace", async () => {
  const { run, read } = scratch({ "in.js": GENERATOR, test: `#!/bin/sh\nnode in.js 2>&1 | grep -qF '${MESSAGE}'\n` });
  await run(["./test", "in.js", "--target-size", "40"]);
  expect(read("in.reduced.js")).toContain('RegExp("hhebfggg(")');
});

test("--run traces where the test cannot, and any number of jobs gives the same bytes", async () => {
  const sandboxed = `#!/bin/sh\nenv -u COPPICE_TRACE node in.js 2>&1 | grep -qF '${MESSAGE}'\n`;
  const { run, read } = scratch({ "in.js": GENERATOR, test: sandboxed });
  for (const jobs of ["1", "3"])
    await run(["./test", "in.js", "--run", "node {}", "-j", jobs, "-o", jobs, "--target-size", "40"]);
  expect(read("1")).toContain('RegExp("hhebfggg(")');
  expect(read("3")).toBe(read("1"));
});

test("a --run that gives no trace is warned of once, with its output", async () => {
  const { run, note } = scratch({
    "in.js": GENERATOR,
    test: "#!/bin/sh\ngrep -qF '{ seed = (seed * 75 + 74) % 65537; return seed; }' in.js\n",
  });
  const { status, stderr } = await run([
    "./test",
    "in.js",
    "-j",
    "1",
    "--run",
    'echo x >>"$NOTES/runs"; echo no engine >&2',
  ]);
  expect([status, note("runs")]).toEqual([0, "x\n"]);
  expect(stderr).toMatch(/--run gave no trace[\s\S]*no engine/);
});

test.skipIf(!has("gcc"))("a test that does not execute the candidate sees probes at most once", async () => {
  const source = "int f(int a) { return a * 2; }\nint main() { int b = f(1); if (b) b = f(b) + 77; return b; }\n";
  const script =
    '#!/bin/sh\ngrep -q coppice_hit in.c && echo x >>"$NOTES/probed"\ngcc -fsyntax-only in.c && grep -q "b) + 77" in.c\n';
  const { run, note } = scratch({ "in.c": source, test: script });
  await run(["./test", "in.c", "-j", "1"]);
  expect(["", "x\n"]).toContain(note("probed"));
});
