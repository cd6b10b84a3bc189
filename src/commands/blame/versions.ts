// Which compilers of a family show the bug.
import { machine } from "node:os";
import { basename, delimiter, join } from "node:path";
import { ifPossible, namesIn, programPath, targetOf } from "../../inputs/paths.js";
import { inRegExp, shellQuote } from "../../report/text.js";
import type { Bench, Family } from "./compilers/family.js";
import { type Compiler, identify } from "./compilers/index.js";
import { plain } from "./invocation.js";

export interface Version {
  readonly compiler: Compiler;
  /** Nothing where it cannot tell. */
  readonly shows: boolean | undefined;
  /** The flags with which it shows the bug, if those are not the fewest. Or how else it fails. */
  readonly remark?: string | undefined;
}

/** The programs of a family that build for the same target as `tool`, each by its name if that leads to it. */
function installed(family: Family, tool: string): string[] {
  const program = family.program(tool);
  const target = /^.*-(?=[a-z+]+(?:-[\d.]+)?$)/.exec(basename(plain(tool)))?.[0] ?? "";
  const native = String.raw`${machine()}-[\w-]*linux[\w-]*-`;
  const isNative = target === "" || new RegExp(`^${native}$`).test(target);
  const name = new RegExp(
    String.raw`^${isNative ? `(?:${native})?` : inRegExp(target)}${inRegExp(program)}(?:-[\d.]+)?$`,
  );
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...(family.homes?.() ?? [])];
  const paths = folders.flatMap((folder) =>
    (ifPossible(() => namesIn(folder)) ?? []).filter((each) => name.test(each)).map((each) => join(folder, each)),
  );
  const byTarget = new Map(paths.toReversed().map((path) => [targetOf(path), path]));
  return paths
    .filter((path) => byTarget.get(targetOf(path)) === path)
    .map((path) => shellQuote(programPath(basename(path)) === path ? basename(path) : path));
}

export const byVersion = (a: Compiler, b: Compiler): number =>
  (a.version ?? "").localeCompare(b.version ?? "", "en", { numeric: true });

/** Whether two compilers are releases of one, so that their versions can be compared. */
export const areKin = (a: Compiler, b: Compiler): boolean =>
  a.version !== undefined &&
  b.version !== undefined &&
  a.family === b.family &&
  (a.family !== undefined || a.banner?.split(" ")[0] === b.banner?.split(" ")[0]);

/** The compilers to try beside `own`: all that are `named`, and of the installed ones each build once. */
export async function otherCompilers(own: Compiler, named: readonly string[], ask: Bench["ask"]): Promise<Compiler[]> {
  const { family } = own;
  const known = await Promise.all(
    [...new Set(named.map(shellQuote))].filter((tool) => tool !== own.tool).map((tool) => identify(tool, ask)),
  );
  // A program's own name is the first word of its banner.
  const buildOf = ({ banner = "" }: Compiler): string => banner.replace(/^\S+/, "");
  for (const tool of family ? installed(family, own.tool) : []) {
    const other = await identify(tool, ask);
    if (other.family === family && ![own, ...known].some((each) => buildOf(each) === buildOf(other))) known.push(other);
  }
  return known;
}
