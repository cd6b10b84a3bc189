// Takes secrets out of what a report is made of.
import type { Secret } from "./find-secrets.js";
import { isSecretFile, looksMadeUp, type Mask, maskedThroughout, SHORTEST_SECRET, spellingsOf } from "./secrets.js";
import type { Account, Shown } from "./summary.js";
import { inRegExp } from "./text.js";

/** It needs no quotes in a shell line. */
const MASKED = "MASKED_SECRET";
const LEFT_OUT = `[${MASKED}: a file of this name holds secrets, so its text is left out.]`;

/** What a report, or its Markdown, says if anything in it is masked. */
export const maskNotice = (content: string): string[] =>
  content.includes(MASKED) ? [`${MASKED} stands for what looks like a secret. Put your own in its place.`] : [];

/** A value that is shorter is masked only after its name. */
const SHORTEST_WORD = 4;
/** A failure's lines are cut short and lose their numbers, so this much of a long part of a token stands for it too. */
const TELLING_START = 12;
/** A longer value would make too large a pattern, and is masked by its parts. */
const LONGEST_WHOLE = 4096;

/** Its end may have been cut off. Code that only mentions the first line holds no key. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w+/=\s\\:,]|-(?!----)){16,}(?:-----END [A-Z ]*-----)?/.source;

/** A quote in a value is spelled anew by each shell line around it. */
const literal = (value: string): string => inRegExp(value).replaceAll("'", `['"\\\\]+`);

function wholePatterns({ name, value }: Secret): string[] {
  if (value.length > LONGEST_WHOLE) return [];
  if (value.length >= SHORTEST_SECRET) return spellingsOf(value).map(literal);
  const start = value.length >= SHORTEST_WORD ? "(?<!\\w)" : `(?<=${inRegExp(name)}[\\s=:'"\\\\]+)`;
  return [`${start}${literal(value)}(?!\\w)`];
}

const partPatterns = ({ value }: Secret): string[] =>
  (value.match(/[A-Za-z\d]+/g) ?? []).filter(looksMadeUp).map((part) => `${part.slice(0, TELLING_START)}[A-Za-z\\d]*`);

function patternOf(secrets: readonly Secret[]): RegExp {
  const longestFirst = secrets.toSorted((a, b) => b.value.length - a.value.length);
  const patterns = new Set([PRIVATE_KEY, ...longestFirst.flatMap(wholePatterns), ...secrets.flatMap(partPatterns)]);
  return new RegExp([...patterns].join("|"), "g");
}

/** A patch, and the rows of a difference, quote files under their names. */
const withoutQuotedFiles = (text: string): string =>
  text
    .replace(/^(diff --git .* "?b\/(.*?)"?\n)(?:(?!diff --git )[^\n]*\n?)*/gm, (all, head, path) =>
      isSecretFile(path) ? `${head}${LEFT_OUT}\n` : all,
    )
    .replace(/^( *(\S+):\d+: [+-]).*/gm, (all, head, path) => (isSecretFile(path) ? head + MASKED : all));

/** Makes what masks these secrets, private keys, and what is quoted of secret files. */
export function maskFor(secrets: readonly Secret[]): Mask {
  const pattern = patternOf(secrets);
  return (text) => withoutQuotedFiles(text).replace(pattern, MASKED);
}

/** An account that may be sent. */
export function masked(account: Account, mask: Mask): Account {
  const { failure, reproduce, details, tools, otherCrashes, subject, steps, stack } = account;
  const file = (shown: Shown): Shown => {
    const text = isSecretFile(shown.path) ? LEFT_OUT : mask(shown.text);
    // The places of what survived are those in the text as it was.
    return text === shown.text ? shown : { ...shown, text, survived: undefined };
  };
  return {
    ...account,
    ...maskedThroughout({ failure, reproduce, details, tools, otherCrashes, subject, steps, stack }, mask),
    original: account.original?.map(file),
    result: account.result?.map(file),
  };
}
