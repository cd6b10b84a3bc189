// One request of a HAR file, with its response.
import {
  type Header,
  headerOf,
  NO_RESPONSE,
  type Recorded,
  sentOf,
  withoutFragment,
} from "../../../executors/browser/exchanges.js";
import { isHotReload } from "../../../executors/browser/hot-reload.js";
import {
  isEventStream,
  itemsIn,
  type Stream,
  SWITCHING_PROTOCOLS,
  socketResponse,
} from "../../../executors/browser/streams/format.js";
import { eventStreamOf, itemsOf, type SocketMessage, type StreamEvent } from "./har-streams.js";

interface Pair {
  readonly name: string;
  readonly value: string;
}

export interface Entry {
  readonly pageref?: string;
  readonly startedDateTime?: string;
  /** Chrome's word for what was asked for, and Playwright's name for the frame that asked. */
  readonly _resourceType?: string;
  readonly _frameref?: string;
  readonly _webSocketMessages?: readonly SocketMessage[];
  readonly _eventSourceMessages?: readonly StreamEvent[];
  /** Coppice's own HAR says whether a stream stays open. */
  readonly _isOpen?: boolean | undefined;
  readonly request: {
    readonly method: string;
    readonly url: string;
    readonly headers?: readonly Pair[];
    readonly cookies?: readonly Pair[];
    readonly postData?: { readonly text?: string };
    readonly _sent?: string | undefined;
  };
  readonly response: {
    readonly status: number;
    readonly headers?: readonly Pair[];
    readonly redirectURL?: string;
    /** `_file` names a file beside the HAR that holds the body, as Playwright has it. */
    readonly content?: { size?: number; mimeType?: string; text?: string; encoding?: string; _file?: string };
  };
}

/** Gives a file that a HAR names, if it has that. */
export type Attachments = (name: string) => Buffer | undefined;

export const NOT_MODIFIED = 304;
/** Firefox keeps this much of a body, less a character that the cut has split. */
const KEPT_BY_FIREFOX = 2 ** 20 - 4;
/** A body's size counts its byte order mark, which its text lacks. */
const LONGEST_MARK = 3;

export const headersOf = (pairs: readonly Pair[] = []): Header[] =>
  pairs.flatMap(({ name, value }) => value.split("\n").map((line): Header => [name.toLowerCase(), line]));

/** Whether the HAR has only the start of the body. */
export function isCut({ response }: Entry): boolean {
  const { text = "", encoding, size = 0 } = response.content ?? {};
  const kept = Buffer.byteLength(text, encoding === "base64" ? "base64" : "utf8");
  return kept >= KEPT_BY_FIREFOX && size > kept + LONGEST_MARK;
}

/** Nothing, if the browser had let go of the body, or of its end, by the time that the file was saved. */
function bodyOf(entry: Entry, attached: Attachments): Buffer | undefined {
  const { request, response } = entry;
  const { text, encoding, size = 0, _file: file } = response.content ?? {};
  if (file !== undefined) return attached(file);
  if (entry._eventSourceMessages?.length && !text) return eventStreamOf(entry._eventSourceMessages);
  const isRedirect = response.status >= 300 && response.status < 400 && response.status !== NOT_MODIFIED;
  // Firefox gives a redirect the body of the page that it leads to.
  if (isRedirect || request.method === "HEAD") return Buffer.of();
  if (isCut(entry)) return undefined;
  if (text) return Buffer.from(text, encoding === "base64" ? "base64" : "utf8");
  // Playwright gives a size below 0 to a body that it has not read.
  const isUnread = size < 0 && request.method === "GET" && response.status === 200;
  return size > 0 || isUnread || response.status === NOT_MODIFIED ? undefined : Buffer.of();
}

/** Playwright may put the messages in a file, one a line. In Coppice's own HAR that file is the list of items. */
function socketOf(entry: Entry, attached: Attachments, hasSteps: boolean): Stream & { body: string } {
  const file = bodyOf(entry, attached) ?? Buffer.of();
  const lines = (): SocketMessage[] => (file.toString().match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));
  const items =
    entry._isOpen === undefined
      ? itemsOf(entry._webSocketMessages ?? lines(), hasSteps)
      : itemsIn({ status: SWITCHING_PROTOCOLS, headers: [] }, file);
  const protocol = headerOf(headersOf(entry.response.headers), "sec-websocket-protocol");
  return { ...socketResponse(items, protocol), isOpen: entry._isOpen ?? true };
}

export function recordOf(entry: Entry, attached: Attachments, hasSteps: boolean): Recorded[] {
  const { request, response } = entry;
  const cookies = (request.cookies ?? []).map(({ name, value }): Header => ["cookie", `${name}=${value}`]);
  const asked = {
    method: request.method,
    url: new URL(withoutFragment(request.url).replace(/^ws/, "http")).href,
    requestHeaders: [...headersOf(request.headers), ...cookies],
  };
  if (response.status === SWITCHING_PROTOCOLS)
    return isHotReload(asked.url, asked.requestHeaders) ? [] : [{ ...asked, ...socketOf(entry, attached, hasSteps) }];
  if (request.url.startsWith("ws")) return [];
  const body = bodyOf(entry, attached);
  if (!body) return [];
  const own = headersOf(response.headers);
  const { mimeType, text, encoding } = response.content ?? {};
  const stated = headerOf(own, "content-type") ?? mimeType;
  // A HAR holds text decoded, whatever encoding the server sent it in.
  const type = stated && text && !encoding ? `${stated.replace(/;.*/, "")}; charset=utf-8` : stated;
  const location = headerOf(own, "location") ?? response.redirectURL;
  // A HAR does not say whether a stream has ended. One that an `EventSource` reads seldom does.
  const isListenedTo = request.method === "GET" && isEventStream({ headers: [["content-type", type ?? ""]] });
  return [
    {
      ...asked,
      sent: request._sent ?? sentOf(Buffer.from(request.postData?.text ?? "")),
      status: response.status === NOT_MODIFIED ? 200 : Math.max(NO_RESPONSE, response.status),
      headers: [
        ...own.filter(([name]) => name !== "content-type" && name !== "location"),
        ...(type ? [["content-type", type] as const] : []),
        ...(location ? [["location", location] as const] : []),
      ],
      body: body.toString("base64"),
      isOpen: entry._isOpen ?? (isListenedTo || undefined),
    },
  ];
}
