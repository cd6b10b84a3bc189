// The first visits of two browsers: what they show differently, and how to tell that from what always differs.

import type { Engine } from "../engine/engine.js";
import { lookReading, type Target } from "../executors/browser/looks.js";
import type { Scene, Visit, VisitOptions, VisitReport, VisitRequest } from "../executors/browser/scene.js";
import {
  type Aspect,
  type Difference,
  differenceInWords,
  differencesIn,
  isSameDifference,
  type Pair,
  type View,
} from "../failures/difference.js";
import type { Look } from "../failures/look.js";
import { failureInWords, isFatal, listing } from "../failures/page.js";
import { EXIT, UserError } from "../report/errors.js";
import { indent } from "../report/text.js";
import { unplayable, whatWasWithheld } from "./explain-page.js";
import type { Lab } from "./lab.js";
import { firstVisitOptions, limitsAt, type Pace, type PageRequest, type PageTest, paceOf } from "./page-test.js";

/** What to look at. The page is looked at as it is, and then with fonts and form controls made the same. */
interface Focus {
  readonly aspect: Aspect;
  readonly target: Target;
  readonly measure: string | undefined;
  /** The difference must show in the second look too. */
  readonly isBeyondFonts: boolean;
}

/** It is kept in the journal. */
interface Baseline extends Focus, Pace {
  /** One for each look. */
  readonly kept: readonly [Difference, ...Difference[]];
  readonly names: Pair<string>;
  readonly wait: number;
}

interface Suspect extends Focus {
  readonly difference: Difference;
}

/** Of the largest differences, so many are tried for one that shows again. */
const MOST_TRIED = 4;
/** A page that needs time after its load gets the first of these that is enough, or else as long as at first. */
const SHORT_WAITS_MS = [0, 400];

function looking(scene: Scene, options: VisitOptions, { aspect, target, measure, isBeyondFonts }: Focus): VisitRequest {
  const readings = (isBeyondFonts ? [false, true] : [false]).map((isNeutral) => ({
    expression: lookReading({ ...target, measure, isNeutral }),
    takesScreenshot: aspect === "pixels",
  }));
  return { scene, options: { ...options, prints: false, readings }, withRival: true };
}

/** The differences in one of a visit's looks. */
function differencesAt({ answers, rival }: VisitReport, look: number, aspect: Aspect): Difference[] {
  const [own, other] = [answers[look], rival?.answers[look]].map((answer): View | undefined =>
    answer?.value ? { ...(answer.value as Look), screenshot: answer.screenshot } : undefined,
  );
  return own && other ? differencesIn([own, other], aspect) : [];
}

/** Two builds of one browser are told apart by their versions, or else by their options. */
function namesIn({ browser, rival }: VisitReport): Pair<string> {
  const [own = "", other = ""] = [browser, rival?.browser ?? ""].map((name) => name.replace(/ .*/, ""));
  if (own !== other) return [own, other];
  return browser === rival?.browser
    ? [`${own} (--browser)`, `${other} (--differs-from)`]
    : [browser, rival?.browser ?? ""];
}

const firstLookIn = ({ answers }: VisitReport): Look | undefined => answers[0]?.value as Look | undefined;

const isAlike = (a: Difference, b: Difference): boolean =>
  a.box?.path === b.box?.path && a.property === b.property && a.circumstances === b.circumstances;

