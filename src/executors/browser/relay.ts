// Passes a browser's requests on to the real servers, and records what they answer.
import type * as http from "node:http";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, constants, unzipSync } from "node:zlib";
import { sourceMapAddress } from "../../../grammars/page/source-maps.js";
import { reasonOf } from "../../report/errors.js";
import { headerOf, isWrite, NO_RESPONSE, pairsOf, type Recorded, sentOf } from "./exchanges.js";
import { isHotReload } from "./hot-reload.js";
import type { Login } from "./scene.js";
import type { Responder } from "./server.js";
import { type Item, isEventStream, socketResponse } from "./streams/format.js";
import { Causes, followEvents, overhear } from "./streams/record.js";
import { type Ports, requestTo } from "./upstream.js";

/** These are meant for the proxy, or would get an answer that has no body. */
const NOT_PASSED_ON = /^(?:proxy-.*|if-none-match|if-modified-since|host)$/;

/** A server may compress though it was asked not to. A body that was cut short gives what it has. */
function decoded(body: Buffer, encoding: string | undefined): Buffer {
  if (encoding === "br") return brotliDecompressSync(body, { finishFlush: constants.BROTLI_OPERATION_FLUSH });
  return /gzip|deflate/.test(encoding ?? "") ? unzipSync(body, { finishFlush: constants.Z_SYNC_FLUSH }) : body;
}

interface Asked {
  readonly method: string;
  readonly url: string;
  readonly headers: http.OutgoingHttpHeaders;
  readonly sent?: Buffer;
}

interface Transfer extends Omit<Recorded, "body" | "status" | "headers" | "error" | "isOpen"> {
  response?: http.IncomingMessage;
  error?: string;
  /** What a WebSocket has carried. */
  items?: readonly Item[];
  isOpen?: boolean;
  readonly chunks: Buffer[];
}

function recordOf({ response, chunks, items, ...request }: Transfer): Recorded {
  if (items) return { ...request, ...socketResponse(items, response?.headers["sec-websocket-protocol"]) };
  const body = decoded(Buffer.concat(chunks), response?.headers["content-encoding"]).toString("base64");
  return { ...request, status: response?.statusCode ?? NO_RESPONSE, headers: pairsOf(response?.headers ?? {}), body };
}

export class Relay implements Responder {
  activity = 0;
  pending = 0;
  private readonly transfers: Transfer[] = [];
  private readonly causes = new Causes();
  private readonly stopper = new AbortController();

  constructor(
    private readonly login: Login,
    private readonly ports: Ports = {},
  ) {}

  async respond(url: string, request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const [method, headers] = [request.method ?? "GET", this.headersFor(url, request)];
    await this.record({ method, url, headers, sent: await buffer(request) }, response);
  }

  /** Makes one request, and another for its source map. */
  async record(asked: Asked, browser?: http.ServerResponse): Promise<Recorded> {
    const { url, headers } = asked;
    const recorded = await this.transfer(asked, browser);
    const text = /script|css/.test(headerOf(recorded.headers, "content-type") ?? "") ? recorded.body : "";
    const map = sourceMapAddress(Buffer.from(text, "base64").toString(), url, headerOf(recorded.headers, "sourcemap"));
    // Only a browser's tools ask for a source map, and later the server is not to be asked at all.
    if (map?.startsWith(`${new URL(url).origin}/`)) await this.transfer({ method: "GET", url: map, headers });
    return recorded;
  }

  upgrade(url: string, request: http.IncomingMessage): void {
    const browser = request.socket;
    // Messages that are compressed could not be listened to.
    const { "sec-websocket-extensions": _, ...headers } = this.headersFor(url, request);
    const transfer: Transfer = { method: "GET", url, requestHeaders: pairsOf(headers), chunks: [], isOpen: true };
    if (!isHotReload(url, transfer.requestHeaders)) this.transfers.push(transfer);
    const join = (response: http.IncomingMessage, server: Duplex, head: Buffer): void => {
      const lines = pairsOf(response.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      browser.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`);
      server.unshift(head);
      Object.assign(transfer, { response, items: overhear(browser, server, this.causes) });
      server.on("end", () => {
        // A server hangs up on a page that has left, too.
        transfer.isOpen = browser.readableEnded || browser.destroyed;
      });
      browser.on("close", () => server.destroy());
      server.on("error", () => browser.destroy());
      browser.pipe(server).pipe(browser);
    };
    const refuse = (): void => void browser.destroy();
    const upstream = this.open("GET", url, headers);
    upstream.on("upgrade", join).on("response", refuse).on("error", refuse).end();
  }

  /** Ends what is still under way. A request that has had no answer by now is left out. */
  finish(): Recorded[] {
    const recorded = this.transfers.filter(({ response, error }) => response || error).map(recordOf);
    this.stopper.abort();
    return recorded;
  }

  private headersFor(url: string, request: http.IncomingMessage): http.OutgoingHttpHeaders {
    const own = Object.entries(request.headers).filter(([name]) => !NOT_PASSED_ON.test(name));
    const { origin, headers } = this.login;
    const added = [origin, origin.replace(/^http:/, "https:")].includes(new URL(url).origin) ? headers : {};
    const cookie = [request.headers.cookie, added.cookie].filter(Boolean).join("; ");
    return { ...Object.fromEntries(own), ...added, ...(cookie && { cookie }), "accept-encoding": "identity" };
  }

  private open(method: string, url: string, headers: http.OutgoingHttpHeaders): http.ClientRequest {
    return requestTo(url, { method, headers, signal: this.stopper.signal }, this.ports);
  }

  private async transfer(
    { method, url, headers, sent = Buffer.of() }: Asked,
    browser?: http.ServerResponse,
  ): Promise<Recorded> {
    const transfer: Transfer = { method, url, sent: sentOf(sent), requestHeaders: pairsOf(headers), chunks: [] };
    this.transfers.push(transfer);
    this.activity++;
    this.pending++;
    // A server may push the effect of a request before it answers that.
    if (isWrite(method)) this.causes.note(method, url);
    const newCauses = this.causes.follow();
    await new Promise<void>((done) => {
      const fail = (error: Error): void => {
        transfer.error = reasonOf(error instanceof AggregateError ? error.errors[0] : error);
        browser?.destroy();
        done();
      };
      const hear = (response: http.IncomingMessage): void => {
        transfer.response = response;
        const isStream = isEventStream({ headers: pairsOf(response.headers) });
        if (isStream) followEvents(transfer, response, newCauses);
        response.on("data", (chunk) => transfer.chunks.push(chunk));
        response.on("end", done).on("error", fail);
        if (browser) response.pipe(browser.writeHead(response.statusCode ?? 502, response.rawHeaders));
        // Such a stream has no end to wait for.
        if (!isStream) return;
        browser?.flushHeaders();
        done();
      };
      this.open(method, url, headers).on("response", hear).on("error", fail).end(sent);
    });
    this.activity++;
    this.pending--;
    const isData = browser && /json/.test(transfer.response?.headers["content-type"] ?? "");
    if (isData && method === "GET") this.causes.note(method, url);
    return recordOf(transfer);
  }
}
