import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch, until } from "../support/cli.js";
import { filler, haystack, QUICK, script } from "../support/needle.js";

const PROJECT = { "p/a.txt": haystack(32), "p/sub/b.txt": filler(2) };
const FINDS_NEEDLE = 'grep -rq needle "$1"';
/** Holds the test at a run until the user has saved. */
const pausing = (condition: string) =>
  script(`if ${condition}; then echo >"$NOTES/paused"; until [ -e "$NOTES/saved" ]; do sleep 0.01; done; fi
${FINDS_NEEDLE}`);
/** The result is found, and nothing smaller will be written. */
const AT_THE_END = (result: string) => `[ "$(cat "$NOTES/../work/${result}")" = needle ]`;

async function whileSaving(box: ReturnType<typeof scratch>, words: string[], save: () => void) {
  const { ended } = box.start([...QUICK, ...words]);
  await until(() => box.note("paused"));
  save();
  fs.writeFileSync(`${box.notes}/saved`, "");
  return (await ended).stderr;
}

test.each([
  ["before the backup", "[ $n = 1 ]"],
  ["after the backup", '[ -d "$NOTES/../work/p.orig" ]'],
  ["after the last gain", AT_THE_END("p/a.txt")],
])("what is saved into inputs %s survives --in-place, and the result is the tested one", async (_, moment) => {
  const box = scratch({ ...PROJECT, t: pausing(moment) });
  const stderr = await whileSaving(box, ["--in-place", "./t", "./p"], () => {
    box.write("p/a.txt", "my work");
    box.write("p/sub/b.txt", "my notes");
    box.write("p/new.txt", "my new file");
  });
  expect([box.read("p.edited.1/a.txt"), box.read("p.edited.1/sub/b.txt")]).toEqual(["my work", "my notes"]);
  expect(stderr).toContain(
    "p/sub/b.txt was edited during the run. What was saved there is kept as p.edited.1/sub/b.txt.",
  );
  expect([box.list("p"), box.read("p/a.txt")]).toEqual([["a.txt", "new.txt"], "needle\n"]);
});

test.each([
  ["--in-place ./t p/a.txt", "p/a.txt", "p/a.edited.1.txt"],
  ["./t p/a.txt", "p/a.reduced.txt", "p/a.reduced.1.txt"],
  ["./t ./p", "reduced/a.txt", "reduced.1/a.txt"],
])("coppice %s keeps an editor's new %s as %s", async (call, result, kept) => {
  const box = scratch({ ...PROJECT, t: pausing("[ $n = 6 ]") });
  const stderr = await whileSaving(box, call.split(" "), () => {
    box.write("draft", "my work");
    fs.renameSync(box.path("draft"), box.path(result));
  });
  expect([box.read(kept), box.read(result)]).toEqual(["my work", "needle\n"]);
  expect(stderr).toContain(`kept as ${kept}.`);
});

test("a backup has the links, the modes and the empty folders, and an input keeps its mode", async () => {
  const { run, path, list, read } = scratch({ ...PROJECT, t: script(FINDS_NEEDLE) });
  const links = { "to-file": "sub/b.txt", "to-folder": "sub", dangling: "nowhere" };
  const modes = { ".": 0o750, sub: 0o700, empty: 0o711, "a.txt": 0o664, "sub/b.txt": 0o500 };
  fs.mkdirSync(path("p/empty"));
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path(`p/${name}`));
  for (const [name, mode] of Object.entries(modes)) fs.chmodSync(path(`p/${name}`), mode);
  await run([...QUICK, "--in-place", "./t", "./p"]);
  for (const [name, target] of Object.entries(links)) expect(fs.readlinkSync(path(`p.orig/${name}`))).toBe(target);
  for (const [name, mode] of Object.entries(modes)) expect(fs.statSync(path(`p.orig/${name}`)).mode & 0o777).toBe(mode);
  expect([read("p/a.txt"), fs.statSync(path("p/a.txt")).mode & 0o777]).toEqual(["needle\n", 0o664]);
  expect(list().filter((name) => name.includes("edited"))).toEqual([]);
});

test("a link that is a needed input still has its text when its target has been dropped", async () => {
  const { run, path, read } = scratch({ "p/a.txt": "needle\n", t: script('grep -q needle "$1/link.txt"') });
  fs.symlinkSync("a.txt", path("p/link.txt"));
  await run([...QUICK, "--in-place", "./t", "./p"]);
  expect([read("p/link.txt"), read("p.orig/link.txt")]).toEqual(["needle\n", "needle\n"]);
});
