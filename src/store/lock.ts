import { once } from "node:events";
import { createServer } from "node:net";
import { realPath } from "../inputs/paths.js";
import { codeOf, UserError } from "../report/errors.js";
import { digest } from "../text/digest.js";

/**
 * Keeps other calls from writing at a path for as long as this process lives. The lock is a name among Linux's abstract
 * sockets, which the kernel frees even after `kill -9`. A lock file would stay, and stand in the way of `--resume`.
 */
export async function lock(path: string): Promise<void> {
  const holder = createServer((socket) => socket.destroy()).unref();
  try {
    await once(holder.listen(`\0coppice-${digest(realPath(path))}`), "listening");
  } catch (error) {
    // Any other error means that this system has no such names.
    if (codeOf(error) !== "EADDRINUSE") return;
    throw new UserError(`another call of Coppice is writing ${path}. Wait for it, or name another result with -o.`);
  }
}
