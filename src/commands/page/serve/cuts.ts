// What is done to an app's files: a slice where its own code throws, and otherwise the usual search.
import type { Inputs } from "../../../inputs/files.js";
import { inTurn } from "../../../search/compose.js";
import type { Strategy } from "../../../search/search.js";
import { loadStrategy, type Plan } from "../../../search/strategies.js";
import { loadSlicer, type Slicer } from "../../../slice/program.js";
import { sliceStrategy } from "../../../slice/search.js";
import type { Source, Sources } from "../../../text/source.js";
import { ASSERTION } from "../slice.js";

export interface Slicing {
  readonly slicer: Slicer;
  readonly strategy: Strategy<Sources>;
}

/** The server's settings are no part of what leads to the failure. They are cut afterwards, like those of any tool. */
export async function loadSlicing(
  { sources, registry }: Inputs,
  plan: Plan,
  failure: { readonly message: string; readonly inWords: string },
  isSetUp: (source: Source) => boolean,
): Promise<Slicing> {
  const settings = sources.filter(isSetUp).map(({ path }) => path);
  const criterion = {
    failure: failure.inWords,
    isAssertion: ASSERTION.test(failure.message),
    entries: plan.entries,
    fixedFiles: settings,
    librariesIn: (source: Source) => (isSetUp(source) ? [{ start: 0, end: source.text.length }] : []),
  };
  const others = sources.map(({ path }) => path).filter((path) => !settings.includes(path));
  const fixedFiles = [...(plan.fixedFiles ?? []), ...others];
  const [slicer, cutSettings] = await Promise.all([
    loadSlicer(sources, criterion, registry),
    loadStrategy(sources, { ...plan, fixedFiles, mayMoveTo: undefined }, registry),
  ]);
  return { slicer, strategy: inTurn(sliceStrategy(slicer), cutSettings) };
}
