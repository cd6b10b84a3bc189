import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { has, scratch, until } from "../support/cli.js";
import { HAS_NEEDLE, haystack, QUICK, script } from "../support/needle.js";
import { stillRunning } from "../support/processes.js";

const INPUT = haystack(200);
const stallsAt = (run) => script(`[ $n = ${run} ] && echo $$ >"$NOTES/pid" && exec sleep 200\n${HAS_NEEDLE}`);

test("--json is one object that counts every run, and a steady bug pays little for checks", async () => {
  const { run, note } = scratch({ "in.txt": INPUT, t: script() });
  const json = JSON.parse((await run([...QUICK, "--json", "-o", "new/out", "./t", "in.txt"])).stdout);
  expect(json).toMatchObject({
    runs: note("runs").length,
    size: 7,
    output: "new/out",
    stopReason: "done",
    flaky: false,
  });
  const total = (field) => Object.values(json.passes).reduce((sum, pass) => sum + pass[field], 0);
  expect([total("runs"), total("gained")]).toEqual([json.runs, INPUT.length - 7]);
  expect(json.passes.checks.runs).toBeLessThanOrEqual(7);
});

test("one job and eight give the same bytes", async () => {
  const { run, read } = scratch({ "in.txt": haystack(20), t: script('[ "$(grep -c "e 1" "$1")" -ge 3 ]') });
  for (const jobs of ["1", "8"]) await run(["--lang", "lines", "-j", jobs, "-o", jobs, "./t", "in.txt"]);
  expect(read("8")).toBe(read("1"));
  expect(read("1").length).toBeLessThan(30);
});

test.each([
  ["max-runs", "6", (json) => json.runs === 6],
  ["target-size", "900", (json) => json.size <= 900 && json.size > 7],
  ["max-time", "2", (json) => json.runs <= 12],
])("--%s stops with the best result so far", async (limit, value, holds) => {
  const { run, read } = scratch({ "in.txt": INPUT, t: limit === "max-time" ? stallsAt(12) : script() });
  const { status, stdout } = await run([...QUICK, "--json", `--${limit}`, value, "./t", "in.txt"]);
  const json = JSON.parse(stdout);
  expect([status, json.stopReason, json.size]).toEqual([0, limit, read("in.reduced.txt").length]);
  expect(json).toSatisfy(holds);
  expect(read("in.reduced.txt")).toContain("needle");
});

test.skipIf(!has("setsid"))("kill -9 leaves no daemon of a test", async () => {
  const body = `setsid sh -c 'echo $$ >"$NOTES/pid"; exec sleep 200' & wait`;
  const { start, note } = scratch({ "in.txt": INPUT, t: script(body) });
  const { child } = start([...QUICK, "./t", "in.txt"]);
  await until(() => note("pid"));
  child.kill("SIGKILL");
  await expect.poll(() => stillRunning(note("pid")), { timeout: 30_000 }).toEqual([]);
});

test.each([
  ["TERM", 143, "--resume"],
  ["KILL", 4, "the process that runs the tests has ended, with SIGKILL"],
])("a test that sends SIG%s to its parent stops Coppice, and nothing is lost", async (signal, status, words) => {
  const body = `[ $n = 9 ] && echo $$ >"$NOTES/pid" && kill -s ${signal} $PPID && exec sleep 200\n${HAS_NEEDLE}`;
  const { run, read, note, tmp } = scratch({ "in.txt": INPUT, t: script(body) });
  expect(await run([...QUICK, "./t", "in.txt"])).toMatchObject({ status, stderr: expect.stringContaining(words) });
  await until(() => stillRunning(note("pid")).length === 0 && fs.readdirSync(tmp).length === 0);
  expect(read("in.reduced.txt").length).toBeLessThan(INPUT.length);
  await run(["--resume", ...QUICK, "./t", "in.txt"]);
  expect(read("in.reduced.txt")).toBe("needle\n");
});

test.runIf(process.platform === "linux").each([[[]], [["--in-place"]]])(
  "a second call on one input is refused while the first runs: %j",
  async (options) => {
    const { start, run, read, note, notes } = scratch({
      "in.txt": haystack(4),
      t: script(`[ $n = 3 ] && while [ ! -e "$NOTES/go" ]; do sleep 0.05; done\n${HAS_NEEDLE}`),
    });
    const call = [...QUICK, "--timeout", "100", ...options, "./t", "in.txt"];
    const { ended } = start(call);
    await until(() => note("runs").length === 3);
    expect(await run(call)).toMatchObject({ status: 2, stderr: expect.stringContaining("another call of Coppice") });
    fs.writeFileSync(`${notes}/go`, "");
    expect((await ended).status).toBe(0);
    expect(read(options.length > 0 ? "in.txt" : "in.reduced.txt")).toBe("needle\n");
  },
);

describe("--resume", () => {
  test.each([
    ["SIGINT", 130, "in.reduced.txt", []],
    ["SIGTERM", 143, "in.txt", ["--in-place"]],
    ["SIGKILL", "SIGKILL", "in.txt", ["--in-place"]],
  ] as const)(
    "goes on after %s, which leaves a result and no process or temporary file",
    async (signal, status, result, options) => {
      const call = [...QUICK, ...options, "--json", "./t", "in.txt"];
      const unbroken = JSON.parse((await scratch({ "in.txt": INPUT, t: script() }).run(call)).stdout);
      const { start, run, read, note, tmp, list } = scratch({ "in.txt": INPUT, t: stallsAt(9) });
      const { child, ended } = start(call);
      await until(() => note("pid"));
      child.kill(signal);
      expect((await ended).status).toBe(status);
      await until(() => stillRunning(note("pid")).length === 0 && fs.readdirSync(tmp).length === 0);
      expect(read(result)).toContain("needle");
      expect(read(result).length).toBeLessThan(INPUT.length);

      expect((await run(["--resume", ...call])).status).toBe(0);
      expect(read(result)).toBe("needle\n");
      expect(note("runs").length).toBe(unbroken.runs + 1);
      expect(list()).toHaveLength(3);
    },
  );

  test("never goes back to a larger result, and keeps one that was edited", async () => {
    const { run, read, write } = scratch({ "in.txt": INPUT, t: script() });
    const call = ["--lang", "lines", "--resume", "--max-runs", "7", "./t", "in.txt"];
    await run([...call, "-j", "1"]);
    const { length } = read("in.reduced.txt");
    write("in.reduced.txt", "edited");
    await run([...call, "-j", "4", "--max-runs", "1"]);
    expect(read("in.reduced.txt").length).toBeLessThanOrEqual(length);
    expect(read("in.reduced.1.txt")).toBe("edited");
  });

  test("refuses another call's journal, and one of another format", async () => {
    const { run, read, write } = scratch({ "in.txt": INPUT, t: script() });
    await run([...QUICK, "--max-runs", "5", "./t", "in.txt"]);
    expect((await run(["--resume", "--lang", "bytes", "./t", "in.txt"])).stderr).toContain(
      "differs from the stopped run's",
    );
    const journal = ".in.reduced.txt.coppice-resume";
    write(journal, read(journal).replace('"format":1', '"format":2'));
    const { status, stderr } = await run(["--resume", ...QUICK, "./t", "in.txt"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("not in format 1")]);
  });
});
