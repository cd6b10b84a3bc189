// The prefixes here start workers on this machine.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { MAIN, scratch, until } from "../../support/cli.js";
import { filler, HAS_NEEDLE, haystack, script } from "../../support/needle.js";
import { stillRunning } from "../../support/processes.js";
import { pathWithCoppice } from "../../support/workers.js";

const ENV = { PATH: pathWithCoppice() };
const CALL = ["--lang", "lines", "--json", "./t", "in.txt"];
const via = (...prefixes: string[]) => prefixes.flatMap((prefix) => ["--via", prefix]);
/** A prefix that comes up only once another's worker has run the test. */
const LATE = 'until [ -s "$NOTES/runs" ]; do sleep 0.02; done; env';

/** This call waits for half a minute, so it goes on beside the other tests. The last one looks at it. */
let silent: { box: ReturnType<typeof scratch>; ended: Promise<{ stderr: string }> };
beforeAll(() => {
  const cleanups: (() => void)[] = [];
  const files = { "in.txt": haystack(2), t: script(`[ $n = 4 ] && kill -STOP $PPID\n${HAS_NEEDLE}`) };
  const box = scratch(files, { atEnd: (cleanup) => cleanups.unshift(cleanup) });
  silent = { box, ended: box.run([...CALL, "-j", "1", "--timeout", "2", ...via("env")], ENV) };
  return () => {
    for (const cleanup of cleanups) cleanup();
  };
});

test("workers make every run, behind a banner, and are accounted for", async () => {
  const { run, read, note, tmp } = scratch({
    "in.txt": haystack(),
    t: script(`[ "$FAR" ] || echo >>"$NOTES/here"; ${HAS_NEEDLE}`),
  });
  const { stdout, stderr } = await run([...CALL, "-j", "1", ...via("printf 'Welcome\\n{\\033[2J'; env FAR=1")], ENV);
  const { runs, workers } = JSON.parse(stdout);
  expect(read("in.reduced.txt")).toBe("needle\n");
  expect(note("here")).toBe("");
  expect(workers).toMatchObject([{ state: "done", runs }]);
  expect(runs).toBe(note("runs").length);
  expect(stderr).toMatch(/Workers: +1 ran tests .* busy \d+% of the time/);
  expect(stderr).not.toContain("\x1b");
  expect(fs.readdirSync(tmp)).toEqual([]);
});

test("after its first copy, a worker gets edits", async () => {
  const noise = (index) => `${createHash("sha256").update(`${index}`).digest("base64")}\n`;
  const lines = Array.from({ length: 2000 }, (_, index) => noise(index));
  const { run, note } = scratch({
    "in.txt": lines.join(""),
    t: script(`[ $(wc -l <"$1") -gt 1990 ]`),
  });
  await run([...CALL, "-j", "1", "--max-runs", "30", ...via('tee "$NOTES/sent" |')], ENV);
  expect(note("runs").length).toBe(30);
  expect(note("sent").length).toBeLessThan(1.5 * lines.join("").length);
});

test.each([
  ["lacks the bug", "exit 1", "does not show"],
  ["accepts anything", "exit 0", "accepts anything"],
])("a worker on which the test %s is set aside by name, whether it comes first or late", async (_, fault, said) => {
  for (const [good, bad] of [
    ["env", `${LATE} BAD=1`],
    [LATE, "env BAD=1"],
  ]) {
    // The good worker waits for the verdict, which a short reduction would otherwise not live to see.
    const body = `[ "$BAD" ] && ${fault}\n[ $(wc -l <"$1") = 1 ] && until [ -e "$NOTES/go" ]; do sleep 0.02; done\n${HAS_NEEDLE}`;
    const { start, read, notes } = scratch({ "in.txt": haystack(), t: script(body) });
    const { output, ended } = start([...CALL, "-j", "2", "--timeout", "100", ...via(good, bad)], ENV);
    await until(() => output.stderr.includes("set aside:"));
    fs.writeFileSync(`${notes}/go`, "");
    const { stderr, stdout } = await ended;
    expect(stderr).toMatch(new RegExp(`Worker 2 \\(.*BAD=1, on .*\\) is set aside: .*${said}`));
    expect(read("in.reduced.txt")).toBe("needle\n");
    expect(JSON.parse(stdout).flaky).toBe(false);
  }
});

