// A process group is not enough to find what a test started: `timeout` and job control make groups of their own.
// Linux lists the rest in /proc. Elsewhere these functions see no process.
import * as fs from "node:fs";

export const HAS_PROCESS_TABLE = fs.existsSync("/proc/self/stat");

function read(pid: number, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return ""; // It has ended, or is another user's.
  }
}

const allProcesses = (): number[] => (HAS_PROCESS_TABLE ? fs.readdirSync("/proc").map(Number).filter(Boolean) : []);

/** Too short for a process id to be used again. */
const MEMO_MS = 1000;
/** No process can join a session, so what is known to be outside one need not be read again. */
let memo = { since: 0, sessions: new Map<number, number>() };

function inSession(leader: number): number[] {
  if (performance.now() - memo.since > MEMO_MS) memo = { since: performance.now(), sessions: new Map() };
  return allProcesses().filter((pid) => {
    if (pid !== leader && (memo.sessions.get(pid) ?? leader) !== leader) return false;
    const stat = read(pid, "stat");
    const [state, , , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
    memo.sessions.set(pid, Number(session));
    return state !== "Z" && Number(session) === leader;
  });
}

/** Kills a process, or with a negative id a group, if it is still there. */
export function kill(id: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(id, signal);
  } catch {
    // It has ended already.
  }
}

/** Looks again after each round, since a process can fork between the look and the kill. */
function killAll(find: () => number[]): void {
  const killed = new Set<number>();
  for (let found = find(); found.some((pid) => !killed.has(pid)); found = find()) {
    for (const pid of found) {
      kill(pid);
      killed.add(pid);
    }
  }
}

export function killSession(leader: number): void {
  kill(-leader);
  killAll(() => inSession(leader));
}

/** Kills the processes that have this `NAME=value` in their environment. */
export function killMarked(mark: string): void {
  const entry = Buffer.from(`${mark}\0`).toString("latin1");
  killAll(() => allProcesses().filter((pid) => read(pid, "environ").includes(entry)));
}

/** The bytes that a session really holds. The terabytes of address space that a sanitizer reserves do not count. */
export function memoryOf(leader: number): number {
  const sizes = inSession(leader).flatMap((pid) => [...read(pid, "status").matchAll(/^Vm(?:RSS|Swap):\s*(\d+)/gm)]);
  return 1024 * sizes.reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0);
}
