// What is written of a scene: its files, its steps as a recording and as a test, and the responses that it still needs.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { UserFlow } from "@puppeteer/replay";
import { failedExpectOf } from "../../executors/browser/playwright/steps.js";
import { hasActions, movedTo, openingOf, parseRecording, printRecording } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { filesOf, restored } from "../../inputs/files.js";
import { byteSize, type OutputFile } from "../../text/source.js";
import { printHar } from "./capture/har.js";
import { OWN_FILES } from "./capture/load.js";

export interface ResultFiles {
  readonly files: (scene: Scene) => OutputFile[];
  /** The scene that `files` made these of. */
  readonly restore: (files: readonly OutputFile[]) => Scene;
  /** The bytes of the page's files, and of its steps if it has any. Where only a test is shortened, the steps alone. */
  readonly size: (scene: Scene) => number;
  /** The recording as it is written. */
  readonly recordingOf: (scene: Scene) => UserFlow | undefined;
}

export interface Placement {
  readonly folder: string;
  readonly actions: string;
  /** Makes the Playwright test, where one is written. */
  readonly testOf?: ((scene: Scene) => string | undefined) | undefined;
}

export function resultFiles(original: Scene, { folder, actions, testOf }: Placement): ResultFiles {
  // A recording of a saved page that is served somewhere still opens that address. Any other opens the result.
  const keepsAddress =
    !original.capture && /^https?:/.test((original.recording && openingOf(original.recording)?.url) ?? "");
  const recordingOf = ({ recording, page, capture }: Scene): UserFlow | undefined =>
    !recording || page === undefined || keepsAddress
      ? recording
      : movedTo(recording, capture?.address ?? pathToFileURL(join(folder, page)).href);
  const actionsOf = (scene: Scene): string | undefined => {
    const recording = recordingOf(scene);
    return recording && printRecording(recording);
  };
  return {
    recordingOf,
    files(scene) {
      const texts = [
        [actions, actionsOf(scene)],
        [OWN_FILES.test, testOf?.(scene)],
        [OWN_FILES.responses, scene.capture && printHar(scene)],
      ] as const;
      const own = texts.flatMap(([path, text]) => (text === undefined ? [] : { path, bytes: Buffer.from(text) }));
      return [...filesOf(scene.files), ...own.filter(({ path }) => !scene.files.some((file) => file.path === path))];
    },
    restore(saved) {
      const steps = original.recording && saved.find(({ path }) => path === actions);
      return {
        ...original,
        // A file that is as it was keeps its history, by which its lines are known.
        files: restored(original.files, saved).map(
          (file) => original.files.find(({ path, text }) => path === file.path && text === file.text) ?? file,
        ),
        recording: steps && parseRecording(Buffer.from(steps.bytes).toString(), actions),
        capture: saved.some(({ path }) => path === OWN_FILES.responses) ? original.capture : undefined,
      };
    },
    size: (scene) =>
      (failedExpectOf(scene.recording) ? 0 : byteSize(scene.files)) +
      (hasActions(scene.recording) || !scene.page ? Buffer.byteLength(actionsOf(scene) ?? "") : 0),
  };
}
