// What is tried on a page, and in what order. The cuts inside files are the reducer's own.

import { type DraftOf, scriptsIn } from "../../../grammars/page/code.js";
import { allInliners, textInliners } from "../../../grammars/page/inline.js";
import { hasScript, isData } from "../../../grammars/page/media-types.js";
import { spoilsLayout } from "../../../grammars/page/screen.js";
import { hasActions } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { isFatal } from "../../failures/page.js";
import type { PageTest } from "../../oracles/page-test.js";
import { alternate, andThen, ifTaken, inTurn, mapSearch } from "../../search/compose.js";
import type { Strategy } from "../../search/search.js";
import { isTooLarge } from "../../syntax/parse.js";
import { byteSize, type Sources } from "../../text/source.js";
import { cutActions } from "./cut-actions.js";
import { dropFiles, inlineFiles, inlineResponses, leaveOrigin, unlock } from "./cut-files.js";
import { cutMessages } from "./cut-messages.js";
import { carveThrow, dropUnused, viaSnapshot } from "./knowledge.js";
import { steer } from "./steer.js";

/** Responses are cut to this size before they are inlined. The rest goes sooner with the code that reads it. */
const SMALL_DATA = 600;
/** A round of cuts ends once the files have shrunk to this share, since much more is then unused. */
const ROUND_SHARE = 0.25;
/** In files this small, plain cuts find what is unused as soon as a question would. */
const SMALL_FILES = 600;

const nothing: Strategy<Scene> = () => [];
const when =
  (applies: (scene: Scene) => boolean, strategy: Strategy<Scene>): Strategy<Scene> =>
  (scene) =>
    applies(scene) ? strategy(scene) : [];

const cuttingData =
  (cutText: Strategy<Sources>): Strategy<Scene> =>
  (scene) => {
    const isSmall = (files: Sources): boolean => byteSize(files) <= SMALL_DATA;
    const data = scene.files.filter(isData);
    if (isSmall(data)) return [];
    return mapSearch(steer(cutText(data), { isEnough: isSmall }), (cut) => ({
      ...scene,
      files: scene.files.flatMap((file) => (isData(file) ? cut.filter(({ path }) => path === file.path) : file)),
    }));
  };

/** Between two browsers each run is dear, so candidates that can be judged by their text are not run. */
function screenOf(scene: Scene, { dispute }: Kept): ((files: Sources) => boolean) | undefined {
  return dispute && spoilsLayout(scene.files, dispute.targetIn(scene).selector);
}

/** Cuts the files' text in rounds, and after each has `sweep` drop what has come out of use. */
function cuttingInRounds(cutText: Strategy<Sources>, sweep: Strategy<Scene>, test: Kept): Strategy<Scene> {
  const round: Strategy<Scene> = (scene) => {
    const size = byteSize(scene.files);
    const isEnough = (files: Sources): boolean =>
      size * ROUND_SHARE > SMALL_FILES / 2 && byteSize(files) <= size * ROUND_SHARE;
    const cuts = steer(cutText(scene.files), { isEnough, isHopeless: screenOf(scene, test) });
    return andThen(
      mapSearch(cuts, (files) => ({ ...scene, files })),
      scene,
      (best) => (isEnough(best.files) ? inTurn(sweep, round)(best) : best === scene ? [] : ifTaken(sweep, round)(best)),
    );
  };
  return round;
}

type Kept = Pick<PageTest, "kept" | "dispute">;

/**
 * Reduces scenes of a page. `cutText` is the strategy for the files' text. The shortcuts come first, since each may
 * leave no app to reduce. Then the actions and the page are cut by turns, until a smaller page lets no more of the
 * actions go.
 */
export function pageStrategy(cutText: Strategy<Sources>, draftOf: DraftOf, test: Kept): Strategy<Scene> {
  const { kept, dispute } = test;
  const isAlive = !kept || !isFatal(kept);
  const isThrown = (kept?.kind === "exception" || kept?.kind === "console") && !kept.printing;
  // What only printing uses is not in use when the page is asked.
  const sweep = isAlive
    ? when(
        ({ files }) => byteSize(files) > SMALL_FILES,
        (scene) => dropUnused(scene, !kept?.printing, draftOf),
      )
    : nothing;
  const leaveIfAlone = when(({ files }) => files.length === 1, leaveOrigin);
  const inlineText: Strategy<Scene> = (scene) => inlineFiles(scene, textInliners(draftOf));
  const inlineData: Strategy<Scene> = (scene) => inlineResponses(scene, draftOf);
  const hasBundle = ({ files }: Scene): boolean =>
    files.flatMap(scriptsIn).some(({ host, start, end }) => isTooLarge(host.text.slice(start, end)));
  // A bundle that is too large for a tree has one once its unused functions are empty.
  const carve = inTurn(when(hasBundle, sweep), (scene) => carveThrow(scene, draftOf));
  const cutInside = cuttingInRounds(cutText, sweep, test);
  const cutFiles = inTurn(
    dropFiles,
    cutMessages,
    cuttingData(cutText),
    inlineText,
    sweep,
    inlineData,
    leaveIfAlone,
    alternate(
      cutInside,
      inTurn(inlineData, (scene) => inlineFiles(scene, allInliners(draftOf)), leaveOrigin),
    ),
  );
  const cutAll = inTurn(cutActions, alternate(cutFiles, cutActions));
  const isBuilt = (scene: Scene): boolean => scene.files.some(hasScript) || hasActions(scene.recording);
  const mayFreeze = (scene: Scene): boolean =>
    isAlive && !isThrown && (isBuilt(scene) || dispute?.unmarked !== undefined);
  return inTurn(unlock, isThrown ? carve : nothing, (scene) =>
    (mayFreeze(scene) ? viaSnapshot(cutAll) : cutAll)(scene),
  );
}
