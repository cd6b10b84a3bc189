import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { MAIN, scratch } from "../support/cli.js";

const RUN = new URL("../session/run.js", `file://${MAIN}`).href;

/** A call whose work saves a result, and then never ends by itself. */
function stuckCall(stall, options) {
  const code = `import { runSession } from ${JSON.stringify(RUN)};
await runSession({ options: ${JSON.stringify({ ...options, json: true })}, identity: "", output: undefined }, async ({ results }) => {
  results.save("hash", 7, () => []);
  await new Promise(setImmediate);
  console.error("ready");
  ${stall}
});`;
  const { dir, tmp } = scratch({ "call.mjs": code });
  const child = spawn(process.execPath, ["call.mjs"], { cwd: dir, env: { ...process.env, TMPDIR: tmp } });
  const ended = Promise.all([child.stdout.toArray(), once(child, "exit")]).then(([chunks, [status]]) => ({
    status,
    ...JSON.parse(chunks.join("")),
  }));
  return { child, ended };
}

const STALLS = [
  ["computes", "for (;;);"],
  ["waits", "await new Promise(() => setInterval(() => {}, 1000));"],
];

test.each(STALLS)("--max-time stops work that %s without end", async (_, stall) => {
  expect(await stuckCall(stall, { maxTime: 1 }).ended).toMatchObject({ status: 0, stopReason: "max-time", size: 7 });
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("%s stops work that computes without end", async (signal, status) => {
  const { child, ended } = stuckCall("for (;;);", {});
  await once(child.stderr, "data");
  // On a busy machine, the thread that listens may start after the first.
  const pressing = setInterval(() => child.kill(signal), 500);
  child.once("exit", () => clearInterval(pressing));
  expect(await ended).toMatchObject({ status, stopReason: "interrupted", size: 7 });
});
