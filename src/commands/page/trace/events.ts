// The files of a Playwright trace, and the calls that they log.
import { stripVTControlCharacters } from "node:util";
import type { Use } from "../../../executors/browser/playwright/steps.js";
import type { Attachments } from "../capture/har-entry.js";

export type Files = Readonly<Record<string, Uint8Array>>;

/** A value as Playwright's protocol writes it. */
export interface Serialized {
  readonly n?: number;
  readonly b?: boolean;
  readonly s?: string;
  readonly v?: string;
  readonly a?: readonly Serialized[];
  readonly o?: readonly { readonly k: string; readonly v: Serialized }[];
}

interface Event {
  readonly type: string;
  readonly callId?: string;
  readonly pageId?: string;
  readonly class?: string;
  readonly method?: string;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly startTime?: number;
  readonly endTime?: number;
  readonly message?: string;
  readonly error?: { readonly message?: string };
  readonly result?: { readonly received?: Serialized; readonly log?: readonly string[] };
  readonly snapshot?: { readonly callId?: string; readonly pageId?: string };
  readonly title?: string;
  readonly browserName?: string;
  readonly options?: Context["options"];
}

export interface LoggedCall {
  /** As in `Frame.click`. */
  readonly name: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly tab: string | undefined;
  readonly milliseconds: number;
  /** Why it failed. A call that the test's end cut short has failed too. */
  readonly error: string | undefined;
  readonly received: Serialized | undefined;
  readonly log: readonly string[];
}

/** What one browser context did. */
export interface Context {
  /** Its files' names, less their ending. */
  readonly stem: string;
  readonly title: string;
  readonly browserName: string;
  readonly options: Use & {
    readonly baseURL?: string;
    readonly storageState?: {
      readonly origins?: readonly { origin: string; localStorage?: readonly { name: string; value: string }[] }[];
    };
  };
  readonly calls: readonly LoggedCall[];
}

/** The runner's own log, which has no call to the browser. */
const RUNNER = "test.trace";

export const linesIn = <Line>(file: Uint8Array | undefined): Line[] =>
  (
    Buffer.from(file ?? [])
      .toString()
      .match(/[^\n]+/g) ?? []
  ).map((line) => JSON.parse(line));

export const attachedIn =
  (files: Files): Attachments =>
  (name) =>
    Object.hasOwn(files, name) ? Buffer.from(files[name] ?? []) : undefined;

export function plainValue(value: Serialized): unknown {
  if (value.a) return value.a.map(plainValue);
  if (value.o) return Object.fromEntries(value.o.map(({ k, v }) => [k, plainValue(v)]));
  if (value.v === "null" || value.v === "undefined") return value.v === "null" ? null : undefined;
  const plain = value.n ?? value.b ?? value.s;
  if (plain === undefined) throw new Error("it is given a handle, or another value that JSON cannot hold");
  return plain;
}

function callsIn(events: readonly Event[]): LoggedCall[] {
  const byCall = new Map<string | undefined, Event[]>();
  for (const event of events) {
    const id = event.callId ?? event.snapshot?.callId;
    byCall
      .set(id, byCall.get(id) ?? [])
      .get(id)
      ?.push(event);
  }
  return events
    .filter(({ type }) => type === "before")
    .map(({ callId, class: owner, method, params = {}, pageId, startTime = 0 }) => {
      const own = byCall.get(callId) ?? [];
      const after = own.find(({ type }) => type === "after");
      return {
        name: `${owner}.${method}`,
        params,
        tab: pageId ?? own.find(({ snapshot }) => snapshot)?.snapshot?.pageId,
        milliseconds: (after?.endTime ?? startTime) - startTime,
        error: after ? after.error && (after.error.message ?? "") : "the test ended first",
        received: after?.result?.received,
        log: after?.result?.log ?? own.flatMap(({ type, message = "" }) => (type === "log" ? message : [])),
      };
    });
}

export const contextsIn = (files: Files): Context[] =>
  Object.keys(files)
    .filter((name) => name.endsWith(".trace") && name !== RUNNER)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((name) => {
      const events = linesIn<Event>(files[name]);
      const {
        title = "",
        browserName = "",
        options = {},
      } = events.find(({ type }) => type === "context-options") ?? {};
      return { stem: name.replace(/\.trace$/, ""), title, browserName, options, calls: callsIn(events) };
    });

/** The errors that the test failed with. Nothing is known of them in a trace that no runner has made. */
export const errorsIn = (files: Files): string[] | undefined =>
  files[RUNNER] &&
  linesIn<Event>(files[RUNNER]).flatMap(({ type, message = "" }) =>
    type === "error" ? stripVTControlCharacters(message) : [],
  );
