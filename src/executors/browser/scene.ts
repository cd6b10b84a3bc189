// What a visit takes, and what it gives. All of it is plain data, so that a visit can be made on another machine.
import type { UserFlow } from "@puppeteer/replay";
import type { Stack } from "../../../grammars/page/stacks.js";
import type { Failure, FailureFilter, Sought } from "../../failures/page.js";
import type { Sources } from "../../text/source.js";
import type { Capture, Recorded } from "./exchanges.js";
import type { Patience } from "./replay.js";
import type { Ports } from "./upstream.js";

/** What is loaded: a page with its files, a recording, or both. */
export interface Scene {
  readonly files: Sources;
  /** The path of the page among the files. Without one, the recording opens its own. */
  readonly page: string | undefined;
  readonly recording: UserFlow | undefined;
  /** With one, the files are responses, and are served at the addresses that they came from. */
  readonly capture?: Capture | undefined;
  /** The selector of the element that two browsers disagree on, once that has been given an id. */
  readonly subject?: string | undefined;
}

/** An expression to evaluate on the page at the end of a visit. It may give a promise. */
export interface Reading {
  readonly expression: string;
  /** The value's `frame` is a part of the page, of which a screenshot is then taken. */
  readonly takesScreenshot?: boolean;
}

export interface Answer {
  /** JSON. Nothing, if the expression threw. */
  readonly value?: unknown;
  readonly error?: string;
  /** A PNG, in base64. */
  readonly screenshot?: string;
}

/** What gets a live page past its login. */
export interface Login {
  /** The origin that `headers` are sent to. */
  readonly origin: string;
  readonly headers: Readonly<Record<string, string>>;
  /** A browser's profile folder, of which a copy is used. */
  readonly profile: string | undefined;
}

/** A development server that serves the page. Only the app's API is then recorded or replayed. */
export interface App {
  readonly ports: Ports;
  /** They are added to each request. */
  readonly headers: Readonly<Record<string, string>>;
  /** This is the load whose page and data are recorded. */
  readonly isRecorded?: boolean;
  /** Where the server hands some requests for data on to an API, the others: those that it answers itself. */
  readonly ownData?: readonly string[] | undefined;
  /** The requests for code that the server refuses on the original. If it refuses another, the visit ends at once. */
  readonly tolerated?: readonly string[] | undefined;
}

/** A request that a development server has answered. */
export interface Served {
  readonly url: string;
  /** Its method and its path, by which `App` names it. */
  readonly key: string;
  /** Those that the answer may depend on. */
  readonly headers: Readonly<Record<string, string>>;
  readonly status: number;
  readonly isData: boolean;
  /** It was for code, which is missing or does not compile. */
  readonly isRefused: boolean;
}

/** What to do with a scene, and how long to wait for it. Times are in milliseconds. */
export interface VisitOptions {
  /** A page has hung when a load, a step or a question takes this long. */
  readonly limit: number;
  /** A shorter limit, for a browser that has loaded a page before. Its first load is the slowest by far. */
  readonly warmLimit?: number | undefined;
  /** How long to keep watching after the load, or the last step. */
  readonly wait: number;
  readonly patience: Patience;
  /** Whether to print the page in the end: always, never, or unless it has failed by then. */
  readonly prints: boolean | { readonly unless: FailureFilter };
  readonly condition: string | undefined;
  /** The page is watched no longer once this failure shows. */
  readonly until?: Sought | undefined;
  /** A request for data that there is no response to is left waiting, so that no refusal can make the page fail. */
  readonly holdsRequests?: boolean;
  /** A script that runs before the page's own, in each frame. */
  readonly preload?: string;
  readonly readings?: readonly Reading[];
  /** A capture has these blanked in its addresses. */
  readonly passwords?: readonly string[];
  /** The files are opened by a `file:` address. */
  readonly fromDisk?: boolean;
  /** Requests go to the real servers, and the responses are recorded. */
  readonly live?: Login;
  readonly app?: App;
}

export interface VisitRequest {
  readonly scene: Scene;
  readonly options: VisitOptions;
  /** The browser starts for this visit alone. Only such a visit says which allowed addresses could not be loaded. */
  readonly isCold?: boolean;
  /** The browser of `--differs-from` makes the same visit. */
  readonly withRival?: boolean;
}

/** A request that Coppice had no response to. */
export interface Withheld {
  /** It starts with a slash if it is among the page's own files, and then has a `path` there. */
  readonly address: string;
  readonly path?: string | undefined;
  readonly role: "data" | "script" | "other";
}

/** One of a capture's exchanges, by its place, that has answered a request. */
export interface Answered {
  readonly index: number;
  /** The request had the recorded one's body. */
  readonly isExact: boolean;
}

export interface VisitReport {
  /** The browser's name and version. */
  readonly browser: string;
  readonly failures: readonly Failure[];
  /** The stacks of the first exceptions. */
  readonly thrown: readonly Stack[];
  /** Why the visit could not be played to its end. */
  readonly obstacle: string | undefined;
  /** The longest that a load, a step or a question took, and that a step's element took to appear. */
  readonly slowest: number;
  readonly longestWait: number;
  readonly withheld: readonly Withheld[];
  readonly answered: readonly Answered[];
  /** The addresses elsewhere that the page could not load. */
  readonly unreached: readonly string[];
  /** What the probes of an instrumented page reported. */
  readonly events: string;
  /** One for each reading, as far as the visit got. */
  readonly answers: readonly Answer[];
  /** What the steps have typed into password fields. */
  readonly passwords: readonly string[];
  /** The responses of a live visit. */
  readonly recorded: readonly Recorded[];
  /** Only where there is an `App`. */
  readonly served?: readonly Served[] | undefined;
  readonly dataRequests?: number | undefined;
  readonly rival?: VisitReport | undefined;
}

/** The one way to a browser. */
export type Visit = (request: VisitRequest, signal: AbortSignal) => Promise<VisitReport>;
