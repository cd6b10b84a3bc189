// The hosts that the user lets a page reach. The proxy hands their traffic on, and neither reads nor records it.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { hostnameToAsk, portOf, requestTo } from "../upstream.js";
import { joinStreams } from "./join.js";

export const ESTABLISHED = "HTTP/1.1 200 Connection Established\r\n\r\n";

/** A host without a port stands for all of its ports. */
export function isAllowed(hosts: readonly string[], url: string): boolean {
  if (!URL.canParse(url)) return false;
  const asked = `${new URL(url).hostname}:${portOf(url)}`;
  return hosts.some((host) => {
    const pattern = host.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
    return new RegExp(`^${pattern}(?::\\d+)?$`, "i").test(asked);
  });
}

export function passRequest(url: string, request: IncomingMessage, response: ServerResponse): void {
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !name.startsWith("proxy-")));
  const upstream = requestTo(url, { method: request.method, headers }).on("error", () => response.destroy());
  upstream.on("response", (answer) => {
    answer.on("error", () => response.destroy());
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
    answer.pipe(response);
  });
  response.on("close", () => upstream.destroy());
  request.pipe(upstream);
}

export async function passTunnel(url: string, tunnel: Duplex): Promise<void> {
  const upstream = connect({ host: hostnameToAsk(url), port: Number(portOf(url)) });
  tunnel.on("close", () => upstream.destroy());
  await once(upstream, "connect");
  tunnel.write(ESTABLISHED);
  joinStreams(tunnel, upstream);
}
