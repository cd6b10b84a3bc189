import type { Registry } from "../passes/definition.js";
import { layout } from "../passes/layout.js";
import { Draft, type Settings } from "../syntax/draft.js";
import { loadGrammars } from "../syntax/parse.js";
import { editOf, remove } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import type { Span } from "../text/spans.js";
import { isUnit, type Unit, unitsOf } from "../text/units.js";
import { auto } from "./auto/auto.js";
import { andThen, mapSearch } from "./compose.js";
import { ddmin } from "./ddmin.js";
import { keepingValid } from "./guard.js";
import { hdd } from "./hdd.js";
import type { Search, Strategy } from "./search.js";

export const STRATEGIES = ["auto", "hdd", "ddmin"] as const;
export type StrategyName = (typeof STRATEGIES)[number];

export interface Plan
  extends Pick<
    Settings,
    | "fixedFiles"
    | "followsValues"
    | "mustRun"
    | "configurationFiles"
    | "keepsSettingsWhole"
    | "entries"
    | "mayMoveTo"
    | "isExecuted"
    | "mustPrint"
    | "skippedPasses"
    | "leastWorth"
  > {
  readonly strategy: StrategyName;
  readonly keepNames: boolean;
  /** No candidate may be less valid than the best so far. */
  readonly isGuarded?: boolean;
  /** Files that may be cut but never dropped. The only file of a list is never dropped. */
  readonly keepFiles?: readonly string[];
}

/** ddmin over the files that `unitFor` gives a unit for their language. */
function flat(draft: Draft, unitFor: (language: string | undefined) => Unit | undefined): Search<Sources> {
  const units = draft.files.flatMap(({ start, end }): Span[] => {
    const { language, encoding } = draft.sourceAt(start);
    const unit = unitFor(language);
    return unit
      ? draft.unlocked({ start, end: end - 1 }).flatMap((span) => unitsOf(draft.text, unit, encoding, span))
      : [];
  });
  return mapSearch(ddmin(units, "ddmin"), (kept) => {
    const staying = new Set(kept);
    return draft.print(editOf(units.filter((unit) => !staying.has(unit)).map(remove)));
  });
}

/** Cuts the files that `isFlat` picks by the unit that the user chose, or else by lines and then by bytes. */
function byUnits(draft: Draft, isFlat: (language: string | undefined) => boolean): Search<Sources> {
  const coarse = flat(draft, (language) => (isUnit(language) ? language : isFlat(language) ? "lines" : undefined));
  return andThen(coarse, draft.sources, (best) =>
    flat(draft.next(best), (language) => (isFlat(language) && !isUnit(language) ? "bytes" : undefined)),
  );
}

const SEARCHES: Readonly<Record<StrategyName, (draft: Draft, registry: Registry) => Search<Sources>>> = {
  auto,
  hdd: (draft) =>
    andThen(hdd(draft), draft.sources, (best) =>
      byUnits(draft.next(best), (language) => !draft.settings.languages.has(language ?? "")),
    ),
  ddmin: (draft) => byUnits(draft, () => true),
};

/** Loads the grammars that the files need, and returns what makes a draft of them, or of a reduced form of them. */
export async function loadDrafts(sources: Sources, plan: Plan, registry: Registry): Promise<(files: Sources) => Draft> {
  const languages = await loadGrammars(plan.strategy === "ddmin" && !plan.isGuarded ? [] : sources, registry);
  const settings = { keepFiles: [], ...plan, languages };
  return (files) => new Draft(files, settings);
}

const forPrograms = (registry: Registry): Registry =>
  registry.map((language) => ({
    ...language,
    passes: language.passesIfExecuted?.(language.passes ?? []) ?? language.passes,
  }));

/** As `loadDrafts`, for what makes a search. */
export async function loadStrategy(sources: Sources, plan: Plan, registry: Registry): Promise<Strategy<Sources>> {
  const draftOf = await loadDrafts(sources, plan, registry);
  const languages = plan.isExecuted ? forPrograms(registry) : registry;
  return (start) => {
    const draft = draftOf(start);
    const search = SEARCHES[plan.strategy](draft, languages);
    return plan.isGuarded && draft.settings.languages.size > 0 ? keepingValid(search, draft, registry) : search;
  };
}

/** Nobody reads a larger result, and to parse it would hold up a call that has been stopped. */
const LARGEST_LAID_OUT = 200_000;

/** As `loadDrafts`, for what gives a result its whole layout at once. Nothing unless the plan promises a layout. */
export async function loadLayout(
  sources: Sources,
  plan: Plan,
  registry: Registry,
): Promise<((best: Sources) => Sources) | undefined> {
  const draftOf = await loadDrafts(sources, plan, registry);
  if (!plan.isGuarded || plan.strategy !== "auto" || draftOf([]).settings.languages.size === 0) return undefined;
  return (best) => {
    const draft = draftOf(best);
    return draft.text.length > LARGEST_LAID_OUT ? best : draft.print(layout(draft));
  };
}
