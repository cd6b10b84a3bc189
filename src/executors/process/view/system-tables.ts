// What Linux lists under /proc of the things that an overlay would hide.
import * as fs from "node:fs";
import { ifPossible } from "../../../inputs/paths.js";

const linesOf = (path: string): string[] => (ifPossible(() => fs.readFileSync(path, "utf8")) ?? "").split("\n");

/** The table writes a space in a path, and the like, in octal. */
const unescaped = (path: string): string =>
  path.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));

export const mountPoints = (): string[] => [
  ...new Set(linesOf("/proc/self/mountinfo").flatMap((line) => (line ? unescaped(line.split(" ")[4] ?? "") : []))),
];

/** Where servers listen, as a display or a database does in /tmp. Through an overlay nobody reaches them. */
export const listeningSockets = (): string[] => [
  ...new Set(
    linesOf("/proc/net/unix").flatMap((line) => /^\S+ \S+ \S+ 00010000 \S+ \S+ +\d+ (\/.*)/.exec(line)?.[1] ?? []),
  ),
];
