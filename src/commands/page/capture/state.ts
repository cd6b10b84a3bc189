// What a page finds in its cookies and its storage. An app may look there before it asks its server for anything.
import { preloadOf, writtenIn } from "../../../../grammars/page/preload.js";
import type { Recorded } from "../../../executors/browser/exchanges.js";
import { blank, type Mask } from "../../../report/secrets.js";
import { withoutTokens } from "./secrets.js";

type Entry = readonly [key: string, value: string];

/** Writes what the top page's local storage holds before any of its scripts has run. */
export const STORAGE_PRELOAD = preloadOf(
  "try { if (top === window) write(JSON.stringify([origin, Object.entries(localStorage)])); } catch {}",
);

/** What `STORAGE_PRELOAD` first found for an origin. */
export const storageIn = (events: string, origin: string): Entry[] =>
  writtenIn(events)
    .map((text): [string, Entry[]] => JSON.parse(text))
    .find(([own]) => own === origin)?.[1] ?? [];

/** The cookies that a script could read: those that were sent or set, unless they were set as `HttpOnly`. */
function cookiesIn(responses: readonly Recorded[]): Entry[] {
  const headers = responses.flatMap(({ headers, requestHeaders }) => [...requestHeaders, ...headers]);
  const set = headers.flatMap(([name, value]) => (name === "set-cookie" ? value : []));
  const entryOf = (cookie: string): Entry => [cookie.replace(/=.*/, "").trim(), /=([^;]*)/.exec(cookie)?.[1] ?? ""];
  const hidden = new Set(set.filter((cookie) => /;\s*httponly/i.test(cookie)).map((cookie) => entryOf(cookie)[0]));
  const sent = headers.flatMap(([name, value]) => (name === "cookie" ? value.split(";") : []));
  return [...new Map([...sent, ...set].map(entryOf))].filter(([name]) => !hidden.has(name));
}

/** In ASCII, and safe inside HTML. */
const literalOf = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]|</g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/**
 * A script that sets what the page's own code names of its cookies and its storage, so no name is added that the
 * capture did not hold. A cookie's value is blanked, and so is all in the storage that looks like a credential.
 */
export function stateScript(responses: readonly Recorded[], storage: readonly Entry[], mask: Mask): string {
  const code = responses
    .filter(({ headers }) => headers.some(([name, value]) => name === "content-type" && /html|script/.test(value)))
    .map(({ body }) => atob(body))
    .join("\n");
  const isNamed = ([key]: Entry): boolean => key !== "" && ['"', "'", "`"].some((quote) => code.includes(quote + key));
  const isSought = (entry: Entry): boolean => isNamed(entry) || (entry[0].length > 3 && code.includes(`${entry[0]}=`));
  const cookies = code.includes("document.cookie") ? cookiesIn(responses).filter(isSought) : [];
  const stored = storage.filter((entry) => isNamed(entry) || code.includes(`localStorage.${entry[0]}`));
  return [
    ...cookies.map(([name, value]) => `document.cookie=${literalOf(`${name}=${blank(value)}`)};`),
    ...stored.map(
      ([key, value]) => `localStorage.setItem(${literalOf(key)},${literalOf(withoutTokens(key, mask(value)))});`,
    ),
  ].join("");
}
