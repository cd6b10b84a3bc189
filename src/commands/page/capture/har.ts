// HAR files, as Chrome's and Firefox's network panels write them.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Header,
  headerOf,
  NO_RESPONSE,
  type Recorded,
  sentOf,
  withoutFragment,
} from "../../../executors/browser/exchanges.js";
import type { Scene } from "../../../executors/browser/scene.js";
import { isOffered } from "../../../inputs/paths.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import type { Load } from "./load.js";

interface Pair {
  readonly name: string;
  readonly value: string;
}

interface Entry {
  readonly pageref?: string;
  readonly startedDateTime?: string;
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

const NOT_MODIFIED = 304;

const headersOf = (pairs: readonly Pair[] = []): Header[] =>
  pairs.flatMap(({ name, value }) => value.split("\n").map((line): Header => [name.toLowerCase(), line]));

/** Nothing, if the browser had let go of the body by the time that the file was saved. */
function bodyOf({ request, response }: Entry, folder: string): Buffer | undefined {
  const { text, encoding, size = 0, _file: file } = response.content ?? {};
  if (file !== undefined) return isOffered(folder, file) ? readFileSync(join(folder, file)) : undefined;
  const isRedirect = response.status >= 300 && response.status < 400 && response.status !== NOT_MODIFIED;
  // Firefox gives a redirect the body of the page that it leads to.
  if (isRedirect || request.method === "HEAD") return Buffer.of();
  if (text) return Buffer.from(text, encoding === "base64" ? "base64" : "utf8");
  return size > 0 || response.status === NOT_MODIFIED ? undefined : Buffer.of();
}

function recordOf(entry: Entry, folder: string): Recorded[] {
  const { request, response } = entry;
  const body = bodyOf(entry, folder);
  if (!body) return [];
  const own = headersOf(response.headers);
  const { mimeType, text, encoding } = response.content ?? {};
  const stated = headerOf(own, "content-type") ?? mimeType;
  // A HAR holds text decoded, whatever encoding the server sent it in.
  const type = stated && text && !encoding ? `${stated.replace(/;.*/, "")}; charset=utf-8` : stated;
  const location = headerOf(own, "location") ?? response.redirectURL;
  const cookies = (request.cookies ?? []).map(({ name, value }): Header => ["cookie", `${name}=${value}`]);
  return [
    {
      method: request.method,
      url: new URL(withoutFragment(request.url)).href,
      sent: request._sent ?? sentOf(Buffer.from(request.postData?.text ?? "")),
      status: response.status === NOT_MODIFIED ? 200 : Math.max(NO_RESPONSE, response.status),
      headers: [
        ...own.filter(([name]) => name !== "content-type" && name !== "location"),
        ...(type ? [["content-type", type] as const] : []),
        ...(location ? [["location", location] as const] : []),
      ],
      body: body.toString("base64"),
      requestHeaders: [...headersOf(request.headers), ...cookies],
    },
  ];
}

const isPage = ({ request, response }: Entry): boolean =>
  /html/.test(headerOf(headersOf(request.headers), "accept") ?? response.content?.mimeType ?? "");

/** The entries from the load of the page on, and then the earlier ones, which may hold what that load took from the cache. */
function fromThePage(entries: readonly Entry[], opened: string | undefined): Entry[] {
  const pages = entries.filter(isPage);
  const first =
    pages.find(({ request }) => opened !== undefined && request.url === withoutFragment(opened)) ??
    pages.find(({ pageref }) => opened === undefined && pageref === pages.at(-1)?.pageref) ??
    pages[0];
  if (!first) return [];
  const later = entries.slice(entries.indexOf(first));
  const isAskedAgain = ({ request }: Entry): boolean =>
    later.some(({ request: { url }, response }) => url === request.url && response.status !== NOT_MODIFIED);
  return [...later, ...entries.slice(0, entries.indexOf(first)).filter((entry) => !isAskedAgain(entry))];
}

/** Of several pages it takes the one that a recording has `opened`, or with no recording the last. */
export function readHar(text: string, name: string, opened: string | undefined): Load {
  try {
    const all: Entry[] | undefined = JSON.parse(text.replace(/^\ufeff/, ""))?.log?.entries;
    if (!Array.isArray(all)) throw new Error('it is no HAR file, since it has no "log" with "entries"');
    const broken = all.findIndex((it) => !URL.canParse(it?.request?.url) || typeof it.response?.status !== "number");
    if (broken >= 0) throw new Error(`its entry ${broken + 1} lacks the request's address or the response's status`);
    const time = ({ startedDateTime = "" }: Entry): number => Date.parse(startedDateTime) || 0;
    const served = all.filter(({ request }) => /^https?:/.test(request.url)).sort((a, b) => time(a) - time(b));
    const entries = fromThePage(served, opened);
    if (!entries[0]) throw new Error("it holds no page. Open the network panel, load the page again, and then save it");
    return { address: entries[0].request.url, responses: entries.flatMap((entry) => recordOf(entry, dirname(name))) };
  } catch (error) {
    const reason = error instanceof SyntaxError ? `it is not JSON: ${error.message}` : reasonOf(error);
    throw new UserError(`cannot read ${name}: ${reason}`);
  }
}

/** The responses that a scene still has, as a HAR whose bodies are the scene's files. */
export function printHar({ capture, files }: Scene): string {
  const entries = (capture?.exchanges ?? [])
    .filter(({ path }) => path === undefined || files.some((file) => file.path === path))
    .map(
      ({ method, url, sent, status, headers, path }, index): Entry => ({
        request: { method, url, headers: index === 0 ? [{ name: "accept", value: "text/html" }] : [], _sent: sent },
        response: { status, headers: headers.map(([name, value]) => ({ name, value })), content: { _file: path } },
      }),
    );
  return `${JSON.stringify({ log: { version: "1.2", creator: { name: "Coppice", version: "" }, entries } })}\n`;
}
