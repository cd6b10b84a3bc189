// What stands for a password in a recording, and how one is taken out of what a page makes of it.
import { type Mask, SHORTEST_SECRET, spellingsOf, standInFor } from "../../report/secrets.js";
import { inRegExp } from "../../report/text.js";

const VARIABLE = "COPPICE_PASSWORD";

/** Matches a placeholder, and gives the name of the variable that holds the password. */
export const PLACEHOLDER = new RegExp(`\\$\\{(${VARIABLE}(?:_\\d+)?)\\}`, "g");

/** The placeholder of a recording's first password, its second, and so on. */
export const placeholderOf = (number: number): string => `\${${VARIABLE}${number > 1 ? `_${number}` : ""}}`;

export const variablesIn = (text: string): string[] => [
  ...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name = ""]) => name)),
];

/** These are words of a page's code too, which has to stay what it is. */
const WORD_OF_CODE = /^(?:password|secret|default)$/i;

export const isDistinctive = (password: string): boolean =>
  password.length >= SHORTEST_SECRET && !WORD_OF_CODE.test(password);

/** Makes what blanks the passwords wherever they stand alone. A page's bytes hold them in UTF-8. */
export function passwordMask(passwords: readonly string[], standIn: Mask = standInFor): Mask {
  const spellings = passwords
    .filter(isDistinctive)
    .flatMap((password) => [...spellingsOf(password), Buffer.from(password).toString("latin1")])
    .sort((a, b) => b.length - a.length);
  if (spellings.length === 0) return (text) => text;
  const pattern = new RegExp(`(?<![A-Za-z\\d])(?:${spellings.map(inRegExp).join("|")})(?![A-Za-z\\d])`, "g");
  return (text) => text.replace(pattern, standIn);
}
