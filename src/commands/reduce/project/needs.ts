// Finds the packages that the result has to name.
import { dirname, join, relative } from "node:path";
import {
  closureOf,
  dependenciesOf,
  distinct,
  fieldOf,
  hasRoot,
  isInPackage,
  type Offered,
  offeredIn,
  type Package,
} from "../../../inputs/packages.js";
import { isWithin } from "../../../inputs/paths.js";
import { inRegExp } from "../../../report/text.js";
import { mapSearch } from "../../../search/compose.js";
import { halve } from "../../../search/halve.js";
import type { Search } from "../../../search/search.js";
import type { Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import { isManifest } from "./manifests.js";
import { type Parts, usedBy } from "./parts.js";
import type { Reads } from "./reads.js";

const PASS = "packages";
const HIDING_CHANCE = 0.9;

/** What is installed for a project and its workspaces. */
export const offeredTo = (top: string, sources: Sources): Offered[] =>
  [
    ...new Set([
      ".",
      ...sources.filter((source) => isManifest(source) && !isInPackage(source.path)).map(({ path }) => dirname(path)),
    ]),
  ].flatMap((folder) => offeredIn(join(top, folder)));

/** A package of the project's own workspace. */
export const isWorkspace = ({ root }: Package, top: string): boolean => isWithin(top, root) && !isInPackage(`${root}/`);

/** Whether a text has a package's name as a word of its own, as an import or a script does. */
const isNamedIn = (sources: Sources, { name }: Package): boolean =>
  sources.some(({ text }) => new RegExp(`["'\`\\s]${inRegExp(name)}["'\`/\\s]`).test(text));

/** Of the packages that a run used, those that no other brings with it, or that the files ask for themselves. */
export function rootsAmong(used: readonly Package[], sources: Sources, failing: Package | undefined): Package[] {
  const brought = closureOf(used.flatMap((each) => dependenciesOf(each)));
  const named = used.filter(
    (each) => !hasRoot(brought, each) || isNamedIn(sources, each) || each.root === failing?.root,
  );
  // Packages that bring each other in a circle are brought by none.
  const covered = closureOf(named);
  const roots = [...named, ...used.filter((each) => !hasRoot(covered, each))];
  return roots.filter(({ name }, index) => roots.findIndex((other) => other.name === name) === index);
}

/** npm installs the newest release of a peer that is not named, and gives up if that wants another of a pinned package. */
export function boundPeersOf(needs: readonly Package[]): Package[] {
  const peersOf = (each: Package): Package[] =>
    dependenciesOf(each, ["peerDependencies"]).filter(
      ({ name }) => fieldOf(fieldOf(each.manifest, "peerDependenciesMeta"), name).optional !== true,
    );
  const unnamed = distinct(needs.flatMap(peersOf)).filter((peer) => !hasRoot(needs, peer));
  return unnamed.filter((peer) => peersOf(peer).some((other) => hasRoot(needs, other)));
}

/** Hides all packages but those that the run used, and then each of those that the bug does without. */
export function* cutPackages(
  from: Candidate,
  reads: Reads,
  parts: Parts,
  offered: readonly Offered[],
  top: string,
): Search<Candidate> {
  const isTaken = (each: Package): boolean => hasRoot(parts.taken, each);
  const hasFiles = ({ root }: Package): boolean => from.sources.some(({ path }) => isWithin(relative(top, root), path));
  const workspaces = distinct(offered.filter((each) => isWorkspace(each, top) && each.root !== top && hasFiles(each)));
  const roots = rootsAmong(
    usedBy(reads).filter((each) => !isTaken(each)),
    from.sources,
    parts.failing,
  );
  const needing = (needs: readonly Package[]): Candidate => {
    const shown = new Set(
      [...closureOf(needs.filter((each) => !isWorkspace(each, top))), ...needs, ...parts.taken].map(({ root }) => root),
    );
    // pnpm reaches a package by other links too.
    const pathsOf = (each: Offered): string[] => (isWorkspace(each, top) ? [each.entry] : [each.entry, each.root]);
    const hidden = new Set(offered.filter(({ root }) => !shown.has(root)).flatMap(pathsOf));
    return { ...from, needs, hides: [...(from.hides ?? []), ...hidden] };
  };
  // One that another brings would not go by being hidden. It is named so that its release is held.
  const brought = closureOf(roots.flatMap((each) => dependenciesOf(each)));
  const held = roots.filter((each) => hasRoot(brought, each) || !hasRoot(offered, each));
  const loose = [...roots.filter((each) => !held.includes(each)), ...workspaces];
  const halving = (): Search<Candidate> =>
    mapSearch(
      halve(loose, { pass: PASS, oneRound: true, someNeeded: parts.failing !== undefined && held.length === 0 }),
      (kept) => needing([...held, ...kept]),
    );
  yield { candidate: needing([...held, ...loose]), pass: PASS, chance: HIDING_CHANCE, ifShows: halving };
}
