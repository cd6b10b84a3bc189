// Namespaces and mounts, in the few forms that a view needs. Each acts on the thread that calls it, and on what that starts.
import * as fs from "node:fs";
import { systemCall } from "../system-calls.js";

// The values are those of Linux's headers.
const CLONE_NEWNS = 0x20000;
const [MS_REC, MS_SLAVE] = [0x4000, 0x80000];
const [AT_FDCWD, AT_RECURSIVE] = [-100, 0x8000];
const [O_PATH, O_CLOEXEC] = [0o10000000, 0o2000000];
const [OPEN_TREE_CLONE, MOVE_MOUNT_F_EMPTY_PATH] = [1, 4];
const MOUNT_ATTR_RDONLY = 1n;
const S_IFCHR = 0o20000;
const [PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL] = [47, 4];
/** Older C libraries have no function for these. The numbers are the same on every processor that Node runs on. */
const NUMBERS = { openTree: 428, moveMount: 429, mountSetattr: 442 };

/** With these, util-linux's `unshare` gives the right to make namespaces to a user who lacks it, as the same user. */
export const AS_SAME_USER = ["--user", "--map-current-user", "--keep-caps"];

const unshare = systemCall<[number]>("int unshare(int)");
const setns = systemCall<[number, number]>("int setns(int, int)");
const prctl = systemCall<[number, number, 0, 0, 0]>("int prctl(int, ulong, ulong, ulong, ulong)");
const mount = systemCall<[string, string, string, number, string]>("int mount(str, str, str, ulong, str)");
const mknod = systemCall<[string, number, 0]>("int mknod(str, uint, ulong)");
const openTree = systemCall<[number, number, string, number]>("long syscall(long, long, str, long)");
const moveMount = systemCall<[number, number, string, number, string, number]>(
  "long syscall(long, long, str, long, str, long)",
);
const mountSetattr = systemCall<[number, number, string, number, BigUint64Array, number]>(
  "long syscall(long, long, str, long, void *, long)",
);

/** Moves to a copy of the current mounts, and returns the descriptor that keeps it alive. */
export function newNamespace(): number {
  unshare(CLONE_NEWNS);
  return fs.openSync("/proc/thread-self/ns/mnt", "r");
}

export const joinNamespace = (descriptor: number): unknown => setns(descriptor, CLONE_NEWNS);

/** From now on nothing that is mounted here shows outside. What is mounted outside, as on demand, still shows here. */
export const keepMountsInside = (): unknown => mount("", "/", "", MS_REC | MS_SLAVE, "");

/** The programs that this thread starts get none of its right to mount. */
export const withholdCapabilities = (): unknown => prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0);

export const mountAt = (path: string, type: "tmpfs" | "overlay", options: readonly string[]): unknown =>
  mount("coppice", path, type, 0, options.join(","));

export const makeWhiteout = (path: string): unknown => mknod(path, S_IFCHR | 0o600, 0);

/** A descriptor by which a folder can still be reached once a mount hides it. */
export const handleOf = (path: string): number => fs.openSync(path, O_PATH);

/** A path that leads to what a descriptor has open. It holds no comma or colon, which an overlay's options could not take. */
export const pathOf = (descriptor: number): string => `/proc/self/fd/${descriptor}`;

/** A copy of the mounts at a path as they are now, for `attach`. */
export const cloneOf = (path: string): number =>
  openTree(NUMBERS.openTree, AT_FDCWD, path, OPEN_TREE_CLONE | O_CLOEXEC | AT_RECURSIVE);

export const attach = (clone: number, path: string): unknown =>
  moveMount(NUMBERS.moveMount, clone, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH);

function setAttributes(path: string, flags: number, set: bigint, clear: bigint): void {
  const attributes = BigUint64Array.of(set, clear, 0n, 0n);
  mountSetattr(NUMBERS.mountSetattr, AT_FDCWD, path, flags, attributes, attributes.byteLength);
}

/** Makes every mount read-only but /proc, where a sandbox within the run has to write. */
export function makeAllReadOnly(): void {
  setAttributes("/", AT_RECURSIVE, MOUNT_ATTR_RDONLY, 0n);
  setAttributes("/proc", 0, 0n, MOUNT_ATTR_RDONLY);
}
