import { join } from "node:path";
import type { VisitOptions, VisitReport, Withheld } from "../executors/browser/scene.js";
import { type Failure, failureInWords, listing, otherFailures } from "../failures/page.js";
import { isOffered } from "../inputs/paths.js";
import { EXIT, UserError } from "../report/errors.js";
import { duration, indent, shellLine } from "../report/text.js";
import type { PageRequest } from "./page-test.js";

const GIVE_ADDRESS = "To have all that the page loads, give its address or a HAR file in place of the saved page.";

function headline({ kind, match, condition }: PageRequest): string {
  if (condition !== undefined) return "the condition is never true on the page.";
  if (kind === "expect") return "the test's expect passes with the recorded responses.";
  if (match) return `no message of the page matches /${match}/.`;
  return kind ? `the page shows no failure of the kind "${kind}".` : "the page does not fail.";
}

function aboutHosts(addresses: readonly string[], heading: string): string[] {
  const urls = [...new Set(addresses)].filter((url) => /^https?:/.test(url));
  const options = [...new Set(urls.map((url) => new URL(url).host))].flatMap((host) => ["--allow-host", host]);
  const sockets = [...new Set(addresses.flatMap((url) => /^wss?:[^?]*/.exec(url)?.[0] ?? []))];
  return [
    ...(urls.length === 0 ? [] : [...listing(heading, urls), `To let them through, add: ${shellLine(options)}`]),
    ...listing("These WebSockets get no answer:", sockets),
  ];
}

function aboutFiles(withheld: readonly Withheld[], root: string): string[] {
  const missing = [...new Set(withheld.flatMap(({ path }) => path ?? []))];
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
export function whatWasWithheld({ unreached, withheld }: VisitReport, { root }: PageRequest): string[] {
  const addresses = withheld.map(({ address }) => address);
  return root === undefined
    ? aboutHosts(addresses, "Coppice has no response to these requests:")
    : [
        ...aboutHosts([...addresses, ...unreached], "These requests to other hosts were blocked, or failed:"),
        ...aboutFiles(withheld, root),
      ];
}

const waysOn = ({ root }: PageRequest): string[] => [
  ...(root === undefined ? [] : [GIVE_ADDRESS]),
  "If the page is meant to do without them, add --allow-missing.",
];

/** The error for a first visit that showed no failure to keep. `live` is the one that the page had with its servers. */
export function noFailure(
  report: VisitReport,
  request: PageRequest,
  { wait }: VisitOptions,
  live?: Failure,
): UserError {
  const { failures, withheld } = report;
  const thrown = failures.filter(({ message }) => message.startsWith("the condition throws")).slice(-1);
  const watched = `It was watched for ${duration(wait / 1000)} after loading, and printed. For a later failure, give --wait SECONDS.`;
  const hint =
    request.kind || request.match
      ? []
      : ["For a wrong layout or DOM, give --condition or --differs-from; for a log line, --match."];
  const opening = live
    ? [
        `the page fails with its servers, but not with their recorded responses:\n${indent(failureInWords(live))}`,
        "The failure may depend on how long the responses take, on a credential's value, or on an id that the page makes up.",
      ]
    : [headline(request), ...(request.kind === "expect" ? [] : [watched]), ...hint];
  const isWaiting = !request.allowMissing && withheld.some(({ role }) => role === "data");
  const lines = [
    ...opening,
    ...listing("It shows these instead:", [...otherFailures(failures), ...thrown.map(failureInWords)]),
    ...whatWasWithheld(report, request),
    ...(isWaiting
      ? ["Its requests for data were left waiting, since a refusal could itself make it fail.", ...waysOn(request)]
      : []),
  ];
  return new UserError(lines.join("\n"), EXIT.noBug);
}

/** The error for a page whose only failure comes of the way that Coppice serves it. */
export function ownFailure(failure: Failure, report: VisitReport, request: PageRequest): UserError {
  const opening = `the page fails only as Coppice serves it, so this is not the bug:\n${indent(failureInWords(failure))}`;
  const withheld = whatWasWithheld(report, request);
  const advice =
    withheld.length > 0 ? [...withheld, ...waysOn(request)] : ["It did not fail in that way with its servers."];
  return new UserError([opening, ...advice].join("\n"), EXIT.noBug);
}

/** The error for a recording that stops before its end. */
export function unplayable(
  { obstacle, failures }: Pick<VisitReport, "obstacle" | "failures">,
  withheld: readonly string[],
): UserError {
  const seen = listing(
    "Before that, the page showed these. To keep one, remove the steps from there on:",
    otherFailures(failures),
  );
  return new UserError([`the recording's ${obstacle}`, ...seen, ...withheld].join("\n"));
}
