// Tells which compiler a command calls, by asking it.
import { CLANG } from "./clang.js";
import type { Bench, Family } from "./family.js";
import { GCC } from "./gcc.js";
import { RUSTC } from "./rustc.js";

const FAMILIES = [CLANG, GCC, RUSTC];

/** The names of programs that may be of one of the families. */
export const KNOWN_COMPILER = /(?:^|-)(?:x?gcc|x?g\+\+|gfortran|cc|c\+\+|clang(?:\+\+)?|rustc)(?:-[\d.]+)?$/;
export const ANY_COMPILER = new RegExp(String.raw`${KNOWN_COMPILER.source}|(?:^|-)(?:\w*cc|icp?x|ccomp)(?:-[\d.]+)?$`);

export interface Compiler {
  /** Shell code that starts it. */
  readonly tool: string;
  /** The line in which it tells its version. */
  readonly banner: string | undefined;
  /** Such as "12.2.0". */
  readonly version: string | undefined;
  readonly family: Family | undefined;
}

/** What is in brackets is the packager's. */
const versionIn = (banner: string): string | undefined =>
  /(?<![\w.-])\d+(?:\.\d+)+/.exec(banner.replace(/\(.*?\)/g, ""))?.[0];

export async function identify(tool: string, ask: Bench["ask"]): Promise<Compiler> {
  // tcc knows only the short form.
  const said = await ask(`${tool} --version </dev/null 2>&1 || ${tool} -v </dev/null`);
  const banner = said.split("\n").find((line) => versionIn(line) !== undefined && !/not found|No such file/.test(line));
  const family = FAMILIES.find((each) => each.banner.test(said));
  return { tool, banner: banner?.trim(), version: banner && versionIn(banner), family };
}
