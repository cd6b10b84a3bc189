import { basename } from "node:path";
import { programPath } from "../../inputs/paths.js";
import { EXIT, UserError } from "../../report/errors.js";

export interface Build {
  readonly path: string;
  readonly family: "chromium" | "firefox";
}

/** The headless shell comes first: it is Chromium's engine alone, and costs a third as much for each run. */
const PROGRAMS: Readonly<Record<string, readonly string[]>> = {
  chromium: [
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
  ],
  chrome: ["google-chrome", "google-chrome-stable", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
  firefox: ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"],
};

const HOW_TO_GET_ONE =
  "Install Chromium, Chrome or Firefox (on Debian: sudo apt-get install chromium-headless-shell), " +
  "or name a build with --browser PATH.";

/**
 * The browser that `--browser` names: `chromium`, `chrome`, `firefox` or a program. By default, any that is installed,
 * and beside an installed `rival` one of the other family.
 */
export function findBrowser(name?: string, rival?: Build): Build {
  const known = Object.entries(PROGRAMS).filter(([key]) => key === (name?.toLowerCase() ?? key));
  const programs = name === undefined || known.length > 0 ? known.flatMap(([, list]) => list) : [name];
  const builds = programs
    .flatMap((program) => programPath(program) ?? [])
    .map((path): Build => ({ path, family: /firefox/i.test(basename(path)) ? "firefox" : "chromium" }));
  const isRival = ({ path, family }: Build): boolean =>
    path === rival?.path ||
    (name === undefined && family === rival?.family && programs.some((it) => programPath(it) === rival.path));
  const build = builds.find((each) => !isRival(each)) ?? builds[0];
  if (build) return build;
  if (name !== undefined && known.length === 0 && !name.includes("/"))
    throw new UserError(`unknown browser "${name}": give ${Object.keys(PROGRAMS).join(", ")} or the path of a build`);
  const problem =
    name === undefined ? "no browser was found" : `the browser "${name}" was not found, or is not a program`;
  throw new UserError(`${problem}. ${HOW_TO_GET_ONE}`, EXIT.cannotGoOn);
}
