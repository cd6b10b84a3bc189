// Visits that a worker makes, in browsers of its own.
import { programPath } from "../../inputs/paths.js";
import { EXIT, UserError } from "../../report/errors.js";
import type { Opener } from "../executor.js";
import { type Build, findBrowser } from "./find.js";
import { Browsers } from "./job.js";
import type { Setup } from "./launch.js";
import type { VisitReport, VisitRequest } from "./scene.js";

export interface BrowserSetup {
  /** That of `--browser`, and then that of `--differs-from`. */
  readonly setups: readonly [Setup, ...Setup[]];
  /** What the user called each, if anything. */
  readonly names: readonly (string | undefined)[];
}

/** As `findBrowser`, for a browser that only the workers need to have. */
export function findOrName(name?: string, rival?: Build): Build {
  try {
    return findBrowser(name, rival);
  } catch (error) {
    if (!(error instanceof UserError) || error.status !== EXIT.cannotGoOn) throw error;
    const path = name ?? (rival?.family === "chromium" ? "firefox" : "chromium");
    return { path, family: /firefox[^/]*$/i.test(path) ? "firefox" : "chromium" };
  }
}

/** A worker takes the build at the same path, and otherwise the one that it finds by the same name. */
export const openBrowsers: Opener<BrowserSetup, VisitRequest, VisitReport> = ({ setups, names }, { scratch }) => {
  const [own, rival] = setups.map((setup, index) =>
    setup.path.includes("/") && programPath(setup.path)
      ? setup
      : { ...setup, ...findBrowser(names[index] ?? setup.family) },
  );
  const closing = new AbortController();
  const browsers = new Browsers(own as Setup, rival, { scratch, signal: closing.signal });
  return {
    run: browsers.visit,
    close() {
      closing.abort();
      return browsers.close();
    },
  };
};
