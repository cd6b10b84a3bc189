// Fewer steps, and less typing.
import { type Step, StepType, type UserFlow } from "@puppeteer/replay";
import { variablesIn } from "../../executors/browser/passwords.js";
import { isFailedExpect, useOf } from "../../executors/browser/playwright/steps.js";
import { isSetting, openingOf } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { alternate, mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";

/** Whether a step may go. A test's options stay, since Playwright would put others in their place. */
export const isLoose = (step: Step, recording: UserFlow): boolean =>
  step !== openingOf(recording) && !isFailedExpect(step) && !useOf(step);

export function dropSteps(recording: UserFlow, pinned?: Step): Search<UserFlow> {
  const loose = recording.steps.filter((step) => step !== pinned && isLoose(step, recording));
  return mapSearch(halve(loose, { pass: "drop steps" }), (kept) => {
    const gone = new Set(loose.filter((step) => !kept.includes(step)));
    return { ...recording, steps: recording.steps.filter((step) => !gone.has(step)) };
  });
}

/** A password is typed whole or not at all, since the result could not hold a part of it either. */
const keysOf = (typed: string): string[] => (variablesIn(typed).length > 0 ? [typed] : Array.from(typed));

function shortenTyping(recording: UserFlow): Search<UserFlow> {
  const keys = recording.steps.flatMap((step) =>
    step.type === StepType.Change ? keysOf(step.value).map((key) => ({ step, key })) : [],
  );
  return mapSearch(halve(keys, { pass: "shorten typing" }), (kept) => {
    const typedIn = (step: Step): string => kept.map((it) => (it.step === step ? it.key : "")).join("");
    const steps = recording.steps.map((step) =>
      step.type === StepType.Change ? { ...step, value: typedIn(step) } : step,
    );
    return { ...recording, steps };
  });
}

const cutting =
  (strategy: Strategy<UserFlow>): Strategy<Scene> =>
  (scene) =>
    scene.recording ? mapSearch(strategy(scene.recording), (recording) => ({ ...scene, recording })) : [];

export const cutActions = cutting(alternate((recording: UserFlow) => dropSteps(recording), shortenTyping));

/** For a slice, what is typed stays whole. A part of it may fail the same way for another reason, even once the bug is mended. */
export const dropActions = cutting((recording) => dropSteps(recording));

/** The recording for a page that already is as the steps left it. It only sets the browser up, and opens the page. */
export const withoutActions = (recording: UserFlow | undefined): UserFlow | undefined =>
  recording && {
    ...recording,
    steps: recording.steps.filter((step) => isSetting(step) || step === openingOf(recording)),
  };