/** What the first visit shows, the best first. Only what the user has named may be a matter of fonts or controls. */
function suspectsIn(report: VisitReport, { selector, measure }: PageRequest): Suspect[] {
  const boxes = firstLookIn(report)?.boxes ?? [];
  const targetOf = ({ box }: Difference): Target => {
    if (selector !== undefined || !box) return { selector };
    if (box.hasOwnId) return { selector: box.label.replace(/^[^#]*/, "") };
    const isFirst = boxes.find(({ label }) => label.startsWith(box.label)) === box;
    return isFirst ? { selector: box.label } : { path: box.path };
  };
  const aspects: Aspect[] = measure === undefined ? ["boxes", "pixels"] : ["value"];
  const all = aspects.flatMap((aspect) => {
    const neutral = differencesAt(report, 1, aspect);
    return differencesAt(report, 0, aspect).map((difference) => ({
      aspect,
      measure,
      difference,
      target: targetOf(difference),
      isBeyondFonts:
        neutral.some((other) => isAlike(difference, other) && isSameDifference(difference, other)) &&
        (selector !== undefined || aspect !== "boxes" || !difference.circumstances.endsWith("inline,inline")),
    }));
  });
  return all.sort((a, b) => Number(b.isBeyondFonts) - Number(a.isBeyondFonts));
}

function checkFirstVisit(report: VisitReport, request: PageRequest): void {
  for (const { browser, obstacle, failures, answers } of [report, report.rival as VisitReport]) {
    if (obstacle)
      throw unplayable({ failures, obstacle: `${obstacle}, in ${browser}` }, whatWasWithheld(report, request));
    const [fatal, error] = [failures.find(isFatal), answers.find((answer) => answer.error)?.error];
    if (fatal)
      throw new UserError(
        `in ${browser} the page shows a ${failureInWords(fatal)}\nReduce that, without --differs-from.`,
      );
    if (error)
      throw new UserError(
        `${request.measure === undefined ? "--selector" : "--measure"} fails in ${browser}: ${error}`,
      );
  }
  if (request.selector !== undefined && firstLookIn(report)?.boxes.length === 0)
    throw new UserError(`no element matches --selector ${request.selector}`);
}

function noDifference(report: VisitReport, suspects: readonly Suspect[], request: PageRequest): UserError {
  const names = namesIn(report);
  const words = (isBeyondFonts: boolean): string[] =>
    suspects
      .filter((it) => it.isBeyondFonts === isBeyondFonts)
      .map(({ difference }) => differenceInWords(difference, names));
  const measured = JSON.stringify(firstLookIn(report)?.measured);
  const lines = [
    `${names[0]} and ${names[1]} show the page alike${request.measure === undefined ? "" : `: --measure gives ${measured}`}.`,
    ...listing("These differences did not show a second time:", words(true)),
    ...listing(
      "Fonts or form controls explain these. To keep one even so, name its element with --selector:",
      words(false),
    ),
    ...whatWasWithheld(report, request),
  ];
  return new UserError(lines.join("\n"), EXIT.noBug);
}

async function study(engine: Engine, visit: Visit, scene: Scene, request: PageRequest): Promise<Baseline> {
  const options = firstVisitOptions(engine, scene, request);
  const { selector, measure } = request;
  const all: Focus = {
    aspect: measure === undefined ? "pixels" : "value",
    target: { selector },
    measure,
    isBeyondFonts: true,
  };
  const first = await engine.run((signal) => visit(looking(scene, options, all), signal));
  checkFirstVisit(first, request);
  const [suspects, names] = [suspectsIn(first, request), namesIn(first)];
  const allowed = suspects.filter(({ isBeyondFonts }) => isBeyondFonts || (selector ?? measure) !== undefined);
  const waits = request.wait === undefined ? [...SHORT_WAITS_MS, options.wait] : [options.wait];

  for (const { difference, ...focus } of allowed.slice(0, MOST_TRIED)) {
    for (const wait of waits) {
      const again = await engine.run((signal) => visit(looking(scene, { ...options, wait }, focus), signal));
      const [plain, neutral] = [0, 1].map((look) =>
        differencesAt(again, look, focus.aspect).find((seen) =>
          // The screenshot is now of the element alone.
          focus.aspect === "pixels" ? true : isSameDifference(difference, seen),
        ),
      );
      if (!plain || (focus.isBeyondFonts && !neutral)) continue;
      const largest = allowed
        .filter(({ aspect }) => aspect === focus.aspect)
        .map((it) => differenceInWords(it.difference, names));
      const notes = [
        ...(largest.length > 1 ? listing("The largest differences:", largest) : []),
        ...(focus.isBeyondFonts
          ? []
          : ["Warning: the difference goes when fonts and form controls are made the same."]),
      ];
      for (const line of [...notes, ...whatWasWithheld(first, request)]) engine.say(line);
      return { ...focus, ...paceOf([first, again]), kept: neutral ? [plain, neutral] : [plain], names, wait };
    }
  }
  throw noDifference(first, suspects, request);
}

/** Visits the original in both browsers, and learns to tell one difference between them from any other. */
export async function learnDifference(
  { engine, findings }: Lab,
  visit: Visit,
  scene: Scene,
  request: PageRequest,
): Promise<PageTest> {
  const baseline = await engine.once("difference", () => study(engine, visit, scene, request));
  const { kept, names, aspect, target } = baseline;
  const [difference] = kept;
  const patient = firstVisitOptions(engine, scene, request);
  const quick = { ...patient, ...limitsAt(engine, baseline), wait: baseline.wait };
  const targetIn = ({ subject }: Scene): Target => (subject === undefined ? target : { selector: subject });
  const seenIn = (report: VisitReport, look: number): Difference | undefined =>
    differencesAt(report, look, aspect).find((seen) => isSameDifference(kept[look] as Difference, seen));
  const isUnmarked = request.selector === undefined && difference.box?.hasOwnId === false;

  const failure = differenceInWords(difference, names);
  findings.learned(failure);
  engine.say(`Keeping this difference:\n${indent(failure)}`);
  if ((request.selector ?? request.measure) === undefined)
    engine.say("To keep another, give --selector CSS or --measure JS.");

  return {
    kept: undefined,
    dispute: {
      difference,
      unmarked: isUnmarked ? { path: difference.box?.path } : undefined,
      targetIn,
      inWords(report) {
        const seen = seenIn(report, 0);
        return seen && differenceInWords(seen, names);
      },
    },
    // Once a page has its subject marked, it is a snapshot, which has nothing to wait for.
    quick: (candidate) =>
      looking(candidate, candidate.subject ? { ...quick, wait: 0 } : quick, {
        ...baseline,
        target: targetIn(candidate),
      }),
    patient: (candidate) => looking(candidate, patient, { ...baseline, target: targetIn(candidate) }),
    outcomeOf(report) {
      if (kept.every((_, look) => seenIn(report, look))) return "shows";
      return [report, report.rival].some((it) => it?.obstacle || it?.failures.some(isFatal)) ? "unknown" : "gone";
    },
  };
}
