// A shell that cleans up when Coppice has ended, even by `kill -9`.
// Not execa, whose loading would hold up the start of every call, and which has nothing to add to one open pipe.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Writable } from "node:stream";

/**
 * Reads the live process groups, a list a line, until its input ends. The mark in the environment finds a daemon, and a
 * test that started too late to be listed. A worker gets a second to clean up, since its input has closed. Its prefix
 * then gets SIGTERM, on which `srun` takes a job out of the queue, as it cannot on SIGKILL.
 */
const SCRIPT = `tests= browsers= workers=
while read -r kind list; do case $kind in tests) tests=$list;; browsers) browsers=$list;; workers) workers=$list;; esac; done
for group in $tests $browsers; do kill -s KILL -- "-$group"; done
for file in $(grep -lszxF "COPPICE_SCRATCH=$1" /proc/[0-9]*/environ); do file=\${file#/proc/}; kill -s KILL "\${file%/*}"; done
rm -rf -- "$1" || { sleep 1; chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }
for step in 0 TERM CONT 0 0 KILL; do
  left=
  for group in $workers; do kill -s $step -- "-$group" && left="$left $group"; done
  workers=$left
  [ -z "$workers" ] || sleep 1
done`;

const NEWS_DELAY_MS = 50;

/** Starts the janitor of a folder. It sets to work when every process that holds its input has ended. */
export const startJanitor = (folder: string): ChildProcessByStdio<Writable, null, null> =>
  spawn("/bin/sh", ["-c", SCRIPT, "coppice-janitor", folder], { detached: true, stdio: ["pipe", "ignore", "ignore"] });

/** Has a process group killed if Coppice dies before the returned function is called. */
export type Guard = (group: number) => () => void;

/** Keeps one of the janitor's lists up to date. Each list has one writer. */
export function guardOf(kind: "tests" | "browsers" | "workers", janitor: Writable): Guard {
  const groups = new Set<number>();
  let untold: NodeJS.Timeout | undefined;
  const tell = (): void => {
    clearTimeout(untold);
    if (janitor.writable) janitor.write(`${kind} ${[...groups].join(" ")}\n`);
  };
  janitor.on("error", () => {});
  return (group) => {
    groups.add(group);
    tell();
    return () => {
      groups.delete(group);
      if (kind === "workers") return tell();
      // Waking the janitor is slow, and the next run usually brings it this news too.
      clearTimeout(untold);
      untold = setTimeout(tell, NEWS_DELAY_MS).unref();
    };
  };
}
