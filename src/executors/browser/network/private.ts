// Firefox is driven through a port, and obeys whoever connects first. So it gets a network of its own, with one gate
// out to the proxy, and one in for its user alone.
import { closeSync } from "node:fs";
import { createRequire } from "node:module";
import type { AddressInfo, Socket } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { AS_SAME_USER, handleOf, pathOf } from "../../process/view/mount-calls.js";
import { refuseInCompany } from "./company.js";
import { atPort, forward, GATES } from "./gates.js";
import { ownUserCheck } from "./peers.js";

export interface PrivateNetwork {
  /** The words that go before a program's, to run it in there. */
  readonly prefix: readonly string[];
  /** What listens on this port in there is reached at the same port outside. */
  readonly controlPort: number;
  close(): void;
}

/** The program takes the shell's place, so that its end is seen as it is. The options for Node are meant for others. */
const SCRIPT = `{ NODE_OPTIONS= "$1" "$2" "$3" "$4" "$5" 2>/dev/null & } | read ready && shift 5 && exec "$@"`;

const inside = (): string[] => [process.execPath, createRequire(import.meta.url).resolve("#inside-network")];

async function tryStarters(): Promise<string[] | undefined> {
  if (process.env.COPPICE_CONFINEMENT === "off") return undefined;
  for (const words of [["--net"], [...AS_SAME_USER, "--net"]]) {
    const { failed } = await execa("unshare", [...words, ...inside()], { reject: false, env: { NODE_OPTIONS: "" } });
    if (!failed) return ["unshare", ...words];
  }
  return undefined;
}

let tried: Promise<string[] | undefined> | undefined;

/** The command that starts a program in a new network. Without one, this throws unless the user is alone. */
export async function networkStarter(): Promise<string[] | undefined> {
  tried ??= tryStarters();
  const starter = await tried;
  if (!starter) await refuseInCompany();
  return starter;
}

/** The gates lie in `folder`, which must be closed to other users. */
export async function openPrivateNetwork(
  starter: string[],
  folder: string,
  proxyPort: number,
): Promise<PrivateNetwork> {
  // A socket's path has to be short.
  const handle = handleOf(folder);
  const gate = (name: string): { path: string } => ({ path: join(pathOf(handle), name) });
  const admits = async (caller: Socket): Promise<boolean> => (await ownUserCheck(caller.localPort ?? 0))(caller);
  const proxy = await forward(gate(GATES.proxy), atPort(proxyPort));
  const control = await forward(atPort(0), gate(GATES.control), admits);
  const { port } = control.address() as AddressInfo;
  return {
    prefix: [...starter, "/bin/sh", "-c", SCRIPT, "coppice-network", ...inside(), folder, `${proxyPort}`, `${port}`],
    controlPort: port,
    close() {
      if (!control.listening) return;
      for (const server of [proxy, control]) server.close();
      closeSync(handle);
    },
  };
}
