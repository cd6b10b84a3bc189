// What a result still tells of the project that it came from.

import type { Inputs } from "../../../inputs/files.js";
import { isInPackage } from "../../../inputs/packages.js";
import { LARGEST_SHOWN } from "../../../report/listing.js";
import { Draft } from "../../../syntax/draft.js";
import { loadGrammars } from "../../../syntax/parse.js";
import { findAll } from "../../../syntax/tree.js";
import { byteSize, readableText, type Sources } from "../../../text/source.js";

/** A shorter word is what an edit has made of a name, or says nothing. */
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]{2,}/gu;
/** More would be a result that is still most of the project. */
const MOST_LISTED = 40;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
const wordsOf = (sources: Sources): Set<string> =>
  new Set(sources.flatMap((source) => wordsIn(`${source.path.replace(/\.[^/]*$/, "")}\n${readableText(source)}`)));

async function keywordsIn(sources: Sources, registry: Inputs["registry"]): Promise<Set<string>> {
  const parsed = byteSize(sources) <= LARGEST_SHOWN ? sources : [];
  const { root } = new Draft(parsed, {
    languages: await loadGrammars(parsed, registry),
    keepNames: false,
    keepFiles: [],
  });
  return new Set(findAll(root, ({ named }) => !named).map(({ type }) => type));
}

/** The words of the result that come from the user's own files, less those that are `common` to its tools. */
export async function remainsOf(
  result: Sources,
  { sources: originals, registry }: Inputs,
  isCommon: (word: string) => boolean,
): Promise<string | undefined> {
  const keywords = await keywordsIn(result, registry);
  const own = originals
    .filter(({ path }) => !isInPackage(path))
    .map((source) => `${source.path}\n${readableText(source)}`);
  const words = [...wordsOf(result)].filter((word) => !keywords.has(word) && own.some((text) => text.includes(word)));
  const listed: string[] = [];
  for (const word of words) if (listed.length <= MOST_LISTED && !isCommon(word)) listed.push(word);
  if (listed.length === 0) return undefined;
  return listed.length > MOST_LISTED ? `${listed.slice(0, MOST_LISTED).join(", ")} and more` : listed.join(", ");
}
