import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Browser, CDPSession, LaunchOptions } from "puppeteer-core";
import { EXIT, reasonOf, UserError } from "../../report/errors.js";
import { indent, plainOutput } from "../../report/text.js";
import { killSession } from "../process/process-table.js";
import type { Scratch } from "../process/scratch.js";
import { bounded } from "./bounded.js";
import { endByStatus, endOfProcess } from "./deaths.js";
import type { Build } from "./find.js";
import { objectInWords } from "./messages.js";
import { networkStarter, openPrivateNetwork, type PrivateNetwork } from "./network/private.js";
import { copyProfile } from "./profile.js";
import { type Loopback, openLoopback } from "./server.js";

export interface Setup extends Build {
  readonly flags: readonly string[];
  /** Hosts that pages may reach, as `example.com`, `*.example.com` or `localhost:3000`. */
  readonly allowedHosts: readonly string[];
  /** Pages are served at their own addresses, for which the server has no true certificate. */
  readonly hasCapture?: boolean;
  readonly viewport?: { readonly width: number; readonly height: number };
}

/** What one browser is started for. */
export interface Purpose {
  /** It costs time on each run. */
  readonly followsRequests?: boolean;
  /** The user's profile folder, to start with a copy of. */
  readonly profile?: string | undefined;
}

/** A browser of one job's own, so that a crash and its standard error belong to one candidate. */
export interface Running {
  readonly browser: Browser;
  readonly family: Build["family"];
  /** With its version, as in "Firefox 140.2". */
  readonly name: string;
  /** It is removed with the browser. */
  readonly folder: string;
  readonly loopback: Loopback;
  /** The end of what the browser has written to standard error since the last call. */
  takeStderr(): string;
  /** What was thrown last, if that was an object other than an `Error`. Only Chromium tells. */
  thrownObject(): string | undefined;
  /** How a tab's process has ended since the last call, as in "SIGSEGV". Only Chromium tells. */
  takeTabEnd(): string | undefined;
  /** Ends all of the browser's processes, and removes its profile. */
  close(): Promise<void>;
}

/** What a browser lives within: the folder whose processes end with Coppice, and the signal that stops it all. */
export interface Owner {
  readonly scratch: Scratch;
  readonly signal: AbortSignal;
}

const STDERR_KEPT = 256 * 1024;
const START_MS = 120_000;
/** A process that is stuck in the kernel outlasts even a kill. The janitor has it from then on. */
const EXIT_MS = 5000;

/** Chromium will not start as root with its sandbox on. */
export const needsNoSandbox = ({ family }: Build): boolean => family === "chromium" && process.getuid?.() === 0;

function chromiumOptions(setup: Setup, { port, ownHosts }: Loopback): LaunchOptions {
  const args = [
    ...(needsNoSandbox(setup) ? ["--no-sandbox"] : []),
    `--proxy-server=127.0.0.1:${port}`,
    `--proxy-bypass-list=<-loopback>;${ownHosts}`,
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    // Errors only: the console is read through the protocol.
    "--enable-logging=stderr",
    "--log-level=2",
    "--disable-component-update",
    // Each of these makes a new frame or process for each load, and together they double its cost.
    "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,OriginKeyedProcessesByDefault",
    ...setup.flags,
  ];
  return { browser: "chrome", pipe: true, args };
}

function firefoxOptions(setup: Setup, { port, ownHosts }: Loopback): LaunchOptions {
  const extraPrefsFirefox = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.no_proxies_on": ownHosts,
    "network.proxy.allow_hijacking_localhost": true,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disablePrefetch": true,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    // The page's own call of print() would open a dialog.
    "print.enabled": false,
    "media.peerconnection.ice.proxy_only": true,
  };
  return { browser: "firefox", args: [...setup.flags], extraPrefsFirefox };
}

function within({ prefix, controlPort }: PrivateNetwork, options: LaunchOptions, words: string[]): LaunchOptions {
  const args = ["-c", 'exec "$@"', "coppice-browser", ...prefix, options.executablePath ?? "", ...words];
  return { ...options, executablePath: "/bin/sh", args, ignoreDefaultArgs: true, debuggingPort: controlPort };
}

/** Calls `meet` with the process that starts with `folder` in its arguments. Puppeteer only shows it once it is ready. */
function onSpawnIn(folder: string, meet: (child: ChildProcess) => void): () => void {
  const listener = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => child.spawnargs.some((word) => word.includes(folder)) && meet(child));
  };
  subscribe("child_process", listener);
  return () => unsubscribe("child_process", listener);
}

