// Sees which files a run opens, whatever program it is.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible, isPassedOver } from "../../../inputs/paths.js";
import { FolderLog } from "../folder-log.js";

/** The kernel holds 16,384 events, and no program opens that many files in this time. */
const POLL_MS = 20;

/**
 * Starts to listen in some folders under `root`, and all that lies in them. It has to be called within the run's view.
 * Returns what ends that, and lists the paths that were opened, or gives nothing if some may be missing.
 */
export function listenForReads(root: string, tops: readonly string[]): () => string[] | undefined {
  const log = new FolderLog(root, "openings");
  const [folders, listed] = [[...tops], [] as string[]];
  for (const folder of folders) {
    // A name that is not UTF-8 cannot be listed so, and its folder's files then count as unread.
    const entries = ifPossible(() => fs.readdirSync(root + folder, { withFileTypes: true }));
    if (entries) listed.push(folder);
    for (const entry of entries ?? []) {
      if (entry.isDirectory() && !isPassedOver(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  // Only now, or the listing itself would be heard.
  for (const folder of listed) log.watch(folder);
  let opened: Set<string> | undefined = new Set();
  const drain = (): void => {
    const more = log.take();
    if (!more) opened = undefined;
    for (const path of more ?? []) opened?.add(path);
  };
  const poll = setInterval(drain, POLL_MS);
  return () => {
    clearInterval(poll);
    drain();
    log.close();
    return opened && [...opened];
  };
}
