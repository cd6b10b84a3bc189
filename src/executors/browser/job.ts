import type { Page } from "puppeteer-core";
import { isFatal } from "../../failures/page.js";
import { EXIT, reasonOf, UserError } from "../../report/errors.js";
import { bounded } from "./bounded.js";
import { launch, type Owner, type Running, type Setup } from "./launch.js";
import { hasActions } from "./recording.js";
import type { VisitReport, VisitRequest } from "./scene.js";
import { visit } from "./visit.js";

/** Each candidate leaves its storage behind under an origin of its own, so the profile is thrown away now and then. */
const VISITS_FOR_EACH_START = 500;
/** A page that takes this long to leave is stuck, and a new browser is quicker. */
const LEAVE_MS = 2000;
/** An empty page opens in a moment, even on a busy machine. A browser that takes this long is stuck. */
const OPEN_MS = 30_000;

class Stalled extends UserError {}

function acceptDialogs(page: Page | null): void {
  page?.on("dialog", (dialog) => dialog.accept().catch(() => undefined)).on("popup", acceptDialogs);
}

/** Only the default context has a profile's logins. */
async function openPage({ browser }: Running, hasProfile: boolean): Promise<Page> {
  const context = hasProfile ? browser : await browser.createBrowserContext({ downloadBehavior: { policy: "deny" } });
  const page = await context.newPage();
  page.setDefaultTimeout(0);
  acceptDialogs(page);
  return page;
}

/** Empties a page of all that is not tied to the last candidate's origin. */
async function wipe(page: Page): Promise<void> {
  await page.goto("about:blank");
  const context = page.browserContext();
  const [cookies] = await Promise.all([context.cookies(), page.evaluate("name = ''")]);
  if (cookies.length > 0) await context.deleteCookie(...cookies);
}

/** Starts browsers. Once a page has crashed or hung, more will, so from then on a spare one is kept starting. */
class Starter {
  isSpareWanted = false;
  private spare: Promise<Running> | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly owner: Owner,
  ) {}

  take(): Promise<Running> {
    const next = this.spare ?? launch(this.setup, {}, this.owner);
    this.spare = this.isSpareWanted ? launch(this.setup, {}, this.owner) : undefined;
    // Whoever takes it hears why it did not start.
    this.spare?.catch(() => undefined);
    return next;
  }

  async close(): Promise<void> {
    const { spare } = this;
    this.spare = undefined;
    await (await spare?.catch(() => undefined))?.close();
  }
}

/** One job's browser and page. It starts when it is first needed, and again after a crash or a hang. */
class Job {
  private running: Running | undefined;
  private page: Page | undefined;
  /** A page that opens while the next candidate is made ready. */
  private opening: Promise<Page> | undefined;
  private visits = 0;

  constructor(
    private readonly setup: Setup,
    private readonly owner: Owner,
    private readonly start: () => Promise<Running>,
  ) {}

  async visit(request: VisitRequest, signal: AbortSignal): Promise<VisitReport> {
    const { scene, options, isCold } = request;
    if (this.running && !this.running.browser.connected) await this.close();
    // A browser can die or stall between two visits, and the next one may well not.
    const [running, page] = await this.open(request).catch((error) =>
      error instanceof Stalled ? this.open(request) : Promise.reject(error),
    );
    const limit = this.visits > 0 ? Math.min(options.limit, options.warmLimit ?? Infinity) : options.limit;
    const report = await visit(running, page, scene, { ...options, limit }, signal);
    this.owner.signal.throwIfAborted();
    const isSpent = isCold || report.failures.some(isFatal) || ++this.visits >= VISITS_FOR_EACH_START;
    if (isSpent || !(await this.leave(page, request))) await this.close();
    else if (!this.page && options.app) {
      this.opening = openPage(running, false);
      // The next visit hears why it did not open.
      this.opening.catch(() => undefined);
    }
    return report;
  }

  async close(): Promise<void> {
    const { running } = this;
    [this.running, this.page, this.opening, this.visits] = [undefined, undefined, undefined, 0];
    await running?.close();
  }

  private async open({ options }: VisitRequest): Promise<[Running, Page]> {
    const { signal } = this.owner;
    this.running ??= await this.start();
    const { running } = this;
    try {
      const hasProfile = options.live?.profile !== undefined;
      this.page ??= await bounded(this.opening ?? openPage(running, hasProfile), OPEN_MS, signal);
      this.opening = undefined;
      return [running, this.page];
    } catch (error) {
      await this.close();
      signal.throwIfAborted();
      throw new Stalled(`the browser ${this.setup.path} opens no page: ${reasonOf(error)}`, EXIT.cannotGoOn);
    }
  }

  /** Makes ready for the next candidate. False if the page will not go. */
  private async leave(page: Page, { scene, options }: VisitRequest): Promise<boolean> {
    const context = page.browserContext();
    const hasPopups = context.targets().filter((target) => target.type() === "page").length > 1;
    // Steps leave keys down and the window resized, and an origin that is not the candidate's own keeps its storage.
    const leavesTraces =
      hasActions(scene.recording) ||
      scene.capture !== undefined ||
      scene.page === undefined ||
      options.preload !== undefined ||
      this.setup.allowedHosts.length > 0;
    const isUsedUp = leavesTraces || hasPopups || page.isClosed();
    if (isUsedUp) this.page = undefined;
    return bounded(isUsedUp ? context.close() : wipe(page), LEAVE_MS).then(
      () => true,
      () => false,
    );
  }
}

/** The warm browsers of one build, one for each visit that is going on at once. */
class Jobs {
  private readonly all: Job[] = [];
  private readonly idle: Job[] = [];
  private readonly starter: Starter;

  constructor(
    private readonly setup: Setup,
    private readonly owner: Owner,
  ) {
    this.starter = new Starter(setup, owner);
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<VisitReport> {
    const { setup, owner, starter } = this;
    if (request.isCold) {
      const purpose = { followsRequests: true, profile: request.options.live?.profile };
      const job = new Job(setup, owner, () => launch(setup, purpose, owner));
      return job.visit(request, signal).finally(() => job.close());
    }
    const job = this.idle.pop() ?? new Job(setup, owner, () => starter.take());
    if (!this.all.includes(job)) this.all.push(job);
    const report = await job.visit(request, signal).finally(() => this.idle.push(job));
    starter.isSpareWanted ||= report.failures.some(isFatal);
    return report;
  }

  async close(): Promise<void> {
    await Promise.all([...this.all, this.starter].map((held) => held.close()));
  }
}

/** The browsers of one call: those of `--browser`, and those of `--differs-from`. */
export class Browsers {
  private readonly own: Jobs;
  private readonly rivals: Jobs | undefined;

  constructor(setup: Setup, rival: Setup | undefined, owner: Owner) {
    this.own = new Jobs(setup, owner);
    this.rivals = rival && new Jobs(rival, owner);
  }

  readonly visit = async (request: VisitRequest, signal: AbortSignal): Promise<VisitReport> => {
    const visits = [
      this.own.visit(request, signal),
      request.withRival ? this.rivals?.visit(request, signal) : undefined,
    ] as const;
    // If one fails, the other must still have ended before its browser is closed.
    await Promise.allSettled(visits);
    const [report, rival] = await Promise.all(visits);
    return { ...report, rival };
  };

  /** Ends the warm browsers. A later visit starts new ones. */
  async close(): Promise<void> {
    await Promise.all([this.own.close(), this.rivals?.close()]);
  }
}
