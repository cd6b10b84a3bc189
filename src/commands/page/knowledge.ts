import type { DraftOf } from "../../../grammars/page/code.js";
import { covered, type Unused, type Usage } from "../../../grammars/page/coverage.js";
import { isData, isScript } from "../../../grammars/page/media-types.js";
import { carverAt, type Place } from "../../../grammars/page/throw-site.js";
import type { Scene } from "../../executors/browser/scene.js";
import type { Snapshot } from "../../executors/browser/snapshot.js";
import { TRACE } from "../../search/auto/tracing.js";
import { mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";
import { question, type Topic, topicOf } from "../../search/topics.js";
import { type Edit, editOf, replace } from "../../text/edit.js";
import { edited } from "../../text/source.js";
import { withoutActions } from "./cut-actions.js";
import { pageOf } from "./scenes.js";

export const TOPICS = {
  usage: topicOf<Usage>("usage"),
  stack: topicOf<readonly Place[]>("stack"),
  snapshot: topicOf<Snapshot>("snapshot"),
};
/** A trace is a text of events as it is. */
const EVENTS: Topic<string> = { name: TRACE, write: (events = "") => events, read: (text) => text };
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
export function dropUnused(scene: Scene, withStyles: boolean, draftOf: DraftOf): Search<Scene> {
  const probed = covered(scene.files, withStyles, draftOf);
  if (!probed) return [];
  return ask(TOPICS.usage, { ...scene, files: probed.files }, (usage = { events: "", reached: [] }) =>
    dropParts(scene, probed.unused(usage)),
  );
}

/** Tries the code that threw as a page of its own. */
export const carveThrow = (scene: Scene, draftOf: DraftOf): Search<Scene> =>
  ask(TOPICS.stack, scene, (places) => {
    const carver = carverAt(places ?? [], scene.files, pageOf(scene), draftOf);
    if (!carver) return [];
    return ask(EVENTS, { ...scene, files: carver.files }, (events = "") =>
      carver.pages(events).map((page) => ({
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
