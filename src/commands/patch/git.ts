import { spawnSync } from "node:child_process";
import { execa } from "execa";
import { codeOf, EXIT, reasonOf, UserError } from "../../report/errors.js";

const REPOSITORY_VARIABLES = [
  ...["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES"],
  ...["PREFIX", "NAMESPACE", "SHALLOW_FILE", "GRAFT_FILE", "CONFIG", "DIFF_OPTS"],
];

/** Unsets what a hook or an alias sets, which would turn git commands in a scratch tree on the user's repository. */
export const NO_REPOSITORY: NodeJS.ProcessEnv = Object.fromEntries(
  REPOSITORY_VARIABLES.map((name) => [`GIT_${name}`, undefined]),
);

/** Git ran and refused. `reason` is what it said. */
export class GitError extends UserError {
  constructor(
    command: string | undefined,
    readonly reason: string,
  ) {
    super(`git ${command} failed: ${reason}`, EXIT.cannotGoOn);
  }
}

/** Runs a git command. Its input and output have one character for each byte, so no file or name is ever altered. */
export interface Git {
  (args: readonly string[], input?: string): Promise<string>;
  readonly sync: (args: readonly string[], input?: string) => string;
}

/** Such text, as a person reads it or as an argument takes it. */
export const readable = (bytes: string): string => Buffer.from(bytes, "latin1").toString("utf8");
export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false", "gc.auto=0"];
const FLAGS = ["--literal-pathspecs", ...SETTINGS.flatMap((setting) => ["-c", setting])];

function outputOf([command]: readonly string[], fault: unknown, stdout?: Uint8Array, stderr?: Uint8Array): string {
  if (codeOf(fault) === "ENOENT") throw new UserError("git is not installed, or not on the PATH", EXIT.cannotGoOn);
  if (!fault) return Buffer.from(stdout ?? []).toString("latin1");
  const said = Buffer.from(stderr ?? []).toString();
  throw new GitError(command, said.trim().replace(/^(fatal|error): /gm, "") || reasonOf(fault));
}

export function gitIn(cwd: string, env: NodeJS.ProcessEnv): Git {
  // Detached, because Ctrl-C must not reach the git that is writing out the best result.
  const optionsFor = (input: string) => ({
    cwd,
    env,
    input: Buffer.from(input, "latin1"),
    maxBuffer: 5e8,
    detached: true,
  });
  const run = async (args: readonly string[], input = ""): Promise<string> => {
    const raw = { extendEnv: false, encoding: "buffer", stripFinalNewline: false, reject: false } as const;
    const result = await execa("git", [...FLAGS, ...args], { ...optionsFor(input), ...raw });
    return outputOf(args, result.failed && result, result.stdout, result.stderr);
  };
  const sync = (args: readonly string[], input = ""): string => {
    const { error, status, stdout, stderr } = spawnSync("git", [...FLAGS, ...args], optionsFor(input));
    return outputOf(args, error ?? (status !== 0 && `status ${status}`), stdout, stderr);
  };
  return Object.assign(run, { sync });
}

/** For `catch`: turns git's refusal into a wrong call, described by `explain`. */
export const refusal =
  (explain: (reason: string) => string) =>
  (error: unknown): never => {
    throw error instanceof GitError ? new UserError(explain(error.reason)) : error;
  };

/** For `catch`: a refusal means that there is no answer. */
export function noAnswer(error: unknown): string {
  if (error instanceof GitError) return "";
  throw error;
}
