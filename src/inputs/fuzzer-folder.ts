// Which files of a folder are inputs to sort, where a fuzzer keeps its own beside them.
import * as fs from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { UserError } from "../report/errors.js";
import { onDisk } from "../text/file-names.js";
import { filesUnder } from "./files.js";
import { leavingTest } from "./leavings.js";
import { statOf } from "./paths.js";

/** AFL++ moves these aside under a date when it resumes. */
const AFL_FINDINGS = /^(?:crashes|hangs)(?:\.|$)/;
const AFL_README = "Command line used to find this crash";
const LIBFUZZER_LOG = /^fuzz-\d+\.log$/;

/** The folder of one instance of AFL++, with its queue and its statistics. */
const isAflInstance = (folder: string): boolean =>
  ["queue", "crashes"].every((name) => statOf(join(folder, name))?.isDirectory());

function isFuzzersOwn(path: string): boolean {
  const name = basename(path);
  if (name.startsWith(".") || LIBFUZZER_LOG.test(name)) return true;
  if (name === "README.txt" && statOf(path)?.isFile() && fs.readFileSync(onDisk(path), "latin1").startsWith(AFL_README))
    return true;
  return !AFL_FINDINGS.test(name) && isAflInstance(dirname(path));
}

/** A file's extension, if its name ends in one. A fuzzer's names have dots for other reasons. */
export const extensionOf = (path: string): string => /^\.[A-Za-z][\w+]{0,9}$/.exec(extname(path))?.[0] ?? "";

/** Lists the inputs under an absolute path. `isOther` tells what is known to be none, such as the tool. */
export function fuzzerInputs(folder: string, isOther: (path: string) => boolean): string[] {
  const isLeaving = leavingTest(process.cwd());
  const files = filesUnder(folder, (path) => isOther(path) || isFuzzersOwn(path) || isLeaving(path));
  if (files.length === 0) {
    const hasAfl = [folder, join(folder, "default")].some(isAflInstance);
    throw new UserError(`${folder} holds no inputs${hasAfl ? ": AFL++ has saved no crash or hang there" : ""}`);
  }
  return files;
}
