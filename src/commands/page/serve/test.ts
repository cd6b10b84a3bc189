// The test of an app: a server that holds the candidate, and a browser that visits it.
import { join } from "node:path";
import type { Visit, VisitRequest } from "../../../executors/browser/scene.js";
import { fileRunner } from "../../../executors/process/file-runner.js";
import type { Runner, TestSpec } from "../../../executors/process/test-spec.js";
import type { DevServer, Service, Starter } from "../../../executors/server/dev-server.js";
import { type Load, type NoStart, Servers } from "../../../executors/server/servers.js";
import type { Site } from "../../../executors/site.js";
import type { Inputs } from "../../../inputs/files.js";
import type { Outcome } from "../../../search/search.js";
import { digest, hashOf } from "../../../text/digest.js";
import type { Source } from "../../../text/source.js";
import { filesForRuns } from "../../reduce/as-they-are.js";
import type { Candidate } from "../../reduce/candidate.js";
import { type Api, staticKeysOf } from "./api.js";
import { type App, isResponseIn } from "./app.js";
import type { Sighting } from "./judge.js";
import { hasStarted, NotServed, visitAt } from "./serving.js";

export interface Stage {
  readonly site: Site;
  readonly service: Service;
  readonly call: TestSpec;
  readonly inputs: Inputs;
  readonly api: Api;
  readonly visit: Visit;
  readonly headers: Readonly<Record<string, string>>;
  /** The requests for code that the server may refuse. */
  readonly tolerated: readonly string[];
  readonly hides: (candidate: Candidate) => readonly string[];
  /** Whether a change of a file takes a new server. */
  readonly isSetUp: (source: Source) => boolean;
}

interface Seen extends Sighting {
  /** The server may have held a file as an earlier candidate had it. */
  readonly isInDoubt: boolean;
}

export class AppTest {
  /** Runs a program in the project, with the candidate in its place. */
  readonly run: Runner<Candidate>;
  readonly #servers: Servers;
  readonly #filesOf: (candidate: Candidate) => Load["files"];

  constructor(private readonly stage: Stage) {
    const { site, service, call, inputs, api, headers, hides } = stage;
    const [run, placed] = [fileRunner(site, inputs.layout, call), filesForRuns(inputs)];
    const own = ({ sources }: Candidate): Load["files"] =>
      placed(sources.filter((it) => !isResponseIn(api.capture)(it)));
    this.#filesOf = (candidate) =>
      own(candidate).map((file) => ({ ...file, path: join(inputs.layout.base, file.path) }));
    this.run = (candidate, program, limits) => run(own(candidate), { ...program, hides: hides(candidate) }, limits);
    this.#servers = new Servers(
      service,
      { url: service.address, headers: { ...headers, accept: "text/html" } },
      site.jobs,
    );
  }

  /** One visit of a server that holds the app. */
  async sight(server: DevServer, app: App, request: VisitRequest, signal: AbortSignal): Promise<Sighting> {
    const { api, visit, headers, tolerated } = this.stage;
    const routing = { headers, tolerated, ownData: api.ownData && [...api.ownData, ...staticKeysOf(app)] };
    const earlier = server.calls.length;
    const report = await visitAt(server, routing, [visit, request], signal);
    return { report, calls: server.calls.slice(earlier) };
  }

  /** They fail where the app's server does not start. */
  visitsOf(app: App): Visit {
    return async (request, signal) => {
      const seen = await this.#see(app, request, false, signal);
      if (!hasStarted(seen)) throw new NotServed(this.stage.service, seen);
      return seen.report;
    };
  }

  /** A bug that shows on a server in doubt has to show on a cold one too, which then takes that one's place. */
  async outcomeOf(
    app: App,
    request: VisitRequest,
    judge: (sighting: Sighting) => Outcome,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const isUnsure = (seen: Seen): boolean => seen.isInDoubt && judge(seen) === "shows";
    const warm = await this.#see(app, request, false, signal, isUnsure);
    const seen = hasStarted(warm) && isUnsure(warm) ? await this.#see(app, request, true, signal) : warm;
    signal.throwIfAborted();
    return hasStarted(seen) ? judge(seen) : "gone";
  }

  get warmRuns(): Readonly<Servers["warmRuns"]> {
    return this.#servers.warmRuns;
  }

  close(): Promise<void> {
    return this.#servers.close();
  }

  #see(
    app: App,
    request: VisitRequest,
    isCold: boolean,
    signal: AbortSignal,
    isSpent = (_: Seen): boolean => false,
  ): Promise<Seen | NoStart> {
    const setUp = digest(hashOf(app.sources.filter(this.stage.isSetUp)), ...(app.hides ?? []));
    const start: Starter = (program, limits) => this.run(app, program, limits);
    const load = { start, files: this.#filesOf(app), setUp };
    return this.#servers.lend(load, isCold, signal, async ({ server, files }) => {
      const sighting = await this.sight(server, app, request, signal);
      const { served = [], failures } = sighting.report;
      files?.learn(served.filter(({ key }) => key.startsWith("GET ")));
      const result = { ...sighting, isInDoubt: files?.isInDoubt ?? true };
      // A page that does not answer may be waiting for a server that is caught in a loop.
      const isStuck = served.length === 0 && failures.some(({ kind }) => kind === "hang");
      return { result, isSpent: isStuck || isSpent(result) };
    });
  }
}
