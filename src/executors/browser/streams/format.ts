// How what a server pushes is kept in a file: a WebSocket's messages as a JSON list, and an event stream as it came.
import { parseTree } from "jsonc-parser";
import { ifPossible } from "../../../inputs/paths.js";
import type { Span } from "../../../text/spans.js";
import { type Exchange, headerOf } from "../exchanges.js";

/**
 * One of a WebSocket's messages, or what the rest of them wait for. A message in JSON is kept as a value, so that it is
 * cut by tree. Bytes are kept as the characters of their codes, so that a secret among them is found.
 */
export interface Item {
  readonly json?: unknown;
  readonly text?: string;
  readonly bytes?: string;
  /** `SEND`, or the name of a request. */
  readonly after?: string;
}

export const SWITCHING_PROTOCOLS = 101;
/** The page's next message. What it sends is not kept, since that may be a credential. */
export const SEND = "send";
/** A page sends these on a timer, which a replay does not wait out. */
const HEARTBEAT = /^(?:\W*|2|.{0,80}\b(?:ping|heartbeat|keep-?alive)\b.{0,80})$/is;
/** An event with the empty line that ends it. The last may lack that. */
const EVENT = /.+?(?:\n\r?\n|$)/gs;

export type Stream = Pick<Exchange, "status" | "headers" | "isOpen">;

export const isSocket = ({ status }: Stream): boolean => status === SWITCHING_PROTOCOLS;
export const isEventStream = ({ headers }: Pick<Stream, "headers">): boolean =>
  /^text\/event-stream/i.test(headerOf(headers, "content-type") ?? "");

export const requestName = (method: string, url: string): string => `${method} ${new URL(url).pathname}`;

export function received(data: Buffer, isBinary: boolean): Item {
  if (isBinary) return { bytes: data.toString("latin1") };
  const text = data.toString();
  const json: unknown = ifPossible(() => JSON.parse(text));
  return json instanceof Object && JSON.stringify(json) === text ? { json } : { text };
}

export const sent = (data: Buffer): Item[] => (HEARTBEAT.test(data.toString()) ? [] : [{ after: SEND }]);

/** What goes over the socket for an item. A cut may have left one that is nothing. */
export function payloadOf({ json, text, bytes }: Item): string | Buffer | undefined {
  if (json !== undefined) return JSON.stringify(json);
  return typeof bytes === "string" ? Buffer.from(bytes, "latin1") : typeof text === "string" ? text : undefined;
}

/** The headers and the body of a WebSocket's response. */
export function socketResponse(items: readonly Item[], protocol: string | undefined): Stream & { body: string } {
  const heard = items.slice(0, items.findLastIndex(({ after }) => after === undefined) + 1);
  return {
    status: SWITCHING_PROTOCOLS,
    headers: [
      ["content-type", "application/json"],
      ...(protocol ? [["sec-websocket-protocol", protocol] as const] : []),
    ],
    body: Buffer.from(`[\n${heard.map((item) => JSON.stringify(item)).join(",\n")}\n]\n`).toString("base64"),
  };
}

/** In an event stream a wait is a comment, which a browser ignores. */
export const waitComment = (name: string): string => `: after ${name}\n\n`;

/** Whether the text of an item, of either kind of stream, is a wait. */
export const isWait = (text: string): boolean => /^(?:\{\s*"after"|: after )/.test(text);

export const endsEvent = (text: string): boolean => /\n\r?\n$/.test(text);

export function itemsIn(response: Stream, body: Buffer): Item[] {
  if (!isSocket(response)) {
    return (body.toString("latin1").match(EVENT) ?? []).map((bytes) => {
      const [, after] = /^: after (\w+ \/\S*)\n\n$/.exec(bytes) ?? [];
      return after === undefined ? { bytes } : { after };
    });
  }
  const list: unknown = ifPossible(() => JSON.parse(body.toString()));
  return Array.isArray(list) ? list.filter((item) => item instanceof Object) : [];
}

/** Where each item lies in a stream's file. */
export function itemSpans(stream: Stream, text: string): Span[] {
  if (isSocket(stream))
    return (parseTree(text)?.children ?? []).map(({ offset, length }) => ({ start: offset, end: offset + length }));
  return Array.from(text.matchAll(EVENT), ({ 0: event, index }) => ({ start: index, end: index + event.length }));
}
