// What an app's result has besides the project: its steps, its test and its responses.
import type { Capture } from "../../../executors/browser/exchanges.js";
import { hasActions, movedTo, printRecording, stepInWords } from "../../../executors/browser/recording.js";
import type { OutputFile } from "../../../text/source.js";
import { printHar } from "../capture/har.js";
import { OWN_FILES } from "../capture/load.js";
import { playwrightTest, type Spec } from "../playwright.js";
import { type App, sceneOf } from "./app.js";

const NO_STEPS = { title: "", steps: [] };

export const stepsOf = ({ recording = NO_STEPS }: App, { address }: Capture): string[] =>
  movedTo(recording, address).steps.map(stepInWords);

export const numbered = (steps: readonly string[]): string =>
  steps.map((step, index) => `${index + 1}. ${step}\n`).join("");

export const needsReplay = (app: App, capture: Capture): boolean => sceneOf(app, capture).files.length > 0;

/** The words of the README between the commands and the failure. */
export function howToSee(app: App, capture: Capture, browsers: readonly string[]): string {
  const steps = `Then, in ${browsers.join(" and ")}:\n\n${numbered(stepsOf(app, capture)).trimEnd()}`;
  const replay = `The app calls an API, whose responses are in \`${OWN_FILES.responses}\`. \`${OWN_FILES.test}\` is a Playwright test that replays them and takes these steps.`;
  return needsReplay(app, capture) ? `${steps}\n\n${replay}` : steps;
}

export function companionsOf(app: App, capture: Capture, spec: Spec): OutputFile[] {
  const [scene, { address }] = [sceneOf(app, capture), capture];
  const [hasSteps, isReplayed] = [hasActions(app.recording), needsReplay(app, capture)];
  const texts = [
    [OWN_FILES.actions, hasSteps && printRecording(movedTo(app.recording ?? NO_STEPS, address))],
    [OWN_FILES.test, playwrightTest(scene, spec, { address, replaysApi: isReplayed })],
    [OWN_FILES.responses, isReplayed && printHar(scene)],
  ] as const;
  return texts.flatMap(([path, text]) =>
    text && !app.sources.some((source) => source.path === path) ? { path, bytes: Buffer.from(text) } : [],
  );
}
