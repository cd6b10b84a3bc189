import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { MAIN, scratch } from "../support/cli.js";
import { filler, HAS_NEEDLE, haystack, QUICK, script } from "../support/needle.js";

test("the input stays, an earlier result is moved aside, and nothing else is left", async () => {
  const earlier = { "in.reduced.txt": "second", "in.reduced.1.txt": "first" };
  const { run, read, list } = scratch({ "in.txt": haystack(), t: script(), ...earlier });
  await run([...QUICK, "./t", "in.txt"]);
  expect(Object.fromEntries(list().map((name) => [name, read(name)]))).toEqual({
    "in.txt": haystack(),
    "in.reduced.1.txt": "first",
    "in.reduced.2.txt": "second",
    "in.reduced.txt": "needle\n",
    t: script(),
  });
});

test("--in-place keeps the original, and moves a backup aside only if it differs", async () => {
  const { run, read, write, list } = scratch({ "in.txt": haystack(), "in.txt.orig": "older", t: script() });
  await run([...QUICK, "--in-place", "./t", "in.txt"]);
  write("in.txt", haystack());
  await run([...QUICK, "--in-place", "./t", "in.txt"]);
  expect(list().map((name) => read(name))).toEqual(["needle\n", haystack(), "older", script()]);
});

test("a folder is reduced in place, beside a copy of it", async () => {
  const files = { "p/a.txt": haystack(4), "p/sub/b.txt": filler(2), "p/.git/HEAD": "main" };
  const { run, read, list } = scratch({ ...files, t: script('grep -rq needle "$1"') });
  await run([...QUICK, "--in-place", "./t", "p"]);
  expect([list("p"), read("p/a.txt")]).toEqual([[".git", ".git/HEAD", "a.txt"], "needle\n"]);
  expect([read("p.orig/a.txt"), read("p.orig/sub/b.txt")]).toEqual([haystack(4), filler(2)]);
});

test("results inside the folder that is reduced are not taken for input", async () => {
  const { run, list } = scratch({
    "a.txt": haystack(4),
    "reduced/old.txt": "needle\n",
    t: script("grep -rq needle ."),
  });
  await run([...QUICK, "./t", "."]);
  expect([list("reduced"), list("reduced.1")]).toEqual([["a.txt"], ["old.txt"]]);
});

test("a result that cannot be written is a clear error, and the last one stays whole", async () => {
  const block = `[ $n = 4 ] && mkdir "$NOTES/../work/.in.reduced.txt.coppice-new"; ${HAS_NEEDLE}`;
  const { run, read } = scratch({ "in.txt": haystack(64), t: script(block) });
  const { status, stderr } = await run([...QUICK, "--writable", ".", "./t", "in.txt"]);
  expect(stderr).toMatch(/cannot write in\.reduced\.txt.*\nThe last result is whole/);
  expect(status).toBe(4);
  expect(read("in.reduced.txt")).toContain("needle");
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

test.skipIf(!canMount).each([
  ["the result", "-o small/out.txt", "$TMPDIR"],
  ["the tests", "-o out.txt", "$PWD/small"],
])("a full disk under %s is a clear error", (_, option, temporary) => {
  const fill = `[ $n = 4 ] && cat /dev/zero >"$NOTES/../work/small/fill"; ${HAS_NEEDLE}`;
  const { dir, notes, tmp } = scratch({ "in.txt": haystack(4000), t: script(fill), "small/.keep": "" });
  const line = `mount -t tmpfs -o size=1m none small; TMPDIR=${temporary} "$@" ${option}; echo $?; grep -c needle ${option.slice(3)}`;
  const words = ["-rm", "sh", "-c", line, "sh", process.execPath, MAIN, ...QUICK, "./t", "in.txt"];
  const env = { ...process.env, NOTES: notes, TMPDIR: tmp };
  const { stdout, stderr } = spawnSync("unshare", words, { cwd: dir, env, encoding: "utf8" });
  expect(stderr).toMatch(/the disk is full.*\nThe last result is whole/);
  expect(stdout).toBe("4\n1\n");
});
