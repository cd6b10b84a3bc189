import { readableText, type Sources } from "../text/source.js";
import { holdsTextOf, survivedIn } from "./lineage.js";
import type { Shown } from "./summary.js";

/** A larger result is not printed, so it is not turned into text either. */
export const LARGEST_SHOWN = 2 ** 16;

export const shown = (sources: Sources): Shown[] =>
  sources.map((file) => ({ path: file.path, text: readableText(file) }));

/** The originals, each with what is left of it in the result. */
export const shownWithSurvivors = (originals: Sources, result: Sources): Shown[] =>
  originals.map((file) => {
    const left = result.find((other) => holdsTextOf(other, file));
    return { path: file.path, text: readableText(file), survived: left && survivedIn(file, left, originals) };
  });

/** The files' text for a terminal, one after another. */
export const listing = (sources: Sources, withNames: boolean): string =>
  shown(sources)
    .map(({ path, text }) => (withNames ? `==> ${path} <==\n${text.trimEnd()}\n` : text))
    .join("");
