// The lowest level of optimisation at which the bug shows, and the other flags that it needs.
import { drive } from "../../engine/drive.js";
import { halve } from "../../search/halve.js";
import type { Outcome } from "../../search/search.js";
import type { Family } from "./compilers/family.js";
import { plain, type Setting } from "./invocation.js";

export type Judge = (setting: Setting) => Promise<Outcome>;

/** Where each level lies among the numbered ones. */
const RANKS: Readonly<Record<string, number>> = { g: 0.5, s: 1.5, z: 1.5, t: 4 };
const NUMBERED = [0, 1, 2, 3];
/** Without one of these, a program may be wrong though it shows the bug still. */
const DEFINING = /^-(?:std=|ansi$|f(?:wrapv|no-strict-\w+|no-delete-null-pointer-checks|(?:un)?signed-char)$|-edition)/;

/** A bare `-O` is level 1 to gcc and to clang, and 2 or more to rustc. */
function rankOf(level: string, family: Family | undefined): number {
  const last = plain(level).at(-1) ?? "";
  return last === "O" ? (family?.name === "rustc" ? 3 : 1) : (RANKS[last] ?? Number(last));
}

export async function atLowestLevel(setting: Setting, family: Family | undefined, judge: Judge): Promise<Setting> {
  const rank = setting.level === undefined ? 0 : rankOf(setting.level, family);
  for (const number of NUMBERED.filter((each) => each < rank)) {
    const lower = { ...setting, level: family?.level(number) ?? `-O${number}` };
    if ((await judge(lower)) === "shows") return lower;
  }
  return setting;
}

/** `isExecuted` keeps the flags that say what the program means. */
export async function withFewestFlags(setting: Setting, isExecuted: boolean, judge: Judge): Promise<Setting> {
  const isFixed = (flag: string): boolean => (isExecuted ? DEFINING : /^-(?:std=|-edition)/).test(plain(flag));
  const keeping = (kept: readonly string[]): Setting => ({
    ...setting,
    flags: setting.flags.filter((flag) => isFixed(flag) || kept.includes(flag)),
  });
  const loose = setting.flags.filter((flag) => !isFixed(flag));
  let best = setting;
  if (loose.length === 0) return best;
  await drive(halve(loose, { pass: "flags" }), {
    jobs: () => 1,
    judge: ({ candidate }) => judge(keeping(candidate)),
    onOutcome({ candidate }, outcome) {
      if (outcome === "shows") best = keeping(candidate);
    },
  });
  return best;
}
