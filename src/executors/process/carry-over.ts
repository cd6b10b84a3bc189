import * as fs from "node:fs";
import { linkStatOf } from "../../inputs/paths.js";

/**
 * Puts what a run has made at a writable path into the real place. Until then nobody can know whether it is a file or
 * a folder. A run beside it may have made it too, so a file is added to.
 */
export function carryOver(made: string, real: string): void {
  const stat = linkStatOf(made);
  if (stat?.isFile()) fs.appendFileSync(real, fs.readFileSync(made), { mode: stat.mode });
  else if (stat?.isDirectory()) fs.cpSync(made, real, { recursive: true, verbatimSymlinks: true });
}
