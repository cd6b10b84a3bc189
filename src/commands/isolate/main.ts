import { extname } from "node:path";
import { reduce } from "../../engine/reduce.js";
import { fileRunner } from "../../executors/process/file-runner.js";
import { type Runner, type TestOptions, testSpecOf } from "../../executors/process/test-spec.js";
import { filesOf, readInputs } from "../../inputs/files.js";
import { addedLanguages } from "../../inputs/grammar-package.js";
import { statOf } from "../../inputs/paths.js";
import { learnBothEnds } from "../../oracles/passing-end.js";
import { requirementsHold } from "../../oracles/subject.js";
import { UserError } from "../../report/errors.js";
import { portablePath } from "../../report/local-paths.js";
import { terminalSafe } from "../../report/text.js";
import type { Oracle } from "../../search/search.js";
import { runSession } from "../../session/run.js";
import type { SessionOptions } from "../../session/setup.js";
import { folderOutput } from "../../store/output.js";
import { hashOf } from "../../text/digest.js";
import { bytesOf, type OutputFile, readableText, type Source, sourceOf } from "../../text/source.js";
import { reproducer } from "../reduce/reproducer.js";
import type { Sides } from "./changes.js";
import { type Row, rowsOf, sizeOfDifference } from "./difference.js";
import { type Blend, loadIsolation } from "./search.js";

export interface IsolateOptions extends SessionOptions, TestOptions {
  readonly passing?: string;
  readonly lang?: string;
  readonly grammar?: readonly string[];
}

const REQUIREMENT_SECONDS = 300;

/** The passing input takes the failing one's name and language. Files in different encodings are compared as bytes. */
function sidesOf(failing: Source, path: string | undefined): Sides<Source> {
  if (path === undefined) return { old: { ...failing, text: "" }, new: failing };
  const { sources } = readInputs([path], { lang: failing.language, mayBeEmpty: true });
  const passing = { ...(sources[0] as Source), path: failing.path, language: failing.language };
  if (passing.encoding === failing.encoding) return { old: passing, new: failing };
  const raw = (source: Source): Source => sourceOf(source.path, bytesOf(source), "bytes");
  return { old: raw(passing), new: raw(failing) };
}

const rowsText = (path: string, rows: readonly Row[]): string =>
  rows
    .map(({ end, line, text }) => `${path}:${line}: ${end === "passing" ? "-" : "+"}${terminalSafe(text)}\n`)
    .join("");

/** `coppice isolate`. */
export async function isolate(path: string, command: readonly string[], options: IsolateOptions): Promise<void> {
  const call = testSpecOf(options, command);
  const named = [path, options.passing ?? []].flat();
  const folder = named.find((name) => statOf(name)?.isDirectory());
  if (folder) throw new UserError(`${folder} is a folder, and isolate compares files. For commits, use coppice patch.`);
  const { sources, layout, modes, registry } = readInputs([path], {
    added: await addedLanguages(options),
    lang: options.lang,
    mayBeEmpty: options.passing !== undefined,
  });
  const sides = sidesOf(sources[0] as Source, options.passing);
  if (sides.old.text === sides.new.text) {
    throw new UserError(
      `${path} and ${options.passing ?? "the empty input"} are the same, so there is no difference to isolate`,
    );
  }
  const output = folderOutput(options.output ?? "isolated", [...named, options.test ?? []].flat());
  const identity = ["isolate", call.identity, hashOf([sides.old, sides.new]), options.lang, ...(options.grammar ?? [])];

  await runSession({ options, identity, output, call }, async (session) => {
    const [start, original]: [Blend, Blend] = [
      { source: sides.old, edit: [] },
      { source: sides.new, edit: [] },
    ];
    const inputOf = ({ source }: Blend): OutputFile[] => filesOf([source], modes);
    const runFiles = fileRunner(session.site, layout, call);
    const run: Runner<Blend> = (blend, program, limits) => runFiles(inputOf(blend), program, limits);
    const unsure = (): void =>
      session.engine.say("The empty input neither passes nor shows the bug. Going on as if it passed.");
    const test = await learnBothEnds(
      session,
      { call, original, run, files: inputOf, names: [sides.new.path], what: path },
      {
        candidate: start,
        what: options.passing ?? "the empty input",
        advice: `Check that the test reads the candidate, which is ${sides.new.path} in its working folder.`,
        ...(options.passing === undefined && { ifUnknown: unsure }),
      },
    );
    // The passing end is kept too, so it has to meet --require as well.
    const oracle: Oracle<Blend> = async (blend, signal) => {
      const outcome = await test.oracle(blend, signal);
      if (outcome !== "gone" || blend === start) return outcome;
      const limits = { seconds: options.timeout ?? REQUIREMENT_SECONDS, signal };
      return (await requirementsHold(run, blend, call.requirements, limits)) ? "gone" : "unknown";
    };

    let passing = start;
    const endsWith = (failing: Blend): Source[] =>
      Object.entries({ passing, failing }).map(([name, { source }]) => ({ ...source, path: name + extname(path) }));
    const searchAgain = await loadIsolation(sides, registry);
    const failingPath = output.placeOf(`failing${extname(path)}`);
    const { lastOracle, lineFor } = reproducer(session, test, (blend) => ({
      call,
      layout,
      output: { path: failingPath, placeOf: () => failingPath },
      files: inputOf(blend),
      leavings: session.site.hidden,
    }));
    const failing = await reduce(session, {
      ...test,
      lastOracle,
      oracle,
      original,
      search() {
        passing = start;
        return searchAgain();
      },
      onOutcome({ candidate }, outcome) {
        if (outcome === "gone") passing = candidate;
      },
      hasPassingEnd: true,
      hash: ({ source }) => hashOf([source]),
      size: ({ source }) => sizeOfDifference(passing.source, source),
      files: (blend) => filesOf(endsWith(blend)),
    });

    if (session.results.isCatchingUp) return {};
    const rows = rowsOf(passing.source, failing, sides.new);
    const ends = endsWith(failing).map((source) => ({ path: source.path, text: readableText(source) }));
    return {
      reproduce: await lineFor(failing),
      print: session.engine.stopReason === "interrupted" ? undefined : rowsText(path, rows),
      json: { difference: rows },
      original: [{ path, text: readableText(sides.new) }],
      // The ends are most of the original.
      result: [
        { path: "difference", text: rowsText(portablePath(path), rows) },
        ...(options.reportOriginal ? ends : []),
      ],
    };
  });
}
