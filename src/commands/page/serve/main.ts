// `coppice page URL --serve COMMAND`: the reduction of a project, with a browser as its test.
import { dirname } from "node:path";
import { globSync } from "tinyglobby";
import { reduce } from "../../../engine/reduce.js";
import { isDistinctive } from "../../../executors/browser/passwords.js";
import { isLoopback } from "../../../executors/browser/upstream.js";
import type { TestSpec } from "../../../executors/process/test-spec.js";
import { MANIFEST, PACKAGES } from "../../../inputs/packages.js";
import { realPath } from "../../../inputs/paths.js";
import { UserError } from "../../../report/errors.js";
import { listing } from "../../../report/listing.js";
import { withSlice } from "../../../report/slice.js";
import type { Summary } from "../../../report/summary.js";
import { TRACE } from "../../../search/auto/tracing.js";
import { runSession } from "../../../session/run.js";
import type { Session } from "../../../session/session.js";
import { explain } from "../../../slice/explain.js";
import { digest } from "../../../text/digest.js";
import { byteSize } from "../../../text/source.js";
import { prepare } from "../../reduce/job.js";
import { identityOf, type PageCall } from "../call.js";
import { addressOf, type LivePage } from "../capture/live.js";
import { Passwords } from "../passwords.js";
import { noticeOf } from "../slice.js";
import { openVisits } from "../visits.js";
import { type App, cachesIn, hashOfApp, sceneOf } from "./app.js";
import { loadCuts } from "./cuts.js";
import { learnApp } from "./oracle.js";
import { companionsOf, howToSee, numbered, stepsOf } from "./result.js";
import { type AppCall, setStage } from "./stage.js";
import { AppTest } from "./test.js";

async function reduceServed(session: Session, call: AppCall): Promise<Summary> {
  const { engine } = session;
  const {
    input: { recording },
    options,
    request,
    setups,
  } = call;
  const passwords = new Passwords(recording);
  const { visit, names } = openVisits(session, setups, options, passwords);
  const setting = await setStage(session, call, visit);
  const { stage, framing, kind } = setting;
  const [{ capture }, { sources }, { result }] = [stage.api, stage.inputs, framing];
  const apps = new AppTest(stage);
  session.cleanups.push(() => apps.close());

  const given: App = { sources, argv: [], recording };
  const { test, oracle, trace, serve, showsThrough } = await learnApp(session, apps, setting, given, call);
  if (recording) passwords.assign(await engine.once("password steps", async () => passwords.steps));
  const browsers = await engine.once("browsers", async () => [...names]);
  const failure = session.findings.failure ?? "";
  const spec = { test, request, title: failure, browsers: setups.map(({ family }) => family) };
  engine.say(noticeOf(kind));
  const { search, layOut, slicer } = await loadCuts(call.job, setting, test);
  const best = await reduce<App>(session, {
    original: { ...given, recording: passwords.hide(sceneOf(given, capture)).recording },
    search,
    oracle,
    informants: {
      ...framing.informants((app, ...rest) => serve(app as App, ...rest), Number.POSITIVE_INFINITY),
      [TRACE]: trace,
    },
    prefetchesAfter: async () => {},
    files: (app) => [
      ...result.files(app, failure, howToSee(app, capture, browsers)),
      ...companionsOf(app, capture, spec),
    ],
    hash: hashOfApp,
    layOut,
    size: (app) => byteSize(app.sources),
    preview: (app) => listing(app.sources, true),
  });
  if (session.results.isCatchingUp) return {};

  const explanation =
    slicer &&
    (await explain(
      slicer,
      { originals: sources, result: best.sources },
      {
        // The value on which a library fails is not seen, since it has no probes.
        trace: async (probed) =>
          "raiser" in kind && kind.raiser === "user"
            ? engine.runIfAllowed((signal) => trace.answer({ ...best, sources: probed }, signal), TRACE)
            : undefined,
        judge: (switched) => engine.runIfAllowed((signal) => oracle({ ...best, sources: switched }, signal)),
      },
    ));
  await apps.close();
  const concluded = await result.conclude(
    best,
    { failure, showsThrough: (run, _, signal) => showsThrough(run, best, signal) },
    slicer !== undefined,
  );
  const steps = stepsOf(best, capture);
  const summary = {
    ...concluded,
    blame: undefined,
    print: numbered(steps),
    subject: "a web app",
    tools: browsers,
    secrets: passwords.values.filter(isDistinctive),
    result: [...(concluded.result ?? []), { path: "steps", text: numbered(steps) }],
    json: { ...concluded.json, browser: setups[0].path, differsFrom: setups[1]?.path, steps, warm: apps.warmRuns },
  };
  return explanation ? withSlice(summary, explanation) : summary;
}

export async function reduceApp(line: string, pageCall: PageCall): Promise<void> {
  const { input, options } = pageCall;
  const live = input.live as LivePage;
  const address = addressOf(live);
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
  const manifests = globSync(`**/${MANIFEST}`, { ignore: [`**/${PACKAGES}`], absolute: true });
  const caches = cachesIn([...new Set([process.cwd(), ...manifests.map((path) => dirname(path))])]);
  const leftOut = [...caches, ...input.layout.paths.map(realPath)];
  const { job, setup } = await prepare(["."], call, { ...options, leftOut });
  await runSession({ ...setup, call: undefined }, (session) => reduceServed(session, { ...pageCall, job, line, live }));
}
