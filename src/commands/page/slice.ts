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
import { explain } from "../../slice/explain.js";
import { loadSlicer } from "../../slice/program.js";
import { sliceStrategy } from "../../slice/search.js";
import type { Source, Sources } from "../../text/source.js";
import { holds } from "../../text/spans.js";
import { cutActions } from "./cut-actions.js";
import { dropFiles, leaveOrigin, unlock } from "./cut-files.js";
import { informantsOf } from "./informants.js";
import { TOPICS } from "./knowledge.js";
import type { PageOptions } from "./options.js";
import type { SourceMaps } from "./source-maps.js";

export interface PageSlicing {
  /** The whole search, given the one that cuts text as far as it goes. */
  readonly strategy: (cutText: Strategy<Sources>) => Strategy<Scene>;
  /** Nothing where a library throws, since the user's calls are then no longer as they wrote them. */
  readonly explain: (best: Scene) => Promise<Explanation | undefined>;
  readonly isLibrary: (file: Source) => boolean;
}

/** Who has raised the failure, or why the result is to be the smallest page. */
type Kind = { readonly raiser: "user" | "library" } | { readonly reason: string };

const ASSERTION = /^Assertion failed|^AssertionError/;

function reasonForSmallest(
  { smallest, strategy, match, condition }: PageOptions,
  { kept }: PageTest,
): string | undefined {
  if (smallest) return "--smallest is given";
  if (strategy !== "auto") return `--strategy ${strategy} is given`;
  if (match || condition !== undefined) return `${match ? "--match" : "--condition"} says what the bug is`;
  const isThrown = (kept?.kind === "exception" || kept?.kind === "console") && !isParseError(kept.message);
  return isThrown ? undefined : "no script raises this failure";
}

function kindAt([top]: readonly Place[], scene: Scene, { kept }: PageTest, maps: SourceMaps): Kind {
  const file = scene.files.find(({ path }) => path === top?.path);
  if (!top || !file) return { reason: "the failure has no stack in the page's scripts" };
  if (holds(maps.librariesIn(file), { start: top.offset, end: top.offset + 1 })) return { raiser: "library" };
  const isRaised = kept?.kind === "exception" || top.isCaught || ASSERTION.test(kept?.message ?? "");
  return isRaised ? { raiser: "user" } : { reason: "the page logs this failure, and does not raise it" };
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
    return reason ? { reason } : kindAt(JSON.parse((await ask(TOPICS.stack, original)) ?? "[]"), original, test, maps);
  });
  engine.say("reason" in kind ? smallestNotice(kind.reason) : kind.raiser === "user" ? SLICE_NOTICE : LIBRARY_NOTICE);
  if ("reason" in kind || !kept) return undefined;

  const criterion = {
    failure: failureInWords(kept),
    isAssertion: ASSERTION.test(kept.message),
    keepFiles: [original.page],
    librariesIn: (file: Source) => maps.librariesIn(file),
  };
  const slicer = await loadSlicer(original.files, criterion, GRAMMARS);
  const hasLibrary = (file: Source): boolean => maps.librariesIn(file).length > 0;
  const slice: Strategy<Scene> = (scene) =>
    mapSearch(sliceStrategy(slicer)(scene.files), (files) => ({ ...scene, files }));
  const cutCalls =
    (cutText: Strategy<Sources>): Strategy<Scene> =>
    (scene) =>
      scene.files.every(hasLibrary)
        ? []
        : mapSearch(cutText(scene.files.filter((file) => !hasLibrary(file))), (cut) => ({
            ...scene,
            files: [...cut, ...scene.files.filter(hasLibrary)],
          }));
  return {
    // The steps come first and are then left alone, so that they are the fewest on the real app.
    strategy: (cutText) =>
      inTurn(
        cutActions,
        unlock,
        slice,
        ...(kind.raiser === "library" ? [cutCalls(cutText), dropFiles] : []),
        leaveOrigin,
      ),
    isLibrary: hasLibrary,
    explain: async (best) =>
      kind.raiser === "library"
        ? undefined
        : explain(
            slicer,
            { originals: original.files, result: best.files, locators: (file) => maps.locatorFor(file) },
            {
              trace: (files) => ask(TRACE, { ...best, files }),
              judge: (files) =>
                engine.runIfAllowed(async (signal) =>
                  test.outcomeOf(await visit(test.quick({ ...best, files }), signal)),
                ),
            },
          ),
  };
}
