import { reduce } from "../../engine/reduce.js";
import { NO_INPUTS } from "../../executors/process/file-runner.js";
import { type Runner, type TestOptions, testSpecOf } from "../../executors/process/test-spec.js";
import { learnTest } from "../../oracles/process.js";
import { portableLine } from "../../report/local-paths.js";
import { shellLine } from "../../report/text.js";
import { inTurn, mapSearch } from "../../search/compose.js";
import { cutByLevels } from "../../search/levels.js";
import type { Search } from "../../search/search.js";
import { runSession } from "../../session/run.js";
import type { SessionOptions } from "../../session/setup.js";
import { OWNER_ALONE } from "../../store/access.js";
import { fileOutput } from "../../store/output.js";
import { digest } from "../../text/digest.js";
import { cutCommand } from "./cut.js";
import { guardedRunner } from "./guard.js";

export interface ArgsOptions extends SessionOptions, TestOptions {
  readonly env?: boolean;
}

interface Invocation {
  readonly argv: readonly string[];
  /** With `--env`, the names of the variables that are set. */
  readonly variables?: readonly string[];
}

/** Each run has these of its own. */
const SET_FOR_EACH_RUN = ["PWD", "TMPDIR"];

function wordsOf({ argv, variables }: Invocation): readonly string[] {
  return variables ? ["env", "-i", ...variables.map((name) => `${name}=${process.env[name]}`), ...argv] : argv;
}

function cutVariables(from: Invocation): Search<Invocation> {
  const singly = { pass: "variables", groups: (names: readonly string[]) => names.map((name) => [name]) };
  return mapSearch(cutByLevels(from.variables ?? [], [singly], false), (variables) => ({ ...from, variables }));
}

/** `coppice args`. */
export async function reduceArguments(command: readonly string[], options: ArgsOptions): Promise<void> {
  const call = testSpecOf(options, command);
  const output = options.output === undefined ? undefined : fileOutput(options.output, command, OWNER_ALONE);
  const names = Object.keys(process.env)
    .filter((name) => !SET_FOR_EACH_RUN.includes(name))
    .sort();
  const original: Invocation = { argv: command, ...(options.env && { variables: names }) };
  const lineOf = (invocation: Invocation): string => `${shellLine(wordsOf(invocation))}\n`;

  await runSession({ options, identity: ["args", call.identity, options.env], output, call }, async (session) => {
    const runFiles = guardedRunner(session, NO_INPUTS, call);
    const run: Runner<Invocation> = ({ argv, variables }, program, limits) => {
      // A worker has other variables, and the line that is printed has these.
      const env = variables && Object.fromEntries(variables.map((name) => [name, process.env[name]]));
      const invoked = { argv, env, isEnvWhole: env !== undefined };
      return runFiles([], program.kind === "command" ? { ...program, ...invoked } : program, limits);
    };
    const { oracle, onBest } = await learnTest(session, { call, original, run, what: "the command" });
    const best = await reduce<Invocation>(session, {
      original,
      search: inTurn(
        cutCommand<Invocation>(() => false),
        cutVariables,
      ),
      oracle,
      onBest,
      hash: (invocation) => digest(...wordsOf(invocation)),
      size: ({ argv, variables = [] }) => argv.length - 1 + variables.length,
      unit: options.env ? "word" : "argument",
      files: (invocation) => [{ path: "command", bytes: Buffer.from(lineOf(invocation)) }],
      preview: ({ argv }) => shellLine(argv),
    });

    if (session.results.isCatchingUp) return {};
    return {
      print: lineOf(best),
      json: { command: wordsOf(best) },
      // A report gets passed around, and the whole environment may hold secrets.
      original: [{ path: "command", text: shellLine(command) }],
      result: [
        {
          path: "command",
          text: portableLine(shellLine([...(best.variables ?? []).map((name) => `${name}=...`), ...best.argv])),
        },
      ],
    };
  });
}
