import { covered, type Unused } from "../../../grammars/page/coverage.js";
import { isData, isScript } from "../../../grammars/page/media-types.js";
import { carverAt, type Place, type Scopes } from "../../../grammars/page/throw-site.js";
import type { Scene } from "../../executors/browser/scene.js";
import type { Snapshot } from "../../executors/browser/snapshot.js";
import { mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";
import { question, type Topic, topicOf } from "../../search/topics.js";
import { type Edit, editOf, replace } from "../../text/edit.js";
import { edited } from "../../text/source.js";
import { withoutActions } from "./cut-actions.js";
import { pageOf } from "./scenes.js";

export const TOPICS = {
  coverage: topicOf<readonly number[]>("coverage"),
  stack: topicOf<readonly Place[]>("stack"),
  scopes: topicOf<Scopes>("scopes"),
  snapshot: topicOf<Snapshot>("snapshot"),
};
/** A snapshot has paid as soon as any of it can go. */
const SNAPSHOT_BUDGET = 12;

const ask = <Answer>(topic: Topic<Answer>, scene: Scene, next: (answer?: Answer) => Search<Scene>): Search<Scene> => [
  question(topic, scene, next),
];

function dropParts(scene: Scene, unused: readonly Unused[]): Search<Scene> {
  return mapSearch(halve(unused, { pass: "drop what never ran", chance: 0.8, oneRound: true }), (spared) => {
    const gone = unused.filter((part) => !spared.includes(part));
    const editIn = (path: string): Edit => editOf(gone.flatMap((part) => (part.path === path ? part.edit : [])));
    return { ...scene, files: scene.files.map((file) => edited(file, editIn(file.path))) };
  });
}

/** All code that never ran and all CSS that has no effect go in one run, or by halves if that loses the bug. */
export function dropUnused(scene: Scene, withStyles: boolean): Search<Scene> {
  const probed = covered(scene.files, withStyles);
  if (!probed) return [];
  return ask(TOPICS.coverage, { ...scene, files: probed.files }, (reached) =>
    dropParts(scene, probed.unused(new Set(reached))),
  );
}

/** Tries the code that threw as a page of its own. */
export const carveThrow: Strategy<Scene> = (scene) =>
  ask(TOPICS.stack, scene, (places) => {
    const carver = carverAt(places ?? [], scene.files, pageOf(scene));
    if (!carver) return [];
    return ask(TOPICS.scopes, { ...scene, files: carver.files }, (scopes) =>
      carver.pages(scopes ?? []).map((page) => ({
        candidate: { files: [page], page: scene.page, recording: withoutActions(scene.recording) },
        pass: "carve what threw",
        chance: 0.5,
        ifShows: () => [],
      })),
    );
  });

/** Tries the DOM that the scripts and the steps have made, in their place. `next` goes on from it, or else from the scene. */
export const viaSnapshot =
  (next: Strategy<Scene>): Strategy<Scene> =>
  (scene) =>
    ask(TOPICS.snapshot, scene, function* (snapshot) {
      if (snapshot) {
        const page = pageOf(scene);
        const frozen = edited(page, [replace({ start: 0, end: page.text.length }, snapshot.html)]);
        const files = scene.files.flatMap((file) =>
          file === page ? frozen : isScript(file) || isData(file) ? [] : file,
        );
        const candidate = { ...scene, files, recording: withoutActions(scene.recording), subject: snapshot.subject };
        const ifShows = (): Search<Scene> => next(candidate);
        yield { kind: "detour", candidate, pass: "snapshot the DOM", chance: 0.7, budget: SNAPSHOT_BUDGET, ifShows };
      }
      yield* next(scene);
    });
