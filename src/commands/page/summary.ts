// What is told of a page's result, in the terminal, the JSON and the report.
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { UserFlow } from "@puppeteer/replay";
import { urlPathOf } from "../../../grammars/page/links.js";
import type { SourceLine } from "../../../grammars/page/source-maps.js";
import type { Setup } from "../../executors/browser/launch.js";
import { variablesIn } from "../../executors/browser/passwords.js";
import { failedExpectOf } from "../../executors/browser/playwright/steps.js";
import { hasActions, numbered, openingOf, stepsInWords } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import type { PageTest } from "../../oracles/page-test.js";
import { listing, shown, shownWithSurvivors } from "../../report/listing.js";
import { rangesOf } from "../../report/slice.js";
import type { Detail, Screenshot, Shown, Summary } from "../../report/summary.js";
import { shellLine } from "../../report/text.js";
import type { Source } from "../../text/source.js";
import { OWN_FILES } from "./capture/load.js";
import type { Confirmation } from "./confirm.js";
import type { PageOptions } from "./options.js";
import { type RealApp, stepsOn } from "./real-app.js";
import type { ResultFiles } from "./result-files.js";

export interface Ending {
  readonly original: Scene;
  readonly best: Scene;
  readonly test: PageTest;
  readonly setups: readonly [Setup, ...Setup[]];
  /** The browsers' names and versions. */
  readonly browsers: readonly string[];
  readonly result: ResultFiles;
  readonly folder: string;
  readonly confirmation: Confirmation | undefined;
  /** The user's own lines that the result is made of. */
  readonly lines: readonly SourceLine[];
  readonly screenshots: readonly Screenshot[];
  readonly stack: string | undefined;
  /** Where the steps and the test are for the real app, and libraries have stayed whole. */
  readonly app: RealApp | undefined;
  readonly hasLibrary: ((file: Source) => boolean) | undefined;
}

const LONGEST_LINE = 120;
const MOST_LISTED = 12;

/** Whether a reader has to do more than open the page's file. */
const needsSteps = ({ recording, page }: Scene): boolean =>
  page === undefined || hasActions(recording) || /[?#]/.test((recording && openingOf(recording)?.url) ?? "");

/** A headless shell has no window to show a page in. */
const programOf = ({ path }: Setup): string => basename(path).replace(/-headless-shell$/, "");

/** A server that most machines have, for a page that does not work from disk. */
const SERVER = {
  call: ["python3", "-m", "http.server", "8000", "-b", "127.0.0.1", "-d"],
  url: "http://127.0.0.1:8000/",
};

/** In place there is no test, and the reader does the steps by hand. */
const isTested = ({ best }: Ending, { inPlace }: PageOptions): boolean =>
  !inPlace && (needsSteps(best) || best.capture !== undefined);

function reproduction(ending: Ending, options: PageOptions): string {
  const { best, folder, setups, confirmation } = ending;
  if (isTested(ending, options)) return shellLine(["npx", "playwright", "test", join(folder, OWN_FILES.test)]);
  const opening = (address: string): string =>
    setups.map((setup) => shellLine([programOf(setup), ...setup.flags, address])).join(" & ");
  if (best.page === undefined) return opening((best.recording && openingOf(best.recording)?.url) ?? "");
  if (confirmation?.fromDisk ?? best.files.length === 1) return opening(join(folder, best.page));
  return `${shellLine([...SERVER.call, folder])} & sleep 1; ${opening(SERVER.url + urlPathOf(best.page))}`;
}

/** A few lines are quoted. Of more, the numbers are given by file. */
function aboutLines(lines: readonly SourceLine[]): Omit<Detail, "title"> {
  const quoted = lines.map(({ file, line, text = "" }) =>
    `${file}:${line}  ${text.trim().slice(0, LONGEST_LINE)}`.trim(),
  );
  return { text: rangesOf(lines), ...(lines.length <= MOST_LISTED && { privateText: quoted.join("\n") }) };
}

function detailsOf({ best, test, confirmation, lines }: Ending): Detail[] {
  const difference = confirmation?.report && test.dispute?.inWords(confirmation.report);
  const variables = variablesIn(JSON.stringify(best.recording ?? {})).join(" and ");
  const login = `The result does not hold it. To play the steps, set ${variables} in the environment.`;
  return [
    ...(variables ? [{ title: "The steps type a password", text: login }] : []),
    ...(difference ? [{ title: "The difference in the result", text: difference }] : []),
    ...(lines.length > 0 ? [{ title: "What is left comes from", ...aboutLines(lines) }] : []),
  ];
}

export function summaryOf(ending: Ending, options: PageOptions): Summary {
  const { original, best, setups, result, folder, confirmation, lines, app, hasLibrary } = ending;
  const stepsOf = (scene: Scene): UserFlow | undefined => (app ? stepsOn(app, scene) : result.recordingOf(scene));
  // A shorter test leaves the page as it was.
  const isTest = failedExpectOf(best.recording) !== undefined;
  const own = best.files.filter((file) => !isTest && !hasLibrary?.(file));
  const shownSteps = (scene: Scene): Shown[] =>
    app || needsSteps(scene)
      ? [{ path: "steps", text: numbered(stepsOf(scene)).replaceAll(`${pathToFileURL(folder).href}/`, "") }]
      : [];
  // What the reader needs beside the page, to run the line that reproduces it.
  const needed = [
    ...(best.capture && !isTest ? [OWN_FILES.responses] : []),
    ...(shownSteps(best).length > 0 || isTested(ending, options) ? [OWN_FILES.test] : []),
  ];
  const companions = result
    .files(best)
    .flatMap(({ path, bytes }) =>
      needed.some((name) => name === path) ? { path, text: Buffer.from(bytes).toString(), isFolded: !isTest } : [],
    );
  const inFolder = (file: Shown): Shown => ({ ...file, savedAs: join(folder, file.path) });
  return {
    show: isTest ? "" : listing(best.files, best.files.length > 1),
    print: stepsOf(best) && numbered(stepsOf(best)),
    reproduce: reproduction(ending, options),
    details: detailsOf(ending),
    subject: isTest ? "a Playwright test" : best.page === undefined ? "a recording" : "a web page",
    tools: ending.browsers,
    screenshots: ending.screenshots,
    stack: ending.stack,
    steps: shownSteps(best)[0]?.text,
    ...(options.report !== undefined && {
      result: [...shown(own).map(inFolder), ...companions.map(inFolder)],
      original: options.reportOriginal
        ? [...shownWithSurvivors(original.files, best.files), ...shownSteps(original)]
        : [],
    }),
    json: {
      browser: setups[0].path,
      differsFrom: setups[1]?.path,
      files: best.files.map(({ path }) => path),
      steps: stepsInWords(stepsOf(best)),
      confirmedCold: confirmation && confirmation.report !== undefined,
      fromDisk: confirmation?.fromDisk,
      sources: lines.map(({ file, line }) => ({ file, line })),
    },
  };
}
