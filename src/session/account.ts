// What the user is told when a call ends.
import { printOut } from "../report/standard-output.js";
import { type Account, jsonOf, type Summary, summaryText } from "../report/summary.js";
import { terminalSafe } from "../report/text.js";
import { workersSummary } from "../report/workers.js";
import type { Session } from "./session.js";
import type { Setup } from "./setup.js";

export function accountOf(session: Session, { output }: Setup, summary: Summary): Account {
  const { engine, findings, progress, results, journal, options } = session;
  const figures = progress.figures();
  // What a resumed call replays is on the earlier calls' curve already.
  const latest = figures.curve.filter(([runs]) => runs > 0 || journal.curve.length === 0);
  return {
    ...summary,
    ...figures,
    original: options.reportOriginal ? summary.original : undefined,
    curve: [...journal.curve, ...latest.map(([runs, size]) => [journal.earlierRuns + runs, size] as const)],
    size: results.size,
    output: results.size === undefined ? undefined : output?.path,
    stopReason: engine.stopReason ?? "done",
    earlierRuns: journal.earlierRuns,
    earlierSeconds: journal.earlierSeconds,
    failure: findings.failure,
    isFlaky: engine.isFlaky,
    confirmed: engine.confirmed,
    cutShort: findings.runsCutShort,
    otherCrashes: results.otherCrashes,
    report: results.size === undefined ? undefined : options.report,
  };
}

export async function withVersions(summary: Summary, { call }: Setup, { site }: Session): Promise<Summary> {
  const { ownVersion, toolVersions } = await import("./versions.js");
  return {
    ...summary,
    tools: [...(summary.tools ?? []), ...(call ? await toolVersions(call, site.scratch) : []), ownVersion()],
  };
}

export async function conclude({ engine, options }: Session, account: Account, { output }: Setup): Promise<void> {
  if (account.report !== undefined) {
    const { saveReport } = await import("../store/report.js");
    for (const note of saveReport(account.report, account, output)) engine.say(note);
  }
  engine.say((account.views?.text ?? summaryText)(account));
  if (account.workers?.length) engine.say(workersSummary(account.workers));
  const { print } = account;
  if (options.json) printOut(`${jsonOf(account)}\n`);
  else if (print !== undefined) {
    printOut((process.stdout.isTTY ? terminalSafe(print) : print).replace(/(?<=[^\n])$/, "\n"));
  }
}
