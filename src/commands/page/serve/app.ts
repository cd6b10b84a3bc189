// An app under reduction: a project's files, the responses of its API, and the user's steps.
import { join, posix } from "node:path";
import type { UserFlow } from "@puppeteer/replay";
import type { Capture } from "../../../executors/browser/exchanges.js";
import { printRecording } from "../../../executors/browser/recording.js";
import type { Scene } from "../../../executors/browser/scene.js";
import type { Inputs } from "../../../inputs/files.js";
import { isInPackage, PACKAGES } from "../../../inputs/packages.js";
import { linkStatOf } from "../../../inputs/paths.js";
import { mapSearch } from "../../../search/compose.js";
import type { Strategy } from "../../../search/search.js";
import { digest } from "../../../text/digest.js";
import type { Source, Sources } from "../../../text/source.js";
import { type Candidate, hashOfCandidate } from "../../reduce/candidate.js";

/** The responses are among the sources, so that one search cuts both. */
export interface App extends Candidate, Pick<Scene, "subject"> {
  readonly recording: UserFlow | undefined;
}

/** The folder of the result that holds the responses. */
export const RESPONSES = "responses";

/** Where development servers keep what they have built. With these, a server would need neither source nor package. */
const CACHES = [
  ...[".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".angular", ".parcel-cache", ".turbo", ".docusaurus"],
  ...[".vite", ".cache", ".astro"].map((name) => join(PACKAGES, name)),
];

/** Those of a project and of its workspaces, by their absolute paths. */
export const cachesIn = (folders: readonly string[]): string[] =>
  folders.flatMap((folder) => CACHES.map((name) => join(folder, name))).filter(linkStatOf);

export const hashOfApp = (app: App): string =>
  digest(hashOfCandidate(app), app.recording ? printRecording(app.recording) : "", app.subject ?? "");

export const isResponseIn =
  ({ exchanges }: Capture) =>
  ({ path }: Source): boolean =>
    exchanges.some((exchange) => exchange.path === path);

export const sceneOf = ({ sources, recording, subject }: App, capture: Capture): Scene => ({
  files: sources.filter(isResponseIn(capture)),
  page: undefined,
  recording,
  capture,
  subject,
});

/** A strategy for the steps or the responses, as one for the app. */
export const onScene =
  (capture: Capture, strategy: Strategy<Scene>): Strategy<App> =>
  (app) =>
    mapSearch(strategy(sceneOf(app, capture)), ({ files, recording }) => ({
      ...app,
      sources: [...app.sources.filter((source) => !isResponseIn(capture)(source)), ...files],
      recording,
    }));

export const onSources =
  (strategy: Strategy<Sources>): Strategy<Candidate> =>
  (from) =>
    mapSearch(strategy(from.sources), (sources) => ({ ...from, sources }));

/** Makes the test for a file that a server reads as it starts, or does not watch. `executed` are absolute paths. */
export function setUpTest({ registry, layout }: Inputs, executed: readonly string[]): (source: Source) => boolean {
  const scripts = new Set(executed);
  return ({ path }) => {
    const name = posix.basename(path);
    const isSetting = name.startsWith(".env") || registry.some(({ configuration }) => configuration?.test(name));
    return isSetting || isInPackage(path) || scripts.has(join(layout.base, path));
  };
}
