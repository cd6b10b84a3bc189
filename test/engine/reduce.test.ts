import fc from "fast-check";
import { expect, test } from "vitest";
import { cautiousRate, holdsBug } from "../../src/engine/sequential-test.js";
import { scratch } from "../support/cli.js";
import { filler, HAS_NEEDLE, haystack, QUICK, script } from "../support/needle.js";

/** True on about this share of runs, in a pattern that looks random and is always the same. */
const coin = (percent) => `[ $(($(echo "$n" | cksum | cut -d' ' -f1) / 7 % 100)) -lt ${percent} ]`;

test.each([50, 30])(
  "a bug that shows on %i of 100 runs ends as small as a steady one, with its rate",
  async (percent) => {
    const { run, read } = scratch({ "in.txt": haystack(), t: script(`${HAS_NEEDLE} && ${coin(percent)}`) });
    const { flaky, confirmed } = JSON.parse((await run([...QUICK, "--json", "./t", "in.txt"])).stdout);
    expect([read("in.reduced.txt"), flaky]).toEqual(["needle\n", true]);
    expect(Math.abs((100 * confirmed.shows) / confirmed.runs - percent)).toBeLessThan(30);
  },
);

test("one early miss is enough to notice a bug that nearly always shows", async () => {
  const body = `${HAS_NEEDLE} && { [ $n -le 2 ] || ! mkdir "$NOTES/missed"; }`;
  const { run } = scratch({ "in.txt": haystack(), t: script(body) });
  expect(JSON.parse((await run([...QUICK, "--json", "./t", "in.txt"])).stdout)).toMatchObject({ size: 7, flaky: true });
});

test("a miss that led to a worse minimum is undone", async () => {
  const input = `needle\n${filler(6)}needle in a longer line\n`;
  const firstCut = "[ $n -ne 3 ]";
  const firstRepeat = `{ mkdir "$NOTES/$(cksum <"$1")" || ! mkdir "$NOTES/missed"; }`;
  const { run, read } = scratch({ "in.txt": input, t: script(`${HAS_NEEDLE} && ${firstCut} && ${firstRepeat}`) });
  const { stderr } = await run([...QUICK, "./t", "in.txt"]);
  expect([read("in.reduced.txt"), stderr]).toEqual(["needle\n", expect.stringContaining("the test is flaky")]);
});

test("a false alarm does not cost the bug", async () => {
  const body = `${HAS_NEEDLE} || { [ -s "$1" ] && { mkdir "$NOTES/lied" || ${coin(10)}; }; }`;
  const { run, read } = scratch({ "in.txt": haystack(), t: script(body) });
  const { stderr } = await run([...QUICK, "./t", "in.txt"]);
  expect(stderr).toContain("went back");
  expect(read("in.reduced.txt")).toBe("needle\n");
});

test("a test that breaks is reported, the result stays, and the run resumes once it is mended", async () => {
  const body = `[ $n -lt 9 -o -n "$MENDED" ] && ${HAS_NEEDLE}`;
  const { run, read } = scratch({ "in.txt": haystack(200), t: script(body) });
  const { status, stderr } = await run([...QUICK, "./t", "in.txt"]);
  expect([status, stderr]).toEqual([4, expect.stringContaining("no longer shows the bug")]);
  expect(read("in.reduced.txt").length).toBeLessThan(haystack(200).length);
  const resumed = await run([...QUICK, "--resume", "--json", "./t", "in.txt"], { MENDED: "1" });
  expect(JSON.parse(resumed.stdout)).toMatchObject({ size: 7, flaky: false });
});

test("a candidate is turned down only once a miss is as unlikely as was asked", () => {
  const law = (shows, misses, miss) => {
    const rate = cautiousRate({ shows, runs: shows + misses, unknowns: 0 });
    let runs = 1;
    while (
      holdsBug({ shows: 0, unknowns: 0, runs }, { rate, miss, falseAlarms: false, retriesUnknown: false }) !== false
    )
      runs++;
    expect((misses / (shows + misses)) ** runs).toBeLessThanOrEqual(miss);
  };
  fc.assert(fc.property(fc.integer({ min: 2, max: 30 }), fc.nat(50), fc.constantFrom(0.35, 0.02), law), { seed: 1 });
});

test.each(["1", "8"])("a test that accepts anything changes no file, though %s jobs run ahead of it", async (jobs) => {
  // The empty candidate is the last to be answered.
  const { run, read, list } = scratch({ "in.txt": haystack(), t: script('[ -s "$1" ] || sleep 0.3') });
  const { status } = await run(["--lang", "lines", "-j", jobs, "--in-place", "./t", "in.txt"]);
  expect([status, read("in.txt"), list()]).toEqual([2, haystack(), ["in.txt", "t"]]);
});
