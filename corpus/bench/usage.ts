// Loaded into the command with --import. Seen from outside, its memory and CPU time would include its tests'.
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { readFileSync, writeSync } from "node:fs";

const POLL_MS = 250;
let supervisorKiB = 0;

// The supervisor is the one child with a channel for messages. Its peak can be read only while it lives.
subscribe("child_process", (message) => {
  const child = (message as { process: ChildProcess }).process;
  const poll = setInterval(() => {
    if (!child.connected || child.killed) return clearInterval(poll);
    const [, peak] = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${child.pid}/status`, "utf8")) ?? [];
    supervisorKiB = Math.max(supervisorKiB, Number(peak ?? 0));
  }, POLL_MS).unref();
});

process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  writeSync(2, `\nusage: ${maxRSS + supervisorKiB} KiB, ${userCPUTime + systemCPUTime} us\n`);
});
