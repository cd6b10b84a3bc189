// `coppice page URL --serve COMMAND`: the reduction of a project, with a browser as its test.
import { dirname } from "node:path";
import { globSync } from "tinyglobby";
import { reduce } from "../../../engine/reduce.js";
import type { Informant } from "../../../engine/task.js";
import { isDistinctive } from "../../../executors/browser/passwords.js";
import { isLoopback } from "../../../executors/browser/upstream.js";
import { fileRunner, NO_INPUTS } from "../../../executors/process/file-runner.js";
import type { Runner, TestSpec } from "../../../executors/process/test-spec.js";
import { choose, failureInWords } from "../../../failures/page.js";
import { MANIFEST } from "../../../inputs/packages.js";
import { realPath } from "../../../inputs/paths.js";
import { learnPage } from "../../../oracles/page.js";
import { firstVisitOptions } from "../../../oracles/page-test.js";
import { FIRST_RUN_SECONDS, requirementsHold } from "../../../oracles/process.js";
import { UserError } from "../../../report/errors.js";
import { listing } from "../../../report/listing.js";
import { SLICE_NOTICE, smallestNotice, withSlice } from "../../../report/slice.js";
import type { Summary } from "../../../report/summary.js";
import { count } from "../../../report/text.js";
import { TRACE } from "../../../search/auto/tracing.js";
import { inTurn, mapSearch } from "../../../search/compose.js";
import type { Oracle, Strategy } from "../../../search/search.js";
import { loadLayout, loadStrategy } from "../../../search/strategies.js";
import { runSession } from "../../../session/run.js";
import type { Session } from "../../../session/session.js";
import { explain } from "../../../slice/explain.js";
import { digest } from "../../../text/digest.js";
import { byteSize } from "../../../text/source.js";
import type { Candidate } from "../../reduce/candidate.js";
import { type Job, ownPathsOf, planOf, prepare } from "../../reduce/job.js";
import { projectPlan } from "../../reduce/project/plan.js";
import { projectFraming, watchedFor } from "../../reduce/project/whole.js";
import { identityOf, type PageCall } from "../call.js";
import { addressOf, type LivePage, loginOf } from "../capture/live.js";
import { cutActions } from "../cut-actions.js";
import { informantsOf } from "../informants.js";
import { Passwords } from "../passwords.js";
import { reasonForSmallest } from "../slice.js";
import { openVisits } from "../visits.js";
import { apiOf, makeStatic } from "./api.js";
import { type App, cachesIn, hashOfApp, onScene, onSources, sceneOf, setUpTest } from "./app.js";
import { loadSlicing } from "./cuts.js";
import { loadFirst, OWN_CODE } from "./first-load.js";
import { judgeOf } from "./judge.js";
import { companionsOf, howToSee, numbered, stepsOf } from "./result.js";
import { hasStarted, serveOnce, serviceAt } from "./serving.js";
import { AppTest } from "./test.js";

