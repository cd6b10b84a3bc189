// HAR files, as the network panels of Chrome and Firefox write them, and as Playwright does.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Scene } from "../../../executors/browser/scene.js";
import { listing } from "../../../failures/page.js";
import { isOffered } from "../../../inputs/paths.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import { type Attachments, type Entry, isCut, recordOf } from "./har-entry.js";
import { fromThePage, pageAmong, pagesAmong } from "./har-pages.js";
import type { Load } from "./load.js";

export interface Archive extends Load {
  /** What the user should know of how it was read. */
  readonly notices?: readonly string[];
}

interface Log {
  readonly creator?: { readonly name?: string };
  readonly entries?: readonly Entry[];
}

/** A query may hold a token. */
const placeOf = ({ request }: Entry): string => request.url.replace(/[?#].*/s, "");

function noticesOf(pages: readonly Entry[], [page, ...others]: readonly [Entry, ...Entry[]]): string[] {
  const places = new Set(pages.filter(({ response }) => !response.redirectURL).map(placeOf));
  const cut = listing("Warning: the HAR has only the start of these bodies, so they are left out:", [
    ...new Set([page, ...others].filter(isCut).map(placeOf)),
  ]);
  const mending = "In Firefox, set devtools.netmonitor.responseBodyLimit to 0 in about:config, and save the HAR again.";
  return [
    ...(places.size > 1 ? [`Of its ${places.size} pages, ${placeOf(page)} is opened.`] : []),
    ...(cut.length > 0 ? [...cut, mending] : []),
  ];
}

/** Of several pages it takes the one that a recording has `opened`, or with no recording the last. */
export function archiveOf(log: Log | undefined, opened: string | undefined, attached: Attachments): Archive {
  const all = log?.entries;
  if (!Array.isArray(all)) throw new Error('it is no HAR file, since it has no "log" with "entries"');
  const broken = all.findIndex((it) => !URL.canParse(it?.request?.url) || typeof it.response?.status !== "number");
  if (broken >= 0) throw new Error(`its entry ${broken + 1} lacks the request's address or the response's status`);
  const time = ({ startedDateTime = "" }: Entry): number => Date.parse(startedDateTime) || 0;
  const served = all.filter(({ request }) => /^(?:http|ws)s?:/.test(request.url)).sort((a, b) => time(a) - time(b));
  const pages = pagesAmong(served, log?.creator?.name === "Playwright");
  const page = pageAmong(pages, opened);
  if (!page) throw new Error("it holds no page. Open the network panel, load the page again, and then save it");
  const entries = fromThePage(served, page);
  return {
    address: page.request.url,
    responses: entries.flatMap((entry) => recordOf(entry, attached, opened !== undefined)),
    notices: noticesOf(opened === undefined ? pages : [], [page, ...entries]),
  };
}

const filesIn =
  (folder: string): Attachments =>
  (file) =>
    isOffered(folder, file) ? readFileSync(join(folder, file)) : undefined;

export function readHar(text: string, name: string, opened?: string, attached = filesIn(dirname(name))): Archive {
  try {
    return archiveOf(JSON.parse(text.replace(/^\ufeff/, ""))?.log, opened, attached);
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
      ({ method, url, sent, status, headers, path, isOpen }, index): Entry => ({
        request: { method, url, headers: index === 0 ? [{ name: "accept", value: "text/html" }] : [], _sent: sent },
        response: { status, headers: headers.map(([name, value]) => ({ name, value })), content: { _file: path } },
        _isOpen: isOpen,
      }),
    );
  return `${JSON.stringify({ log: { version: "1.2", creator: { name: "Coppice", version: "" }, entries } })}\n`;
}
