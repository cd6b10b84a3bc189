// Fewer files: they are dropped, or put where the page asks for them, until the page needs no server.
import type { DraftOf } from "../../../grammars/page/code.js";
import { fetchInlinings } from "../../../grammars/page/fetches.js";
import { type Inliner, withCharset, withoutIntegrity } from "../../../grammars/page/inline.js";
import { linkFinder } from "../../../grammars/page/links.js";
import { isCode, isData } from "../../../grammars/page/media-types.js";
import type { Scene } from "../../executors/browser/scene.js";
import { inTurn, mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Search, Strategy } from "../../search/search.js";
import { type Edit, editOf } from "../../text/edit.js";
import { edited, type Source } from "../../text/source.js";
import { addressesOf, pageOf, withPage } from "./scenes.js";

/** An app may have many calls of `fetch`, and each way to inline at one costs a run. */
const MOST_FETCH_INLININGS = 12;

/** Drops `integrity` attributes and security policies, with which a browser refuses a file that is cut or inlined. */
export function* unlock(scene: Scene): Search<Scene> {
  const files = scene.files.map(withoutIntegrity);
  const isPolicy = ([name]: readonly string[]): boolean => name === "content-security-policy";
  const hasPolicy = scene.capture?.exchanges.some(({ headers }) => headers.some(isPolicy));
  if (!hasPolicy && files.every((file, index) => file === scene.files[index])) return;
  const capture = scene.capture && {
    ...scene.capture,
    exchanges: scene.capture.exchanges.map((it) => ({
      ...it,
      headers: it.headers.filter((header) => !isPolicy(header)),
    })),
  };
  yield { candidate: { ...scene, files, capture }, pass: "drop integrity checks", chance: 0.9, ifShows: () => [] };
}

const dropping =
  (isOfKind: (file: Source) => boolean): Strategy<Scene> =>
  (scene) => {
    const linked = scene.files.filter((file) => file.path !== scene.page && isOfKind(file));
    return mapSearch(halve(linked, { pass: "drop files" }), (kept) => ({
      ...scene,
      files: scene.files.filter((file) => !linked.includes(file) || kept.includes(file)),
    }));
  };

/** Images and fonts are many and seldom needed, so they have their turn apart from the code. */
export const dropFiles: Strategy<Scene> = inTurn(
  dropping(({ language }) => language === undefined),
  dropping(({ language }) => language !== undefined),
);

/** Inlines one file after another. Each step leaves one file fewer, so it ends, though the text may grow. */
export function* inlineFiles(scene: Scene, inliners: readonly Inliner[]): Search<Scene> {
  const { files, page } = scene;
  if (files.length < 2) return;
  const linksOf = linkFinder(pageOf(scene), addressesOf(scene));
  const hosts = files.map((host) => ({ host, links: linksOf(host) }));
  const inlined = (guest: Source, inline: Inliner): Scene | undefined => {
    const others = hosts.filter(({ host }) => host !== guest);
    const edits = others.map(({ host, links }) =>
      editOf(links.flatMap((link) => (link.path === guest.path && inline(host, link, guest)) || [])),
    );
    if (edits.every((edit) => edit.length === 0)) return undefined;
    const credited = (edit: Edit = []): Edit => edit.map((splice) => ({ ...splice, from: guest }));
    return { ...scene, files: others.map(({ host }, index) => edited(host, credited(edits[index]))) };
  };
  for (const guest of files.filter(({ path }) => path !== page).reverse()) {
    // A file that still links others waits for them, since its addresses would not hold elsewhere.
    const links = hosts.find(({ host }) => host === guest)?.links ?? [];
    if (links.some(({ path }) => path !== page && files.some((file) => file.path === path && !isData(file)))) continue;
    for (const inline of inliners) {
      const candidate = inlined(guest, inline);
      if (candidate)
        yield { candidate, pass: "inline files", chance: 0.8, ifShows: () => inlineFiles(candidate, inliners) };
    }
  }
}

/** Puts responses in the place of the calls that fetch them. Each step leaves fewer files. */
export function* inlineResponses(scene: Scene, draftOf: DraftOf): Search<Scene> {
  const [{ files, page = "", capture }, addresses] = [scene, addressesOf(scene)];
  const responses = files
    .filter((file) => file.path !== page && !isCode(file))
    .map((file) => ({ file, status: capture?.exchanges.find(({ path }) => path === file.path)?.status ?? 200 }));
  const base = addresses.addressOf(page);
  const pathAt = (url: string): string | undefined =>
    URL.canParse(url, base) ? addresses.pathOf(new URL(url, base).href) : undefined;
  let left = MOST_FETCH_INLININGS;
  for (const host of files) {
    for (const inlining of fetchInlinings(host, responses, pathAt, draftOf)) {
      if (left-- === 0) return;
      const staying = files.filter((file) => !inlining.files.includes(file));
      const candidate = {
        ...scene,
        files: staying.map((file) => (file === host ? edited(host, [inlining.splice]) : file)),
      };
      yield { candidate, pass: "inline responses", chance: 0.5, ifShows: () => inlineResponses(candidate, draftOf) };
    }
  }
}

/** Tries the files as a folder, away from the addresses and the headers that they were recorded with. */
export function* leaveOrigin(scene: Scene): Search<Scene> {
  if (!scene.capture) return;
  for (const page of [pageOf(scene), withCharset(pageOf(scene))]) {
    const candidate = page && { ...withPage(scene, page), capture: undefined };
    if (candidate) yield { candidate, pass: "leave the origin", chance: 0.7, ifShows: () => [] };
  }
}