test("a command's failure is not learned from a worker that lacks its data", async () => {
  const tool = script(`[ "$BAD" ] && { echo no data >&2; exit 2; }\n! ${HAS_NEEDLE} || { echo found >&2; exit 1; }`);
  const { run, read } = scratch({ "in.txt": haystack(4), tool });
  const { stdout } = await run(
    ["--lang", "lines", "--json", ...via("env BAD=1", LATE), "in.txt", "--", "./tool", "{}"],
    ENV,
  );
  expect(JSON.parse(stdout).failure).toContain("found");
  expect(read("in.reduced.txt")).toBe("needle\n");
});

test("a worker that comes late is proven on the best result so far", async () => {
  const body = `[ "$SECOND" ] && wc -l <"$1" >>"$NOTES/second"
[ "$SECOND" ] || [ $(wc -l <"$1") != 1 ] || { touch "$NOTES/far"; until [ -s "$NOTES/second" ]; do sleep 0.02; done; }
${HAS_NEEDLE}`;
  const { run, note } = scratch({ "in.txt": haystack(), t: script(body) });
  const second = 'until [ -e "$NOTES/far" ]; do sleep 0.02; done; env SECOND=1';
  await run([...CALL, "-j", "2", "--timeout", "100", ...via("env", second)], ENV);
  expect(Number.parseInt(note("second"), 10)).toBeLessThan(17);
});

test.each([
  ["false", 4, /Cannot start a worker: "false coppice worker" ended with status 1/],
  ["env PATH=/nowhere", 4, /No such file[\s\S]*must be installed there/],
  [
    `echo '@coppice-worker {"version":"0.1.0","host":"far"}'; cat; :`,
    4,
    /on far\) is set aside: it has Coppice 0\.1\.0, and this is \S+\+\S+\. Install the same build on both/,
  ],
  ["env BAD=1", 1, /does not show the bug[\s\S]*no data[\s\S]*worker 1 \(env BAD=1.*must be on the worker/],
  [" ", 2, /such as srun/],
])("--via %s alone ends with status %i, and says why", async (prefix, expected, message) => {
  const { run, list } = scratch({ "in.txt": haystack(), t: script("echo no data >&2; exit 127") });
  const { status, stderr } = await run([...CALL, "-j", "1", ...via(prefix)], ENV);
  expect(stderr).toMatch(message);
  expect(status).toBe(expected);
  expect(list()).toEqual(["in.txt", "t"]);
});

test("a copy of the build serves as a worker, until a file of its code differs", async () => {
  const { run, path, write } = scratch({ "in.txt": "needle\n", t: script() });
  const top = resolve(MAIN, "../../../..");
  for (const part of ["package.json", "dist/src", "dist/grammars"]) {
    fs.cpSync(join(top, part), path(`far/${part}`), { recursive: true });
  }
  fs.symlinkSync(join(top, "node_modules"), path("far/node_modules"));
  write("far/coppice", `#!/bin/sh\nexec "${process.execPath}" "${path("far/dist/src/cli/main.js")}" "$@"\n`);
  const call = [...CALL, "-j", "1", ...via(`env PATH=${path("far")}:/usr/bin:/bin`)];
  expect((await run(call)).status).toBe(0);
  fs.appendFileSync(path("far/dist/src/executors/worker/serve.js"), "// Another build.\n");
  const { status, stderr } = await run(call);
  expect([status, stderr]).toEqual([4, expect.stringMatching(/is set aside: it has Coppice \S+\+\S+, and this is/)]);
});

