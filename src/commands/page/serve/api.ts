// Tells an app's API from what its own server answers, and makes the responses files of the project.
import { posix } from "node:path";
import { requestKey } from "../../../executors/browser/app-server.js";
import { type Capture, headerOf, type Recorded } from "../../../executors/browser/exchanges.js";
import { type Ports, realPortOf } from "../../../executors/browser/upstream.js";
import { ifPossible } from "../../../inputs/paths.js";
import type { Search } from "../../../search/search.js";
import type { Source, Sources } from "../../../text/source.js";
import { type Load, siteOf } from "../capture/load.js";
import { type App, isResponseIn, RESPONSES } from "./app.js";

export interface Api {
  readonly capture: Capture;
  readonly files: Sources;
  /** Where the server hands requests for data on, the others. */
  readonly ownData: readonly string[] | undefined;
}

/** The folders from which development servers serve files as they are. */
const STATIC_FOLDERS = ["public", "static"];
const OWN_DATA = "own-data";

const endOf = (path: string): string => path.replace(/^[^?]*\/(?=[^/?])/, "");

/** Whether the server has handed a request on. A proxy may drop the start of the path. */
export function isHandedOn(url: string, calls: readonly string[]): boolean {
  const { pathname, search } = new URL(url);
  return calls.some((call) => endOf(call) === endOf(pathname + search));
}

/** The responses that come from the project's own code, and so must never be replayed. */
export const ownAmong = (responses: readonly Recorded[], ports: Ports, calls: readonly string[]): Recorded[] =>
  responses.filter(({ url, headers }) => {
    const isPage = headerOf(headers, "content-type")?.includes("html");
    return realPortOf(url, ports) !== undefined && (isPage || !isHandedOn(url, calls));
  });

/** `own` holds the key of each request that the server has answered itself, and `origins` are the server's. */
export function apiOf(load: Load, own: readonly string[], origins: readonly string[]): Api {
  const { files, page, capture } = siteOf({ ...load, state: undefined });
  const isOwn = ({ method, url }: Pick<Recorded, "method" | "url">): boolean =>
    origins.includes(new URL(url).origin) && own.includes(requestKey(method, url));
  const exchanges = (capture?.exchanges ?? []).filter((exchange) => !isOwn(exchange) && exchange.path !== page);
  const placed = (path: string): string => posix.join(RESPONSES, path);
  return {
    capture: {
      address: load.address,
      exchanges: exchanges.map((exchange) => ({ ...exchange, path: exchange.path && placed(exchange.path) })),
    },
    files: files
      .filter(({ path }) => exchanges.some((exchange) => exchange.path === path))
      .map((file) => ({ ...file, path: placed(file.path) })),
    ownData: exchanges.some(({ url }) => origins.includes(new URL(url).origin)) ? own : undefined,
  };
}

/** The requests that the app's static files answer. */
export const staticKeysOf = ({ sources }: App): string[] =>
  sources.flatMap(({ path }) => {
    const [folder = "", ...rest] = path.split("/");
    return STATIC_FOLDERS.includes(folder) ? `GET /${encodeURI(rest.join("/"))}` : [];
  });

/** Makes the responses static files of the app's own, so that the result needs no API and no replay. */
export function* makeStatic(app: App, capture: Capture): Search<App> {
  const responses = app.sources.filter(isResponseIn(capture));
  const urlOf = ({ path }: Source): URL => new URL(capture.exchanges.find((it) => it.path === path)?.url ?? "");
  const names = responses.map((file) => ifPossible(() => decodeURI(urlOf(file).pathname)) ?? "/");
  const isInTheWay = (name: string, at: number): boolean =>
    name.endsWith("/") ||
    posix.normalize(name) !== name ||
    names.some((other, index) => index !== at && `${other}/`.startsWith(`${name}/`));
  if (responses.length === 0 || names.some(isInTheWay)) return;
  const local = (text: string): string =>
    responses.reduce((done, file) => done.replaceAll(urlOf(file).origin, ""), text);
  for (const folder of STATIC_FOLDERS) {
    const moved = responses.map((file, index) => ({ ...file, path: folder + names[index] }));
    const others = app.sources
      .filter((source) => !responses.includes(source) && !moved.some(({ path }) => path === source.path))
      .map((source) => (local(source.text) === source.text ? source : { ...source, text: local(source.text) }));
    yield { candidate: { ...app, sources: [...others, ...moved] }, pass: OWN_DATA, chance: 0.7, ifShows: () => [] };
  }
}
