import * as fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { runProcess } from "../../../src/executors/process/process.js";
import { HAS_PROCESS_TABLE } from "../../../src/executors/process/process-table.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { has, scratch, until } from "../../support/cli.js";
import { stillRunning } from "../../support/processes.js";

function shell(line, limits = {}, temporary = new Scratch()) {
  onTestFinished(() => temporary.close());
  const launch = { argv: ["sh", "-c", line], cwd: temporary.path };
  return runProcess(temporary, launch, { seconds: 100, signal: new AbortController().signal, ...limits });
}

test("a run has its status, both streams, and real pipes behind /dev/stdout and /dev/stderr", async () => {
  const run = await shell("echo a >/dev/stdout; echo b >/dev/stderr; echo c >/dev/stderr; exit 3");
  expect(run).toMatchObject({ status: 3, stdout: "a\n", stderr: "b\nc\n", exceeded: undefined });
});

test("of a flood of output, both ends are kept", async () => {
  const { stdout } = await shell("echo first; head -c 20000000 /dev/zero; echo last");
  expect(stdout.length).toBeLessThan(2 ** 20 + 100);
  expect(stdout).toMatch(/^first\n/);
  expect(stdout.slice(-5)).toBe("last\n");
});

test("a child that holds the pipes and ignores SIGTERM ends with its parent", async () => {
  const { stdout, exceeded } = await shell("(trap '' TERM; exec sleep 200) & echo $!");
  expect(exceeded).toBeUndefined();
  await until(() => stillRunning(stdout).length === 0);
});

test.skipIf(!HAS_PROCESS_TABLE)("an abort also ends a child in a process group of its own", async () => {
  const { notes, note } = scratch();
  const stop = new AbortController();
  const run = shell(`timeout 200 sh -c 'echo $$ >${notes}/pid; exec sleep 200'; true`, { signal: stop.signal });
  await until(() => note("pid"));
  stop.abort(new Error("called off"));
  await expect(run).rejects.toThrow("called off");
  await until(() => stillRunning(note("pid")).length === 0);
});

test.skipIf(!has("setsid"))("a daemon does not hold up its run, and ends with it", async () => {
  const daemon = "setsid sh -c 'echo $$ >pid; exec sleep 200' & until [ -s pid ]; do sleep 0.01; done; cat pid";
  const { stdout } = await shell(daemon);
  expect(stdout).toMatch(/^\d+\n$/);
  await until(() => stillRunning(stdout).length === 0);
});

test("a run is ended at its time limit", async () => {
  expect((await shell("sleep 200", { seconds: 0.05 })).exceeded).toBe("time");
});

test.skipIf(!HAS_PROCESS_TABLE)("a run is ended when a child of it holds too much memory", async () => {
  const hog = `'${process.execPath}' -e 'const held = Buffer.alloc(2e8, 1); setInterval(() => held, 1e3)'; true`;
  expect((await shell(hog, { memory: 1e8 })).exceeded).toBe("memory");
});

test.skipIf(!HAS_PROCESS_TABLE || !has("gcc"))("a sanitizer's address space is not counted as memory", async () => {
  const { path } = scratch({ "a.c": "int usleep(int); int main(void) { usleep(200000); }" });
  await shell(`gcc -fsanitize=address ${path("a.c")} -o ${path("a.out")}`);
  const run = await shell(`ASAN_OPTIONS=detect_leaks=0 ${path("a.out")}`, { memory: 1e8 });
  expect(run).toMatchObject({ status: 0, exceeded: undefined });
});

test("a run without a time limit is left to finish", async () => {
  expect(await shell("sleep 0.1", { seconds: Number.POSITIVE_INFINITY })).toMatchObject({ status: 0 });
});

test("a run's TMPDIR is removed after it, even if it was made read-only", async () => {
  const temporary = new Scratch();
  await shell('echo "$TMPDIR" >where; mkdir "$TMPDIR/a"; : >"$TMPDIR/a/b"; chmod -R a-w "$TMPDIR"', {}, temporary);
  const folder = fs.readFileSync(`${temporary.path}/where`, "utf8").trim();
  expect(folder).toContain(temporary.path);
  await until(() => !fs.existsSync(folder));
});

test.skipIf(!has("setsid"))("what a daemon writes does not reach a later run", async () => {
  const temporary = new Scratch();
  const talk = `trap "" PIPE; while :; do echo noise; echo noise >&2; echo >>said; sleep 0.01; done`;
  // Without its environment and its session, nothing tells that it is the run's.
  await shell(`setsid env -i sh -c '${talk}' & until [ -s said ]; do sleep 0.01; done; echo $! >pid`, {}, temporary);
  const pid = Number(fs.readFileSync(`${temporary.path}/pid`, "utf8"));
  onTestFinished(() => void process.kill(pid));
  for (let run = 0; run < 3; run++) {
    const listen = "rm said; until [ -s said ]; do sleep 0.01; done; sleep 0.05; echo own";
    expect(await shell(listen, {}, temporary)).toMatchObject({ stdout: "own\n", stderr: "" });
  }
});

test("the loss of the process that runs the tests is an error, for this run and the next", async () => {
  const temporary = new Scratch();
  const loss = { status: 4, message: "the process that runs the tests has ended, with SIGKILL" };
  await expect(shell("kill -9 $PPID", {}, temporary)).rejects.toMatchObject(loss);
  await expect(shell("true", {}, temporary)).rejects.toMatchObject(loss);
});

test.skipIf(!HAS_PROCESS_TABLE)(
  "a run that the user has set no limit for is ended at its allowance of memory",
  async () => {
    const hog = `'${process.execPath}' -e 'const held = Buffer.alloc(2e8, 1); setInterval(() => held, 1e3)'`;
    expect((await shell(hog, { allowance: { memory: 1e8, disk: 1e9 } })).exceeded).toBe("memory");
  },
);

test("a run is ended when it has written more than its allowance", async () => {
  const line =
    'head -c 50000000 /dev/zero >"$TMPDIR/big"; while sleep 0.1; do head -c 5000000 /dev/zero >>"$TMPDIR/big"; done';
  expect((await shell(line, { allowance: { memory: 1e9, disk: 1e7 } })).exceeded).toBe("disk");
});
