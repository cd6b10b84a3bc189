// Takes cookies and credentials out of a load, before anything is saved or shown.
import type { Header, Recorded } from "../../../executors/browser/exchanges.js";
import { isSocket } from "../../../executors/browser/streams/format.js";
import {
  blank,
  looksMadeUp,
  type Mask,
  namesSecret,
  SECRET_NAME,
  SHORTEST_SECRET,
  spellingsOf,
  standInFor,
} from "../../../report/secrets.js";
import type { Load } from "./load.js";

/** These only name other headers, or say whether credentials may be sent. */
const HARMLESS = /^(?::authority|access-control-.*|www-authenticate|sec-.*)$/;

const isSecret = ([name]: Header): boolean => SECRET_NAME.test(name) && !HARMLESS.test(name);

const isTicket = ([name, value]: Header): boolean => (namesSecret(name) || /ticket/i.test(name)) && looksMadeUp(value);

function valuesIn([name, value]: Header): string[] {
  if (name.endsWith("cookie")) {
    const cookies = value.split(";").slice(0, name === "cookie" ? undefined : 1);
    return cookies.flatMap((cookie) => {
      const [, key = "", own = ""] = /^\s*([^=]*)="?(.*?)"?\s*$/.exec(cookie) ?? [];
      return SECRET_NAME.test(key) || looksMadeUp(own) ? own : [];
    });
  }
  const [, scheme, credentials = value] = /^(\w+) +(.+)/.exec(value) ?? [];
  const password = /^basic$/i.test(scheme ?? "")
    ? Buffer.from(credentials, "base64")
        .toString()
        .replace(/^[^:]*:/, "")
    : "";
  return [credentials, ...(looksMadeUp(password) ? [password] : [])];
}

/** An address or a path whose every part is a plain word or a small number, and so is no credential. */
const PLAIN_PLACE = /^(?:https?:\/\/[^/@?#]+|(?=\/))(?:\/(?:[a-z][a-z_.-]{0,19}|\d{1,4})?)*$/;

/** A cookie of a login may only say where to go back to. The site's own links have to stay what they are. */
const isPlace = (value: string, hosts: ReadonlySet<string>): boolean =>
  spellingsOf(value).some((spelling) => PLAIN_PLACE.test(spelling) || hosts.has(spelling));

/** A stored value, less the credentials that it may hold though no request has sent them. */
export function withoutTokens(key: string, value: string): string {
  if (!/^[[{]/.test(value)) return SECRET_NAME.test(key) || looksMadeUp(value) ? blank(value) : value;
  return value.replace(/("(?:[^"\\]|\\.)*"\s*:\s*)?"((?:[^"\\]|\\.)*)"(?!\s*:)/g, (whole, name = "", text) =>
    SECRET_NAME.test(name) || /(?=[\w-]*\d)[\w-]{16}/.test(text) ? `${name}"${"x".repeat(text.length)}"` : whole,
  );
}

/** Makes what blanks the secrets of some responses, and of the `given` headers. */
export function maskOf(responses: readonly Recorded[], given: readonly Header[] = []): Mask {
  const headers = responses.flatMap(({ headers, requestHeaders }) => [...headers, ...requestHeaders]).filter(isSecret);
  const hosts = new Set(responses.map(({ url }) => new URL(url)).flatMap(({ host, hostname }) => [host, hostname]));
  // A page cannot give a WebSocket a header, so its credential goes in the address.
  const tickets = responses.filter(isSocket).flatMap(({ url }) => [...new URL(url).searchParams].filter(isTicket));
  const values = [
    ...headers,
    ...tickets,
    ...given.filter((header) => isSecret(header) || /^[\w+/=.-]{16,}$/.test(header[1])),
  ]
    .flatMap(valuesIn)
    .filter((value) => value.length >= SHORTEST_SECRET && !isPlace(value, hosts));
  const secrets = [...new Set(values.flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, standInFor(secret)), text);
}

/** A load without its secret headers, and with their values masked wherever a server has repeated them. */
export function withoutSecrets({ address, responses, state }: Load, mask: Mask): Load {
  // A cookie may hold a host's name, which has to stay what it is.
  const maskAddress = (url: string): string => url.replace(/(?<=^\w+:\/\/[^/]*\/).*/s, mask);
  return {
    address: maskAddress(address),
    state,
    responses: responses.map((response) => ({
      ...response,
      url: maskAddress(response.url),
      headers: response.headers.filter((header) => !isSecret(header)).map(([name, value]) => [name, mask(value)]),
      body: btoa(mask(atob(response.body))),
      requestHeaders: [],
    })),
  };
}
