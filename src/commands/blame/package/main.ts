import { argvOf, type TestOptions, testSpecOf } from "../../../executors/process/test-spec.js";
import { isInPackage, resolvedFrom } from "../../../inputs/packages.js";
import { EXIT, UserError } from "../../../report/errors.js";
import type { Summary } from "../../../report/summary.js";
import { count, shellLine } from "../../../report/text.js";
import { runSession } from "../../../session/run.js";
import type { Session } from "../../../session/session.js";
import type { SessionOptions } from "../../../session/setup.js";
import { showsIn, together } from "../judging.js";
import { summaryOf } from "../sheet.js";
import { type End, endOf, findingsOf, rowsFrom, type Tried } from "./range.js";
import { releasesOf } from "./registry.js";
import { type Case, releaseTester } from "./tester.js";

async function bisectReleases(session: Session, found: Case): Promise<Summary> {
  const { engine, site, progress } = session;
  const { call, name, version } = found;
  const tryRelease = await releaseTester(session, found);
  const all = await engine.once("releases", () => releasesOf(site.scratch, name, engine.signal));
  if (!all.includes(version))
    throw new UserError(`the installed ${name} ${version} is not among the registry's releases`);

  const tried = new Map<string, Tried>();
  const tryOut = async (release: string): Promise<Tried> => {
    const result = await tryRelease(release);
    tried.set(release, result);
    return result;
  };
  progress.begin(() => `Trying releases of ${name}, after ${count(tried.size, "install")}`);
  // If the bug lay in a dependency or in a patch, every release would seem to mend it.
  const { outcome, remark = "the command succeeds" } = await tryOut(version);
  if (outcome !== "shows") {
    throw new UserError(
      `a fresh install of ${name} ${version} does not show the bug: ${remark}.\n` +
        "The bug may lie in a package that it depends on, or in a change to the installed files.",
      EXIT.noBug,
    );
  }
  session.journal.start();
  session.results.size = 0;

  const ends: (End | undefined)[] = [];
  const search = async (row: readonly string[], at: number): Promise<void> => {
    ends[at] = await endOf(row, tryOut);
  };
  const [later, earlier] = rowsFrom(version, all);
  await engine.untilStopped(async () => {
    if (engine.jobs > 1) return together([search(later, 0), search(earlier, 1)]);
    await search(later, 0);
    return search(earlier, 1);
  });

  const [fix, start] = ends;
  const inOrder = [...tried].sort(([a], [b]) => all.indexOf(a) - all.indexOf(b));
  const range = start && fix && (fix.good === undefined ? `>=${start.bad}` : `>=${start.bad} <${fix.good}`);
  return {
    ...summaryOf({
      title: `A failure of ${name} ${version}`,
      findings: [
        { title: "Package", text: `${name} ${version}` },
        ...(range ? [{ title: "Range", text: range }] : []),
        ...findingsOf(start, fix, inOrder),
      ],
    }),
    reproduce: [call.program, call.rival ?? []]
      .flat()
      .map((each) => (each.kind === "shell" ? each.line : shellLine(argvOf(each))))
      .join("\n"),
    json: {
      size: undefined,
      originalSize: undefined,
      package: name,
      installed: version,
      firstBad: start?.bad,
      firstFixed: fix?.good,
      lastGood: start?.good,
      lastBad: fix?.bad,
      installs: tried.size,
      versions: inOrder.map(([release, each]) => ({
        name: release,
        shows: showsIn(each.outcome),
        remark: each.remark,
      })),
    },
  };
}

/** `coppice blame --package`. */
export async function blamePackage(
  given: string,
  command: readonly string[],
  options: SessionOptions & TestOptions,
): Promise<void> {
  const call = testSpecOf(options, command);
  const installed = /^(?:@[^/]+\/)?[^./@][^/]*$/.test(given) ? resolvedFrom(process.cwd(), given) : undefined;
  if (!installed) throw new UserError(`no package ${given} is installed here. Give its name alone, after npm install.`);
  const { name = given, version } = installed.manifest;
  if (typeof name !== "string" || typeof version !== "string" || !isInPackage(`${installed.root}/`))
    throw new UserError(`${given} is a folder of your own, and no release of a published package`);
  const identity = ["blame", call.identity, name, version];
  await runSession({ options, identity, output: undefined, call }, (session) =>
    bisectReleases(session, { call, installed, name, version }),
  );
}
