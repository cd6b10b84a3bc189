// The npm packages that are installed around a project, as npm, pnpm and yarn lay them out.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { ifPossible, namesIn, statOf, targetOf } from "./paths.js";

export const PACKAGES = "node_modules";
export const MANIFEST = "package.json";

export type Manifest = Readonly<Record<string, unknown>>;

export interface Package {
  /** Its folder, with no link in the path. */
  readonly root: string;
  /** The name by which it is imported. */
  readonly name: string;
  readonly manifest: Manifest;
}

/** A package as one `node_modules` offers it. The entry may be a link, as pnpm and workspaces make. */
export interface Offered extends Package {
  readonly entry: string;
}

/** What an install brings with a package. It need not bring the peers. */
const BROUGHT = ["dependencies", "optionalDependencies"];
const PEERS = "peerDependencies";
export const DEPENDENCY_FIELDS: readonly string[] = [...BROUGHT, PEERS, "devDependencies"];

const PACKAGE_PATH = /^.*\/node_modules\/((?:@[^/]+\/)?[^/.@][^/]*)(?=\/)/;

export const manifestOf = (text: string): Manifest => Object(parse(text.replace(/^\ufeff/, "")));

export const fieldOf = (manifest: Manifest, name: string): Readonly<Record<string, unknown>> =>
  typeof manifest[name] === "object" ? Object(manifest[name]) : {};

const manifests = new Map<string, Manifest>();

export function packageAt(root: string, name: string): Package {
  const manifest =
    manifests.get(root) ?? manifestOf(ifPossible(() => fs.readFileSync(join(root, MANIFEST), "utf8")) ?? "");
  manifests.set(root, manifest);
  return { root, name, manifest };
}

export const isInPackage = (path: string): boolean => PACKAGE_PATH.test(`/${path}`);

/** The package that holds a file. */
export function packageOf(path: string): Package | undefined {
  const [root, name] = PACKAGE_PATH.exec(path) ?? [];
  return root === undefined || name === undefined ? undefined : packageAt(root, name);
}

/** Each package once, in order of first appearance. */
export const distinct = <Each extends Package>(packages: readonly Each[]): Each[] => [
  ...new Map(packages.map((each) => [each.root, each])).values(),
];

export const hasRoot = (packages: readonly Package[], { root }: Pick<Package, "root">): boolean =>
  packages.some((each) => each.root === root);

/** The package that a name means to the code in a folder. */
export function resolvedFrom(folder: string, name: string): Package | undefined {
  const entry = join(folder, PACKAGES, name);
  if (statOf(entry)?.isDirectory()) return packageAt(targetOf(entry), name);
  return dirname(folder) === folder ? undefined : resolvedFrom(dirname(folder), name);
}

export const dependenciesOf = ({ root, manifest }: Package, fields: readonly string[] = BROUGHT): Package[] =>
  fields.flatMap((field) => Object.keys(fieldOf(manifest, field))).flatMap((name) => resolvedFrom(root, name) ?? []);

/** The packages with all that an install of them brings. */
export function closureOf(packages: readonly Package[]): Package[] {
  const reached = new Map(packages.map((each) => [each.root, each]));
  for (const each of reached.values()) {
    for (const other of dependenciesOf(each)) if (!reached.has(other.root)) reached.set(other.root, other);
  }
  return [...reached.values()];
}

/** What the `node_modules` of a folder offers. */
export function offeredIn(folder: string): Offered[] {
  const top = join(folder, PACKAGES);
  const listed = (inner: string): string[] =>
    (ifPossible(() => namesIn(join(top, inner))) ?? [])
      .filter((name) => !name.startsWith("."))
      .map((name) => join(inner, name));
  return listed("")
    .flatMap((name) => (name.startsWith("@") ? listed(name) : name))
    .filter((name) => statOf(join(top, name))?.isDirectory())
    .map((name) => ({ ...packageAt(targetOf(join(top, name)), name), entry: join(top, name) }));
}

/** Whether npm, pnpm or yarn has installed a project's packages, which can then be fetched again by their names. */
export const isManaged = (folder: string): boolean =>
  [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"].some((name) =>
    statOf(join(folder, PACKAGES, name)),
  );

/** A package's commands, each with the path of its file. */
export function commandsOf({ root, name, manifest }: Package): [name: string, path: string][] {
  const { bin } = manifest;
  const commands = typeof bin === "string" ? { [basename(`${manifest.name ?? name}`)]: bin } : fieldOf(manifest, "bin");
  return Object.entries(commands).map(([command, path]) => [basename(command), join(root, `${path}`)]);
}

/** What a manifest writes to get exactly this release. Nothing for a folder that is no published package. */
export function pinOf({ name, manifest }: Package): string | undefined {
  if (typeof manifest.version !== "string") return undefined;
  return (manifest.name ?? name) === name ? manifest.version : `npm:${manifest.name}@${manifest.version}`;
}
