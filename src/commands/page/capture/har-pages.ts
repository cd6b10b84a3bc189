// Which of a HAR's entries is the page, where it holds several loads, and frames within them.
import { headerOf, withoutFragment } from "../../../executors/browser/exchanges.js";
import { type Entry, headersOf, NOT_MODIFIED } from "./har-entry.js";

const asked = ({ request }: Entry, name: string): string | undefined => headerOf(headersOf(request.headers), name);

/** A page's or a frame's. A script may fetch markup too, and a browser may fetch a page ahead of time. */
function isDocument(entry: Entry): boolean {
  const [destination, type = "document"] = [asked(entry, "sec-fetch-dest"), entry._resourceType];
  if (type !== "document" || asked(entry, "sec-purpose") !== undefined) return false;
  if (destination !== undefined) return /^(?:document|i?frame)$/.test(destination);
  return /html/.test(asked(entry, "accept") ?? entry.response.content?.mimeType ?? "");
}

const embeds = ({ response }: Entry, { request }: Entry): boolean => {
  const name = new URL(request.url).pathname.split("/").findLast(Boolean) ?? request.url;
  return (response.content?.text?.match(/<i?frame\b[^>]*>/gi) ?? []).some((tag) => tag.includes(name));
};

/**
 * Whether a document fills its tab. A browser says so only to a secure origin. Otherwise the HAR's own pages tell,
 * unless each of those is a whole tab, as Playwright has it.
 */
function isTop(entry: Entry, documents: readonly Entry[], hasTabs: boolean): boolean {
  const destination = asked(entry, "sec-fetch-dest");
  if (destination !== undefined) return destination === "document";
  const earlier = documents.slice(0, documents.indexOf(entry)).filter(({ pageref }) => pageref === entry.pageref);
  if (earlier[0] && entry._frameref !== undefined) return entry._frameref === earlier[0]._frameref;
  return hasTabs || entry.pageref === undefined ? !earlier.some((other) => embeds(other, entry)) : !earlier[0];
}

/** A download is no page, and the answer to a form cannot be opened by its address. */
const canBeOpened = ({ request, response }: Entry): boolean =>
  request.method === "GET" &&
  response.status > 0 &&
  (response.status >= 300 || /ml\b|^$/.test(response.content?.mimeType ?? ""));

/** The loads of a whole page, in order. */
export function pagesAmong(entries: readonly Entry[], hasTabs: boolean): Entry[] {
  const documents = entries.filter(isDocument);
  const tops = documents.filter((entry) => isTop(entry, documents, hasTabs));
  return [tops.filter(canBeOpened), documents.filter(canBeOpened), documents].find(({ length }) => length > 0) ?? [];
}

/** The page that a recording has `opened`, or else its first. With no recording it is the last. */
export const pageAmong = (pages: readonly Entry[], opened: string | undefined): Entry | undefined =>
  opened === undefined
    ? pages.at(-1)
    : (pages.find(({ request }) => request.url === withoutFragment(opened)) ?? pages[0]);

/** The entries from the load of the page on, and then the earlier ones, which may hold what that load took from the cache. */
export function fromThePage(entries: readonly Entry[], page: Entry): Entry[] {
  const later = entries.slice(entries.indexOf(page));
  const isAskedAgain = ({ request }: Entry): boolean =>
    later.some(({ request: { url }, response }) => url === request.url && response.status !== NOT_MODIFIED);
  return [...later, ...entries.slice(0, entries.indexOf(page)).filter((entry) => !isAskedAgain(entry))];
}
