// Plays recorded streams to a page. Messages go at once, unless they wait for something that the page has yet to do.
import { EventEmitter, once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type WebSocket, WebSocketServer } from "ws";
import { headerOf } from "../exchanges.js";
import { type Item, itemsIn, payloadOf, SEND, type Stream } from "./format.js";

/** A response takes a page longer to read than a message does, which is not to overtake it. */
const READING_MS = 30;
/** The code with which a WebSocket ends well. */
const NORMAL_CLOSURE = 1000;

/** Counts what has happened, by name. */
class Tally {
  private readonly counts = new Map<string, number>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  add(name: string): number {
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    this.changes.emit("change");
    return count;
  }

  async reached(name: string, count: number): Promise<void> {
    while ((this.counts.get(name) ?? 0) < count) await once(this.changes, "change");
  }
}

/** Keeps the page from being at rest for as long as some work takes. */
export type Busy = (work: () => Promise<unknown>) => Promise<void>;

/** The streams of one visit. */
export class Streams {
  /** The requests that have been answered. */
  readonly answered = new Tally();

  constructor(private readonly busy: Busy) {}

  async events(stream: Stream, body: Buffer, response: ServerResponse): Promise<void> {
    response.flushHeaders();
    await this.play(itemsIn(stream, body), new Tally(), (payload) => response.write(payload));
    // A browser would take the end of an open stream for an error, and ask again.
    if (!stream.isOpen) response.end();
  }

  socket(stream: Stream, body: Buffer, request: IncomingMessage): void {
    const recorded = headerOf(stream.headers, "sec-websocket-protocol") ?? "";
    const handleProtocols = (offered: Set<string>): string | false =>
      offered.has(recorded) ? recorded : ([...offered][0] ?? false);
    const talk = async (socket: WebSocket): Promise<void> => {
      const heard = new Tally();
      socket.on("message", () => heard.add(SEND)).on("error", () => socket.terminate());
      await this.play(itemsIn(stream, body), heard, (payload) => socket.send(payload));
      // The browser answers a ping once it has read all that came before.
      if (socket.readyState === socket.OPEN)
        await this.busy(() => new Promise((done) => socket.once("pong", done).once("close", done).ping()));
      if (!stream.isOpen) socket.close(NORMAL_CLOSURE);
    };
    new WebSocketServer({ noServer: true, handleProtocols }).handleUpgrade(request, request.socket, Buffer.of(), talk);
  }

  private async play(items: readonly Item[], heard: Tally, send: (payload: string | Buffer) => void): Promise<void> {
    const waits = new Tally();
    for (const item of items) {
      const [{ after }, payload] = [item, payloadOf(item)];
      if (payload !== undefined) send(payload);
      if (after === undefined) continue;
      await (after === SEND ? heard : this.answered).reached(after, waits.add(after));
      await this.busy(() => sleep(after === SEND ? 0 : READING_MS));
    }
  }
}
