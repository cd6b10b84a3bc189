// What earlier calls of Coppice have left in a folder. None of it is an input, unless the user names it.
import { basename, dirname, join } from "node:path";
import { isReport, REPORT_HEAD_BYTES } from "../report/recognize.js";
import { count } from "../report/text.js";
import { headOf, isRealFolder, namesIn, ownFile, shortPath, statOf } from "./paths.js";

const BACKUP = /(?<=.)\.orig(?:\.\d+)?$/;
/** What the name of a result, or of a kept edit, adds to the name of its input. */
const ADDED = /(?<=.)\.(?:reduced(?:\.\d+)?|edited\.\d+)(?=(?:\.[^.]*)?$)/;
const DEFAULT_RESULT = /^(?:reduced|blamed)(?:\.\d+)?(?:\.patch)?$/;
const ISOLATED = { folder: /^isolated(?:\.\d+)?$/, ends: /^failing(\.[^.]*)?\/passing\1$/ };
/** The notice is to stay a line or two. */
const MOST_NAMED = 3;

const liesBesideInput = (path: string, added: RegExp): boolean =>
  added.test(basename(path)) && statOf(join(dirname(path), basename(path).replace(added, ""))) !== undefined;

const holdsBackups = (folder: string): boolean =>
  namesIn(folder).some((name) => liesBesideInput(join(folder, name), BACKUP));

/** The ledger of `coppice triage`, in the folder of its result. */
export const ledgerIn = (folder: string): string => ownFile(join(folder, "triage"), "resume");

const isResultFolder = (path: string): boolean =>
  path.endsWith(".other-crashes") ||
  statOf(ledgerIn(path)) !== undefined ||
  (ISOLATED.folder.test(basename(path)) && ISOLATED.ends.test(namesIn(path).join("/")));

/**
 * Makes the test for a leaving. A report may have any name, so it is known by how it starts. All else is known by its
 * name and its neighbours. `here` is the current folder, or its backup if that is read instead.
 */
export function leavingTest(here: string): (path: string) => boolean {
  const folders = new Map<string, boolean>();
  // Of several files that were reduced in place, some may have gone, but not all.
  const isAmongBackups = (folder: string): boolean => {
    if (!folders.has(folder)) folders.set(folder, holdsBackups(folder));
    return folders.get(folder) === true;
  };
  return (path) => {
    const [folder, name] = [dirname(path), basename(path)];
    if ((BACKUP.test(name) && isAmongBackups(folder)) || liesBesideInput(path, ADDED)) return true;
    // Deeper in a project, a folder of this name is likelier to be the user's own.
    if (DEFAULT_RESULT.test(name) && folder === here) return true;
    return isRealFolder(path) ? isResultFolder(path) : isReport(headOf(path, REPORT_HEAD_BYTES));
  };
}

export function leavingsNotice(paths: readonly string[]): string {
  const more = paths.length > MOST_NAMED ? ` and ${count(paths.length - MOST_NAMED, "other")}` : "";
  const names = paths.slice(0, MOST_NAMED).map(shortPath).join(", ");
  return `Not taken as input, since an earlier call seems to have left it: ${names}${more}. Name it to have it reduced.`;
}
