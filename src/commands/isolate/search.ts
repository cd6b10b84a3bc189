import type { Registry } from "../../passes/definition.js";
import { pruning } from "../../passes/prune.js";
import { mapSearch } from "../../search/compose.js";
import { dd, type Mix } from "../../search/dd.js";
import type { Search } from "../../search/search.js";
import { Draft } from "../../syntax/draft.js";
import { isTooLarge, loadGrammars } from "../../syntax/parse.js";
import type { Node } from "../../syntax/tree.js";
import { type Edit, editOf, print, replace } from "../../text/edit.js";
import type { Source } from "../../text/source.js";
import { contains, type Span } from "../../text/spans.js";
import type { Unit } from "../../text/units.js";
import { type Change, type Graft, type Sides, type Swap, textChanges, treeChanges } from "./changes.js";

/** An input between the two, with the edit that makes it of the failing one. */
export interface Blend {
  readonly source: Source;
  readonly edit: Edit;
}

const UNITS: Readonly<Record<string, readonly Unit[]>> = { lines: ["lines"], bytes: ["lines", "bytes"] };
const wholeOf = ({ text }: Source): Span => ({ start: 0, end: text.length });
const partsOf = (change: Change): readonly Change[] | undefined => change.parts?.();

const blendOf = (failing: Source, edit: Edit): Blend => ({
  source: { ...failing, text: print(failing.text, edit) },
  edit,
});

/** The swaps among some changes, in text order. Several can lie at one place of the failing input. */
const swapsIn = (changes: readonly Change[]): Swap[] =>
  changes.filter((change) => change.kind === "swap").sort((a, b) => a.old.start - b.old.start);

function byText(sources: Sides<Source>): Search<Blend> {
  const spans = { old: wholeOf(sources.old), new: wholeOf(sources.new) };
  const parts = (): Change[] | undefined =>
    textChanges(sources, spans, UNITS[sources.new.language ?? ""] ?? ["lines", "chars"]);
  return mapSearch(dd<Change>([{ kind: "swap", ...spans, parts }], { pass: "text", partsOf }), ({ withheld }) => {
    const undoing = swapsIn(withheld).map((swap) =>
      replace(swap.new, sources.old.text.slice(swap.old.start, swap.old.end)),
    );
    return blendOf(sources.new, editOf(undoing));
  });
}

/** Undoes in the failing input what a mix withholds. There is no such edit if the mix has a subtree without its host. */
function undoing({ applied, withheld }: Mix<Change>, drafts: Sides<Draft>): Edit | undefined {
  const isApplied = new Set(applied);
  const grafts = (changes: readonly Change[], kind: Graft["kind"], hostApplied: boolean): Node[] =>
    changes.flatMap((change) =>
      change.kind === kind && isApplied.has(change.host) === hostApplied ? [change.node] : [],
    );
  if (grafts(applied, "add", false).length > 0 || grafts(withheld, "drop", true).length > 0) return undefined;
  const dropped = grafts(applied, "drop", false);
  const swaps = swapsIn(withheld).map((swap) => {
    const inside = dropped.filter((node) => contains(swap.old, node));
    return replace(swap.new, print(drafts.old.text, pruning(inside, drafts.old), swap.old));
  });
  return editOf([...swaps, ...pruning(grafts(withheld, "add", true), drafts.new)]);
}

function bySubtrees(sources: Sides<Source>, drafts: Sides<Draft>): Search<Blend> {
  const contentOf = ({ root }: Draft): Node => root.children[0]?.children[0] as Node;
  const roots = { old: contentOf(drafts.old), new: contentOf(drafts.new) };
  const changes = treeChanges(drafts, roots, { old: wholeOf(sources.old), new: wholeOf(sources.new) });
  const faults = Math.max(drafts.old.faults, drafts.new.faults);
  const isValid = (mix: Mix<Change>): boolean => {
    const edit = undoing(mix, drafts);
    return edit !== undefined && drafts.new.next([blendOf(sources.new, edit).source]).faults <= faults;
  };
  return mapSearch(dd(changes, { pass: "subtrees", partsOf, isValid }), (mix) =>
    blendOf(sources.new, undoing(mix, drafts) as Edit),
  );
}

/** Returns what makes the search between a passing input and a failing one of the same language and encoding. */
export async function loadIsolation(sources: Sides<Source>, registry: Registry): Promise<() => Search<Blend>> {
  const languages = await loadGrammars([sources.new], registry);
  if (languages.size === 0 || isTooLarge(sources.old.text) || isTooLarge(sources.new.text))
    return () => byText(sources);
  const draftOf = (source: Source): Draft => new Draft([source], { languages, keepNames: true, keepFiles: [] });
  const drafts = { old: draftOf(sources.old), new: draftOf(sources.new) };
  return () => bySubtrees(sources, drafts);
}
