// Runs the test on a set of changes, in a work tree here or on a worker.
import { isAbsolute, join } from "node:path";
import { attended } from "../../executors/process/attendance.js";
import { parcelOf, suppliesOf } from "../../executors/process/parcel.js";
import { argvOf, type Runner } from "../../executors/process/test-spec.js";
import { executorAt, type Site } from "../../executors/site.js";
import { isScript } from "../../inputs/paths.js";
import type { Change } from "./changes.js";
import { commandsWithout } from "./commit.js";
import { asBytes } from "./git.js";
import type { TestFiles } from "./test-files.js";
import { openWorkTrees, type TreeSetup } from "./work-trees.js";

/** `packs` are the supplies for a worker that cannot read the repository. */
export function treeRunner(
  site: Site,
  place: Pick<TreeSetup, "template" | "good" | "top">,
  { program: test, copies }: TestFiles,
  packs: ReadonlyMap<string, () => unknown>,
): Runner<readonly Change[]> {
  const outside = argvOf(test).filter((word) => isAbsolute(word) && (test.kind === "script" || isScript(word)));
  const parcels = site.workers ? [...copies.map((path) => join(place.top, path)), ...outside].map(parcelOf) : [];
  const supplies = new Map([...suppliesOf(parcels), ...packs]);
  const trees = executorAt(
    site,
    { kind: "work tree", setup: { ...place, copies, parcels, writable: site.writable }, supplies },
    openWorkTrees,
  );
  return attended(site, [], (changes, program, { signal, ...limits }) =>
    trees.run({ commands: commandsWithout(changes, copies.map(asBytes)), argv: argvOf(program), limits }, signal),
  );
}
