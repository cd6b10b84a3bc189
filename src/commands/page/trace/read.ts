// A Playwright trace as a recording, with the responses that its page got.
import type { Step, UserFlow } from "@puppeteer/replay";
import { sentOf } from "../../../executors/browser/exchanges.js";
import { expectMessage, receivedIn } from "../../../executors/browser/playwright/received.js";
import { isOfList, testStep, type Use } from "../../../executors/browser/playwright/steps.js";
import { openingOf } from "../../../executors/browser/recording.js";
import { reasonOf } from "../../../report/errors.js";
import { indent } from "../../../report/text.js";
import { type Archive, archiveOf } from "../capture/har.js";
import type { Entry } from "../capture/har-entry.js";
import { expectationOf, stepsFor } from "./calls.js";
import {
  attachedIn,
  type Context,
  contextsIn,
  errorsIn,
  type Files,
  type LoggedCall,
  linesIn,
  plainValue,
} from "./events.js";

/** What a trace tells beyond its steps and its responses. */
export interface Traced {
  /** The failed `expect` with what it received, where the trace says that. */
  readonly failure: string | undefined;
  /** The test had mocks, or a state from elsewhere, so its steps alone would not do the same on the real app. */
  readonly isStaged: boolean;
}

export interface Trace extends Archive, Traced {
  readonly recording: UserFlow;
  /** The addresses of the scripts that the trace has no body of. */
  readonly scripts: readonly string[];
  readonly storage: readonly (readonly [string, string])[];
}

interface Stored {
  readonly _sha1?: string;
  readonly _file?: string;
}

type Resource = Entry & {
  readonly _monotonicTime?: number;
  readonly _apiRequest?: boolean;
  readonly request: { readonly postData?: Stored };
  readonly response: { readonly content?: Stored };
};

/** What Playwright's browser has unless the test says otherwise. */
const USUAL = { locale: "en-US", colorScheme: "light" };
const STAGING = /^(?:Route\.(?:fulfill|abort)|APIRequestContext\.|.*\.(?:addCookies|setExtraHTTPHeaders))/;
/** The longest that a recording may give a step. */
const LONGEST_STEP_MS = 30_000;

const isExpect = ({ name }: LoggedCall): boolean => name === "Frame.expect";

/** The last `expect` that failed and was not tried again until it passed. */
function failedIn({ calls }: Context): LoggedCall | undefined {
  const keyOf = (call: LoggedCall): string => JSON.stringify({ ...call.params, timeout: 0 });
  const expects = calls.filter(isExpect);
  return expects.findLast(
    (call, at) => call.error !== undefined && !expects.slice(at + 1).some((later) => keyOf(later) === keyOf(call)),
  );
}

function failureOf(call: LoggedCall, errors: readonly string[]): string | undefined {
  const expectation = expectationOf(call);
  const isList = isOfList(expectation.expression);
  if (isList ? !call.received : expectation.expression === "to.match.aria") return undefined;
  const received = isList && call.received ? { value: plainValue(call.received) } : undefined;
  const judgement = { received, log: call.log, errorMessage: `${call.error} ${errors.at(-1)}` };
  return expectMessage(expectation, receivedIn(expectation, judgement));
}

function useOf({ options }: Context): Use {
  const { viewport, isMobile, hasTouch, userAgent, locale, timezoneId, colorScheme } = options;
  return {
    viewport: viewport ?? undefined,
    isMobile: isMobile || undefined,
    hasTouch: hasTouch || undefined,
    userAgent,
    locale: locale === USUAL.locale ? undefined : locale,
    timezoneId,
    colorScheme: colorScheme === USUAL.colorScheme ? undefined : colorScheme,
  };
}

/** A call that failed and was caught has done nothing. */
function stepsOf({ calls, options }: Context, failed: LoggedCall | undefined): Step[] {
  const done = calls.slice(0, failed && calls.indexOf(failed)).filter(({ error }) => error === undefined);
  const tab = done.find(({ name }) => name === "Frame.goto")?.tab;
  const isElsewhere = (call: LoggedCall): boolean => Boolean(tab && call.tab && call.tab !== tab);
  if (failed && isElsewhere(failed))
    throw new Error("its failed expect is in a second tab, and Coppice plays only one");
  return done.flatMap((call, at) => {
    try {
      const steps = stepsFor(call, done.slice(0, at), options.baseURL);
      if (steps.length > 0 && isElsewhere(call)) throw new Error("it is in a second tab, and Coppice plays only one");
      return steps;
    } catch (error) {
      const what = `${call.name.replace(/^Frame/, "page")}${call.params.selector ? ` on ${call.params.selector}` : ""}`;
      throw new Error(`the test's call of ${what} cannot be played: ${reasonOf(error)}. Trace the test without it.`);
    }
  });
}

