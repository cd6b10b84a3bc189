// Learns how an app fails, and gives what judges, traces and proves its candidates.
import type { Informant } from "../../../engine/task.js";
import type { Scene } from "../../../executors/browser/scene.js";
import type { Program, Runner } from "../../../executors/process/test-spec.js";
import type { Starter } from "../../../executors/server/dev-server.js";
import type { Lab } from "../../../oracles/lab.js";
import { learnPage } from "../../../oracles/page.js";
import type { PageTest } from "../../../oracles/page-test.js";
import { FIRST_RUN_SECONDS, requirementsHold } from "../../../oracles/subject.js";
import { UserError } from "../../../report/errors.js";
import { TRACE } from "../../../search/auto/tracing.js";
import type { Oracle } from "../../../search/search.js";
import type { Candidate } from "../../reduce/candidate.js";
import type { PageCall } from "../call.js";
import { informantsOf } from "../informants.js";
import { type App, sceneOf } from "./app.js";
import { judgeOf, type Sighting } from "./judge.js";
import { hasStarted, NotServed, serveOnce, type Used } from "./serving.js";
import type { Setting } from "./stage.js";
import type { AppTest } from "./test.js";

export interface AppOracle {
  readonly test: PageTest;
  readonly oracle: Oracle<App>;
  readonly trace: Informant<App>;
  /** Makes one visit of a server that starts for it, and gives that server's run. */
  readonly serve: Runner<App>;
  /** Whether the bug shows on a cold server that is started in another way. */
  readonly showsThrough: (run: Runner<Candidate>, app: App, signal: AbortSignal) => Promise<boolean>;
}

export async function learnApp(
  lab: Lab,
  apps: AppTest,
  { stage, first }: Setting,
  given: App,
  { options, request, setups }: PageCall,
): Promise<AppOracle> {
  const { engine } = lab;
  const sceneIn = (app: App): Scene => sceneOf(app, stage.api.capture);
  const isAllowed = (app: App, signal: AbortSignal): Promise<boolean> =>
    requirementsHold(apps.run, app, stage.call.requirements, { seconds: engine.timeout ?? FIRST_RUN_SECONDS, signal });
  if (!(await isAllowed(given, engine.signal))) throw new UserError("the original does not pass --require");
  const [scene, visit] = [sceneIn(given), apps.visitsOf(given)];
  const test = setups[1]
    ? await (await import("../../../oracles/difference.js")).learnDifference(lab, visit, scene, request)
    : await learnPage(lab, visit, { scene, live: first.load.failures }, request);
  const judge = judgeOf(test, first, request, options.guard !== false);

  const coldly = (
    run: Runner<Candidate>,
    app: App,
    signal: AbortSignal,
    program?: Program,
  ): Promise<Used<Sighting>> => {
    const start: Starter = (...words) => run(app, ...words);
    const patient = { ...test.patient(sceneIn(app)), isCold: true };
    return serveOnce([stage.service, start, program], signal, (server) => apps.sight(server, app, patient, signal));
  };
  return {
    test,
    async oracle(app, signal) {
      const quick = test.quick(sceneIn(app));
      // With readings a visit goes on past the failure, and so shows what else is wrong.
      const outcome = await apps.outcomeOf(
        app,
        { ...quick, options: { readings: [], ...quick.options } },
        judge,
        signal,
      );
      return outcome === "shows" && !(await isAllowed(app, signal)) ? "unknown" : outcome;
    },
    trace: {
      usesTest: true,
      answer: (app, signal) =>
        (informantsOf(apps.visitsOf(app), test)[TRACE] as Informant<Scene>)
          .answer(sceneIn(app), signal)
          .catch((error) => {
            // Probes may keep a server from starting.
            if (error instanceof NotServed) return "";
            throw error;
          }),
    },
    // A requirement is run as it is, to see what it reads.
    serve: async (app, program, limits) =>
      program.kind === "shell" && program.line !== stage.service.line
        ? apps.run(app, program, { ...limits, seconds: FIRST_RUN_SECONDS })
        : (await coldly(apps.run, app, limits.signal, program)).run,
    async showsThrough(run, app, signal) {
      const { result } = await coldly(run, app, signal);
      return hasStarted(result) && judge(result) === "shows";
    },
  };
}
