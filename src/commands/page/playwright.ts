// A result with its steps, as a Playwright test that fails for as long as the bug is there.
import { type Selector, type Step, StepType, type StepWithFrame } from "@puppeteer/replay";
import { urlPathOf } from "../../../grammars/page/links.js";
import { variablesIn } from "../../executors/browser/passwords.js";
import { testStepCode, typed } from "../../executors/browser/playwright/code.js";
import { asTestStep, type TestStep, useOf } from "../../executors/browser/playwright/steps.js";
import { isSetting, movedTo, playableSteps, stepInWords } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { fixedStart } from "../../failures/normalize.js";
import type { PageRequest, PageTest } from "../../oracles/page-test.js";
import { indent, oneLine } from "../../report/text.js";
import { A_PASSWORD } from "./passwords.js";
import { replayCode } from "./playwright-replay.js";
import { type RealApp, stepsOn } from "./real-app.js";

export interface Spec {
  readonly test: PageTest;
  readonly request: PageRequest;
  /** The failure in words. */
  readonly title: string;
  /** Playwright's names for the browsers. */
  readonly browsers: readonly string[];
}

/** The test serves the folder here itself. */
const HOME = "http://page.localhost/";
/** What a test waits for a failure beyond what a candidate does, in milliseconds. */
const SPARE_MS = 500;
const BUTTONS: Readonly<Record<string, string>> = { secondary: "right", auxiliary: "middle" };

const quoted = (value: unknown): string => JSON.stringify(value);

function partLocator(within: string, part: string): string {
  const [, kind, text = part] = /^(aria|text|xpath|pierce)\/(.*)/s.exec(part) ?? [];
  if (kind === "text") return `${within}.getByText(${quoted(text)})`;
  if (kind !== "aria") return `${within}.locator(${quoted(kind === "xpath" ? `xpath=${text}` : text)})`;
  const [, name = "", role] = /^(.*?)(?:\[role="(.*)"\])?$/s.exec(text) ?? [];
  if (role) return `${within}.getByRole(${quoted(role)}${name && `, { name: ${quoted(name)} }`})`;
  return `${within}.getByLabel(${quoted(name)}).or(${within}.getByText(${quoted(name)}, { exact: true }))`;
}

/** Any of a step's selectors may be the one that still matches in the reduced page. */
function locatorOf(frame: string, selectors: readonly Selector[]): string {
  const [first = "", ...others] = new Set(selectors.map((parts) => [parts].flat().reduce(partLocator, frame)));
  return `${first}${others.map((other) => `.or(${other})`).join("")}.first()`;
}

export function codeOf(step: Step): string {
  const { target = "main", frame: path = [] } = step as StepWithFrame;
  const tab = target === "main" ? "page" : `page.context().pages().find((tab) => tab.url() === ${quoted(target)})`;
  const frame = path.length === 0 ? tab : `${tab}.mainFrame()${path.map((at) => `.childFrames()[${at}]`).join("")}`;
  const element = "selectors" in step && step.selectors ? locatorOf(frame, step.selectors) : undefined;
  switch (step.type) {
    case StepType.Navigate:
      return `${tab}.goto(${quoted(step.url)}, { waitUntil: "commit" })`;
    case StepType.Click:
    case StepType.DoubleClick: {
      const button = BUTTONS[step.button ?? ""];
      return `${element}.${step.type === StepType.Click ? "click" : "dblclick"}(${button ? quoted({ button }) : ""})`;
    }
    case StepType.Hover:
      return `${element}.hover()`;
    case StepType.Change:
      return `enter(${element}, ${typed(step.value)})`;
    case StepType.KeyDown:
      return `${tab}.keyboard.${variablesIn(step.key).length > 0 ? "type" : "down"}(${typed(step.key)})`;
    case StepType.KeyUp:
      return `${tab}.keyboard.up(${quoted(step.key)})`;
    case StepType.Scroll:
      return `${element ?? frame}.evaluate((it) => (it ?? window).scrollTo(${step.x ?? 0}, ${step.y ?? 0}))`;
    case StepType.SetViewport:
      return `${tab}.setViewportSize({ width: ${step.width}, height: ${step.height} })`;
    case StepType.WaitForElement:
      return `${element}.waitFor(${step.visible === false ? '{ state: "hidden" }' : ""})`;
    case StepType.WaitForExpression:
      return `${frame}.waitForFunction(${quoted(step.expression)})`;
    case StepType.EmulateNetworkConditions:
      return step.download || step.upload
        ? `${tab}.route("**", (route) => setTimeout(() => route.fallback(), ${step.latency}))`
        : `${tab}.context().setOffline(true)`;
    case StepType.CustomStep:
      return testStepCode(step as TestStep);
    default:
      return `${tab}.close()`;
  }
}

