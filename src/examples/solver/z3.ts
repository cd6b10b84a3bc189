import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { EXIT, reasonOf, UserError } from "../../report/errors.js";
import { type Model, type Script, scriptOf } from "./smt.js";
import { FALSE, type Term } from "./terms.js";

export type Answer = Model | "unsat" | "unknown";

const PREAMBLE = `(reset)(set-option :produce-unsat-cores true)
(set-option :pp.decimal true)(set-option :pp.decimal_precision 40)(set-option :pp.single_line true)`;

/** A check's effort, in Z3's own steps. Unlike time, they are the same on every run. */
const STEPS = { least: 400_000, forEachTerm: 400 };
const MOST_UNKNOWNS = 3;

/** Z3 is large, so an install may leave it out. */
export function checkInstalled(): void {
  const require = createRequire(import.meta.url);
  try {
    require.resolve("z3-solver");
  } catch {
    const call = `npm install "z3-solver@${require("#package").optionalDependencies["z3-solver"]}"`;
    const advice = `Install it beside Coppice, with --global if Coppice was installed so: ${call}`;
    throw new UserError(`examples needs the Z3 solver, which this install has left out. ${advice}`, EXIT.cannotGoOn);
  }
}

/** The solver, which starts when it is first asked. */
export class Z3 {
  #worker: Worker | undefined;
  #hasAnswered = false;

  /** A model of the goal that meets as many wishes as it easily can. */
  async solve(goal: Term, signal: AbortSignal): Promise<Answer> {
    if (goal === FALSE) return "unsat";
    const script = scriptOf(goal);
    const steps = STEPS.least + STEPS.forEachTerm * script.size;
    let fallback: Answer = "unknown";
    try {
      const plain = await this.#ask(
        `${PREAMBLE}\n${script.text}\n(set-option :rlimit ${steps})(check-sat-assuming ())`,
        signal,
      );
      if (plain === "unsat") return plain;
      if (plain === "sat") fallback = await this.#model(script, signal);
      return (await this.#grantWishes(script, signal)) ?? fallback;
    } catch (error) {
      // The thread is still at work, or Z3 has run out of memory or stack.
      await this.close();
      if (signal.aborted || this.#hasAnswered) return fallback;
      throw new UserError(`the solver would not start: ${reasonOf(error)}`, EXIT.cannotGoOn);
    }
  }

  /** Of each set of wishes that clash, the least important goes. */
  async #grantWishes(script: Script, signal: AbortSignal): Promise<Model | undefined> {
    let { wishes } = script;
    const doubtful: string[] = [];
    for (let unknowns = 0; wishes.length > 0 && unknowns < MOST_UNKNOWNS; ) {
      const verdict = await this.#check(wishes, signal);
      if (verdict === "sat") return this.#takeBack(script, wishes, doubtful, signal);
      const core = new Set(verdict === "unsat" ? (await this.#ask("(get-unsat-core)", signal)).match(/w\d+/g) : []);
      const least = wishes.findLast((wish) => core.has(wish));
      if (least === undefined) unknowns++;
      else if (core.size > 1) doubtful.push(least);
      wishes = least === undefined ? wishes.slice(0, wishes.length >> 1) : wishes.filter((wish) => wish !== least);
    }
    return undefined;
  }

  /** Z3's cores hold wishes that are not to blame. Trying those again costs far less than minimising every core. */
  async #takeBack(
    script: Script,
    met: readonly string[],
    doubtful: readonly string[],
    signal: AbortSignal,
  ): Promise<Model> {
    let best = { wishes: met, model: await this.#model(script, signal) };
    for (const wish of script.wishes.filter((each) => doubtful.includes(each))) {
      const wishes = [...best.wishes, wish];
      const verdict = await this.#check(wishes, signal);
      if (verdict === "sat") best = { wishes, model: await this.#model(script, signal) };
      else if (verdict !== "unsat") break;
    }
    return best.model;
  }

  #check(wishes: readonly string[], signal: AbortSignal): Promise<string> {
    return this.#ask(`(check-sat-assuming (${wishes.join(" ")}))`, signal);
  }

  async #model(script: Script, signal: AbortSignal): Promise<Model> {
    return script.modelOf(await this.#ask(script.questions, signal));
  }

  async #ask(text: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    this.#worker ??= new Worker(createRequire(import.meta.url).resolve("#z3-worker"), {
      execArgv: [],
      resourceLimits: { stackSizeMb: 64 },
    });
    this.#worker.postMessage(text);
    const [reply] = (await once(this.#worker, "message", { signal })) as [string];
    this.#hasAnswered = true;
    if (/^\(error/m.test(reply)) throw new Error(reply);
    return reply.trim();
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
