// What a result still tells of the project that it came from.
import { isInPackage } from "../../../inputs/packages.js";
import { readableText, type Sources } from "../../../text/source.js";

/** A shorter word is what an edit has made of a name, or says nothing. */
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]{2,}/gu;
/** More would be a result that is still most of the project. */
const MOST_LISTED = 40;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
const wordsOf = (sources: Sources): Set<string> =>
  new Set(sources.flatMap((source) => wordsIn(`${source.path.replace(/\.[^/]*$/, "")}\n${readableText(source)}`)));

/** The words of the result that come from the user's own files, less those that are `common` to its tools or languages. */
export function remainsOf(
  result: Sources,
  originals: Sources,
  isCommon: (word: string) => boolean,
): string | undefined {
  const own = originals
    .filter(({ path }) => !isInPackage(path))
    .map((source) => `${source.path}\n${readableText(source)}`);
  const words = [...wordsOf(result)].filter((word) => own.some((text) => text.includes(word)));
  const listed: string[] = [];
  for (const word of words) if (listed.length <= MOST_LISTED && !isCommon(word)) listed.push(word);
  if (listed.length === 0) return undefined;
  return listed.length > MOST_LISTED ? `${listed.slice(0, MOST_LISTED).join(", ")} and more` : listed.join(", ");
}
