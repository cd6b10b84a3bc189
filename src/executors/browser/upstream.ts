// A request of Coppice's own to a real server.
import * as http from "node:http";
import * as https from "node:https";

/** The real port of each that a development server believes that it has. */
export type Ports = Readonly<Record<string, number>>;

/** A development server's certificate is seldom signed, and no one else is on the way to it. */
const LOOPBACK = /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

export const isLoopback = (url: string): boolean => LOOPBACK.test(new URL(url).hostname);

export function portOf(url: string): string {
  const { port, protocol } = new URL(url);
  return port || (protocol === "https:" ? "443" : "80");
}

/** Where one of the `ports` serves an address. */
export const realPortOf = (url: string, ports: Ports): number | undefined =>
  isLoopback(url) ? ports[portOf(url)] : undefined;

/** Browsers resolve the names under `localhost` themselves, and the system may not. */
export const hostnameToAsk = (url: string): string =>
  new URL(url).hostname.replace(/^\[|\]$/g, "").replace(/.*\.localhost$/, "localhost");

export function requestTo(url: string, options: http.RequestOptions, ports: Ports = {}): http.ClientRequest {
  const { host, protocol } = new URL(url);
  const port = realPortOf(url, ports);
  return (protocol === "https:" ? https : http).request(url, {
    agent: false,
    ...options,
    headers: { ...options.headers, host },
    rejectUnauthorized: !isLoopback(url),
    hostname: hostnameToAsk(url),
    ...(port !== undefined && port !== Number(portOf(url)) && { hostname: "127.0.0.1", port }),
  });
}