/** The page's requests as a HAR has them, in the order that they were made. */
function entriesOf(files: Files, { stem }: Context): Entry[] {
  const nameOf = (stored: Stored | undefined): string | undefined =>
    stored?._file ?? (stored?._sha1 && `resources/${stored._sha1}`);
  return linesIn<{ snapshot: Resource }>(files[`${stem.replace(/-chunk\d+$/, "")}.network`])
    .map(({ snapshot }) => snapshot)
    .filter(({ _apiRequest }) => !_apiRequest)
    .sort((a, b) => (a._monotonicTime ?? 0) - (b._monotonicTime ?? 0))
    .map(({ request, response, ...rest }) => ({
      ...rest,
      request: { ...request, _sent: sentOf(files[nameOf(request.postData) ?? ""] ?? Buffer.of()) },
      response: { ...response, content: { ...response.content, _file: nameOf(response.content) } },
    }));
}

const lacksScript = ({ response: { status, content } }: Entry): boolean =>
  (status === 200 || status === 304) && /(?:java|ecma)script/.test(content?.mimeType ?? "") && !content?._file;

function noticesOf({ browserName }: Context, failed: boolean, errors: readonly string[] | undefined): string[] {
  const error = errors?.[0] && `Its test failed with:\n${indent(errors[0].split("\n")[0] ?? "")}\n`;
  return [
    ...(browserName === "chromium" ? [] : [`Warning: the trace is of ${browserName}, and is played in Chromium.`]),
    ...(failed
      ? []
      : [
          `The trace has no failed expect of a locator or of the page. ${error ?? ""}So the page's own failure is sought.`,
        ]),
  ];
}

export function traceOf(files: Files): Trace {
  const [contexts, errors] = [contextsIn(files), errorsIn(files)];
  const opening = contexts.filter(({ calls }) => calls.some(({ name }) => name === "Frame.goto"));
  const context = opening.findLast(failedIn) ?? opening.at(-1);
  if (!context) throw new Error("its test opens no page with page.goto while it is traced");
  const failed = errors?.length === 0 ? undefined : failedIn(context);
  const slowest = Math.max(...context.calls.map(({ error, milliseconds }) => (error === undefined ? milliseconds : 0)));
  const recording = {
    title: context.title.replace(/^.*? › /, "") || "bug",
    timeout: Math.min(LONGEST_STEP_MS, Math.ceil(1 + 2 * slowest)),
    steps: [
      testStep("playwright use", useOf(context)),
      ...stepsOf(context, failed),
      ...(failed ? [testStep("playwright failed expect", expectationOf(failed))] : []),
    ],
  };
  const address = openingOf(recording)?.url ?? "";
  if (!/^https?:/.test(address)) throw new Error("its test opens no http: or https: address");
  const entries = entriesOf(files, context);
  if (entries.length === 0) throw new Error("it holds no responses. Record it with snapshots turned on.");
  const archive = archiveOf({ creator: { name: "Playwright" }, entries }, address, attachedIn(files));
  const { storageState } = context.options;
  const stored = storageState?.origins?.find(({ origin }) => origin === new URL(address).origin)?.localStorage ?? [];
  const firstHeaders = archive.responses[0]?.requestHeaders ?? [];
  return {
    ...archive,
    address: archive.address.replace(/#.*/s, "") + new URL(address).hash,
    recording,
    scripts: [...new Set(entries.filter(lacksScript).map(({ request }) => request.url))],
    storage: stored.map(({ name, value }) => [name, value]),
    failure: failed && failureOf(failed, errors ?? []),
    isStaged:
      stored.length > 0 ||
      firstHeaders.some(([name]) => name === "cookie" || name === "authorization") ||
      contexts.some(({ calls }) => calls.some(({ name }) => STAGING.test(name))),
    notices: noticesOf(context, failed !== undefined, errors),
  };
}
