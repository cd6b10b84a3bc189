import type { Draft, Settings } from "../syntax/draft.js";
import { isOutline } from "../syntax/outline.js";
import type { Trace } from "../syntax/trace.js";
import type { Node } from "../syntax/tree.js";
import { insert } from "../text/edit.js";
import { isProtected } from "../text/protected.js";
import type { Sources } from "../text/source.js";
import type { LanguageDefinition, Registry } from "./definition.js";
import { traceIn } from "./events.js";
import type { Allowance, Probe, Probing } from "./probes.js";

/** Files that report what they do when they run. */
export interface Instrumented {
  readonly sources: Sources;
  /** The trace in a run's report, or nothing if the files did not run. */
  read(report: string): Trace | undefined;
}

interface Tree {
  readonly root: Node;
  readonly probing: Probing;
  readonly probes: readonly Probe[];
}

/** With more probes than this, a program is slow to compile, so those that tell only a value are left out. */
const MOST_PROBES = 40_000;
/** The probes share this many values, so the smaller a draft is, the more turns of its loops are seen. */
const SAMPLES = { shared: 40_000, least: 4, most: 1000 };
/** Two executions and their first hits still fit in the megabyte of output that a run keeps. */
const REPORT_BYTES = 300_000;

/** Wrong code shows at only some turns of a loop. A program that a command executes reports to a file, which holds more. */
const IF_EXECUTED = { least: 16, bytes: 2_000_000 };

function allowanceFor(probes: number, { isExecuted, followsValues }: Settings): Allowance {
  const { least, bytes } = isExecuted || followsValues ? IF_EXECUTED : { least: SAMPLES.least, bytes: REPORT_BYTES };
  const samples = Math.min(SAMPLES.most, Math.max(least, Math.floor(SAMPLES.shared / probes)));
  return { probes, samples, bytes, repeats: followsValues };
}

const affordable = (probes: readonly Probe[]): readonly Probe[] =>
  probes.length > MOST_PROBES ? probes.filter(({ isDetail }) => !isDetail) : probes;

/** The trees of a language, each with its probes. */
function treesOf({ name, probing }: LanguageDefinition, draft: Draft): Tree[] {
  if (!probing || !draft.settings.languages.has(name)) return [];
  const files = draft.root.children.filter(({ start }) => draft.sourceAt(start).language === name);
  const outlines = files.flatMap(({ children }) => children.filter(isOutline));
  return [
    ...draft.rootsOf(name).map((root) => ({ root, probing, probes: probing.probes(root, draft) })),
    ...outlines.map((root) => ({ root, probing, probes: probing.coarseProbes?.(root, draft) ?? [] })),
  ];
}

/** The draft with probes, or nothing where there is nothing to trace. */
export function instrumented(
  draft: Draft,
  registry: Registry,
  isWanted: (probe: Probe) => boolean = () => true,
): Instrumented | undefined {
  if (draft.sources.some(isProtected)) return undefined;
  const trees = registry
    .flatMap((language) => treesOf(language, draft))
    .map((tree) => ({ ...tree, probes: tree.probes.filter(isWanted) }))
    .filter(({ probes }) => probes.length > 0)
    .sort((a, b) => a.root.start - b.root.start);
  const probes = affordable(trees.flatMap((tree) => tree.probes));
  if (probes.length === 0) return undefined;

  const allowance = allowanceFor(probes.length, draft.settings);
  // The sort is stable, so at one place the inner probes close before the outer, and the outer open before the inner.
  const edit = [
    ...probes.map(({ node, closing }) => insert(node.end, closing)).reverse(),
    ...trees.map(({ root, probing }) => probing.recorder(root, draft, allowance)),
    ...probes.map(({ node, at = node.start, opening }, id) => insert(at, opening(id))),
  ].sort((a, b) => a.start - b.start);
  const sites = probes.map(({ node: { start, end }, isStatement }) => ({ start, end, isStatement }));
  return { sources: draft.print(edit), read: (report) => traceIn(report, sites, allowance.repeats) };
}
