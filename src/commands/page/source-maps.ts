// What source maps say of a result: which of the user's own lines it is made of, and what its variables were called.

import type { DraftOf } from "../../../grammars/page/code.js";
import { isInstalledSource, librariesIn } from "../../../grammars/page/libraries.js";
import type { Addresses } from "../../../grammars/page/links.js";
import { renamings } from "../../../grammars/page/names.js";
import { type Locator, locatorOf, mapOf, type SourceLine } from "../../../grammars/page/source-maps.js";
import type { Scene } from "../../executors/browser/scene.js";
import { originFinder, survivedIn } from "../../report/lineage.js";
import { mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search } from "../../search/search.js";
import { editOf, moverOf } from "../../text/edit.js";
import { groupBy } from "../../text/groups.js";
import { edited, readableText, type Source, type Sources } from "../../text/source.js";
import { type Span, totalLength } from "../../text/spans.js";

/** In a larger result the user's names would be little help, and slow to find. */
const LARGEST_RENAMED = 20_000;

export class SourceMaps {
  private readonly mapped: readonly { readonly original: Source; readonly locate: Locator }[];
  private readonly libraries = new Map<string, { readonly length: number; readonly spans: readonly Span[] }>();

  constructor(
    private readonly originals: Sources,
    maps: ReadonlyMap<string, string>,
    { addressOf }: Addresses,
  ) {
    this.mapped = originals.flatMap((original) => {
      const [{ path, language, text }, address] = [original, addressOf(original.path)];
      const map = language ? mapOf(original, maps.get(path)) : undefined;
      this.libraries.set(path, { length: text.length, spans: librariesIn(original, address, map) });
      return map ? { original, locate: locatorOf(original, map, new URL(address, "file:///").pathname) } : [];
    });
  }

  /** The stretches of a file, or of what is left of it, that are a library's. */
  librariesIn({ path, text, history = [] }: Source): Span[] {
    const { length, spans = [] } = this.libraries.get(path) ?? {};
    if (totalLength(spans) === length) return [{ start: 0, end: text.length }];
    const moved = history.reduce((now: readonly Span[], edit) => now.map(moverOf(edit)), spans);
    return moved.filter(({ start, end }) => start < end && end <= text.length);
  }

  /** Gives the user's own lines, and nothing for a library's. */
  locatorFor({ path }: Source): Locator | undefined {
    const { locate } = this.mapped.find(({ original }) => original.path === path) ?? {};
    return locate && ((offset) => [locate(offset)].find((line) => line && !isInstalledSource(line.file)));
  }

  get hasMaps(): boolean {
    return this.mapped.length > 0;
  }

  /** The user's lines of which some word is left, by file and then by number. */
  linesIn(result: Sources): SourceLine[] {
    const lines = this.mapped.flatMap(({ original }) => {
      if (totalLength(this.librariesIn(original)) === original.text.length) return [];
      const [text, locate] = [readableText(original), this.locatorFor(original)];
      return result
        .flatMap((file) => survivedIn(original, file, this.originals) ?? [])
        .flatMap(([start, end]) => Array.from(text.slice(start, end).matchAll(/[\w$]+/g), ({ index }) => start + index))
        .flatMap((offset) => locate?.(offset) ?? []);
    });
    return groupBy(lines, ({ file, line }) => `${file}:${line}`)
      .map(([first]) => first as SourceLine)
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  }

  /** Gives variables the user's names again, as far as the failure allows. It stands outside the order, so it comes last. */
  restoreNames(scene: Scene, draftOf: DraftOf): Search<Scene> {
    const changes = scene.files.flatMap((file) => {
      if (file.text.length > LARGEST_RENAMED) return [];
      const finders = this.mapped.map(({ original, locate }) => ({
        locate,
        find: originFinder(original, file, this.originals),
      }));
      const nameAt = (offset: number): string | undefined =>
        finders.flatMap(({ locate, find }) => [find(offset) ?? []].flat().map(locate))[0]?.name;
      return renamings(file, nameAt, draftOf).map((edit) => ({ file, edit }));
    });
    return mapSearch(halve(changes, { pass: "restore names", chance: 0.8, oneRound: true }), (unmade) => {
      const made = changes.filter((change) => !unmade.includes(change));
      const renamed = (file: Source): Source =>
        edited(file, editOf(made.flatMap((it) => (it.file === file ? it.edit : []))));
      return { ...scene, files: scene.files.map(renamed) };
    });
  }
}
