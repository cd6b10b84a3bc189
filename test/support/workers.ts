import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll } from "vitest";
import { freePort } from "../../corpus/bench/slurm.js";
import { shellLine } from "../../src/report/text.js";
import { MAIN, until } from "./cli.js";

export const IS_ROOT = process.getuid?.() === 0;
export const SSHD = "/usr/sbin/sshd";

function folderForAllTests() {
  const folder = fs.mkdtempSync(join(tmpdir(), "coppice-test-"));
  afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A PATH on which `coppice` is the built command. */
export function pathWithCoppice() {
  const bin = folderForAllTests();
  const script = `#!/bin/sh\nexec ${shellLine([process.execPath, MAIN])} "$@"\n`;
  fs.writeFileSync(join(bin, "coppice"), script, { mode: 0o755 });
  return `${bin}${delimiter}${process.env.PATH}`;
}

/** Starts an sshd on the loopback address, which lets in only a key made for it. Returns the words that reach it. */
export async function startSshd() {
  const folder = folderForAllTests();
  const [hostKey, userKey, port] = [join(folder, "host"), join(folder, "user"), await freePort()];
  for (const key of [hostKey, userKey]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  fs.writeFileSync(join(folder, "known"), `[127.0.0.1]:${port} ${fs.readFileSync(`${hostKey}.pub`)}`);
  if (IS_ROOT) fs.mkdirSync("/run/sshd", { recursive: true });
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${userKey}.pub`,
    "PidFile none",
    "StrictModes no",
    "PasswordAuthentication no",
    "KbdInteractiveAuthentication no",
  ];
  fs.writeFileSync(join(folder, "config"), `${settings.join("\n")}\n`);
  const sshd = spawn(SSHD, ["-D", "-e", "-f", join(folder, "config")], { stdio: ["ignore", "ignore", "pipe"] });
  afterAll(() => void sshd.kill());
  let log = "";
  sshd.stderr.on("data", (text) => {
    log += text;
  });
  await until(() => log.includes("listening") || sshd.exitCode !== null);
  if (sshd.exitCode !== null) throw new Error(log);
  const options = [
    `UserKnownHostsFile=${join(folder, "known")}`,
    "IdentitiesOnly=yes",
    "KexAlgorithms=curve25519-sha256",
  ];
  return shellLine(["ssh", "-F", "none", "-p", `${port}`, "-i", userKey, ...options.map((each) => `-o${each}`)]);
}
