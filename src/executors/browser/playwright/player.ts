// Plays the steps of a Playwright test.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "puppeteer-core";
import { PASSWORD_FIELD, type Patience } from "../replay.js";
import { type Bridge, bridgeTo } from "./bridge.js";
import { type Judgement, receivedIn } from "./received.js";
import { type Call, type Expectation, isElementScript, type TestStep, type Use } from "./steps.js";

/** What Playwright's own `expect` calls. It is no public method, which is why that package's version is pinned. */
interface Judge {
  _expect(expression: string, options: object): Promise<Judgement & { readonly matches: boolean }>;
}

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** How long one look at a failing `expect` takes. */
const LOOK_MS = 100;

async function emulate(page: Page, use: Use): Promise<void> {
  const { viewport, isMobile = false, hasTouch = false, userAgent, locale, timezoneId, colorScheme } = use;
  if (viewport) await page.setViewport({ ...viewport, isMobile, hasTouch });
  if (timezoneId) await page.emulateTimezone(timezoneId);
  if (colorScheme) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: colorScheme }]);
  if (!locale && !userAgent) return;
  const session = await page.createCDPSession();
  await session.send("Emulation.setLocaleOverride", { locale });
  const agent = { userAgent: userAgent ?? (await page.browser().userAgent()), acceptLanguage: locale };
  await session.send("Emulation.setUserAgentOverride", agent);
}

/** One visit's player. It costs nothing unless it is connected. */
export class TestPlayer {
  private bridge: Bridge | undefined;

  constructor(private readonly page: Page) {}

  async connect(folder: string): Promise<void> {
    this.bridge = await bridgeTo(this.page, folder);
  }

  close(): void {
    this.bridge?.close();
  }

  /** Says how long the step's element, or the state that it waits for, took to appear. */
  async play({ name, parameters }: TestStep, patience: Patience, onPassword: (typed: string) => void): Promise<number> {
    const started = performance.now();
    if (name === "playwright call") return this.call(parameters, patience, onPassword);
    if (name === "playwright use") await emulate(this.page, parameters);
    if (name !== "playwright expect") return 0;
    const received = await this.look(parameters, patience.target);
    if (received !== undefined) throw new Error(`it receives ${received}`);
    return performance.now() - started;
  }

  /** What an `expect` receives, or nothing if it passes in that time. */
  async look(expectation: Expectation, timeout = LOOK_MS): Promise<string | undefined> {
    const { expression, ...options } = expectation;
    const frame = this.driven.mainFrame() as unknown as Judge;
    for (;;) {
      const judgement = await frame._expect(expression, { ...options, timeout });
      if (judgement.matches !== Boolean(options.isNot)) return undefined;
      // On a busy machine the time can be up before the page has been looked at.
      if (judgement.received ?? judgement.errorMessage) return receivedIn(expectation, judgement);
      await sleep(LOOK_MS);
      timeout *= 2;
    }
  }

  private get driven(): Bridge["page"] {
    if (!this.bridge) throw new Error("Playwright has not been connected");
    return this.bridge.page;
  }

  private async call(call: Call, patience: Patience, onPassword: (typed: string) => void): Promise<number> {
    const { selector, method, value, args = [] } = call;
    const [page, started] = [this.driven, performance.now()];
    const locator = selector === undefined ? undefined : page.locator(selector);
    const isWait = /^waitFor(?:Function)?$/.test(method);
    page.setDefaultTimeout(Math.max(1, isWait ? patience.target : patience.step));
    if (locator && !isWait) {
      await locator.waitFor({ state: "attached", timeout: Math.max(1, patience.target) });
      if (value !== undefined && (await locator.evaluate((field, kinds) => field.matches(kinds), PASSWORD_FIELD)))
        onPassword(value);
    }
    const appeared = performance.now();
    const [first = "", second] = method.split(".");
    const owner = (locator ?? (second ? page[first as "keyboard" | "mouse"] : page)) as unknown as Methods;
    // The function is only compiled here. Playwright sends its text to the page.
    const given = isElementScript(call) ? [new Function("element", String(args[0]))] : args;
    await owner[second ?? first]?.(...(value === undefined ? [] : [value]), ...given);
    return (isWait ? performance.now() : appeared) - started;
  }
}