/** Sees to it that a browser's processes end with Coppice, and returns what ends them sooner. */
function guard(child: ChildProcess, scratch: Scratch): () => Promise<void> {
  const group = child.pid as number;
  const release = scratch.guard(group);
  const exited = once(child, "exit");
  return async () => {
    killSession(group);
    await bounded(exited, EXIT_MS).then(release, () => undefined);
  };
}

/** In Chromium a pop-up can show a dialog, and so block its opener, before Puppeteer has a page for it. */
function acceptEarlyDialogs(session: CDPSession): void {
  const ignore = (): void => undefined;
  session.on("Page.javascriptDialogOpening", () =>
    session.send("Page.handleJavaScriptDialog", { accept: true }).catch(ignore),
  );
  session.send("Page.enable").catch(ignore);
}

/** Hears what only Chromium's own protocol tells. It meets each page, frame and worker before Puppeteer does. */
async function listenTo(
  browser: Browser,
  family: Build["family"],
): Promise<Pick<Running, "thrownObject" | "takeTabEnd">> {
  let thrown: string | undefined;
  const ends: string[] = [];
  const connection = family === "chromium" ? (await browser.target().createCDPSession()).connection() : undefined;
  connection?.on("Target.targetCrashed", ({ errorCode }) => ends.push(endByStatus(errorCode)));
  connection?.on("sessionattached", (session) => {
    acceptEarlyDialogs(session);
    session.on("Runtime.exceptionThrown", ({ exceptionDetails }) => {
      thrown = objectInWords(exceptionDetails.exception);
    });
  });
  return { thrownObject: () => thrown, takeTabEnd: () => ends.splice(0)[0] };
}

async function nameOf(browser: Browser, { family, path }: Build): Promise<string> {
  const product = family === "firefox" ? "Firefox" : /google.chrome/i.test(path) ? "Chrome" : "Chromium";
  return `${product} ${(await browser.version()).replace(/^.*\//, "")}`;
}

/** Starts a browser, by default with an empty profile. */
export async function launch(setup: Setup, purpose: Purpose, { scratch, signal }: Owner): Promise<Running> {
  const starter = setup.family === "firefox" ? await networkStarter() : undefined;
  // It takes half a second to load, which a refusal of bad input need not wait for.
  const { default: puppeteer } = await import("puppeteer-core");
  const folder = scratch.newPath("browser");
  await mkdir(folder);
  const profile = join(folder, "profile");
  if (purpose.profile !== undefined) await copyProfile(purpose.profile, profile, setup.family);
  const loopback = await openLoopback(setup.allowedHosts);
  const network = starter && (await openPrivateNetwork(starter, folder, loopback.port));
  let stderr = "";
  const takeStderr = (): string => {
    const taken = plainOutput(stderr);
    stderr = "";
    return taken;
  };
  let end = async (): Promise<void> => {};
  const died = new AbortController();
  const stopLooking = onSpawnIn(profile, (child) => {
    child.once("close", () => died.abort(new Error(`it ended with ${endOfProcess(child)}`)));
    end = guard(child, scratch);
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT);
    });
  });
  const close = async (): Promise<void> => {
    loopback.close();
    network?.close();
    await end();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  const start = async (): Promise<Running> => {
    const options: LaunchOptions = {
      ...(setup.family === "firefox" ? firefoxOptions : chromiumOptions)(setup, loopback),
      executablePath: setup.path,
      userDataDir: profile,
      // Without the last, Firefox ignores the preference that keeps it from fetching its remote settings.
      env: { ...scratch.env, TMPDIR: folder, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      networkEnabled: purpose.followsRequests ?? false,
      // Unless a host is allowed, the only certificate that the browser can meet is the loopback server's.
      acceptInsecureCerts: setup.hasCapture || setup.allowedHosts.length === 0,
      // A profile's cookies are locked with the system's key store.
      ignoreDefaultArgs: purpose.profile === undefined ? [] : ["--password-store=basic", "--use-mock-keychain"],
      defaultViewport: setup.viewport,
      timeout: START_MS,
      protocolTimeout: 0,
      signal,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    };
    const browser = await puppeteer.launch(
      network ? within(network, options, puppeteer.defaultArgs(options)) : options,
    );
    const [heard, name] = [await listenTo(browser, setup.family), await nameOf(browser, setup)];
    return { browser, family: setup.family, name, folder, loopback, takeStderr, ...heard, close };
  };
  try {
    return await bounded(start(), START_MS, signal, died.signal);
  } catch (error) {
    await close();
    signal.throwIfAborted();
    const cause = takeStderr().trim().split("\n").slice(-10).join("\n") || `It said nothing. (${reasonOf(error)})`;
    throw new UserError(`the browser ${setup.path} did not start:\n${indent(cause)}`, EXIT.cannotGoOn);
  } finally {
    stopLooking();
  }
}
