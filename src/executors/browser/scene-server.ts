// Answers a browser's requests with the files of one scene.
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathOf } from "../../../grammars/page/links.js";
import { mediaTypeOf } from "../../../grammars/page/media-types.js";
import type { Mask } from "../../report/secrets.js";
import { bytesOf } from "../../text/source.js";
import { type Exchange, type Header, NO_RESPONSE, pairsOf, responseTo, sentOf } from "./exchanges.js";
import { isHotReload } from "./hot-reload.js";
import type { Answered, Scene, Withheld } from "./scene.js";
import type { Responder } from "./server.js";
import { isEventStream, isSocket, requestName, type Stream } from "./streams/format.js";
import { Streams } from "./streams/play.js";

interface Reply extends Stream {
  readonly body?: Buffer;
}

/** As a recording gives them: milliseconds, and bytes a second, which are no limit unless they are above 0. */
export interface Conditions {
  readonly latency: number;
  readonly download: number;
}

/** What a request is for. A browser says so only to a secure origin, and otherwise its address has to tell. */
export function roleOf({ headers }: IncomingMessage, url: string): Withheld["role"] {
  const destination = headers["sec-fetch-dest"];
  if (destination) return destination === "empty" ? "data" : /script|work/.test(`${destination}`) ? "script" : "other";
  if (/\.m?js$/.test(new URL(url).pathname)) return "script";
  return /^(?:image|text\/css|text\/html)/.test(headers.accept ?? "") ? "other" : "data";
}

/** A capture may lack the preflights, which a browser remembers and its tools may hide. */
function preflightReply({ method, headers }: IncomingMessage): Reply | undefined {
  const asked = headers["access-control-request-method"];
  if (method !== "OPTIONS" || asked === undefined) return undefined;
  const allowed = {
    origin: headers.origin ?? "*",
    methods: asked,
    headers: headers["access-control-request-headers"] ?? "",
    credentials: "true",
  };
  const granted = Object.entries(allowed).map(([name, value]): Header => [`access-control-allow-${name}`, value]);
  return { status: 204, headers: granted };
}

export class SceneServer implements Responder {
  /** How many requests have begun or ended. A page is at rest only while this stands still. */
  activity = 0;
  /** How many responses are on their way. */
  pending = 0;
  conditions: Conditions | undefined;
  readonly answered: Answered[] = [];
  private readonly missed = new Map<string, Withheld>();
  private readonly used = new Set<Exchange>();
  private readonly streams = new Streams((work) => this.busy(work));

  /** `url` is where files without a capture are served. */
  constructor(
    private readonly scene: Scene,
    readonly url: string,
    private readonly holdsRequests: boolean,
    /** Gives an address as a capture would have it. */
    private readonly asCaptured: Mask,
  ) {}

  get withheld(): Withheld[] {
    return [...this.missed.values()];
  }

  respond(url: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    return this.busy(async () => {
      const sent = sentOf(await buffer(request));
      const reply = this.scene.capture ? this.replayed(this.asCaptured(url), request, sent) : this.fileAt(url);
      if (!reply) return this.withhold(url, request, response);
      const { latency = 0, download = 0 } = this.conditions ?? {};
      if (this.conditions) await sleep(latency + (download > 0 ? (1000 * (reply.body?.length ?? 0)) / download : 0));
      if (reply.status === NO_RESPONSE) return void response.destroy();
      response.writeHead(reply.status, [...reply.headers.flat(), "cache-control", "no-store"]);
      if (reply.body && isEventStream(reply)) void this.streams.events(reply, reply.body, response);
      else response.end(reply.body);
      this.streams.answered.add(requestName(request.method ?? "GET", this.asCaptured(url)));
    });
  }

  upgrade(url: string, request: IncomingMessage): void {
    if (isHotReload(url, pairsOf(request.headers))) return;
    // A socket's query is mostly a ticket, which is new each time.
    const pathOnly = (address: string): string => address.replace(/\?.*/s, "");
    const sockets = (this.scene.capture?.exchanges ?? []).filter(
      (exchange) => isSocket(exchange) && pathOnly(exchange.url) === pathOnly(this.asCaptured(url)),
    );
    const exchange =
      responseTo({ method: "GET", url: this.asCaptured(url) }, sockets, this.used) ??
      sockets.find((other) => !this.used.has(other));
    const reply = exchange && this.replyOf(exchange);
    this.activity++;
    if (reply?.body) this.streams.socket(reply, reply.body, request);
    else {
      this.missed.set(url, { address: url.replace(/^http/, "ws"), role: "data" });
      if (!this.holdsRequests) request.socket.destroy();
    }
  }

  private async busy(work: () => Promise<unknown>): Promise<void> {
    this.activity++;
    this.pending++;
    try {
      await work();
    } finally {
      this.activity++;
      this.pending--;
    }
  }

  private fileAt(url: string): Reply | undefined {
    const path = url.startsWith(this.url) ? pathOf(url.slice(this.url.length - 1)) : undefined;
    const file = this.scene.files.find((candidate) => candidate.path === path);
    return file && { status: 200, headers: [["content-type", mediaTypeOf(file)]], body: bytesOf(file) };
  }

  private replayed(url: string, request: IncomingMessage, sent: string | undefined): Reply | undefined {
    const all = this.scene.capture?.exchanges ?? [];
    const exchanges = all.filter((exchange) => !isSocket(exchange));
    const exchange = responseTo({ method: request.method ?? "GET", url, sent }, exchanges, this.used);
    if (!exchange) return preflightReply(request);
    this.answered.push({ index: all.indexOf(exchange), isExact: exchange.sent === sent });
    return this.replyOf(exchange);
  }

  private replyOf(exchange: Exchange): Reply | undefined {
    this.used.add(exchange);
    const file = this.scene.files.find(({ path }) => path === exchange.path);
    return exchange.path === undefined ? exchange : file && { ...exchange, body: bytesOf(file) };
  }

  private withhold(url: string, request: IncomingMessage, response: ServerResponse): void {
    const [isOwn, role] = [url.startsWith(this.url), roleOf(request, url)];
    const address = isOwn ? url.slice(this.url.length - 1) : url;
    if (!url.endsWith("/favicon.ico")) this.missed.set(url, { address, role, path: pathOf(address) });
    if (role === "data" && this.holdsRequests) return;
    if (isOwn || this.scene.capture) response.writeHead(404).end();
    else response.destroy();
  }
}
