// Puts an app in a development server, and a browser on that.
import * as fs from "node:fs";
import { OUTDATED } from "../../../executors/browser/app-server.js";
import type { App as Routing, Visit, VisitReport, VisitRequest } from "../../../executors/browser/scene.js";
import type { Program } from "../../../executors/process/test-spec.js";
import { DevServer, type Service, type Starter } from "../../../executors/server/dev-server.js";
import { FIRST_START_SECONDS, type NoStart } from "../../../executors/server/servers.js";
import type { Site } from "../../../executors/site.js";
import type { Run } from "../../../failures/run.js";
import { UserError } from "../../../report/errors.js";
import { indent } from "../../../report/text.js";

/** Vite bundles packages anew when it meets one more, and the page then has to load again. */
const MOST_LOADS = 3;

/** The server's place, and the site in which it may really write there. */
export function serviceAt(site: Site, line: string, address: string): { service: Service; site: Site } {
  const folder = site.scratch.newPath("servers");
  fs.mkdirSync(folder);
  return { service: { line, address, folder }, site: { ...site, writable: [...site.writable, folder] } };
}

export class NotServed extends UserError {
  constructor({ address }: Service, { why, log }: NoStart) {
    super(`--serve does not serve ${address}: ${why}.${log && ` It printed:\n${indent(log)}`}`);
  }
}

export const hasStarted = <Result extends object>(result: Result | NoStart): result is Result => !("why" in result);

export async function visitAt(
  server: DevServer,
  routing: Omit<Routing, "ports">,
  [visit, request]: readonly [Visit, VisitRequest],
  signal: AbortSignal,
): Promise<VisitReport> {
  for (let loads = 1; ; loads++) {
    const app = { ...routing, ports: server.ports };
    const report = await visit({ ...request, options: { ...request.options, app } }, signal);
    const isOutdated = [report, report.rival].some((each) => each?.served?.some(({ status }) => status === OUTDATED));
    if (!isOutdated || loads === MOST_LOADS) return report;
  }
}

export interface Used<Result> {
  readonly result: Result | NoStart;
  readonly run: Run;
}

/** Starts a server for one use. Its run then tells what it has opened. */
export async function serveOnce<Result>(
  [service, start, program]: readonly [Service, Starter, Program?],
  signal: AbortSignal,
  use: (server: DevServer) => Promise<Result>,
): Promise<Used<Result>> {
  const server = new DevServer(service, start, program);
  try {
    const why = await server.ready(FIRST_START_SECONDS, signal);
    const result = why === undefined ? await use(server) : { why, log: server.log };
    return { result, run: { ...(await server.finish()), stdout: server.log } };
  } finally {
    await server.stop();
  }
}
