// Whether a page is sliced, and what is then done in place of the usual search.
import { GRAMMARS } from "../../../grammars/index.js";
import type { Place } from "../../../grammars/page/throw-site.js";
import type { Engine } from "../../engine/engine.js";
import type { Informant } from "../../engine/task.js";
import type { Scene, Visit } from "../../executors/browser/scene.js";
import { isParseError } from "../../failures/crash.js";
import { failureInWords } from "../../failures/page.js";
import type { PageTest } from "../../oracles/page-test.js";
import { type Explanation, LIBRARY_NOTICE, SLICE_NOTICE, smallestNotice } from "../../report/slice.js";
import { TRACE } from "../../search/auto/tracing.js";
import { inTurn, mapSearch } from "../../search/compose.js";
import type { Strategy } from "../../search/search.js";
import { explain, type Inquiry } from "../../slice/explain.js";
import { loadSlicer } from "../../slice/program.js";
import { sliceStrategy } from "../../slice/search.js";
import type { Source } from "../../text/source.js";
import { holds } from "../../text/spans.js";
import { dropActions } from "./cut-actions.js";
import { leaveOrigin, unlock } from "./cut-files.js";
import { cutMessages } from "./cut-messages.js";
import { informantsOf } from "./informants.js";
import { TOPICS } from "./knowledge.js";
import type { PageOptions } from "./options.js";
import type { SourceMaps } from "./source-maps.js";

export interface PageSlicing {
  readonly strategy: Strategy<Scene>;
  readonly explain: (best: Scene) => Promise<Explanation>;
  /** Whether a file is a library's, or holds one. */
  readonly hasLibrary: (file: Source) => boolean;
}

/** Who has raised the failure, or why the result is to be the smallest page. */
export type Kind = { readonly raiser: "user" | "library" } | { readonly reason: string };

export const noticeOf = (kind: Kind): string =>
  "reason" in kind ? smallestNotice(kind.reason) : kind.raiser === "user" ? SLICE_NOTICE : LIBRARY_NOTICE;

export const ASSERTION = /^Assertion failed|^AssertionError/;

export function reasonForSmallest(
  { smallest, strategy, match, condition }: PageOptions,
  { kept }: Pick<PageTest, "kept">,
): string | undefined {
  if (smallest) return "--smallest is given";
  if (strategy !== "auto") return `--strategy ${strategy} is given`;
  if (match || condition !== undefined) return `${match ? "--match" : "--condition"} says what the bug is`;
  const isThrown = (kept?.kind === "exception" || kept?.kind === "console") && !isParseError(kept.message);
  return isThrown ? undefined : "no script raises this failure";
}

/** A failure that the page logs counts as one that it raises: the smallest page would be the bare call of the console. */
function kindAt([top]: readonly Place[], scene: Scene, maps: SourceMaps): Kind {
  const file = scene.files.find(({ path }) => path === top?.path);
  if (!top || !file) return { reason: "the failure has no stack in the page's scripts" };
  return { raiser: holds(maps.librariesIn(file), { start: top.offset, end: top.offset + 1 }) ? "library" : "user" };
}

/** Says which kind of result is made. Gives nothing where that is the smallest page. */
export async function slicingFor(
  engine: Engine,
  { visit, test, original, maps }: { visit: Visit; test: PageTest; original: Scene; maps: SourceMaps },
  options: PageOptions,
): Promise<PageSlicing | undefined> {
  const { kept } = test;
  if (original.page === undefined) return undefined;
  const ask = (topic: string, scene: Scene): Promise<string | undefined> =>
    engine.runIfAllowed(
      (signal) => (informantsOf(visit, test)[topic] as Informant<Scene>).answer(scene, signal),
      topic,
    );
  // A resumed call goes on with the kind that it began.
  const kind = await engine.once("kind", async (): Promise<Kind> => {
    const reason = reasonForSmallest(options, test);
    if (reason) return { reason };
    const places = TOPICS.stack.read((await ask(TOPICS.stack.name, original)) ?? "");
    return kindAt(places ?? [], original, maps);
  });
  engine.say(noticeOf(kind));
  if ("reason" in kind || !kept) return undefined;

  const criterion = {
    failure: failureInWords(kept),
    isAssertion: ASSERTION.test(kept.message),
    keepFiles: [original.page],
    librariesIn: (file: Source) => maps.librariesIn(file),
  };
  const slicer = await loadSlicer(original.files, criterion, GRAMMARS);
  const slice: Strategy<Scene> = (scene) =>
    mapSearch(sliceStrategy(slicer)(scene.files), (files) => ({ ...scene, files }));
  // The value on which a library fails is not seen, since it has no probes.
  const inquiryOf = (best: Scene): Inquiry => ({
    trace: async (files) => (kind.raiser === "user" ? ask(TRACE, { ...best, files }) : undefined),
    judge: (files) =>
      engine.runIfAllowed(async (signal) => test.outcomeOf(await visit(test.quick({ ...best, files }), signal))),
  });
  return {
    // The steps come first and are then left alone, so that they are the fewest on the real app.
    strategy: inTurn(dropActions, cutMessages, unlock, slice, leaveOrigin),
    explain: (best) =>
      explain(
        slicer,
        { originals: original.files, result: best.files, locators: (file) => maps.locatorFor(file) },
        inquiryOf(best),
      ),
    hasLibrary: (file) => maps.librariesIn(file).length > 0,
  };
}
