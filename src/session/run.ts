// One call from its start to its end.
import { isWithin } from "../inputs/paths.js";
import { codeOf, EXIT, reasonOf, UserError } from "../report/errors.js";
import type { Summary } from "../report/summary.js";
import { lock } from "../store/lock.js";
import { checkFileOutput, type Output } from "../store/output.js";
import { accountOf, conclude, withVersions } from "./account.js";
import { closeSession, openSession, type Session } from "./session.js";
import { homeOf, type Setup } from "./setup.js";
import { listenForStops } from "./watchdog/stops.js";

/** An error of the system's, such as a full disk under the scratch folder, as one that the user can act on. */
function explained(error: unknown, session: Session, { output }: Setup): unknown {
  const { syscall, path = session.site.scratch.path } = (error ?? {}) as NodeJS.ErrnoException;
  const fault =
    syscall && codeOf(error) ? new UserError(`cannot use ${path}: ${reasonOf(error)}`, EXIT.cannotGoOn) : error;
  if (!(fault instanceof UserError) || session.results.size === undefined || !output) return fault;
  return new UserError(
    `${fault.message}\nThe last result is whole, in ${output.path}. Go on with --resume.`,
    fault.status,
  );
}

/** Does a command's work under the shared limits, cleans up however it ends, and tells the user the result. */
export async function runSession(setup: Setup, work: (session: Session) => Promise<Summary>): Promise<void> {
  const { options, output } = setup;
  if (options.reportOriginal && options.report === undefined) throw new UserError("--report-original needs --report");
  if (options.report !== undefined) checkReport(options.report, output);
  for (const path of output?.places ?? [homeOf(setup)]) await lock(path);
  const stops = listenForStops(options.maxTime);
  const session = openSession(setup);

  let summary: Summary = {};
  try {
    summary = (await stops.heed(session.engine, () => work(session))) ?? {};
    session.results.settle();
    if (options.report !== undefined) summary = await withVersions(summary, setup, session);
  } catch (error) {
    throw explained(error, session, setup);
  } finally {
    await stops.outlast(closeSession(session));
  }
  const account = accountOf(session, setup, summary);
  await conclude(session, account, setup);
  session.journal.spend(account.runs, account.seconds);
  session.journal.close(account.stopReason === "done");
  if (stops.interrupt) process.exitCode = EXIT[stops.interrupt];
  else if (account.size === undefined && account.stopReason !== "done") process.exitCode = EXIT.noBug;
  if (stops.hasAbandoned) process.exit();
}

export function checkReport(path: string, output: Output | undefined): void {
  checkFileOutput(path, output?.inputs ?? []);
  if (output && isWithin(output.path, path) && output.home === undefined) {
    throw new UserError(`--report ${path} would take the place of the result. Name a path outside ${output.path}.`);
  }
}
