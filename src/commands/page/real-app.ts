// The user's own app, as against what is left of it. A slice's steps and its test are for that.
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { UserFlow } from "@puppeteer/replay";
import { movedTo, openingOf } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";

export interface RealApp {
  readonly address: string;
  /** The folder of a saved page, from that of the result. */
  readonly folder?: string;
  /** The app is served, but its API is replayed from the result. */
  readonly replaysApi?: boolean;
}

/** `root` is the folder of a saved page, and `output` that of the result. */
export function realAppOf({ capture, page = "", recording }: Scene, root: string | undefined, output: string): RealApp {
  if (capture || root === undefined) return { address: capture?.address ?? "" };
  const opened = recording && openingOf(recording)?.url;
  const address = opened?.startsWith("http") ? opened : pathToFileURL(join(root, page)).href;
  return { address, folder: relative(output, root) };
}

export const stepsOn = ({ address }: RealApp, { recording = { title: "", steps: [] } }: Scene): UserFlow =>
  movedTo(recording, address);
