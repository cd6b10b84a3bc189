import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { pathOf } from "../../../grammars/page/links.js";
import { mediaTypeOf } from "../../../grammars/page/media-types.js";
import { bytesOf, type Sources } from "../../text/source.js";

/** Browsers resolve all names under `localhost` to loopback themselves, and count them as secure. */
const DOMAIN = "coppice.localhost";

/** A candidate on the server. */
export interface Hosted {
  /** Ends in a slash. No other candidate has had this origin, so it has no storage, cache or service worker. */
  readonly url: string;
  /** The paths that have been asked for, in order, whether or not they exist. */
  readonly asked: readonly string[];
}

export interface Loopback {
  /** The port of a proxy that refuses everything. The browser is sent there for every host that is not allowed. */
  readonly deadEnd: number;
  /** The pattern of the candidates' hosts. It has the port, since every port under these names is this machine's. */
  readonly ownHosts: string;
  /** Serves these files, from memory, in place of the last ones. */
  host(files: Sources): Hosted;
  close(): void;
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export async function openLoopback(): Promise<Loopback> {
  let current: { readonly host: string; readonly files: Sources; readonly asked: string[] } | undefined;
  const site = createServer((request, response) => {
    const path = pathOf(request.url ?? "");
    const hosted = request.headers.host === current?.host ? current : undefined;
    if (path !== undefined && path !== "favicon.ico") hosted?.asked.push(path);
    const file = hosted?.files.find((candidate) => candidate.path === path);
    if (!file) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": mediaTypeOf(file), "cache-control": "no-store" }).end(bytesOf(file));
  });
  const refuser = createServer().on("connection", (socket) => socket.destroy());
  const [port, deadEnd] = await Promise.all([listen(site), listen(refuser)]);
  return {
    deadEnd,
    ownHosts: `*.${DOMAIN}:${port}`,
    host(files) {
      // The name is also a secret, which keeps the files from other users of the machine.
      current = { host: `${randomBytes(8).toString("hex")}.${DOMAIN}:${port}`, files, asked: [] };
      return { url: `http://${current.host}/`, asked: current.asked };
    },
    close() {
      for (const server of [site, refuser]) server.close().closeAllConnections();
    },
  };
}

const OWN_ORIGIN = new RegExp(`(?:\\w+://)?[0-9a-f]{16}\\.${DOMAIN}(?::\\d+)?`, "g");

/** A message without the origin, which differs from run to run. */
export const withoutOrigin = (message: string): string => message.replace(OWN_ORIGIN, "");
