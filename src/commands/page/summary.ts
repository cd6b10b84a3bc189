// What is told of a page's result, in the terminal, the JSON and the report.
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Origin } from "../../../grammars/page/source-maps.js";
import type { Setup } from "../../executors/browser/launch.js";
import { hasActions, stepInWords } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import type { PageTest } from "../../oracles/page-test.js";
import { listing, shown, shownWithSurvivors } from "../../report/listing.js";
import type { Detail, Screenshot, Shown, Summary } from "../../report/summary.js";
import { shellLine } from "../../report/text.js";
import { OWN_FILES } from "./capture/load.js";
import type { Confirmation } from "./confirm.js";
import type { PageOptions } from "./options.js";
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
  readonly lines: readonly Origin[];
  readonly screenshots: readonly Screenshot[];
}

const LONGEST_LINE = 120;

/** A headless shell has no window to show a page in. */
const programOf = ({ path }: Setup): string => basename(path).replace(/-headless-shell$/, "");

/** The options that say what the failure is. */
function failureFlags({ browser, differsFrom, selector, measure, condition, failure, match }: PageOptions): string[] {
  const flags = {
    browser: browser?.at(-1),
    "differs-from": differsFrom,
    selector,
    measure,
    condition,
    failure,
    match: match?.source,
  };
  return Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
}

function reproduction({ best, folder, setups, confirmation }: Ending, options: PageOptions): string {
  if (hasActions(best.recording) || best.page === undefined) {
    if (!options.inPlace) return shellLine(["npx", "playwright", "test", join(folder, OWN_FILES.test)]);
  } else if (confirmation?.fromDisk ?? (!best.capture && best.files.length === 1)) {
    const page = join(folder, best.page);
    return setups.map((setup) => shellLine([programOf(setup), ...setup.flags, page])).join(" & ");
  }
  const input = best.capture ? OWN_FILES.responses : best.page;
  const steps = hasActions(best.recording) || input === undefined ? ["--actions", options.actions ?? ""] : [];
  const call = [...(input === undefined ? [] : [join(folder, input)]), ...steps, ...failureFlags(options)];
  return shellLine(["coppice", "page", ...call, "--max-runs", "2", "-o", "checked"]);
}

function detailsOf({ test, confirmation, lines }: Ending): Detail[] {
  const difference = confirmation?.report && test.dispute?.inWords(confirmation.report);
  const places = lines.map(({ file, line }) => `${file}:${line}`);
  const quoted = lines.map(({ text = "" }, index) => `${places[index]}  ${text.trim().slice(0, LONGEST_LINE)}`.trim());
  return [
    ...(difference ? [{ title: "The difference in the result", text: difference }] : []),
    ...(lines.length > 0
      ? [{ title: "What is left comes from", text: places.join("\n"), privateText: quoted.join("\n") }]
      : []),
  ];
}

export function summaryOf(ending: Ending, options: PageOptions): Summary {
  const { original, best, setups, result, folder, confirmation, lines } = ending;
  const stepsOf = (scene: Scene): string[] | undefined => result.recordingOf(scene)?.steps.map(stepInWords);
  const numbered = (scene: Scene): string | undefined =>
    stepsOf(scene)
      ?.map((step, index) => `${index + 1}. ${step}\n`)
      .join("");
  const shownSteps = (scene: Scene): Shown[] =>
    hasActions(scene.recording) || scene.page === undefined
      ? [{ path: "steps", text: (numbered(scene) ?? "").replaceAll(`${pathToFileURL(folder).href}/`, "") }]
      : [];
  // What the reader needs beside the page, to run the line that reproduces it.
  const needed = [
    ...(best.capture ? [OWN_FILES.responses] : []),
    ...(shownSteps(best).length > 0 ? [OWN_FILES.test] : []),
  ];
  const companions = result
    .files(best)
    .flatMap(({ path, bytes }) =>
      needed.some((name) => name === path) ? { path, text: Buffer.from(bytes).toString() } : [],
    );
  const inFolder = (file: Shown): Shown => ({ ...file, savedAs: join(folder, file.path) });
  return {
    show: listing(best.files, best.files.length > 1),
    print: numbered(best),
    reproduce: reproduction(ending, options),
    details: detailsOf(ending),
    subject: best.page === undefined ? "a recording" : "a web page",
    tools: ending.browsers,
    screenshots: ending.screenshots,
    ...(options.report !== undefined && {
      result: [...shown(best.files).map(inFolder), ...shownSteps(best), ...companions.map(inFolder)],
      original: options.reportOriginal
        ? [...shownWithSurvivors(original.files, best.files), ...shownSteps(original)]
        : [],
    }),
    json: {
      browser: setups[0].path,
      differsFrom: setups[1]?.path,
      files: best.files.map(({ path }) => path),
      steps: stepsOf(best),
      confirmedCold: confirmation && confirmation.report !== undefined,
      fromDisk: confirmation?.fromDisk,
      sources: lines.map(({ file, line }) => ({ file, line })),
    },
  };
}
