// One load of a page, from a server or from an archive, and the scene that is made of it.
import { extname } from "node:path";
import mime from "mime";
import { languageOf } from "../../../../grammars/index.js";
import { withFirstScript } from "../../../../grammars/page/inline.js";
import { PAGE_LANGUAGE } from "../../../../grammars/page/media-types.js";
import { sourceMapAddress } from "../../../../grammars/page/source-maps.js";
import {
  type Exchange,
  finalResponse,
  headerOf,
  NO_RESPONSE,
  type Recorded,
} from "../../../executors/browser/exchanges.js";
import { UserError } from "../../../report/errors.js";
import { readableText, type Source, sourceOf } from "../../../text/source.js";
import type { Site } from "../site.js";

export interface Load {
  /** The address that was opened. */
  readonly address: string;
  /** In the order that they were asked for. */
  readonly responses: readonly Recorded[];
  /** A script to put first in the page, which sets its cookies and its storage. */
  readonly state?: string | undefined;
}

export const PAGE = "index.html";
/** The names of what else a result's folder holds. */
export const OWN_FILES = { actions: "actions.json", responses: "responses.har", test: "bug.spec.js" } as const;

/** These tell of one connection, one cache or one body, and would be wrong of a candidate. */
const NOT_REPLAYED =
  /^(?::.*|connection|keep-alive|transfer-encoding|content-(?:length|encoding|md5|digest)|date|age|expires|etag|last-modified|cache-control|pragma|vary|alt-svc|strict-transport-security|server|via|nel|report-to|reporting-endpoints|sourcemap)$/;
const SENDABLE = { name: /^[\w!#$%&'*+.^`|~-]+$/, value: /^[\t -~\x80-\xff]*$/ };
const LONGEST_NAME = 80;

function extensionOf({ headers }: Recorded): string | undefined {
  const type = headerOf(headers, "content-type")?.toLowerCase() ?? "";
  const common = /javascript|ecmascript/.test(type) ? "js" : /[/+]json\b/.test(type) ? "json" : undefined;
  return common ?? (/octet-stream|^text\/plain/.test(type) ? undefined : (mime.getExtension(type) ?? undefined));
}

/** A name for a response's file: its path on the server, under its host's name if that is another than the page's. */
function nameOf(response: Recorded, home: string, taken: readonly string[]): string {
  const { host, origin, pathname } = new URL(response.url);
  const path = `${origin === home ? "" : host}${pathname}`.replace(/\/$/, "/index");
  const parts = path.split("/").flatMap((part) => part.replace(/[^\w.@+-]|^\./g, "_").slice(-LONGEST_NAME) || []);
  const [whole, wanted] = [parts.join("/"), extensionOf(response)];
  const fits = wanted === undefined || mime.getType(whole) === mime.getType(wanted);
  const [stem, extension] = fits
    ? [whole.slice(0, whole.length - extname(whole).length), extname(whole)]
    : [whole, `.${wanted}`];
  const isInTheWay = (a: string, b: string): boolean => `${a}/`.toLowerCase().startsWith(`${b}/`.toLowerCase());
  // A file cannot be a folder too.
  const free = taken.some((other) => isInTheWay(whole, other) && other !== whole) ? stem.replaceAll("/", "_") : stem;
  for (let number = 1; ; number++) {
    const name = `${free}${number === 1 ? "" : `-${number}`}${extension}`;
    if (!taken.some((other) => isInTheWay(other, name))) return name;
  }
}

/** An empty answer is a file too, so that it can be dropped or inlined. A redirect or a preflight is not. */
const hasFile = ({ body, method, status }: Recorded): boolean =>
  body !== "" || ((status === 200 || status >= 400) && method !== "OPTIONS" && method !== "HEAD");

function pageOf({ address, responses }: Load): Recorded {
  const page = finalResponse(responses, address);
  if (page?.status === NO_RESPONSE)
    throw new UserError(`cannot load ${page.url}: ${page.error ?? "the request failed"}`);
  if (page?.body) return page;
  throw new UserError(
    page
      ? `${page.url} answers with status ${page.status} and no page. For a login, give --header or --profile.`
      : `the capture lacks the body of ${address}. Save it with its content, and with the browser's cache turned off.`,
  );
}

/** Makes a file of each response's body. Source maps are set apart, since no page needs them. */
export function siteOf(load: Load): Site {
  const page = pageOf(load);
  const textOf = ({ body }: Recorded): string => Buffer.from(body, "base64").toString();
  const mapOf = (response: Recorded): Recorded | undefined => {
    const isCode = ["js", "css"].includes(extensionOf(response) ?? "");
    const address = isCode && sourceMapAddress(textOf(response), response.url, headerOf(response.headers, "sourcemap"));
    return load.responses.find(({ url }) => url === address);
  };
  const mapsOf = new Map(load.responses.map((response) => [response, mapOf(response)]));
  const mapAddresses = new Set([...mapsOf.values()].map((map) => map?.url));
  const responses = load.responses.filter(({ url }) => !mapAddresses.has(url) && !url.endsWith("/favicon.ico"));

  const [files, maps] = [new Map<string, Source>(), new Map<string, string>()];
  const keyOf = ({ url, body }: Recorded): string => `${url.replace(/\?.*/, "")} ${body}`;
  for (const response of [page, ...responses].filter(hasFile)) {
    if (files.has(keyOf(response))) continue;
    const taken = [...Object.values(OWN_FILES), ...Array.from(files.values(), ({ path }) => path)];
    const path = response === page ? PAGE : nameOf(response, new URL(page.url).origin, taken);
    const file = sourceOf(
      path,
      Buffer.from(response.body, "base64"),
      response === page ? PAGE_LANGUAGE : languageOf(path),
    );
    const isPlainJson = file.language === undefined && /^\s*[[{]/.test(readableText(file).slice(0, 80));
    files.set(keyOf(response), isPlainJson ? { ...file, language: languageOf("a.json") } : file);
    const map = mapsOf.get(response);
    if (map) maps.set(path, textOf(map));
  }
  const withState = (file: Source): Source =>
    file.path === PAGE && load.state ? withFirstScript(file, load.state) : file;
  const exchanges = responses.map((response): Exchange => {
    const { method, url, sent, status, isOpen } = response;
    const headers = response.headers.filter(
      ([name, value]) => !NOT_REPLAYED.test(name) && SENDABLE.name.test(name) && SENDABLE.value.test(value),
    );
    return { method, url, sent, status, headers, isOpen, path: files.get(keyOf(response))?.path };
  });
  return { page: PAGE, files: [...files.values()].map(withState), capture: { address: load.address, exchanges }, maps };
}
