// What Playwright packs into a zip file: a trace, or a HAR with its bodies.
import type { UserFlow } from "@puppeteer/replay";
import { unzipSync } from "fflate";
import { isFailedExpect } from "../../../executors/browser/playwright/steps.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import { type Archive, readHar } from "../capture/har.js";
import type { PageOptions } from "../options.js";
import { attachedIn, type Files } from "./events.js";
import { type Trace, traceOf } from "./read.js";
import { scriptsOf } from "./scripts.js";

/** A film of the test can be most of a trace, and is of no use here. */
const FRAME_OF_FILM = /^(?:resources\/page@.*\.jpeg|screencast\/.*)$/;

function unpacked(bytes: Buffer, name: string): Files {
  try {
    return unzipSync(bytes, { filter: (file) => !FRAME_OF_FILM.test(file.name) });
  } catch (error) {
    throw new UserError(`cannot read ${name}: it is no whole zip file (${reasonOf(error)})`);
  }
}

function readTrace(files: Files, name: string): Trace {
  try {
    const names = Object.keys(files);
    if (names.some((file) => file.endsWith(".trace"))) return traceOf(files);
    const inner = names.find((file) => file.endsWith(".zip"));
    throw new Error(`it is no Playwright trace.${inner ? ` Unpack it, and name a trace in it, such as ${inner}` : ""}`);
  } catch (error) {
    throw new UserError(`cannot read ${name}: ${reasonOf(error)}`);
  }
}

/** Where the user says what the failure is, it is not the test's. */
function withOwnFailure(recording: UserFlow, { failure, condition, match, differsFrom }: PageOptions): UserFlow {
  if ((failure ?? condition ?? match ?? differsFrom) === undefined) return recording;
  return { ...recording, steps: recording.steps.filter((step) => !isFailedExpect(step)) };
}

/** `opened` is the address that the recording of `--actions` opens. */
export async function readZip(
  bytes: Buffer,
  name: string,
  opened: string | undefined,
  options: PageOptions,
): Promise<Archive | Trace> {
  const files = unpacked(bytes, name);
  const har = Object.keys(files).find((file) => /^[^/]*\.har$/.test(file));
  if (har) return readHar(Buffer.from(files[har] ?? []).toString(), name, opened, attachedIn(files));
  if (opened !== undefined) throw new UserError("--actions is not for a trace, which has steps of its own");
  const trace = readTrace(files, name);
  const responses = [...trace.responses, ...(await scriptsOf(trace, options))];
  return { ...trace, responses, recording: withOwnFailure(trace.recording, options) };
}
