import { join } from "node:path";
import { reduce } from "../../engine/reduce.js";
import { type Runner, type TestOptions, testSpecOf } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { isWithin } from "../../inputs/paths.js";
import { transcript } from "../../oracles/explain-process.js";
import { learnBothEnds } from "../../oracles/passing-end.js";
import { UserError } from "../../report/errors.js";
import { indent } from "../../report/text.js";
import type { Outcome } from "../../search/search.js";
import { runSession } from "../../session/run.js";
import type { SessionOptions } from "../../session/setup.js";
import { OWNER_ALONE } from "../../store/access.js";
import { fileOutput } from "../../store/output.js";
import { digest } from "../../text/digest.js";
import type { OutputFile } from "../../text/source.js";
import { patchReproduction } from "../reduce/reproduce.js";
import { describe, type Origin, originsOf } from "./blame.js";
import { type Change, readChanges } from "./changes.js";
import { importCommands, patchOf } from "./commit.js";
import { cutPatch } from "./cut.js";
import { readable } from "./git.js";
import { packsOf } from "./objects.js";
import { readRange, treeAfter } from "./range.js";
import { cloneInto, findRepository, templateOf } from "./repository.js";
import { treeRunner } from "./runner.js";
import { testFilesOf } from "./test-files.js";

export interface PatchOptions extends SessionOptions, TestOptions {
  readonly bisect?: boolean;
  readonly copy?: readonly string[];
}

type Changes = readonly Change[];

const RESULT = "reduced.patch";
/** Blame takes a while for each file, so a run that was stopped far from its end goes without. */
const MOST_BLAMED = 200;
const WHERE = "The test runs at the top of a scratch work tree, which has only what git tracks; --copy brings in more.";
const OWN_TREE = "A test that goes to your own work tree by an absolute path never sees the candidate.";

/** Reads a status as `git bisect run` does. */
function bisectOutcome(run: Run): Outcome {
  if (run.status === undefined || run.status > 127) {
    throw new UserError(
      `the test asked to stop, as a status over 127 does in git bisect run.\n${transcript("It", run)}`,
    );
  }
  return run.status === 0 ? "gone" : run.status === 125 ? "unknown" : "shows";
}

const rowOf = ({ kind, path, line, text }: Origin): string =>
  indent(line === undefined ? `${path}: ${kind}` : `${path}:${line}: ${kind === "add" ? "+" : "-"}${text}`);

/** The changes, each under the commit that made it. */
function originsText(origins: readonly Origin[]): string {
  return origins
    .map((origin, index) => {
      const { commit, subject } = origin;
      const row = rowOf(origin);
      if (index > 0 && commit === origins[index - 1]?.commit) return row;
      return `${commit ? `${commit.slice(0, 12)} ${subject}` : "From no commit of the range"}\n${row}`;
    })
    .join("\n");
}

/** Losing a line often fails just as its faulty replacement does. The replacement is then what the user has to mend. */
function droppedReplacements(original: Changes, best: Changes): Changes {
  const [kept, pairs] = [new Set(best), new Set(best.map(({ pair }) => pair))];
  return original.filter((change) => change.kind === "add" && pairs.has(change.pair) && !kept.has(change));
}

/** `coppice patch`. */
export async function reducePatch(change: string, command: readonly string[], options: PatchOptions): Promise<void> {
  const given = testSpecOf(options, command);
  const repository = await findRepository();
  const { good, bad, names } = await readRange(repository.git, change);
  const output = fileOutput(options.output ?? RESULT, [change, options.test ?? [], command].flat(), OWNER_ALONE);
  const identity = [given.identity, good, digest(bad), options.bisect, options.copy];

  await runSession({ options, identity, output, call: given }, async (session) => {
    const [borrowed, folder] = [await templateOf(repository), session.site.scratch.newPath("repository")];
    const git = await cloneInto(folder, borrowed);
    const badTree = typeof bad === "string" ? bad : await treeAfter(git, good, change, bad);
    const { program, copies } = await testFilesOf(given.program, options.copy ?? [], repository.top, git, [
      good,
      badTree,
    ]);
    const isCopied = ({ file }: Change): boolean =>
      [file.old, file.new].some((entry) => entry && copies.some((copy) => isWithin(copy, readable(entry.path))));
    const original = (await readChanges(git, good, badTree)).filter((each) => !isCopied(each));
    if (original.length === 0)
      throw new UserError(`${names.good} and ${names.bad} have the same files: there is no change to reduce`);

    // What a patch file adds is only in the scratch repository.
    const template = { ...borrowed, stores: [...borrowed.stores, join(folder, ".git", "objects")] };
    const place = { template, good, top: repository.top };
    const runInTree = treeRunner(session.site, place, { program, copies }, packsOf(git, good, badTree));
    const run: Runner<Changes> = (changes, asked, limits) =>
      runInTree(changes, asked === given.program ? program : asked, limits);
    const files = (changes: Changes): OutputFile[] => [
      { path: RESULT, bytes: Buffer.from(patchOf(git, good, changes), "latin1") },
    ];
    const call = options.bisect ? { ...given, readStatus: bisectOutcome } : given;
    const statuses = options.bisect
      ? "With --bisect, the test exits with 0 when the bug is gone. "
      : program.kind === "script"
        ? "A script exits with 0 while the bug shows; for one written for git bisect run, give --bisect. "
        : "";
    // No other crashes are saved: half of a change is bound to break, and that is nobody's bug.
    const test = await learnBothEnds<Changes>(
      session,
      {
        call,
        original,
        run,
        isTool: true,
        what: names.bad,
        explain: ({ exceeded }) => (exceeded ? undefined : statuses + WHERE),
      },
      { candidate: [], what: names.good, advice: `${statuses}${WHERE} ${OWN_TREE}` },
    );
    const best = await reduce(session, {
      ...test,
      original,
      files,
      search: cutPatch,
      hash: (changes) => digest(importCommands(changes)),
      size: (changes) => changes.length,
      unit: "change",
    });

    if (session.results.isCatchingUp) return {};
    const isBlamed = typeof bad === "string" && best.length <= MOST_BLAMED;
    const origins = isBlamed ? await originsOf(git, good, bad, best) : best.map(describe);
    const replacements = best.length <= MOST_BLAMED ? droppedReplacements(original, best).map(describe) : [];
    if (replacements.length > 0) {
      session.engine.say(`Removing a line is enough for the failure. In its place, ${names.bad} has:`);
      session.engine.say(replacements.map(rowOf).join("\n"));
    }
    const textOf = (changes: Changes): string => readable(patchOf(git, good, changes));
    // What comes before a patch is a comment to `git apply`.
    const print = (isBlamed ? `${originsText(origins)}\n\n` : "") + textOf(best);
    return {
      print: session.engine.stopReason === "interrupted" ? undefined : print,
      json: { changes: origins },
      ...(options.report !== undefined && {
        original: [{ path: change, text: textOf(original) }],
        result: [{ path: output.path, text: print }],
        reproduce: patchReproduction(given, good, output.path),
      }),
    };
  });
}
