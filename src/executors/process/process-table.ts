// A process group is not enough to find what a test started: `timeout` and job control make groups of their own.
// Linux lists the rest in /proc. Elsewhere these functions see no process.
import * as fs from "node:fs";
import { ifPossible } from "../../inputs/paths.js";

export const HAS_PROCESS_TABLE = fs.existsSync("/proc/self/stat");

/** What a process and all that it starts have in common. A daemon leaves the session, and keeps one of the others. */
export interface Traits {
  readonly leader: number;
  readonly namespace?: string | undefined;
  /** A `NAME=value` of the environment. */
  readonly mark?: string;
}

/** Lists the processes of one family. */
export type Family = () => number[];

/** It gives nothing for a process that has ended, or is another user's. */
const read = (pid: number, file: string): string =>
  ifPossible(() => fs.readFileSync(`/proc/${pid}/${file}`, "latin1")) ?? "";

/** Too short for a process id to be used again. */
const FRESH_MS = 1000;
let latest = { at: Number.NEGATIVE_INFINITY, ids: [] as readonly number[] };

function allProcesses(): readonly number[] {
  latest = { at: performance.now(), ids: HAS_PROCESS_TABLE ? fs.readdirSync("/proc").map(Number).filter(Boolean) : [] };
  return latest.ids;
}

/** Processes that are known to be older than any that starts from now on. */
export const elders = (): readonly number[] => (performance.now() - latest.at < FRESH_MS ? latest.ids : allProcesses());

/** The user of each process. Nothing if those of other users are hidden, as the first of all then is. */
export function processOwners(): number[] | undefined {
  const owners = allProcesses().flatMap((pid) => /^Uid:\s*(\d+)/m.exec(read(pid, "status"))?.[1] ?? []);
  return read(1, "status") === "" ? undefined : owners.map(Number);
}

const hasMark = (pid: number, mark: string): boolean =>
  read(pid, "environ").includes(Buffer.from(`${mark}\0`).toString("latin1"));

function hasTraits(pid: number, { leader, namespace, mark }: Traits): boolean {
  const stat = read(pid, "stat");
  const [, , , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
  if (Number(session) === leader) return true;
  if (namespace !== undefined && ifPossible(() => fs.readlinkSync(`/proc/${pid}/ns/mnt`)) === namespace) return true;
  return mark !== undefined && hasMark(pid, mark);
}

/** No process joins a family later, so each is looked at once, and the `strangers` not at all. */
export function familyOf(traits: Traits, strangers: readonly number[] = []): Family {
  let known = new Map(strangers.map((pid) => [pid, pid === traits.leader]));
  return () => {
    known = new Map(allProcesses().map((pid) => [pid, known.get(pid) ?? hasTraits(pid, traits)]));
    return [...known].flatMap(([pid, isMember]) => (isMember ? pid : []));
  };
}

/** Kills a process, or with a negative id a group, if it is still there. */
export function kill(id: number, signal: NodeJS.Signals = "SIGKILL"): void {
  ifPossible(() => process.kill(id, signal));
}

/** Looks again after each round, since a process can fork between the look and the kill. */
function killAll(find: Family): void {
  const killed = new Set<number>();
  for (let found = find(); found.some((pid) => !killed.has(pid)); found = find()) {
    for (const pid of found) {
      kill(pid);
      killed.add(pid);
    }
  }
}

export function killSession(leader: number, family = familyOf({ leader })): void {
  kill(-leader);
  killAll(family);
}

/** Kills the processes that have this `NAME=value` in their environment. */
export const killMarked = (mark: string): void => killAll(() => allProcesses().filter((pid) => hasMark(pid, mark)));

/** The bytes that a family really holds. The terabytes of address space that a sanitizer reserves do not count. */
export function memoryOf(family: Family): number {
  const sizes = family().flatMap((pid) => [...read(pid, "status").matchAll(/^Vm(?:RSS|Swap):\s*(\d+)/gm)]);
  return 1024 * sizes.reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0);
}
