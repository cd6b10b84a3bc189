// The one load of an app with its real API. It tells what the server reads, and records what the API answers.
import { isInstalledSource } from "../../../../grammars/page/libraries.js";
import { type Stack, throwerIn } from "../../../../grammars/page/stacks.js";
import type { Engine } from "../../../engine/engine.js";
import { requestKey } from "../../../executors/browser/app-server.js";
import { finalResponse } from "../../../executors/browser/exchanges.js";
import type { Visit, VisitOptions, VisitReport } from "../../../executors/browser/scene.js";
import type { TestSpec } from "../../../executors/process/test-spec.js";
import type { Service, Starter } from "../../../executors/server/dev-server.js";
import type { Failure } from "../../../failures/page.js";
import { isInPackage } from "../../../inputs/packages.js";
import { type Reads, readsOf } from "../../reduce/project/reads.js";
import { type LiveLoad, type LivePage, loginOf, recordLive } from "../capture/live.js";
import { ownAmong } from "./api.js";
import { hasStarted, NotServed, serveOnce, visitAt } from "./serving.js";

/** It is kept in the journal. */
export interface FirstLoad {
  readonly load: LiveLoad;
  readonly reads: Reads | undefined;
  /** The origins of the server, and the key of each request for data that it has answered itself. */
  readonly origins: readonly string[];
  readonly own: readonly string[];
  /** The requests for code that it has refused. */
  readonly refused: readonly string[];
  readonly dataRequests: number;
  /** Who has thrown each of the load's failures. */
  readonly throwers: readonly (string | null)[];
}

export const OWN_CODE = "your own code";

/** `OWN_CODE`, or else the function of a library that has thrown a failure. */
export function throwerOf({ kind, message }: Failure, thrown: readonly Stack[]): string | null {
  const frame = kind === "exception" || kind === "console" ? throwerIn(thrown, message) : undefined;
  // Bundlers number the names that clash, and V8 puts the receiver's class first.
  return frame ? (isInstalledSource(frame.address) ? frame.name.replace(/^.*\.|[$\d]+$/g, "") : OWN_CODE) : null;
}

/** The scripts of packages that a server reads are executed too, by the browser. */
const withBrowsers = (reads: Reads): Reads => ({
  ...reads,
  executed: [
    ...new Set([...reads.executed, ...reads.opened.filter((path) => isInPackage(path) && /\.[cm]?js$/.test(path))]),
  ],
});

export interface Means {
  readonly service: Service;
  readonly call: TestSpec;
  readonly start: Starter;
  readonly visit: Visit;
  /** The folders in which it is noted what the server opens. */
  readonly watched: readonly string[];
}

export async function loadFirst(
  engine: Engine,
  means: Means,
  page: LivePage,
  options: VisitOptions,
): Promise<FirstLoad> {
  const { service, call, start, visit, watched } = means;
  let seen: Omit<FirstLoad, "load"> | undefined;
  const recording: Visit = async (request, signal) => {
    let visited: { report: VisitReport; own: VisitReport["recorded"] } | undefined;
    const reads = await readsOf(
      { ...call, requirements: [] },
      async (program) => {
        const { result, run } = await serveOnce([service, start, program], signal, async (server) => {
          const routing = { headers: loginOf(page).headers, isRecorded: true };
          const report = await visitAt(server, routing, [visit, request], signal);
          return { report, own: ownAmong(report.recorded, server.ports, server.calls) };
        });
        if (!hasStarted(result)) throw new NotServed(service, result);
        visited = result;
        return run;
      },
      watched,
      { seconds: Number.POSITIVE_INFINITY, signal },
    );
    const { report, own } = visited as NonNullable<typeof visited>;
    const landing = finalResponse(report.recorded, service.address);
    const refusedPages = own.filter(({ status }) => status >= 400).map(({ method, url }) => requestKey(method, url));
    seen = {
      reads: reads && withBrowsers({ ...reads, stack: [] }),
      origins: [...new Set([service, ...own].map((each) => new URL("url" in each ? each.url : each.address).origin))],
      own: own.map(({ method, url }) => requestKey(method, url)),
      refused: [...refusedPages, ...(report.served ?? []).flatMap(({ key, isRefused }) => (isRefused ? key : []))],
      dataRequests: report.dataRequests ?? 0,
      throwers: report.failures.map((failure) => throwerOf(failure, report.thrown)),
    };
    // A journal need not hold what the project's own code answers, but for the page.
    const blanked = report.recorded.map((each) =>
      own.includes(each) && each !== landing ? { ...each, body: "" } : each,
    );
    return { ...report, recorded: blanked };
  };
  const load = await recordLive(engine, recording, page, options);
  return { ...(seen as Omit<FirstLoad, "load">), load };
}