const ENTER = `async function enter(field, value) {
  if (await field.evaluate((it) => it.localName === "select")) await field.selectOption(value);
  else await field.fill(value);
}`;

/** A real server is slower than a replay. A step that came before the page's scripts or data would not show the bug. */
const REST = `// Waits for the page and for the responses that it has asked for, but not for a long poll.
const asked = [];
page.on("request", (request) => asked.push(request.response().catch(() => {})));
async function rest() {
  await page.waitForLoadState("load");
  await page.waitForTimeout(50);
  for (let round = 0; round < 10 && asked.length > 0; round++) {
    await Promise.race([Promise.all(asked.splice(0)), page.waitForTimeout(5000)]);
    await page.waitForTimeout(50);
  }
}`;

/** A test's steps have their own waits. Under a slowed network, the bug may need a step that comes before a response. */
function stepsCode(steps: readonly Step[]): string[] {
  const isRace = steps.some(({ type }) => type === StepType.EmulateNetworkConditions);
  return steps.map((step, index) => {
    if (asTestStep(step)) return `await ${codeOf(step)};`;
    const before = steps[index - 1];
    const wait = isRace ? 'await page.waitForLoadState("load");\n' : "await rest();\n";
    return `${before && !isSetting(before) ? wait : ""}// ${oneLine(stepInWords(step))}\nawait ${codeOf(step)};`;
  });
}

export function servingOf({ capture, page, files }: Scene, app: RealApp | undefined): string[] {
  if (page === undefined && !app?.replaysApi) return [];
  const here = "dirname(test.info().file)";
  const folder = `const folder = ${app?.folder === undefined ? here : `join(${here}, ${quoted(app.folder)})`};`;
  if (capture)
    return [
      folder,
      replayCode(
        capture,
        files.map(({ path }) => path),
        app?.replaysApi === true,
      ),
    ];
  const file = "const path = join(folder, decodeURIComponent(new URL(route.request().url()).pathname));";
  const route = `${file}\nreturn route.fulfill({ path }).catch(() => route.abort());`;
  return [folder, `await page.context().route(${quoted(`${HOME}**`)}, (route) => {\n${indent(route)}\n});`];
}

function comparison(scene: Scene, { test: { dispute }, request, browsers }: Spec): string[] {
  const { selector = dispute?.difference.box?.label ?? "html" } = dispute?.targetIn(scene) ?? {};
  const [element, property] = [`page.locator(${quoted(selector)}).first()`, dispute?.difference.property];
  const measure = `(async (element) => (${request.measure}\n))(document.querySelector(${quoted(selector)}))`;
  const value =
    property === "value"
      ? `await page.evaluate(${quoted(measure)})`
      : property === "pixels"
        ? `await ${element}.screenshot()`
        : `Math.round(await ${element}.evaluate((it) => it.getBoundingClientRect().${property}))`;
  const visit = [
    "const page = await browser.newPage();",
    "await play(page);",
    `seen.push(${value});`,
    "await browser.close();",
  ];
  return [
    "const seen = [];",
    `for (const name of ${quoted(browsers)}) {\n${indent(["const browser = await playwright[name].launch();", ...visit].join("\n"))}\n}`,
    "expect(seen[1]).toEqual(seen[0]);",
  ];
}

/** Playwright's text of a message has its `%s` as it is. */
const FILLED_IN = `page.on("console", async (message) => {
  messages.push(format(...(await Promise.all(message.args().map((value) => value.jsonValue().catch(String))))));
});`;

