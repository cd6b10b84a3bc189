// The one server that a browser talks to. It is the browser's proxy too, so it hears of every host, also over HTTPS.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import { ESTABLISHED, isAllowed, passRequest, passTunnel } from "./network/allowed.js";
import { ownUserCheck } from "./network/peers.js";

/** Browsers resolve all names under `localhost` to loopback themselves, and count them as secure. */
const DOMAIN = "coppice.localhost";
const TLS_HANDSHAKE = 0x16;
/** An app's cookies can be larger than Node allows by default. */
const LARGEST_HEAD = 2 ** 18;

/** What answers the requests of one visit. */
export interface Responder {
  /** How many requests have begun or ended, and how many responses are on their way. */
  readonly activity: number;
  readonly pending: number;
  respond(url: string, request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Takes over the socket of a request for a WebSocket. */
  upgrade(url: string, request: IncomingMessage): void;
}

export interface Loopback {
  readonly port: number;
  /** The pattern of the candidates' hosts. It has the port, since every port under these names is this machine's. */
  readonly ownHosts: string;
  /** An address that ends in a slash. No other candidate has had its origin, so that has no storage, cache or service worker. */
  newAddress(): string;
  /** Hands all requests to `responder`, or from now on to none. What was left waiting is dropped. */
  serve(responder: Responder | undefined): void;
  /** Whether the browser is still opening a tunnel or a connection, through which a request is about to come. */
  isOpening(): boolean;
  close(): void;
}

let certificate: Promise<SecureContext> | undefined;

/** It is made for this process alone, and only a browser that was told to will accept it. */
async function makeCertificate(): Promise<SecureContext> {
  const { generate } = await import("selfsigned");
  const made = await generate([{ name: "commonName", value: DOMAIN }], { keyType: "ec", algorithm: "sha256" });
  return createSecureContext({ key: made.private, cert: made.cert });
}

/** What a browser sends through a tunnel, decrypted if it is TLS. */
async function insideOf(tunnel: Duplex): Promise<Duplex> {
  tunnel.write(ESTABLISHED);
  await once(tunnel, "readable");
  const start: Buffer | null = tunnel.read();
  if (start) tunnel.unshift(start);
  if (start?.[0] !== TLS_HANDSHAKE) return tunnel;
  certificate ??= makeCertificate();
  const secure = new TLSSocket(tunnel, { isServer: true, secureContext: await certificate });
  secure.on("error", () => tunnel.destroy());
  await Promise.race([once(secure, "secure"), once(secure, "close")]);
  return secure;
}

/** A page's request says where it comes from. What the browser asks for itself, such as updates, does not. */
function isBrowsersOwn({ headers }: IncomingMessage): boolean {
  const [site, destination] = [headers["sec-fetch-site"], headers["sec-fetch-dest"]];
  if (site === "none") return destination !== "document";
  if (headers.origin || headers.referer) return false;
  // A page may withhold its address. Its requests still say what they accept, or what they are for.
  if (/Firefox/.test(headers["user-agent"] ?? "") && site === "cross-site" && destination === "empty") return true;
  return !(headers["accept-language"] ?? headers.accept ?? destination);
}

/** The address that the page has asked for. */
function addressOf(request: IncomingMessage): string | undefined {
  const { url = "", headers, socket } = request;
  if (isBrowsersOwn(request)) return undefined;
  const whole = url.startsWith("/") ? `${socket instanceof TLSSocket ? "https" : "http"}://${headers.host}${url}` : url;
  return URL.canParse(whole) ? new URL(whole).href : undefined;
}

export async function openLoopback(allowedHosts: readonly string[] = []): Promise<Loopback> {
  let current: Responder | undefined;
  const waiting = new Set<Duplex | ServerResponse>();
  const opening = new Set<Duplex | ServerResponse>();
  const track = (stream: Duplex | ServerResponse): void => {
    waiting.add(stream);
    stream.on("error", () => stream.destroy()).on("close", () => waiting.delete(stream));
  };
  const server = createServer({ maxHeaderSize: LARGEST_HEAD });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const isOwnUser = await ownUserCheck(port);
  const admissions = new WeakMap<Duplex, Promise<boolean>>();
  let address: string | undefined;

  /** Other users of the machine can connect too. Each connection is looked up once, and only if it has to be. */
  const admit = async (socket: Socket, stream: Duplex | ServerResponse, url?: string): Promise<void> => {
    // Only the browser has been told a candidate's random name.
    if (address !== undefined && url?.startsWith(address)) return;
    if (!admissions.has(socket)) admissions.set(socket, isOwnUser(socket));
    opening.add(stream);
    const isAdmitted = await admissions.get(socket);
    opening.delete(stream);
    if (!isAdmitted || stream.destroyed) throw new Error("The connection is not served.");
  };
  const hand = (
    request: IncomingMessage,
    stream: Duplex | ServerResponse,
    answer: (responder: Responder, url: string) => unknown,
  ): void => {
    const [url, responder] = [addressOf(request), current];
    track(stream);
    if (url === undefined || !responder) stream.destroy();
    else
      admit(request.socket, stream, url)
        .then(() => answer(responder, url))
        .catch(() => stream.destroy());
  };
  server.on("request", (request, response) =>
    hand(request, response, (responder, url) =>
      isAllowed(allowedHosts, url) ? passRequest(url, request, response) : responder.respond(url, request, response),
    ),
  );
  server.on("upgrade", (request, socket) => hand(request, socket, (responder, url) => responder.upgrade(url, request)));
  server.on("connect", async ({ socket, url }, tunnel) => {
    track(tunnel);
    try {
      await admit(socket, tunnel);
      if (isAllowed(allowedHosts, `https://${url}`)) return await passTunnel(`https://${url}`, tunnel);
      opening.add(tunnel.on("close", () => opening.delete(tunnel)));
      const inside = await insideOf(tunnel);
      admissions.set(inside, Promise.resolve(true));
      server.emit("connection", inside);
    } catch {
      tunnel.destroy();
    } finally {
      opening.delete(tunnel);
    }
  });
  const serve = (responder: Responder | undefined): void => {
    current = responder;
    for (const stream of waiting) stream.destroy();
  };
  return {
    port,
    ownHosts: `*.${DOMAIN}:${port}`,
    newAddress() {
      address = `http://${randomBytes(8).toString("hex")}.${DOMAIN}:${port}/`;
      return address;
    },
    serve,
    isOpening: () => opening.size > 0,
    close() {
      serve(undefined);
      server.close().closeAllConnections();
    },
  };
}

const OWN_ORIGIN = new RegExp(`(?:\\w+://)?[0-9a-f]{16}\\.${DOMAIN}(?::\\d+)?`, "g");

/** A message without the origin, which differs from run to run. */
export const withoutOrigin = (message: string): string => message.replace(OWN_ORIGIN, "");
