// What a secret looks like, wherever it is met: in a header, on a command line, in a file or in a form.

export const SECRET_NAME =
  /cookie|auth|token|secret|session|passw|credential|api-?key|[cx]srf|jwt|(?:^|[^a-z])s?sid\b/i;
/** Variables, options and fields have these names too. Among a server's headers they would mostly be a cache's keys. */
const SETTING_NAME = /(?:[\w-]key|(?:^|[^a-z])(?:key|pass|pwd?|pat|dsn))$|passphrase|passcode|bearer|webhook/i;
/** These only have such a word in them. */
const LOOKALIKE =
  /author(?!i[sz])|tokeni[sz]|(?:max|dump|print)[-_]?tokens|(?:run|debug|print|load)-pass$|^(?:old)?pwd$/gi;

/** Whether a variable, an option or a field of this name holds a secret. */
export function namesSecret(name: string): boolean {
  const telling = name.replace(LOOKALIKE, "");
  return SECRET_NAME.test(telling) || SETTING_NAME.test(telling);
}

/** A shorter value would be found in text that has nothing to do with it. */
export const SHORTEST_SECRET = 6;

/** A value such as `default` is a word that code has too. */
export const looksMadeUp = (value: string): boolean =>
  value.length >= 8 && /\d|[a-z][A-Z]|[_-].*[_-]|.{20}/.test(value);

const SECRET_FILES = [
  /(?:^|\/)(?:\.env(?:[.-][^/]*|rc)?|[^/]+\.env|\.dev\.vars)$/,
  /(?:^|\/)\.(?:npmrc|yarnrc\.yml|netrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|s3cfg|vault-token)$/,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)\w*|[^/]+\.(?:key|pem|p12|pfx|jks|keystore|tfvars|tfstate))$/,
  /(?:^|[/._-])(?:secrets?|credentials|service[-_]?account[\w-]*)(?:\.(?:json|ya?ml|toml|ini|txt|properties))?$/,
  /(?:^|\/)\.(?:ssh|aws|gnupg|kube|docker)\//,
];

/** Whether a file of this name is made to hold secrets. */
export const isSecretFile = (path: string): boolean => SECRET_FILES.some((name) => name.test(path));

export const asFormValue = (value: string): string => new URLSearchParams({ "": value }).toString().slice(1);

/** The ways that a server or a tool may write a value into a page, an address or a message. */
export const spellingsOf = (value: string): string[] => [
  value,
  encodeURIComponent(Buffer.from(value).toString()),
  asFormValue(value),
  value.replace(/%[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 16))),
  value.replaceAll("/", "\\/"),
  value.replace(/["\\]/g, "\\$&"),
];

/** An `x` for each letter and digit. */
export const blank = (secret: string): string => secret.replace(/(%[\da-f]{2})|[a-z\d]/gi, (_, code) => code ?? "x");

/** What takes a secret's place in a page's data. In JSON a number has to stay a number. */
export const standInFor = (secret: string): string =>
  /^[\d.]+$/.test(secret) ? secret.replace(/\d/g, "1") : blank(secret);

export type Mask = (text: string) => string;

/** Plain data, with the mask applied to each string in it. */
export function maskedThroughout<Data>(data: Data, mask: Mask): Data {
  if (typeof data === "string") return mask(data) as Data;
  if (Array.isArray(data)) return data.map((item) => maskedThroughout(item, mask)) as Data;
  if (data === null || typeof data !== "object") return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, maskedThroughout(value, mask)])) as Data;
}
