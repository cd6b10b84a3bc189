import { GRAMMARS, languageOf } from "../../grammars/index.js";
import { priorOf } from "../../src/search/auto/model.js";
import { MoveQueue } from "../../src/search/auto/queue.js";
import { Draft } from "../../src/syntax/draft.js";
import { loadGrammars } from "../../src/syntax/parse.js";
import type { Edit } from "../../src/text/edit.js";
import { keepApart } from "../../src/text/order.js";
import { sourceOf } from "../../src/text/source.js";

/** The draft of one text, or of several files by their names. */
export async function draftOf(language: string, content: string | Record<string, string>) {
  const files = typeof content === "string" ? { input: content } : content;
  const sources = Object.entries(files).map(([path, text]) =>
    sourceOf(path, Buffer.from(text), /\.(?:json|vue|svelte)$/.test(path) ? languageOf(path) : language),
  );
  return new Draft(sources, { languages: await loadGrammars(sources, GRAMMARS), keepNames: false, keepFiles: [] });
}

/** Every move that the default search could make from a draft. */
export function movesOf(draft: Draft, answers?: ReadonlyMap<string, string>) {
  const queue = new MoveQueue(draft, priorOf(draft), GRAMMARS).open(answers);
  const moves = [];
  for (let move = queue.next(); move; move = queue.next()) moves.push(move);
  return moves;
}

export const printed = (draft: Draft, edit: Edit) =>
  draft
    .print(keepApart(draft.text, edit))
    .map(({ text }) => text)
    .join("\n");

/** Text without the white space that parts no words, so that a test need not spell out a layout. */
export const squeezed = (text: string) =>
  text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/ (?!\w)|(?<!\w) /g, "");
