// The shorter test, written as its user would write it.
import { StepType } from "@puppeteer/replay";
import { useOf } from "../../../executors/browser/playwright/steps.js";
import { movedTo } from "../../../executors/browser/recording.js";
import type { Scene } from "../../../executors/browser/scene.js";
import { indent } from "../../../report/text.js";
import { codeOf, passwordChecks, servingOf } from "../playwright.js";

/** An app that is running answers within this time. */
const PROBE_MS = 10_000;

const IMPORTS = `import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";`;

/** It tests the real app where that answers, so that it passes once the app is mended. A staged test cannot. */
export function shorterTest(scene: Scene, isStaged: boolean): string {
  const { recording = { title: "", steps: [] }, capture } = scene;
  const { steps } = capture ? movedTo(recording, capture.address) : recording;
  const lines = steps
    .filter((step) => !useOf(step))
    .map((step) => (step.type === StepType.Navigate ? `page.goto(${JSON.stringify(step.url)})` : codeOf(step)));
  const serving = servingOf(scene, undefined);
  const probe = `if (await page.request.head(${JSON.stringify(new URL(capture?.address ?? "x:").origin)}, { timeout: ${PROBE_MS} }).catch(() => false)) return;
console.log("The app does not answer, so its recorded responses are replayed.");`;
  const before = [
    ...passwordChecks(steps),
    'page.on("dialog", (dialog) => dialog.accept());',
    ...(capture && !isStaged ? [probe] : []),
    ...serving,
  ];
  const purpose = isStaged
    ? "// The traced test had mocks or a login from elsewhere, so this replays its responses. Remove it to test the app."
    : "// Where the app is not running, the responses that the trace had take its place.";
  const parts = [
    IMPORTS,
    ...steps.filter(useOf).map((step) => `${codeOf(step)};`),
    `test(${JSON.stringify(recording.title)}, async ({ page }) => {\n${indent(lines.map((line) => `await ${line};`).join("\n"))}\n});`,
    `${purpose}\ntest.beforeEach(async ({ page }) => {\n${indent(before.join("\n"))}\n});`,
  ];
  return `${parts.join("\n\n")}\n`;
}
