// What is tried on a page, and in what order. The cuts inside files are the reducer's own.
import { type Step, StepType, type UserFlow } from "@puppeteer/replay";
import { INLINERS, type Inliner, TEXT_INLINERS, withoutIntegrity } from "../../../grammars/page/inline.js";
import { linksOf } from "../../../grammars/page/links.js";
import { openingOf } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { halve } from "../../search/halve.js";
import { andThen, mapSearch, type Search } from "../../search/search.js";
import { type Edit, editOf } from "../../text/edit.js";
import type { Source, Sources } from "../../text/source.js";
import { edited } from "../../text/source.js";

type Stage<Candidate> = (best: Candidate) => Search<Candidate>;

/** The part of one script or stylesheet that was never used. */
export interface Unused {
  readonly path: string;
  readonly edit: Edit;
}

/** Runs stages one after another, each on the best candidate of the one before. */
const inTurn = <Candidate>(start: Candidate, [stage, ...later]: readonly Stage<Candidate>[]): Search<Candidate> =>
  stage ? andThen(stage(start), start, (best) => inTurn(best, later)) : [];

/** Runs `stage`, and then `next` only if that took something. */
const ifTaken =
  <Candidate>(stage: Stage<Candidate>, next: Stage<Candidate>): Stage<Candidate> =>
  (start) =>
    andThen(stage(start), start, (best) => (best === start ? [] : next(best)));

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

const cutActions: Stage<UserFlow> = (recording) => inTurn(recording, [dropSteps, ifTaken(shortenTyping, cutActions)]);

/** All that never ran goes in one run. If that loses the bug, scripts and stylesheets are tried by halves. */
function dropUnused(files: Sources, unused: readonly Unused[]): Search<Sources> {
  return mapSearch(halve(unused, { pass: "drop what never ran", oneRound: true }), (spared) => {
    const gone = unused.filter((part) => !spared.includes(part));
    return files.map((file) => {
      const edit = editOf(gone.flatMap((part) => (part.path === file.path ? part.edit : [])));
      return withoutIntegrity(edited(file, edit));
    });
  });
}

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
 * Reduces a scene. `cutText` is the reducer's strategy, and `unused` is over the scene's files as they are now.
 * The actions and the page are cut in turn, until a smaller page lets no more of the actions go.
 */
export function sceneSearch(start: Scene, cutText: Stage<Sources>, unused: readonly Unused[]): Search<Scene> {
  const onFiles =
    (stage: Stage<Sources>): Stage<Scene> =>
    (scene) =>
      mapSearch(stage(scene.files), (files) => ({ ...scene, files }));
  const actions: Stage<Scene> = (scene) =>
    scene.recording ? mapSearch(cutActions(scene.recording), (recording) => ({ ...scene, recording })) : [];
  const { page } = start;
  if (page === undefined) return actions(start);

  const cutPage = onFiles((files) =>
    inTurn(files, [
      (best) => dropFiles(best, page),
      (best) => inlineFiles(best, page, TEXT_INLINERS),
      cutText,
      ifTaken((best) => inlineFiles(best, page, INLINERS), cutText),
    ]),
  );
  const both: Stage<Scene> = (scene) => inTurn(scene, [cutPage, ifTaken(actions, both)]);
  return inTurn(start, [onFiles((files) => dropUnused(files, unused)), onFiles(unlock), actions, both]);
}
