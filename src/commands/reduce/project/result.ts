// Writes a candidate as a project of its own, which names exactly the packages that it needs.
import { arch, type } from "node:os";
import { basename, posix, relative } from "node:path";
import { filesOf, type Inputs } from "../../../inputs/files.js";
import {
  DEPENDENCY_FIELDS,
  distinct,
  isInPackage,
  MANIFEST,
  type Package,
  packageOf,
  pinOf,
} from "../../../inputs/packages.js";
import { withoutLocalFolders } from "../../../report/local-paths.js";
import { fenced } from "../../../report/markdown.js";
import { isSecretFile, type Mask } from "../../../report/secrets.js";
import { type OutputFile, type Source, type Sources, sourceOf } from "../../../text/source.js";
import { filtered, isManifest, manifestIn, withManifest } from "./manifests.js";
import { boundPeersOf, isWorkspace } from "./needs.js";
import { REQUIREMENTS, type SetUp, withSetUp } from "./set-up.js";

export interface Reproduction {
  readonly sources: Sources;
  readonly needs: readonly Package[];
  readonly top: string;
  readonly setUp: SetUp;
}

/** Where the result keeps what is left of a package, if the bug needs that to be one. */
export const VENDOR = "vendor";
/** Has npm copy those into node_modules. Through a link, a tool would take them for the project's own files. */
const NPM_SETTINGS = { path: ".npmrc", text: "install-links=true\n" };
const LOCK_FILE = /^(?:package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;
const README = "README.md";

/** A lock file names the user's registry, and every package that they have. */
export const isWithheld = ({ path }: Source): boolean => isSecretFile(path) || LOCK_FILE.test(basename(path));

const textSource = (path: string, text: string): Source => sourceOf(path, Buffer.from(text), undefined);

/** The packages of which the sources hold a part, each with its path from the top. */
export const vendoredIn = (sources: Sources): Package[] =>
  distinct(sources.flatMap(({ path }) => packageOf(`/${path}`) ?? []));

function vendored(sources: Sources, { root, name }: Package): Source[] {
  const own = sources.filter(({ path }) => packageOf(`/${path}`)?.root === root);
  const moved = own.map((source) => ({
    ...source,
    path: posix.join(VENDOR, name, `/${source.path}`.slice(root.length)),
  }));
  const path = posix.join(VENDOR, name, MANIFEST);
  const manifest = moved.find((source) => source.path === path) ?? textSource(path, "{}");
  return [
    ...moved.filter((source) => source !== manifest),
    withManifest(manifest, { name, version: "0.0.0", ...manifestIn(manifest) }),
  ];
}

/** What the manifest asks for, by name. */
export function dependenciesIn({ sources, needs, top }: Reproduction): Record<string, string> {
  const specOf = (each: Package): string | undefined =>
    isWorkspace(each, top) ? `file:${relative(top, each.root)}` : pinOf(each);
  const specs = [
    ...[...needs, ...boundPeersOf(needs)].map((each) => [each.name, specOf(each)]),
    ...vendoredIn(sources).map(({ name }) => [name, `file:${VENDOR}/${name}`]),
  ];
  return Object.fromEntries(specs.filter(([, spec]) => spec !== undefined).sort());
}

/** The project's files, but for its README. */
export function projectSources(project: Reproduction): Source[] {
  const { requirements } = project.setUp;
  const isReplaced = ({ path }: Source): boolean => path === REQUIREMENTS && requirements.length > 0;
  const sources = project.sources.filter((source) => !isWithheld(source) && !isReplaced(source));
  const [packages, dependencies] = [vendoredIn(sources), dependenciesIn(project)];
  const hasAny = Object.keys(dependencies).length > 0;
  const own = sources.filter(({ path }) => !isInPackage(path));
  const manifest = hasAny && !own.some(({ path }) => path === MANIFEST) ? [textSource(MANIFEST, "{}")] : [];
  const pinned = (source: Source): Source => {
    const fields = filtered(manifestIn(source), (key) => !DEPENDENCY_FIELDS.includes(key));
    return withManifest(source, source.path === MANIFEST && hasAny ? { ...fields, dependencies } : fields);
  };
  return [
    ...[...manifest, ...own].map((source) => (isManifest(source) ? pinned(source) : source)),
    ...(requirements.length > 0 ? [textSource(REQUIREMENTS, `${requirements.join("\n")}\n`)] : []),
    ...packages.flatMap((each) => vendored(sources, each)),
    ...(packages.length > 0 ? [textSource(NPM_SETTINGS.path, NPM_SETTINGS.text)] : []),
  ];
}

export interface Telling {
  /** The shell lines of the test. */
  readonly commands: readonly string[];
  readonly failure: string;
  /** What to do in a browser, where the command is a server. */
  readonly howToSee?: string | undefined;
  /** Programs outside the project, each with its version. */
  readonly tools: readonly string[];
  readonly mask: Mask;
}

export const stepsOf = (project: Reproduction, commands: readonly string[]): string[] => [
  ...(Object.keys(dependenciesIn(project)).length > 0 ? ["npm install"] : []),
  ...withSetUp(project.setUp, commands),
];

function readmeOf(project: Reproduction, { commands, failure, howToSee, tools, mask }: Telling): string {
  const pins = Object.entries(dependenciesIn(project)).filter(([, spec]) => !spec.startsWith("file:"));
  const versions = [
    ...pins.map(([name, spec]) => `${name} ${spec}`),
    ...project.setUp.requirements,
    ...tools,
    `${type()} ${arch()}`,
  ];
  const parts = [
    "# Reproduction",
    fenced(stepsOf(project, commands).join("\n"), "sh"),
    howToSee === undefined ? "The failure, in short:" : `${howToSee}\n\nThe failure:`,
    fenced(failure),
    "Versions:",
    versions.map((version) => `- ${version}`).join("\n"),
  ];
  return mask(withoutLocalFolders(`${parts.join("\n\n")}\n`));
}

export function projectFiles(project: Reproduction, telling: Telling, modes: Inputs["modes"]): OutputFile[] {
  const sources = projectSources(project);
  // The bug may lie in a README of the user's.
  const path = sources.some((source) => source.path === README) ? "REPRODUCE.md" : README;
  return filesOf([...sources, textSource(path, readmeOf(project, telling))], modes);
}