const isLogged = ({ test: { kept } }: Spec): boolean => kept?.kind === "console" || kept?.kind === "log";

function check(spec: Spec): string[] {
  const [{ kept }, { condition, match }] = [spec.test, spec.request];
  const play = ["await play(page);", ...(kept?.printing ? ["await page.pdf();"] : [])];
  if (condition !== undefined)
    return [
      ...play,
      `expect(await page.evaluate(${quoted(`(async () => Boolean(await (${condition}\n)))()`)})).toBe(false);`,
    ];
  if (kept?.kind === "crash" || kept?.kind === "hang" || kept?.kind === "print")
    return [...play, 'expect(await page.evaluate("1 + 1"), "the page still answers").toBe(2);'];
  const words = fixedStart(kept?.message.split(A_PASSWORD)[0] ?? "").replace(
    /^(?:uncaught exception: |\w*Error: )|(?<=^\w+) \{.*| [[{].*/gs,
    "",
  );
  return [
    "const messages = [];",
    'page.on("pageerror", (error) => messages.push(String(error)));',
    'page.on("console", (message) => messages.push(message.text()));',
    ...(isLogged(spec) ? [FILLED_IN] : []),
    ...play,
    `expect(messages.join("\\n")).not.${match ? `toMatch(new RegExp(${quoted(match)}, "m"))` : `toContain(${quoted(words)})`};`,
  ];
}

export const passwordChecks = (steps: readonly Step[]): string[] =>
  variablesIn(JSON.stringify(steps)).map(
    (name) => `if (process.env.${name} === undefined) throw new Error("Give the password in the variable ${name}.");`,
  );

/** With an `app`, the test is of that and not of the result, and so passes once the user has mended it. */
export function playwrightTest(result: Scene, spec: Spec, app?: RealApp): string {
  const isServed = app !== undefined && app.folder === undefined;
  const scene = isServed
    ? { ...(app.replaysApi ? result : { files: [] }), page: undefined, recording: stepsOn(app, result) }
    : result;
  const { recording = { title: "", steps: [] }, capture, page } = scene;
  // Playwright does not route the request that a redirect leads to.
  const redirected = page && capture?.exchanges.find(({ path }) => path === page)?.url;
  const fragment = /#.*/.exec(capture?.address ?? "")?.[0] ?? "";
  const address = redirected ? redirected + fragment : page === undefined ? undefined : HOME + urlPathOf(page);
  const steps = playableSteps(address === undefined ? recording : movedTo(recording, address));
  const play = [
    ...passwordChecks(steps),
    ...servingOf(scene, app),
    'page.on("dialog", (dialog) => dialog.accept());',
    REST,
    ...stepsCode(steps.filter((step) => !useOf(step))),
    "await rest();",
    `await page.waitForTimeout(${Math.round(spec.test.quick(scene).options.wait + SPARE_MS)});`,
  ];
  const [fixture, body] = spec.test.dispute ? ["playwright", comparison(scene, spec)] : ["page", check(spec)];
  const imports = [
    ...(capture ? ['import { readFileSync } from "node:fs";\n'] : []),
    ...(page === undefined && !capture ? [] : ['import { dirname, join } from "node:path";\n']),
    ...(isLogged(spec) ? ['import { format } from "node:util";\n'] : []),
  ].join("");
  const parts = [
    `// This test fails for as long as the bug is ${app ? "in the app" : "there"}.\n${imports}import { expect, test } from "@playwright/test";`,
    `test.use({ browserName: ${quoted(spec.browsers[0])} });`,
    ...steps.filter(useOf).map((step) => `${codeOf(step)};`),
    ...(steps.some(({ type }) => type === StepType.Change) ? [ENTER] : []),
    `async function play(page) {\n${indent(play.join("\n"))}\n}`,
    `test(${quoted(spec.title.split("\n")[0])}, async ({ ${fixture} }) => {\n${indent(body.join("\n"))}\n});`,
  ];
  return `${parts.join("\n\n")}\n`;
}
