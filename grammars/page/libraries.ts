// Tells the code of libraries and of a development server from the user's own.
import { eachMapping, type TraceMap } from "@jridgewell/trace-mapping";
import type { Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { offsetOf } from "./source-maps.js";

/** Where a package manager, a development server or a bundler puts code that is not the user's. */
const INSTALLED =
  /(?:^|\/)(?:node_modules|bower_components|vendor|@vite|@id|webpack\/(?:runtime|bootstrap))\b|node_modules_|\/@react-refresh/;
/** A content network's address holds the release, as in `/vue@3.5.1/` or `/jquery/3.7.1/`. */
const RELEASED = /[@/-]\d+\.\d+\.\d+[/.]|\/[\w.-]+@(?:\d+|latest)(?:[/.?]|$)/;
/** A published file starts with a comment that gives its licence or its release. */
const BANNER = /^(?:\xef\xbb\xbf)?\s*\/\*(?:(?!\*\/)[\s\S]){0,400}?(?:@license|\bv\d+\.\d+\.\d+)/;
const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** What only the development server of Vite, Next, webpack or Rspack has a page load. */
const DEV_CLIENT =
  /\/@vite\/client$|\/_next\/static\/(?:development\/|chunks\/.*(?:hmr-client|react-refresh|main-app\.js$))|webpack-dev-server|\/static\/js\/bundle\.js$/;

export const isDevServerClient = (url: string): boolean => DEV_CLIENT.test(new URL(url).pathname);

export const isInstalledSource = (name: string): boolean => INSTALLED.test(name);

/** The stretches of a bundle that come from one package each. */
function mappedLibraries(source: Source, map: TraceMap): Span[] {
  const starts: { readonly start: number; readonly library: string }[] = [];
  eachMapping(map, ({ source: name, generatedLine, generatedColumn }) => {
    const library = name && isInstalledSource(name) ? (PACKAGE.exec(name)?.[0] ?? name) : "";
    if (name && library !== (starts.at(-1)?.library ?? ""))
      starts.push({ start: offsetOf(source, generatedLine, generatedColumn + 1), library });
  });
  return starts.flatMap(({ start, library }, index) =>
    library ? { start, end: starts[index + 1]?.start ?? source.text.length } : [],
  );
}

/** The stretches of a file that are a library's, by its address, its source map or its first comment. */
export function librariesIn(source: Source, address: string, map: TraceMap | undefined): Span[] {
  if (source.language === "html" || source.language === "json") return [];
  const path = URL.canParse(address) ? new URL(address).pathname : address;
  const whole = [{ start: 0, end: source.text.length }];
  if (INSTALLED.test(path)) return whole;
  if (!map) return RELEASED.test(path) || BANNER.test(source.text) ? whole : [];
  const isPublished =
    !map.sources.some((name) => isInstalledSource(name ?? "")) && (RELEASED.test(path) || BANNER.test(source.text));
  return isPublished || map.sources.every((name) => isInstalledSource(name ?? ""))
    ? whole
    : mappedLibraries(source, map);
}
