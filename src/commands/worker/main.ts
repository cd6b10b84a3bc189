import { serve } from "../../executors/worker/serve.js";
import { say } from "../../report/text.js";

/** `coppice worker`. Many start at once, so each loads only the executor that it is asked for, and no parser or search. */
export function work(): void {
  if (process.stdin.isTTY) say("This worker waits for a call that has --via. Ctrl-C ends it.");
  serve({
    folder: async () => (await import("../../executors/process/folder-executor.js")).openFolders,
    browser: async () => (await import("../../executors/browser/on-worker.js")).openBrowsers,
    "work tree": async () => (await import("../patch/work-trees.js")).openWorkTrees,
  });
}
