import * as fs from "node:fs";

/** Opens every folder under a path to its owner. Paths are bytes, since a test may write a name in any encoding. */
function unlock(path: Buffer): void {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.chmodSync(path, 0o700);
  for (const name of fs.readdirSync(path, "buffer")) unlock(Buffer.concat([path, Buffer.from("/"), name]));
}

/** Removes a file or folder, even one that a test has made read-only. */
export function remove(path: string | Buffer): void {
  try {
    fs.rmSync(path, { recursive: true, force: true });
  } catch {
    unlock(Buffer.from(path));
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
