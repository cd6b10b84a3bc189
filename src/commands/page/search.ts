// What is tried on a page, and in what order. The cuts inside files are the reducer's own.
import { type Step, StepType, type UserFlow } from "@puppeteer/replay";
import { INLINERS, type Inliner, TEXT_INLINERS, withoutIntegrity } from "../../../grammars/page/inline.js";
import { linksOf } from "../../../grammars/page/links.js";
import { openingOf } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { alternate, ifTaken, inTurn, mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";
import { type Edit, editOf } from "../../text/edit.js";
import type { Source, Sources } from "../../text/source.js";
import { edited } from "../../text/source.js";

/** The question for a browser: what of the files is never used? The answer is a list of `Unused`, as JSON. */
export const COVERAGE = "coverage";

/** The part of one script or stylesheet that was never used. */
export interface Unused {
  readonly path: string;
  readonly edit: Edit;
}

function dropSteps(recording: UserFlow): Search<UserFlow> {
  const opening = openingOf(recording);
  const loose = recording.steps.filter((step) => step !== opening);
  return mapSearch(halve(loose, { pass: "drop steps" }), (kept) => {
    const stays = new Set<Step | undefined>([opening, ...kept]);
    return { ...recording, steps: recording.steps.filter((step) => stays.has(step)) };
  });
}

function shortenTyping(recording: UserFlow): Search<UserFlow> {
  const keys = recording.steps.flatMap((step) =>
    step.type === StepType.Change ? Array.from(step.value, (key) => ({ step, key })) : [],
  );
  return mapSearch(halve(keys, { pass: "shorten typing" }), (kept) => {
    const typedIn = (step: Step): string => kept.map((it) => (it.step === step ? it.key : "")).join("");
    const steps = recording.steps.map((step) =>
      step.type === StepType.Change ? { ...step, value: typedIn(step) } : step,
    );
    return { ...recording, steps };
  });
}

const cutRecording = alternate(dropSteps, shortenTyping);

const cutActions: Strategy<Scene> = (scene) =>
  scene.recording ? mapSearch(cutRecording(scene.recording), (recording) => ({ ...scene, recording })) : [];

const onFiles =
  (strategy: Strategy<Sources>): Strategy<Scene> =>
  (scene) =>
    mapSearch(strategy(scene.files), (files) => ({ ...scene, files }));

function dropParts(files: Sources, unused: readonly Unused[]): Search<Sources> {
  return mapSearch(halve(unused, { pass: "drop what never ran", oneRound: true }), (spared) => {
    const gone = unused.filter((part) => !spared.includes(part));
    return files.map((file) =>
      edited(file, editOf(gone.flatMap((part) => (part.path === file.path ? part.edit : [])))),
    );
  });
}

/** All that never ran goes in one run. If that loses the bug, scripts and stylesheets are tried by halves. */
const dropUnused: Strategy<Scene> = (scene) => [
  {
    kind: "question",
    topic: COVERAGE,
    candidate: scene,
    ifAnswered: (answer) => onFiles((files) => dropParts(files, JSON.parse(answer || "[]")))(scene),
  },
];

function* unlock(files: Sources): Search<Sources> {
  const candidate = files.map(withoutIntegrity);
  if (candidate.every(({ text }, index) => text === files[index]?.text)) return;
  yield { candidate, pass: "drop integrity checks", chance: 0.9, ifShows: () => [] };
}

function dropFiles(files: Sources, page: string): Search<Sources> {
  const linked = files.filter(({ path }) => path !== page);
  return mapSearch(halve(linked, { pass: "drop files" }), (kept) =>
    files.filter((file) => file.path === page || kept.includes(file)),
  );
}

/** Inlines one file after another. Each step leaves one file fewer, so it ends, though the text may grow. */
function* inlineFiles(files: Sources, page: string, inliners: readonly Inliner[]): Search<Sources> {
  if (files.length < 2) return;
  const hosts = files.map((host) => ({ host, links: linksOf(host, page) }));
  const inlined = (guest: Source, inline: Inliner): Sources | undefined => {
    const others = hosts.filter(({ host }) => host !== guest);
    const edits = others.map(({ host, links }) =>
      editOf(links.flatMap((link) => (link.path === guest.path && inline(host, link, guest)) || [])),
    );
    if (edits.every((edit) => edit.length === 0)) return undefined;
    const credited = (edit: Edit = []): Edit => edit.map((splice) => ({ ...splice, from: guest }));
    return others.map(({ host }, index) => edited(host, credited(edits[index])));
  };
  for (const guest of files.filter(({ path }) => path !== page).reverse()) {
    // A file that still links others waits for them, since its addresses would not hold elsewhere.
    const links = hosts.find(({ host }) => host === guest)?.links ?? [];
    if (links.some(({ path }) => path !== page && files.some((file) => file.path === path))) continue;
    for (const inline of inliners) {
      const candidate = inlined(guest, inline);
      if (candidate)
        yield { candidate, pass: "inline files", chance: 0.8, ifShows: () => inlineFiles(candidate, page, inliners) };
    }
  }
}

/**
 * Reduces scenes of a page, or with no page only their actions. `cutText` is the strategy for the files' text.
 * The actions and the page are cut by turns, until a smaller page lets no more of the actions go.
 */
export function sceneStrategy(page: string | undefined, cutText: Strategy<Sources>): Strategy<Scene> {
  if (page === undefined) return cutActions;
  const cutFiles = inTurn<Sources>(
    (files) => dropFiles(files, page),
    (files) => inlineFiles(files, page, TEXT_INLINERS),
    cutText,
    ifTaken((files) => inlineFiles(files, page, INLINERS), cutText),
  );
  return inTurn(onFiles(unlock), cutActions, alternate(inTurn(dropUnused, onFiles(cutFiles)), cutActions));
}
