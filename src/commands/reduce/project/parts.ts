// Tells the parts of a project apart, by what its run did with each installed package.
import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import {
  closureOf,
  commandsOf,
  distinct,
  fieldOf,
  hasRoot,
  isInPackage,
  MANIFEST,
  type Package,
  packageOf,
} from "../../../inputs/packages.js";
import { ifPossible, isWithin, statOf } from "../../../inputs/paths.js";
import type { Reads } from "./reads.js";

export interface Parts {
  /** The packages that only hold the trigger, or stand between the user's code and the failure. They are reduced too. */
  readonly taken: readonly Package[];
  /** The other packages that the run used. They stay whole. */
  readonly tools: readonly Package[];
  /** The one of those in whose code the failure lies, where a stack tells. */
  readonly failing: Package | undefined;
}

/** Code that Node does not compile from a script. */
const BINARY = /\.(?:node|wasm)$/;
const PUBLIC_REGISTRY = /registry\.(?:npmjs\.org|yarnpkg\.com)/;

const packagesOf = (paths: readonly string[]): Package[] => distinct(paths.flatMap((path) => packageOf(path) ?? []));

/** The packages of which more was read than the manifest, which a tool may look at just to know what is installed. */
export const usedBy = ({ opened }: Reads): Package[] =>
  packagesOf(opened.filter((path) => basename(path) !== MANIFEST && statOf(path)?.isFile()));

/** The scopes that npm is told to fetch from a registry of the user's own. */
function privateScopes(): string[] {
  const settings = [".", ifPossible(homedir) ?? "."].map((folder) =>
    ifPossible(() => fs.readFileSync(join(folder, ".npmrc"), "utf8")),
  );
  const lines = settings.join("\n").match(/^\s*@[^\s:]+:registry\s*=.*/gm) ?? [];
  return lines.filter((line) => !PUBLIC_REGISTRY.test(line)).map((line) => line.trim().replace(/:.*/, ""));
}

/** Makes the test for a package that a maintainer could not install. */
export function privacyTest(): (each: Package) => boolean {
  const scopes = privateScopes();
  return ({ name, manifest }) => {
    const { access, registry } = fieldOf(manifest, "publishConfig");
    const isElsewhere = typeof registry === "string" && !PUBLIC_REGISTRY.test(registry);
    return (
      manifest.private === true ||
      access === "restricted" ||
      isElsewhere ||
      scopes.some((scope) => name.startsWith(`${scope}/`))
    );
  };
}

/** Only what lies under `top` can be taken in, and nothing for a slice, whose libraries stay whole. */
export function partsOf(reads: Reads, top: string, isSlice = false): Parts {
  const { opened, executed, stack } = reads;
  const [used, isOpened] = [usedBy(reads), new Set(opened)];
  const started = used.filter((each) => commandsOf(each).some(([, path]) => isOpened.has(path)));
  const running = packagesOf([...executed, ...opened.filter((path) => BINARY.test(path))]);
  // A tool may put a place in the file that it was reading on top of its stack.
  const failing = packagesOf(stack).find((each) => hasRoot(running, each));
  const untouchable = closureOf([...started, ...(failing ? [failing] : [])]);

  const ownFrame = stack.findIndex((path) => isWithin(top, path) && !isInPackage(path) && statOf(path));
  const between = packagesOf(stack.slice(0, Math.max(0, ownFrame)));
  const freed = [...between, ...used.filter(privacyTest())].filter((each) => !hasRoot(untouchable, each));
  const whole = closureOf([...untouchable, ...running.filter((each) => !hasRoot(freed, each))]);
  const isTaken = (each: Package): boolean => !isSlice && isWithin(top, each.root) && !hasRoot(whole, each);
  return { taken: used.filter(isTaken), tools: used.filter((each) => !isTaken(each)), failing };
}
