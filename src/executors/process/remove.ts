import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

/** Removes a file or folder, even one that a test has made read-only. */
export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    spawnSync("chmod", ["-R", "u+rwx", path]);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
