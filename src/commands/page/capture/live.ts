// The one load of a page from its real server.
import { resolve } from "node:path";
import type { UserFlow } from "@puppeteer/replay";
import { isDevServerClient } from "../../../../grammars/page/libraries.js";
import type { Engine } from "../../../engine/engine.js";
import { finalResponse, type Header } from "../../../executors/browser/exchanges.js";
import { movedTo, openingOf } from "../../../executors/browser/recording.js";
import type { Login, Visit, VisitOptions } from "../../../executors/browser/scene.js";
import { type Failure, WORDING } from "../../../failures/page.js";
import { unplayable } from "../../../oracles/explain-page.js";
import { count } from "../../../report/text.js";
import { byteSize } from "../../../text/source.js";
import { type Load, siteOf } from "./load.js";
import { maskOf, withoutSecrets } from "./secrets.js";
import { serveAdvice } from "./serve-advice.js";
import { STORAGE_PRELOAD, stateScript, storageIn } from "./state.js";

export interface LivePage {
  /** It may have a user's name and password. */
  readonly url: string;
  readonly headers: readonly Header[];
  readonly profile: string | undefined;
  readonly recording: UserFlow | undefined;
}

export interface LiveLoad extends Load {
  /** How the page failed with its real servers. */
  readonly failures: readonly Failure[];
  /** The `WORDING` of those failures. */
  readonly wording?: number;
}

export const withoutCredentials = (url: string): string =>
  Object.assign(new URL(url), { username: "", password: "" }).href;

function credentialsIn(url: string): Header[] {
  const { username, password } = new URL(url);
  const pair = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`);
  return username === "" ? [] : [["authorization", `Basic ${pair.toString("base64")}`]];
}

/** A recording may add a query to the address. */
export function addressOf({ url, recording }: LivePage): string {
  const named = withoutCredentials(url);
  return (recording && openingOf(movedTo(recording, named))?.url) ?? named;
}

/** The headers that the user has given, in the address too. */
const givenIn = ({ url, headers }: LivePage): Header[] => [...credentialsIn(url), ...headers];

export function loginOf(page: LivePage): Login {
  const headers = givenIn(page);
  const joined = (name: string): string =>
    headers.flatMap(([own, value]) => (own === name ? value : [])).join(name === "cookie" ? "; " : ", ");
  return {
    origin: new URL(addressOf(page)).origin,
    headers: Object.fromEntries(headers.map(([name]) => [name, joined(name)])),
    profile: page.profile && resolve(page.profile),
  };
}

/** Loads the page and plays its steps. What comes back has no secrets, so the journal may keep it. */
export async function recordLive(
  engine: Engine,
  visit: Visit,
  page: LivePage,
  options: VisitOptions,
): Promise<LiveLoad> {
  const [address, live] = [addressOf(page), loginOf(page)];
  const scene = { files: [], page: undefined, recording: page.recording, capture: { address, exchanges: [] } };
  const report = await engine.run((signal) =>
    visit({ scene, options: { ...options, live, preload: STORAGE_PRELOAD }, isCold: true }, signal),
  );

  const mask = maskOf(report.recorded, givenIn(page));
  const home = new URL(finalResponse(report.recorded, address)?.url ?? address).origin;
  const state = stateScript(report.recorded, storageIn(report.events, home), mask);
  const load = withoutSecrets({ address, responses: report.recorded, state }, mask);
  const failures = report.failures.map(({ stack: _, ...failure }) => ({ ...failure, message: mask(failure.message) }));
  // A page that cannot be loaded is the cause of all else.
  siteOf(load);
  const { status = 0, url = address } = finalResponse(load.responses, load.address) ?? {};
  const hint = "If it wants a login, give --header or --profile.";
  if (status >= 400) engine.say(`Warning: ${url} answers with status ${status}. ${hint}`);
  else if (/log-?in|sign-?in|auth/i.test(url) && url !== address) engine.say(`Warning: it leads to ${url}. ${hint}`);
  if (report.obstacle) throw unplayable({ failures, obstacle: mask(report.obstacle) }, []);
  return { ...load, failures, wording: WORDING };
}

/** As `recordLive`, for a page that is replayed as a whole. */
export async function loadLive(engine: Engine, visit: Visit, page: LivePage, options: VisitOptions): Promise<LiveLoad> {
  engine.say(`Loading ${addressOf(page)} once, to record it.`);
  const load = await recordLive(engine, visit, page, options);
  const size = count(byteSize(siteOf(load).files), "byte");
  engine.say(`Recorded ${count(load.responses.length, "response")} with ${size}. The server is not asked again.`);
  if (load.responses.some(({ url }) => isDevServerClient(url))) engine.say(serveAdvice(withoutCredentials(page.url)));
  return load;
}
