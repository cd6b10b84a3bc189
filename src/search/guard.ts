// Holds a search to valid code: a candidate may have no kind of flaw that the one it was made from lacks.
import type { Registry } from "../passes/definition.js";
import { Draft, type Settings } from "../syntax/draft.js";
import { type Flaws, flawsOf } from "../syntax/flaws.js";
import type { Sources } from "../text/source.js";
import { withBases } from "./compose.js";
import type { Search, Trial } from "./search.js";

/** Text up to this size is parsed in less time than a run takes, so it is judged first. The rest waits for the bug. */
const JUDGED_FIRST = 6000;
/** Of files that are larger than this together, only those that an edit has changed are parsed. */
const JUDGED_TOGETHER = 100_000;
/**
 * With one syntax error in less text than this, the errors are what the input is about, and may multiply as it is cut.
 * Rarer ones are mostly the parser's misreadings, and excuse no others.
 */
const UNITS_PER_OWN_ERROR = 1000;

const unitsIn = (sources: Sources): number => sources.reduce((sum, { text }) => sum + text.length, 0);

/** The files of `sources` that `others` does not have as they are. */
function changedIn(sources: Sources, others: Sources): Sources {
  const same = new Set(others);
  return sources.filter((source) => !same.has(source));
}

/** Makes a test of whether a candidate is less valid than its base. */
function comparer(settings: Settings, registry: Registry): (candidate: Sources, base: Sources) => boolean {
  const known = new WeakMap<object, Flaws | undefined>();
  const inspections = new Set(
    registry.flatMap(
      ({ name, inspection }) => (settings.isExecuted && settings.languages.has(name) && inspection) || [],
    ),
  );
  const finders = new Set(
    registry.flatMap(
      ({ name, runTimeFlawsIn }) => (settings.mustRun && settings.languages.has(name) && runTimeFlawsIn) || [],
    ),
  );
  const broughtIn = [...inspections].flatMap((inspection) => inspection.broughtIn ?? []);
  const allFlawsOf = (draft: Draft): Flaws => {
    const { kinds, errors } = flawsOf(draft, broughtIn);
    const more = [...Array.from(inspections, ({ flawsIn }) => flawsIn), ...finders].flatMap(
      (find) => find?.(draft) ?? [],
    );
    return { kinds: new Set([...kinds, ...more]), errors };
  };
  /** Nothing for text whose tree tells too little. */
  const read = (sources: Sources): Flaws | undefined => {
    const key = (sources.length === 1 && sources[0]) || sources;
    if (!known.has(key)) {
      const draft = new Draft(sources, settings);
      const isTooRough = sources.some(
        ({ language = "" }) => draft.text.length > (settings.languages.get(language)?.exactUpTo ?? draft.text.length),
      );
      known.set(key, isTooRough || draft.isOutlined ? undefined : allFlawsOf(draft));
    }
    return known.get(key);
  };
  return (candidate, base) => {
    const isWhole = unitsIn(base) <= JUDGED_TOGETHER;
    const [now, then] = isWhole ? [candidate, base] : [changedIn(candidate, base), changedIn(base, candidate)];
    const before = now.length > 0 ? read(then) : undefined;
    const after = before && read(now);
    if (!before || !after) return false;
    if (after.errors > before.errors && before.errors * UNITS_PER_OWN_ERROR < unitsIn(then)) return true;
    return [...after.kinds].some((kind) => !before.kinds.has(kind));
  };
}

/** The same search, which takes no candidate with a new kind of syntax error or a newly undeclared name. */
export function keepingValid(
  search: Search<Sources>,
  { sources: start, settings }: Draft,
  registry: Registry,
): Search<Sources> {
  const addsFlaw = comparer(settings, registry);
  return withBases(search, start, (trial, base, isInRound): Trial<Sources> => {
    const { candidate } = trial;
    if (unitsIn(base) <= JUDGED_FIRST) return { ...trial, isRefused: addsFlaw(candidate, base) };
    // What a round goes on from is attempted again, so one parse serves for all of its candidates that hold.
    return isInRound ? { ...trial, isProvisional: true } : { ...trial, veto: async () => addsFlaw(candidate, base) };
  });
}
