// Recorded requests and responses, and which of them answers a request that is made again.
import type { OutgoingHttpHeaders } from "node:http";
import { digest } from "../../text/digest.js";

export type Header = readonly [name: string, value: string];

interface Head {
  readonly method: string;
  readonly url: string;
  /** Tells apart requests to one address by what they sent, which is not kept. */
  readonly sent?: string | undefined;
  /** `NO_RESPONSE` if the request failed. */
  readonly status: number;
  /** The response's, with names in lower case. */
  readonly headers: readonly Header[];
  /** It is a WebSocket or an event stream that the server has not ended. */
  readonly isOpen?: boolean | undefined;
}

/** A response as it was recorded, with all its secrets. */
export interface Recorded extends Head {
  /** In base64. */
  readonly body: string;
  readonly requestHeaders: readonly Header[];
  /** Why there was no response. */
  readonly error?: string;
}

/** A response whose body is one of a scene's files. If that file has been dropped, so has the response. */
export interface Exchange extends Head {
  /** Nothing for a response that has no body, such as a redirect. */
  readonly path?: string | undefined;
}

export interface Capture {
  /** The address that is opened. It may redirect to the page. */
  readonly address: string;
  /** In the order that they were asked for. */
  readonly exchanges: readonly Exchange[];
}

export const NO_RESPONSE = 0;

export const headerOf = (headers: readonly Header[], name: string): string | undefined =>
  headers.find(([own]) => own === name)?.[1];

export const pairsOf = (headers: OutgoingHttpHeaders): Header[] =>
  Object.entries(headers).flatMap(([name, value]) => [value ?? []].flat().map((one): Header => [name, `${one}`]));

/** Whether a request of this method may change what the server holds. */
export const isWrite = (method: string): boolean => !/^(?:GET|HEAD|OPTIONS)$/.test(method);

export const withoutFragment = (url: string): string => url.replace(/#.*/s, "");

/** Enough of a digest to tell a page's requests apart, and too little to find a password by. */
const SENT_LENGTH = 3;

export const sentOf = (body: Uint8Array): string | undefined =>
  body.length === 0 ? undefined : digest(body).slice(0, SENT_LENGTH);

/** The address that a response redirects to. */
function redirectOf({ status, headers, url }: Head): string | undefined {
  const location = status >= 300 && status < 400 ? headerOf(headers, "location") : undefined;
  return location !== undefined && URL.canParse(location, url) ? new URL(location, url).href : undefined;
}

/** The first response to an address that is no redirect, or the last redirect if that leads nowhere. */
export function finalResponse<Item extends Head>(items: readonly Item[], address: string): Item | undefined {
  const passed: Item[] = [];
  for (let url: string | undefined = address; url !== undefined; ) {
    const wanted: string = withoutFragment(url);
    const next: Item | undefined = items.find((item) => item.url === wanted && !passed.includes(item));
    url = next && redirectOf(next);
    if (next) passed.push(next);
  }
  return passed.at(-1);
}

/** A value that a page makes up for each request, such as the time or a random number. */
const MADE_UP = /^(?:\d{9,}|0\.\d{6,}|(?=.*\d)[\w-]{10,}|\d{4}-\d\d-\d\dT.*)$/;

/** An address with a blank for each value of its query that looks made up. */
function patternOf(url: string): string {
  const { origin, pathname, searchParams } = new URL(url);
  const blanked = Array.from(searchParams, (pair) => pair.map((word) => (MADE_UP.test(word) ? "" : word)).join("="));
  return `${origin}${pathname}?${blanked.sort().join("&")}`;
}

/**
 * The response to a request, given those that have been `used`. Of the recorded requests that are most like it, each
 * answers once, in order, and the last answers from then on.
 */
export function responseTo(
  { method, url, sent }: Pick<Head, "method" | "url" | "sent">,
  exchanges: readonly Exchange[],
  used: ReadonlySet<Exchange>,
): Exchange | undefined {
  const pattern = patternOf(url);
  const alike = exchanges.filter((other) => other.method === method && patternOf(other.url) === pattern);
  const narrowed = (list: readonly Exchange[], isSame: (other: Exchange) => boolean): readonly Exchange[] =>
    list.some(isSame) ? list.filter(isSame) : list;
  const best = narrowed(
    narrowed(alike, (other) => other.url === url),
    (other) => other.sent === sent,
  );
  return best.find((other) => !used.has(other)) ?? best.at(-1);
}
