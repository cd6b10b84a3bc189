// From a project and its server's command to all that a test of it needs.

import type { Visit } from "../../../executors/browser/scene.js";
import { fileRunner, NO_INPUTS } from "../../../executors/process/file-runner.js";
import type { Starter } from "../../../executors/server/dev-server.js";
import { choose, isRunaway } from "../../../failures/page.js";
import { firstVisitOptions } from "../../../oracles/page-test.js";
import { count } from "../../../report/text.js";
import type { Session } from "../../../session/session.js";
import type { Job } from "../../reduce/job.js";
import type { ProjectFraming } from "../../reduce/project/framing.js";
import { projectFraming, watchedFor } from "../../reduce/project/whole.js";
import type { PageCall } from "../call.js";
import { addressOf, type LivePage, loginOf } from "../capture/live.js";
import { type Kind, reasonForSmallest } from "../slice.js";
import { apiOf } from "./api.js";
import { setUpTest } from "./app.js";
import { type FirstLoad, loadFirst, OWN_CODE } from "./first-load.js";
import { serviceAt } from "./serving.js";
import type { Stage } from "./test.js";

export interface AppCall extends PageCall {
  readonly job: Job;
  readonly line: string;
  readonly live: LivePage;
}

export interface Setting {
  readonly stage: Stage;
  readonly first: FirstLoad;
  readonly framing: ProjectFraming;
  readonly kind: Kind;
}

function kindOf({ load, throwers }: FirstLoad, { options, request, setups }: PageCall): Kind {
  const kept = setups[1] ? undefined : choose(load.failures, request);
  const reason = reasonForSmallest(options, { kept });
  if (reason || !kept) return { reason: reason ?? "" };
  if (throwers[load.failures.indexOf(kept)] === OWN_CODE) return { raiser: "user" };
  // Almost any cut of a condition makes a loop anew, so the smallest app would have another cause.
  return isRunaway(kept) ? { raiser: "library" } : { reason: "a library raises this failure" };
}

export async function setStage(session: Session, appCall: AppCall, visit: Visit): Promise<Setting> {
  const { engine } = session;
  const { job, line, live, input, request } = appCall;
  const {
    call,
    options: { leftOut = [] },
  } = job;
  const { service, site } = serviceAt(session.site, line, addressOf(live));

  const first = await engine.once("first load", () => {
    engine.say(`Starting a server for ${service.address}. If you have one running, it is left alone.`);
    const { roots, leavings } = job.inputs.layout;
    const asItIs = fileRunner(site, { ...NO_INPUTS, roots, leavings }, call);
    const start: Starter = (program, limits) => asItIs([], { ...program, hides: leftOut }, limits);
    const options = { ...firstVisitOptions(engine, input, request), prints: request.kind === "print" };
    return loadFirst(engine, { service, call, start, visit, watched: watchedFor(job) }, live, options);
  });
  const api = apiOf(first.load, first.own, first.origins);
  const { length: recorded } = api.capture.exchanges;
  if (recorded > 0) engine.say(`Recorded ${count(recorded, "response")} of other servers, which are not asked again.`);

  const kind = kindOf(first, appCall);
  const framing = await projectFraming(
    { ...session, site },
    { ...job, inputs: { ...job.inputs, sources: [...job.inputs.sources, ...api.files] } },
    first.reads && { ...first.reads, isRaised: "raiser" in kind },
    api.files.map(({ path }) => path),
  );
  const stage: Stage = {
    site,
    service,
    call,
    api,
    visit,
    inputs: framing.inputs,
    headers: loginOf(live).headers,
    tolerated: first.refused,
    hides: (candidate) => [...leftOut, ...framing.result.hides(candidate)],
    isSetUp: setUpTest(framing.inputs, first.reads?.executed ?? []),
  };
  return { stage, first, framing, kind };
}
