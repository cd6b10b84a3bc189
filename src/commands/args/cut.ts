import { andThen, mapSearch } from "../../search/compose.js";
import { cutByLevels, type Level } from "../../search/levels.js";
import type { Search, Strategy } from "../../search/search.js";

/** A word of a command line. The same text can occur twice, so each is its own object. */
interface Word {
  readonly text: string;
}

const isOption = (text: string): boolean => /^[-+][^\d]/.test(text);

/**
 * Nothing says which options take a value, so any that is followed by a plain word is taken to. Where the guess is
 * wrong and one of the two is needed, the next level parts them.
 */
function withValues(words: readonly Word[]): Word[][] {
  const groups: Word[][] = [];
  for (const word of words) {
    const [option, value] = groups.at(-1) ?? [];
    const isValue = option && !value && isOption(option.text) && !/=|^--$/.test(option.text) && !isOption(word.text);
    if (isValue) groups.at(-1)?.push(word);
    else groups.push([word]);
  }
  return groups;
}

/** A value that looks like an option, as in `-Xlinker -s`, can go only with the word before it. */
function* dropNeighbours(
  words: readonly Word[],
  goOn: (words: readonly Word[]) => Search<readonly Word[]>,
): Search<readonly Word[]> {
  for (let index = words.length - 2; index >= 0; index--) {
    const candidate = words.toSpliced(index, 2);
    yield { candidate, pass: "neighbours", chance: 0.1, ifShows: () => goOn(candidate) };
  }
}

const SINGLY: Level<Word> = { pass: "arguments", groups: (words) => words.map((word) => [word]) };

/** Drops words until no one of them, and no two neighbours, can go. */
function cutWords(words: readonly Word[]): Search<readonly Word[]> {
  const search = cutByLevels(words, [{ pass: "options", groups: withValues }, SINGLY], false);
  return andThen(search, words, (best) => dropNeighbours(best, cutWords));
}

/** `clang -cc1` is another program than `clang`, whose report of the same crash would count as a different one. */
const namesProgram = (word: string, index: number): boolean => index === 0 || (index === 1 && word === "-cc1");

/** Drops arguments from a command. The program stays, and so does each word that `isFixed`. */
export function cutArguments(
  command: readonly string[],
  isFixed: (word: string) => boolean,
): Search<readonly string[]> {
  const words = command.map((text, index) => ({ text, stays: namesProgram(text, index) || isFixed(text) }));
  return mapSearch(cutWords(words.filter(({ stays }) => !stays)), (kept) => {
    const keeps = new Set(kept);
    return words.filter((word) => word.stays || keeps.has(word)).map(({ text }) => text);
  });
}

/** The strategy that drops arguments from a candidate's command. */
export const cutCommand =
  <Candidate extends { readonly argv: readonly string[] }>(isFixed: (word: string) => boolean): Strategy<Candidate> =>
  (from) =>
    mapSearch(cutArguments(from.argv, isFixed), (argv) => ({ ...from, argv }));
