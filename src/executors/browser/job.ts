import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "puppeteer-core";
import { isFatal } from "../../failures/page.js";
import { launch, type Owner, type Running, type Setup } from "./launch.js";
import type { Scene, VisitOptions, VisitReport } from "./scene.js";
import { visit } from "./visit.js";

/** Each candidate leaves its storage behind under an origin of its own, so the profile is thrown away now and then. */
const VISITS_FOR_EACH_START = 500;
/** A page that takes this long to leave is stuck, and a new browser is quicker. */
const LEAVE_MS = 2000;

function acceptDialogs(page: Page | null): void {
  page?.on("dialog", (dialog) => dialog.accept().catch(() => undefined)).on("popup", acceptDialogs);
}

async function openPage({ browser }: Running): Promise<Page> {
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: "deny" } });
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

/** One job's warm browser and page. It starts when it is first needed, and again after a crash or a hang. */
class Job {
  private running: Running | undefined;
  private page: Page | undefined;
  private visits = 0;

  constructor(
    private readonly setup: Setup,
    private readonly owner: Owner,
    private readonly followRequests = false,
  ) {}

  async visit(scene: Scene, visitOptions: VisitOptions, signal: AbortSignal): Promise<VisitReport> {
    if (this.running && !this.running.browser.connected) await this.close();
    this.running ??= await launch(this.setup, this.followRequests, this.owner);
    this.page ??= await openPage(this.running);
    const limit =
      this.visits > 0 ? Math.min(visitOptions.limit, visitOptions.warmLimit ?? Infinity) : visitOptions.limit;
    const report = await visit(this.running, this.page, scene, { ...visitOptions, limit }, signal);
    this.owner.signal.throwIfAborted();
    const isSpent = report.failures.some(isFatal) || ++this.visits >= VISITS_FOR_EACH_START;
    if (isSpent || !(await this.leave(this.page, scene))) await this.close();
    return report;
  }

  async close(): Promise<void> {
    const { running } = this;
    [this.running, this.page, this.visits] = [undefined, undefined, 0];
    await running?.close();
  }

  /** Makes ready for the next candidate. False if the page will not go. */
  private async leave(page: Page, scene: Scene): Promise<boolean> {
    const context = page.browserContext();
    // Steps leave keys down and the window resized, and other hosts keep storage of their own.
    const hasPopups = context.targets().filter((target) => target.type() === "page").length > 1;
    const isUsedUp =
      scene.recording !== undefined || this.setup.allowedHosts.length > 0 || hasPopups || page.isClosed();
    if (isUsedUp) this.page = undefined;
    const left = (isUsedUp ? context.close() : wipe(page)).then(
      () => true,
      () => false,
    );
    return Promise.race([left, sleep(LEAVE_MS, false, { ref: false })]);
  }
}

/** Warm browsers, one for each visit that is going on at once. */
export class Jobs {
  private readonly all: Job[] = [];
  private readonly idle: Job[] = [];

  constructor(
    readonly setup: Setup,
    private readonly owner: Owner,
  ) {}

  async warm(scene: Scene, visitOptions: VisitOptions, signal: AbortSignal): Promise<VisitReport> {
    const job = this.idle.pop() ?? new Job(this.setup, this.owner);
    if (!this.all.includes(job)) this.all.push(job);
    return job.visit(scene, visitOptions, signal).finally(() => this.idle.push(job));
  }

  /** A visit in a browser that starts for it alone. Only this kind says which addresses could not be loaded. */
  async cold(scene: Scene, visitOptions: VisitOptions, signal: AbortSignal): Promise<VisitReport> {
    const job = new Job(this.setup, this.owner, true);
    return job.visit(scene, visitOptions, signal).finally(() => job.close());
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((job) => job.close()));
  }
}