test("a worker that gets no standard input says so", async () => {
  expect(await scratch().run(["worker"])).toMatchObject({ status: 2, stdout: expect.stringContaining("pass it on") });
});

test("a seat that was turned away before any worker had come up is filled once one has", async () => {
  const crowded = `if mkdir "$NOTES/first"; then until [ $(wc -c <"$NOTES/refused") = 2 ]; do sleep 0.05; done; sleep 0.2
elif [ ! -s "$NOTES/runs" ]; then echo >>"$NOTES/refused"; exit 255; else export SECOND=1; fi; env`;
  const body = `[ "$SECOND" ] && touch "$NOTES/second"; until [ $n = 1 ] || [ -e "$NOTES/second" ]; do sleep 0.02; done`;
  const { run } = scratch({ "in.txt": haystack(2), t: script(`${body}\n${HAS_NEEDLE}`) });
  const { stdout } = await run([...CALL, "-j", "2", "--timeout", "100", ...via(crowded)], ENV);
  expect(JSON.parse(stdout).workers.filter(({ state }) => state === "done")).toHaveLength(2);
});

test("triage takes no verdict from a worker on which nothing fails", async () => {
  const tool = script(`[ "$BAD" ] || ! grep needle "$1" >&2`);
  const { run } = scratch({ "all/a": "hay\n", "all/b": "needle\n", tool });
  const call = ["triage", "--json", "--lang", "lines", ...via("env BAD=1", LATE), "all", "--", "./tool", "{}"];
  const { stdout, stderr } = await run(call, ENV);
  expect(JSON.parse(stdout)).toMatchObject({ bugs: [{ inputs: ["all/b"] }], passing: ["all/a"] });
  expect(stderr).toMatch(/BAD=1.* is set aside/);
});

test("a run whose worker is ended, with its test first, goes to another and is never read as gone", async () => {
  const files = { "in.txt": `${haystack(8)}pin\n${filler(4)}` };
  const body = `cksum <"$1" >>"$NOTES/seen"
[ "$WORKER" ] && case $n in
  4) kill -KILL $WORKER; sleep 1000;;
  9) echo $WORKER >"$NOTES/worker"; kill -TERM $$;;
esac
grep -q pin "$1" && ${HAS_NEEDLE}`;
  const [near, far] = [scratch({ ...files, t: script(body) }), scratch({ ...files, t: script(body) })];
  await near.run([...CALL, "-j", "1"]);
  const { ended } = far.start([...CALL, "-j", "1", ...via("WORKER=$$ exec")], ENV);
  await until(() => far.note("worker"));
  await sleep(100);
  process.kill(Number(far.note("worker")));
  const { stdout, stderr } = await ended;
  expect(JSON.parse(stdout).workers.map(({ state }) => state)).toEqual(["lost", "lost", "done"]);
  expect(stderr).toContain("is lost");
  expect(far.read("in.reduced.txt")).toBe(near.read("in.reduced.txt"));
  expect(new Set(far.note("seen").split("\n"))).toEqual(new Set(near.note("seen").split("\n")));
});

test("Ctrl-C does not wait for a worker that has stopped, and leaves no test running", async () => {
  const body = `[ $n = 5 ] && { echo $WORKER >>"$NOTES/ids"; echo $$ >>"$NOTES/ids"; kill -STOP $WORKER; touch "$NOTES/stopped"; exec sleep 1000; }\n${HAS_NEEDLE}`;
  const { start, note, notes } = scratch({ "in.txt": haystack(), t: script(body) });
  const { child, ended } = start([...CALL, "-j", "1", "--timeout", "1000", ...via("WORKER=$$ exec")], ENV);
  await until(() => fs.existsSync(`${notes}/stopped`));
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
  await until(() => stillRunning(note("ids")).length === 0);
});

test("a worker whose run cannot be ended goes silent, and is replaced", async () => {
  expect((await silent.ended).stderr).toMatch(/Worker 1 .* is lost.* silent/);
  expect(silent.box.read("in.reduced.txt")).toBe("needle\n");
});
