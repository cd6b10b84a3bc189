import { join } from "node:path";
import type { VisitOptions, VisitReport } from "../executors/browser/scene.js";
import { type FailureFilter, failureInWords, listing, otherFailures } from "../failures/page.js";
import { isOffered } from "../inputs/paths.js";
import { duration, shellLine } from "../report/text.js";

/** What the user has asked for. */
export interface PageRequest extends FailureFilter {
  readonly condition: string | undefined;
  /** `--wait`, in seconds. */
  readonly wait: number | undefined;
  /** The folder that the page's files come from. */
  readonly root: string | undefined;
}

function headline({ kind, match, condition }: PageRequest): string {
  if (condition !== undefined) return "the condition is never true on the page.";
  if (match) return `no message of the page matches /${match.source}/.`;
  return kind ? `the page shows no failure of the kind "${kind}".` : "the page does not fail.";
}

function aboutHosts(unreached: readonly string[]): string[] {
  const urls = unreached.filter((url) => /^https?:/.test(url));
  const options = [...new Set(urls.map((url) => new URL(url).host))].flatMap((host) => ["--allow-host", host]);
  const lines = listing("These requests to other hosts were blocked, or failed:", urls);
  return urls.length === 0 ? [] : [...lines, `To let them through, add: ${shellLine(options)}`];
}

function aboutFiles(missing: readonly string[], root: string | undefined): string[] {
  if (root === undefined) return [];
  const unnamed = missing.filter((path) => isOffered(root, path));
  const options = unnamed.flatMap((path) => ["--include", join(root, path)]);
  return [
    ...listing(
      `These files are not in ${root} (if they lie above it, name the site's top folder with --root):`,
      missing.filter((path) => !unnamed.includes(path)),
    ),
    ...(unnamed.length === 0
      ? []
      : [`It asks for files that its text does not name. To serve them, add: ${shellLine(options)}`]),
  ];
}

/** What may have kept the page from working as it does for the user: blocked hosts, and files that were not served. */
export const whatWasWithheld = ({ unreached, missing }: VisitReport, { root }: PageRequest): string[] => [
  ...aboutHosts(unreached),
  ...aboutFiles(missing, root),
];

/** Why the first visit showed no failure to keep, and what to try. */
export function whyNoFailure(report: VisitReport, request: PageRequest, { wait }: VisitOptions): string {
  const { failures, obstacle } = report;
  const thrown = failures.filter(({ message }) => message.startsWith("the condition throws")).slice(-1);
  const watched = `It was watched for ${duration(wait / 1000)} after loading, and printed. For a later failure, give --wait SECONDS.`;
  const hint =
    request.kind || request.match ? [] : ["For a wrong layout or DOM, give --condition; for a log line, --match."];
  return [
    headline(request),
    ...(obstacle ? [`Its ${obstacle}`] : [watched, ...hint]),
    ...listing("It shows these instead:", [...otherFailures(failures), ...thrown.map(failureInWords)]),
    ...whatWasWithheld(report, request),
  ].join("\n");
}
