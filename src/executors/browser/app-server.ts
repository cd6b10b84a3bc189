// Passes a browser's requests for an app on to its development server. Those for its API go to another responder.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pairsOf } from "./exchanges.js";
import { isForOverlay, isHotReload } from "./hot-reload.js";
import type { App, Served } from "./scene.js";
import { roleOf } from "./scene-server.js";
import type { Responder } from "./server.js";
import { realPortOf, requestTo } from "./upstream.js";

/** The headers by which a development server tells a page from a script, and a stylesheet from its module. */
const TELLING = /^(?:accept|sec-fetch-dest)$/;
const CODE = /^(?:document|iframe|script|style|worker|sharedworker)$/;
const NO_CONTENT = 204;
/** Vite's answer for a package that it is bundling anew. */
export const OUTDATED = 504;

export const requestKey = (method: string, url: string): string => `${method} ${new URL(url).pathname}`;

export class AppServer implements Responder {
  readonly served: Served[] = [];
  /** Aborts once the candidate is known not to compile. */
  readonly broken = new AbortController();
  /** How many requests for data the page has made, to any server. */
  dataRequests = 0;
  private begun = 0;
  private open = 0;

  constructor(
    private readonly app: App,
    /** It records or replays the API. */
    private readonly other: Responder,
  ) {}

  get activity(): number {
    return 2 * this.begun - this.open + this.other.activity;
  }

  get pending(): number {
    return this.open + this.other.pending;
  }

  async respond(url: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (isForOverlay(url)) return void response.writeHead(NO_CONTENT).end();
    const isData = roleOf(request, url) === "data";
    if (isData) this.dataRequests++;
    if (!this.isOwn(url, request, isData)) return this.other.respond(url, request, response);
    this.begun++;
    this.open++;
    await new Promise<void>((done) => {
      const upstream = this.forward(url, request).on("error", () => response.destroy());
      upstream.on("response", (answer) => {
        this.note(url, request, answer);
        answer.on("error", () => response.destroy());
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
        // Such a stream has no end to wait for.
        if (answer.headers["content-type"]?.startsWith("text/event-stream")) done();
      });
      response.on("close", () => done(void upstream.destroy()));
      request.pipe(upstream);
    });
    this.open--;
  }

  upgrade(url: string, request: IncomingMessage): void {
    const isHot = isHotReload(url, pairsOf(request.headers));
    if (this.isOwn(url, request, !isHot)) this.tunnel(url, request);
    else this.other.upgrade(url, request);
  }

  private tunnel(url: string, request: IncomingMessage): void {
    const browser = request.socket;
    const join = (answer: IncomingMessage, server: Duplex, head: Buffer): void => {
      const lines = pairsOf(answer.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      browser.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`);
      browser.on("close", () => server.destroy()).pipe(server.on("error", () => browser.destroy()));
      // Vite keeps its news of an earlier candidate for the next page, which would show that error or load again.
      if (request.headers["sec-websocket-protocol"] === "vite-hmr") server.resume();
      else server.pipe(browser).write(head);
    };
    const refuse = (): void => void browser.destroy();
    this.forward(url, request).on("upgrade", join).on("response", refuse).on("error", refuse).end();
  }

  private isOwn(url: string, { method = "GET", headers }: IncomingMessage, isData: boolean): boolean {
    const { ports, ownData, isRecorded } = this.app;
    if (realPortOf(url, ports) === undefined) return false;
    if (isRecorded) return !isData && !headers.accept?.startsWith("text/html");
    return !isData || ownData === undefined || ownData.includes(requestKey(method, url));
  }

  private forward(url: string, { method, headers }: IncomingMessage): ReturnType<typeof requestTo> {
    const own = Object.entries(headers).filter(([name]) => !name.startsWith("proxy-"));
    const all = { ...Object.fromEntries(own), ...this.app.headers, "accept-encoding": "identity" };
    return requestTo(url, { method, headers: all }, this.app.ports);
  }

  private note(url: string, request: IncomingMessage, { statusCode: status = 0, headers }: IncomingMessage): void {
    const [role, telling] = [roleOf(request, url), pairsOf(request.headers).filter(([name]) => TELLING.test(name))];
    const isPageInstead = role === "script" && status === 200 && Boolean(headers["content-type"]?.includes("html"));
    const isRefused = CODE.test(request.headers["sec-fetch-dest"] ?? "") && (status >= 400 || isPageInstead);
    const key = requestKey(request.method ?? "GET", url);
    this.served.push({ url, key, headers: Object.fromEntries(telling), status, isData: role === "data", isRefused });
    if (isRefused && this.app.tolerated?.includes(key) === false) this.broken.abort();
  }
}
