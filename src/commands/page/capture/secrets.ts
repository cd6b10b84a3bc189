// Takes cookies and credentials out of a load, before anything is saved or shown.
import type { Header, Recorded } from "../../../executors/browser/exchanges.js";
import type { Load } from "./load.js";

const SECRET_NAME = /cookie|auth|token|secret|session|passw|credential|api-?key|[cx]srf|jwt|(?:^|[^a-z])s?sid\b/i;
/** These only name other headers, or say whether credentials may be sent. */
const HARMLESS = /^(?::authority|access-control-.*|www-authenticate|sec-.*)$/;
/** A shorter value would be found in text that has nothing to do with it. */
const SHORTEST = 6;

const isSecret = ([name]: Header): boolean => SECRET_NAME.test(name) && !HARMLESS.test(name);

/** A cookie such as `theme=default` holds a word that the page's code has too. */
const looksMadeUp = (value: string): boolean => value.length >= 8 && /\d|[a-z][A-Z]|[_-].*[_-]|.{20}/.test(value);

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

/** The ways that a server may write a value into a page or an address. */
const spellingsOf = (value: string): string[] => [
  value,
  encodeURIComponent(value),
  value.replace(/%[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 16))),
  value.replaceAll("/", "\\/"),
];

/** An `x` for each letter and digit. */
export const blank = (secret: string): string => secret.replace(/(%[\da-f]{2})|[a-z\d]/gi, (_, code) => code ?? "x");

/** A stored value, less the credentials that it may hold though no request has sent them. */
export function withoutTokens(key: string, value: string): string {
  if (!/^[[{]/.test(value)) return SECRET_NAME.test(key) || looksMadeUp(value) ? blank(value) : value;
  return value.replace(/("(?:[^"\\]|\\.)*"\s*:\s*)?"((?:[^"\\]|\\.)*)"(?!\s*:)/g, (whole, name = "", text) =>
    SECRET_NAME.test(name) || /(?=[\w-]*\d)[\w-]{16}/.test(text) ? `${name}"${"x".repeat(text.length)}"` : whole,
  );
}

export type Mask = (text: string) => string;

/** Makes what blanks the secrets of some responses, and of the `given` headers. */
export function maskOf(responses: readonly Recorded[], given: readonly Header[] = []): Mask {
  const headers = responses.flatMap(({ headers, requestHeaders }) => [...headers, ...requestHeaders]).filter(isSecret);
  const values = [...headers, ...given.filter((header) => isSecret(header) || /^[\w+/=.-]{16,}$/.test(header[1]))]
    .flatMap(valuesIn)
    .filter(({ length }) => length >= SHORTEST);
  const secrets = [...new Set(values.flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
  // In JSON a number has to stay a number.
  const standIn = (secret: string): string => (/^[\d.]+$/.test(secret) ? secret.replace(/\d/g, "1") : blank(secret));
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, standIn(secret)), text);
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
