// Reads the signature of any one input.
import { basename } from "node:path";
import { type Engine, Stopped } from "../../engine/engine.js";
import type { Limits } from "../../executors/process/launch.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { isAtLimit, outputsOf, type Signature, signatureOf, withStack } from "../../failures/signature.js";
import { quotedIn } from "../../inputs/files.js";
import { transcript } from "../../oracles/explain-process.js";
import { HANG_SECONDS } from "../../oracles/process.js";
import { type Crasher, debug, failsAlike, locate, needsStack, withStackOf } from "../../oracles/stack.js";
import { FIRST_RUN_SECONDS } from "../../oracles/subject.js";
import { UserError } from "../../report/errors.js";
import { type OutputFile, sourceOf } from "../../text/source.js";

/** The name in the profile of the run that each input gets. */
const SORTING = "sorting";
/** gdb is not asked again about a kind of failure after it has found no stack this often, and never one. */
const MOST_MISSES = 3;

export class Examiner {
  /** The time limit for a run, once the first has set it. */
  seconds: number | undefined;
  /** For each kind of bare failure, the process that gdb follows. */
  readonly #children = new Map<string, number>();
  readonly #misses = new Map<string, number>();
  /** By how many the inputs that died with nothing but gdb to say where outnumber the others. */
  #bareLead = 0;

  constructor(
    private readonly engine: Engine,
    private readonly call: TestSpec,
    private readonly run: Runner<OutputFile>,
  ) {
    this.seconds = engine.timeout;
  }

  /** The next run sets the time limit anew. */
  forgetTime(): void {
    this.seconds = this.engine.timeout;
  }

  #crasher(file: OutputFile, signal = this.engine.signal): Crasher {
    const { call } = this;
    const limits: Limits = {
      seconds: this.seconds ?? FIRST_RUN_SECONDS,
      memory: call.maxMemory,
      signal,
    };
    const moves = quotedIn([sourceOf(file.path, file.bytes, undefined)]);
    const ownership = { names: [basename(file.path)], moves, contents: () => [file.bytes] };
    return { program: call.program, run: (program, within) => this.run(file, program, within), ownership, limits };
  }

  #read(run: Run, { ownership }: Crasher): Signature | undefined {
    const { match } = this.call;
    return !match || outputsOf(run).some((text) => match.test(text)) ? signatureOf(run, ownership) : undefined;
  }

  async #located(crasher: Crasher, bare: Signature, pass?: string): Promise<Signature> {
    const { engine } = this;
    const kind = `${bare.form} ${bare.ending}`;
    const [child, misses = 0] = [this.#children.get(kind), this.#misses.get(kind)];
    if (child !== undefined) return (await engine.run(() => withStackOf(crasher, bare, child), pass)) ?? bare;
    if (misses >= MOST_MISSES) return bare;
    const located = await locate(engine, crasher, bare);
    if (located) this.#children.set(kind, located.child);
    // A search that the limit has cut short is no verdict.
    else if (!engine.hasRunsLeft) throw new Stopped("max-runs");
    else this.#misses.set(kind, misses + 1);
    return located?.signature ?? bare;
  }

  /** How the command fails on a file, whose path is absolute. A bare crash takes a second run, under gdb. */
  async examine(file: OutputFile, pass?: string): Promise<Signature | undefined> {
    const crasher = this.#crasher(file);
    const run = await this.engine.run(() => crasher.run(crasher.program, crasher.limits), pass);
    if (run.neverStarted) throw new UserError(run.stderr);
    this.seconds ??= run.exceeded ? HANG_SECONDS : this.engine.timeoutAfter(run.seconds);
    const told = this.#read(run, crasher);
    return told && needsStack(told) ? this.#located(crasher, told, pass) : told;
  }

  /** One run, for a worker's proof. If the file does not fail as is known, it says for a person what happened instead. */
  async missOn(file: OutputFile, known: Signature, signal: AbortSignal): Promise<string | undefined> {
    const crasher = this.#crasher(file, signal);
    const limits = isAtLimit(known) ? { ...crasher.limits, seconds: this.seconds ?? HANG_SECONDS } : crasher.limits;
    const run = await crasher.run(crasher.program, limits);
    const told = run.neverStarted ? undefined : this.#read(run, crasher);
    return failsAlike(known, told) ? undefined : transcript("The command", run);
  }

  /** Only a crash is believed, since a program can behave otherwise under gdb, as LeakSanitizer does. */
  async #examineUnderGdb(file: OutputFile): Promise<Signature | undefined> {
    const crasher = this.#crasher(file);
    const { run, log } = await this.engine.run(() => debug(crasher, 0), SORTING);
    const told = log.ending && this.#read(run, crasher);
    if (!told?.isCrash) return undefined;
    return needsStack(told) ? withStack(told, run, log, crasher.ownership) : told;
  }

  /** As `examine`, for an input's first run. Where most inputs have needed gdb, that run is made under it at once. */
  async sort(file: OutputFile): Promise<Signature | undefined> {
    const signature =
      (this.#bareLead > 0 && (await this.#examineUnderGdb(file))) || (await this.examine(file, SORTING));
    // Only a stack from gdb sets `isBare` to false.
    this.#bareLead += signature?.isBare === false && signature.ending.startsWith("signal") ? 1 : -1;
    return signature;
  }
}
