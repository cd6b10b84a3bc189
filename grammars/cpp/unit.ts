// All that is known of some C++ files without a parser.
import type { Span } from "../../src/text/spans.js";
import { perDraft } from "../shared/per-draft.js";
import { type Declaration, declarationsIn, flattened, isContainer } from "./declarations.js";
import { Entities, type Entity } from "./entities.js";
import { isIn, Tokens } from "./tokens.js";

export const LANGUAGE = "cpp";
/** At this size, tokens and names take about 2 GB. Larger text is cut coarsely first. */
export const MOST_UNITS = 22_000_000;

/** Files that are read as one translation unit, so that headers and sources see each other. */
export class Unit {
  readonly tokens: Tokens;
  readonly outermost: readonly Declaration[];
  /** With the members, in text order. */
  readonly declarations: readonly Declaration[];
  /** Those that lie in no class, less the namespaces that hold any. */
  readonly atNamespaceLevel: readonly Declaration[];
  #entities: Entities | undefined;

  constructor(
    text: string,
    readonly files: readonly Span[],
  ) {
    const tokens = new Tokens(text, files);
    this.tokens = tokens;
    this.outermost = files.flatMap(({ start, end }) =>
      declarationsIn(tokens, { from: tokens.indexAt(start), to: tokens.indexAt(end) }),
    );
    this.declarations = flattened(this.outermost);
    this.atNamespaceLevel = this.declarations.filter(
      (each) => (!each.parent || isContainer(each.parent)) && !(isContainer(each) && each.members.length > 0),
    );
  }

  get entities(): Entities {
    this.#entities ??= new Entities(this.tokens, this.declarations);
    return this.#entities;
  }

  /** The innermost declaration that holds a token. */
  around(index: number): Declaration | undefined {
    let found: Declaration | undefined;
    for (let list = this.outermost; ; list = found.members) {
      const inner = list.find((declaration) => isIn(index, declaration));
      if (!inner) return found;
      found = inner;
    }
  }
}

let latest: Unit | undefined;

/** The tree, the names and the passes all ask for the same text, one after another. */
export function unitIn(text: string, files: readonly Span[]): Unit {
  const isSame = (unit: Unit): boolean =>
    unit.tokens.text === text && `${unit.files.map(({ end }) => end)}` === `${files.map(({ end }) => end)}`;
  if (!latest || !isSame(latest)) latest = new Unit(text, files);
  return latest;
}

export const unitOf = perDraft((draft): Unit => {
  const files = draft.files.flatMap(({ start, end }, index) =>
    draft.sources[index]?.language === LANGUAGE && draft.text.length <= MOST_UNITS ? { start, end: end - 1 } : [],
  );
  return unitIn(draft.text, files);
});

/** The mentions of an entity that would be left without its declarations. */
export const mentionsOutside = ({ mentions, declarations }: Entity): number[] =>
  mentions.filter((index) => !declarations.some((declaration) => isIn(index, declaration)));