async function reduceServed(session: Session, job: Job, line: string, pageCall: PageCall): Promise<Summary> {
  const { engine } = session;
  const { input, options, request, setups } = pageCall;
  const [live, { call }] = [input.live as LivePage, job];
  const { service, site } = serviceAt(session.site, line, addressOf(live));
  const passwords = new Passwords(input.recording);
  const { visit, names } = openVisits(session, setups, options, passwords);
  const { roots, leavings } = job.inputs.layout;
  const caches = job.options.leftOut ?? [];

  const firstOptions = { ...firstVisitOptions(engine, input, request), prints: false };
  const asItIs = fileRunner(site, { ...NO_INPUTS, roots, leavings }, call);
  const first = await engine.once("first load", () => {
    engine.say(`Starting a server of Coppice's own for ${service.address}. One that you have running is not used.`);
    const start: Parameters<typeof loadFirst>[1]["start"] = (program, limits) =>
      asItIs([], { ...program, hides: caches }, limits);
    return loadFirst(engine, { service, call, start, visit, watched: watchedFor(job) }, live, firstOptions);
  });
  const api = apiOf(first.load, first.own, first.origins);
  const { capture } = api;
  if (capture.exchanges.length > 0)
    engine.say(`Recorded ${count(capture.exchanges.length, "response")} of other servers, which are not asked again.`);

  const chosen = setups[1] ? undefined : choose(first.load.failures, request);
  const isRaised = chosen !== undefined && first.throwers[first.load.failures.indexOf(chosen)] === OWN_CODE;
  const reason =
    reasonForSmallest(options, { kept: chosen }) ??
    (isRaised ? undefined : "your own code does not raise this failure");
  const responsePaths = api.files.map(({ path }) => path);
  const withResponses = { ...job.inputs, sources: [...job.inputs.sources, ...api.files] };
  const framing = await projectFraming(
    { ...session, site },
    { ...job, inputs: withResponses },
    first.reads && { ...first.reads, isRaised: !reason },
    responsePaths,
  );
  const { inputs, result } = framing;
  const isSetUp = setUpTest(inputs, first.reads?.executed ?? []);
  const hides = (candidate: Candidate): string[] => [...caches, ...result.hides(candidate)];
  const headers = loginOf(live).headers;
  const apps = new AppTest({
    site,
    service,
    call,
    inputs,
    api,
    visit,
    headers,
    tolerated: first.refused,
    hides,
    isSetUp,
  });
  session.cleanups.push(() => apps.close());

  const given: App = { sources: inputs.sources, argv: [], recording: input.recording };
  const isAllowed = (app: App, signal: AbortSignal): Promise<boolean> =>
    requirementsHold(apps.run, app, call.requirements, { seconds: engine.timeout ?? FIRST_RUN_SECONDS, signal });
  if (!(await isAllowed(given, engine.signal))) throw new UserError("the original does not pass --require");
  const scene = sceneOf(given, capture);
  const test = setups[1]
    ? await (await import("../../../oracles/difference.js")).learnDifference(
        session,
        apps.visitsOf(given),
        scene,
        request,
      )
    : await learnPage(session, apps.visitsOf(given), { scene, live: first.load.failures }, request);
  if (input.recording) passwords.assign(await engine.once("password steps", async () => passwords.steps));
  const original = { ...given, recording: passwords.hide(scene).recording };
  const [failure, isGuarded] = [session.findings.failure ?? "", options.guard !== false];
  const judge = judgeOf(test, first, request, isGuarded);
  const oracle: Oracle<App> = async (app, signal) => {
    const outcome = await apps.outcomeOf(app, test.quick(sceneOf(app, capture)), judge, signal);
    return outcome === "shows" && !(await isAllowed(app, signal)) ? "unknown" : outcome;
  };
  const trace: Informant<App> = {
    usesTest: true,
    answer: (app, signal) =>
      (informantsOf(apps.visitsOf(app), test)[TRACE] as Informant<typeof scene>)
        .answer(sceneOf(app, capture), signal)
        .catch((error) => {
          // Probes may keep the server from starting.
          if (error instanceof UserError && !signal.aborted) return "";
          throw error;
        }),
  };
  /** Starts a server for one visit, and tells whether that shows the bug. */
  const coldly = async (run: Runner<Candidate>, app: App, signal: AbortSignal, program?: TestSpec["program"]) => {
    const start: Parameters<typeof serveOnce>[0][1] = (...words) => run(app, ...words);
    return serveOnce([service, start, program], signal, (server) =>
      apps.sight(server, app, test.patient(sceneOf(app, capture)), signal),
    );
  };

  engine.say(reason ? smallestNotice(reason) : SLICE_NOTICE);
  const named = projectPlan(call, inputs, ownPathsOf(job.options));
  const plan = { ...planOf(job.options), ...named, ...framing.plan, isGuarded };
  const slicing =
    reason || !test.kept
      ? undefined
      : await loadSlicing(inputs, plan, { message: test.kept.message, inWords: failureInWords(test.kept) }, isSetUp);
  const cutText = slicing?.strategy ?? (await loadStrategy(inputs.sources, plan, inputs.registry));
  const layOut = slicing ? undefined : await loadLayout(inputs.sources, plan, inputs.registry);
  const cutSteps = onScene(capture, cutActions);
  const cutProject: Strategy<App> = (app) =>
    mapSearch(framing.around(onSources(cutText), slicing !== undefined)(app), (next) => ({ ...app, ...next }));
  const spec = { test, request, title: failure, browsers: setups.map(({ family }) => family) };
  const browsers = await engine.once("browsers", async () => [...names]);
  const best = await reduce<App>(session, {
    original,
    search: inTurn(cutSteps, cutProject, (app) => makeStatic(app, capture)),
    oracle,
    informants: {
      ...framing.informants(
        (app, program, { signal }) => coldly(apps.run, app as App, signal, program).then(({ run }) => run),
        Number.POSITIVE_INFINITY,
      ),
      [TRACE]: trace,
    },
    prefetches: true,
    files: (app) => [
      ...result.files(app, failure, howToSee(app, capture, browsers)),
      ...companionsOf(app, capture, spec),
    ],
    hash: hashOfApp,
    layOut: layOut && ((app) => ({ ...app, sources: layOut(app.sources) })),
    size: (app) => byteSize(app.sources),
    preview: (app) => listing(app.sources, true),
  });
  if (session.results.isCatchingUp) return {};

  const explanation =
    slicing &&
    (await explain(
      slicing.slicer,
      { originals: inputs.sources, result: best.sources },
      {
        trace: (sources) => engine.runIfAllowed((signal) => trace.answer({ ...best, sources }, signal), TRACE),
        judge: (sources) => engine.runIfAllowed((signal) => oracle({ ...best, sources }, signal)),
      },
    ));
  await apps.close();
  const showsThrough = async (run: Runner<Candidate>, _: Candidate, signal: AbortSignal): Promise<boolean> => {
    const { result: seen } = await coldly(run, best, signal);
    return hasStarted(seen) && judge(seen) === "shows";
  };
  const concluded = await result.conclude(best, { failure, showsThrough }, slicing !== undefined);
  const steps = stepsOf(best, capture);
  const summary = {
    ...concluded,
    blame: undefined,
    print: numbered(steps),
    subject: "a web app",
    tools: browsers,
    secrets: passwords.values.filter(isDistinctive),
    json: { ...concluded.json, browser: setups[0].path, differsFrom: setups[1]?.path, steps },
  };
  return explanation ? withSlice(summary, explanation) : summary;
}

export async function reduceApp(line: string, pageCall: PageCall): Promise<void> {
  const { input, options } = pageCall;
  const address = addressOf(input.live as LivePage);
  if (!isLoopback(address))
    throw new UserError(`--serve needs the address of a server on this machine, and ${address} is none`);
  const call: TestSpec = {
    program: { kind: "shell", line },
    rival: undefined,
    match: undefined,
    requirements: options.require ?? [],
    maxMemory: undefined,
    identity: digest(line, JSON.stringify(identityOf(pageCall))),
  };
  const manifests = globSync(`**/${MANIFEST}`, { ignore: ["**/node_modules"], absolute: true });
  const caches = cachesIn([...new Set([process.cwd(), ...manifests.map((path) => dirname(path))])]);
  const leftOut = [...caches, ...input.layout.paths.map(realPath)];
  const { job, setup } = await prepare(["."], call, { ...options, leftOut });
  await runSession({ ...setup, call: undefined }, (session) => reduceServed(session, job, line, pageCall));
}
