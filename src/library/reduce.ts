import { GRAMMARS } from "../../grammars/index.js";
import { LANGUAGE_NAMES } from "../../grammars/names.js";
import { Cache } from "../engine/cache.js";
import { drive } from "../engine/drive.js";
import { Engine } from "../engine/engine.js";
import { learnFailure } from "../engine/learn.js";
import type { Oracle, Outcome } from "../search/search.js";
import { loadStrategy, STRATEGIES } from "../search/strategies.js";
import { hashOf } from "../text/digest.js";
import { bytesOf, type Source, type Sources, sourceOf } from "../text/source.js";

export interface Progress<Content> {
  /** The best result so far. */
  readonly result: Content;
  /** How many times the test has been called. */
  readonly runs: number;
  /** The pass that made the latest candidate. */
  readonly pass: string;
}

export interface ReduceOptions<Content> {
  /** Says whether a candidate shows the bug. Once `signal` aborts, its answer is no longer wanted. */
  readonly test: (candidate: Content, signal: AbortSignal) => boolean | Outcome | Promise<boolean | Outcome>;
  /** A `--lang` name, such as "c", "js" or "html". Default: lines, and then bytes. */
  readonly language?: string;
  /** Default: "auto". */
  readonly strategy?: "auto" | "hdd" | "ddmin";
  /** How many calls of `test` may be pending at once. The result is the same for any number. Default: 1. */
  readonly jobs?: number;
  /** Leaves identifiers as they are. */
  readonly keepNames?: boolean;
  /** Stops the reduction, which then resolves with the best result so far. */
  readonly signal?: AbortSignal;
  /** Called after each outcome. */
  readonly onProgress?: (progress: Progress<Content>) => void;
}

export interface Reduction<Content> {
  readonly result: Content;
  readonly runs: number;
  readonly stopReason: "done" | "aborted";
}

function check({ test, language, strategy, jobs = 1 }: ReduceOptions<never>): void {
  const oneOf = (what: string, value: string | undefined, known: readonly string[]): void => {
    if (value !== undefined && !known.includes(value))
      throw new RangeError(`unknown ${what} "${value}": use ${known.join(", ")}`);
  };
  if (typeof test !== "function") throw new TypeError("the option `test` must be a function");
  if (!Number.isInteger(jobs) || jobs < 1)
    throw new RangeError(`\`jobs\` must be a whole number of 1 or more, not ${jobs}`);
  oneOf("language", language, LANGUAGE_NAMES);
  oneOf("strategy", strategy, STRATEGIES);
}

function outcomeOf(answer: unknown): Outcome {
  if (typeof answer === "boolean") return answer ? "shows" : "gone";
  if (answer === "shows" || answer === "gone" || answer === "unknown") return answer;
  throw new TypeError(`\`test\` must return true, false, "shows", "gone" or "unknown", not ${String(answer)}`);
}

/** Reduces text or bytes, in this process, to a small input that still shows the bug. Rejects if the input does not show it. */
export function reduce(input: string, options: ReduceOptions<string>): Promise<Reduction<string>>;
export function reduce(input: Uint8Array, options: ReduceOptions<Uint8Array>): Promise<Reduction<Uint8Array>>;
export async function reduce<Content extends string | Uint8Array>(
  input: Content,
  options: ReduceOptions<Content>,
): Promise<Reduction<Content>> {
  if (typeof input !== "string" && !(input instanceof Uint8Array))
    throw new TypeError("the input must be a string or a Uint8Array");
  // Spread, so that a call with no options is told what it lacks.
  check({ ...options } as unknown as ReduceOptions<never>);
  const {
    test,
    language,
    strategy = "auto",
    jobs = 1,
    keepNames = false,
    signal = new AbortController().signal,
    onProgress,
  } = options;
  // A string is cut by its own units, as a UTF-16 file is, so it is never encoded or decoded.
  const original: Sources = [
    typeof input === "string"
      ? { path: "input", language, encoding: "utf16le", text: input, renames: [] }
      : sourceOf("input", input, language),
  ];
  const contentOf = ([source]: Sources): Content =>
    (typeof input === "string" ? source?.text : bytesOf(source as Source)) as Content;

  const engine = new Engine({ jobs });
  const oracle: Oracle<Sources> = async (candidate, unwanted) => outcomeOf(await test(contentOf(candidate), unwanted));
  signal.throwIfAborted();
  await learnFailure(engine, {
    waitingFor: "the test",
    first: () => oracle(original, signal),
    failureIn: (outcome) => (outcome === "shows" ? outcome : undefined),
    // The test must give the same answer each time.
    isHopeless: () => true,
    refusal: () => signal.reason ?? new Error("the input does not show the bug: `test` did not accept it"),
  });

  const cache = new Cache(engine, oracle);
  cache.assume(hashOf(original));
  const search = await loadStrategy(original, { strategy, keepNames }, GRAMMARS);
  let result: Content = input;
  await drive(search(original), {
    jobs: () => jobs,
    judge: ({ candidate, pass }, unwanted) => cache.judge(candidate, hashOf(candidate), pass, undefined, unwanted),
    signal,
    onOutcome({ candidate, pass, isProvisional }, outcome, isInRound) {
      if (outcome === "shows" && !isProvisional && (!isInRound || contentOf(candidate).length < result.length))
        result = contentOf(candidate);
      onProgress?.({ result, runs: engine.runs, pass });
    },
  });
  return { result, runs: engine.runs, stopReason: signal.aborted ? "aborted" : "done" };
}
