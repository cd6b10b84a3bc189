// The browsers of one call, here or on its workers.
import { Browsers } from "../../executors/browser/job.js";
import { needsNoSandbox } from "../../executors/browser/launch.js";
import { openBrowsers } from "../../executors/browser/on-worker.js";
import type { Visit } from "../../executors/browser/scene.js";
import { executorAt } from "../../executors/site.js";
import type { Session } from "../../session/session.js";
import type { PageCall } from "./call.js";
import type { PageOptions } from "./options.js";
import type { Passwords } from "./passwords.js";

export interface Visits {
  readonly visit: Visit;
  /** Of the browsers that have made one, with their versions. */
  readonly names: ReadonlySet<string>;
  /** Ends the warm browsers. */
  readonly close: () => Promise<void>;
}

export function openVisits(
  session: Session,
  setups: PageCall["setups"],
  options: PageOptions,
  passwords: Passwords,
): Visits {
  const browsers = new Browsers(setups[0], setups[1], { scratch: session.site.scratch, signal: session.engine.signal });
  session.cleanups.push(() => browsers.close());
  session.engine.say(`Using ${setups.map(({ path }) => path).join(" and ")}.`);
  if (setups.some(needsNoSandbox))
    session.engine.say("Chromium cannot use its sandbox as root, so it runs with --no-sandbox.");
  const setup = { setups, names: [options.browser?.at(-1), options.differsFrom] };
  const far = session.site.workers && executorAt(session.site, { kind: "browser", setup }, openBrowsers);
  const names = new Set<string>();
  const visit = passwords.around(async (visitRequest, signal) => {
    // A live page is loaded here, where its login is.
    const isHere = !far || visitRequest.options.live !== undefined;
    const report = await (isHere ? browsers.visit : far.run)(visitRequest, signal);
    for (const { browser } of report.rival ? [report, report.rival] : [report]) names.add(browser);
    return report;
  });
  return { visit, names, close: () => browsers.close() };
}
