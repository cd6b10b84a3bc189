// Listens to a live page's streams, and notes which of the page's requests each message came after.
import type { IncomingMessage } from "node:http";
import type { Duplex, Writable } from "node:stream";
import * as ws from "ws";
import { endsEvent, type Item, received, requestName, sent, waitComment } from "./format.js";

/** The library exports its reader of frames, and its types leave that out. */
const { Receiver } = ws as unknown as { Receiver: new (options: { isServer: boolean }) => Writable };

/** The last request that a message may be the effect of, or may build on. */
export class Causes {
  private latest: { readonly name: string } | undefined;

  note(method: string, url: string): void {
    this.latest = { name: requestName(method, url) };
  }

  /** For a stream that opens now. Each call gives the cause that has come since the last, if one has. */
  follow(): () => string[] {
    let known = this.latest;
    return () => {
      const fresh = this.latest === known ? undefined : this.latest;
      known = this.latest;
      return fresh ? [fresh.name] : [];
    };
  }
}

function tap(stream: Duplex, isServer: boolean, hear: (data: Buffer, isBinary: boolean) => void): void {
  const frames = new Receiver({ isServer }).on("message", hear).on("error", () => undefined);
  // The reader unmasks in place, and the chunk has yet to be passed on.
  stream.on("data", (chunk: Buffer) => frames.write(Buffer.from(chunk)));
}

/** The items of a WebSocket that is not compressed. The list grows for as long as the two ends talk. */
export function overhear(browser: Duplex, server: Duplex, causes: Causes): Item[] {
  const [items, newCauses] = [[] as Item[], causes.follow()];
  tap(browser, true, (data) => items.push(...sent(data)));
  tap(server, false, (data, isBinary) =>
    items.push(...newCauses().map((after) => ({ after })), received(data, isBinary)),
  );
  return items;
}

/** Notes whether an event stream is open and, between its chunks, which request the next events came after. */
export function followEvents(
  stream: { readonly chunks: Buffer[]; isOpen?: boolean },
  response: IncomingMessage,
  newCauses: () => string[],
): void {
  const { chunks } = stream;
  stream.isOpen = true;
  response.on("end", () => {
    stream.isOpen = false;
  });
  if (response.headers["content-encoding"]) return;
  response.on("data", () => {
    const isBetween = chunks.length === 0 || endsEvent(Buffer.concat(chunks.slice(-2)).toString("latin1"));
    if (isBetween) chunks.push(...newCauses().map((name) => Buffer.from(waitComment(name))));
  });
}
