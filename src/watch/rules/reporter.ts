import { inspect } from "node:util";
import { EXIT, UserError } from "../../report/errors.js";
import { count, say } from "../../report/text.js";
import { OWN_URL, spell, userFrames } from "../runtime/stack.js";
import type { Match } from "./vocabulary.js";

export const RULE_FIRED = 3;
const STACK_LINES = 12;

/** Looking at an object must not run the program's code. */
const show = (value: unknown): string =>
  inspect(value, { depth: 0, customInspect: false, breakLength: Infinity, maxArrayLength: 8, maxStringLength: 60 });

/** Prints reports, and decides how the process ends. */
export class Reporter {
  readonly #counts = new Map<string, number>();
  readonly #exit = process.exit.bind(process);
  /** Set when a rule could not go on. */
  hasFailed = false;
  hasStopped = false;

  /** `limit` is the number of reports that are printed for each rule. */
  constructor(private readonly limit: number) {}

  /** The status that takes the place of the program's own. */
  get status(): number | undefined {
    return this.#counts.size > 0 ? RULE_FIRED : this.hasFailed ? EXIT.wrongCall : undefined;
  }

  /** `rule` is the rule's place. The reducer tells failures apart by it, and keeps what stands in quotes as it is. */
  fire(kind: "report" | "stop", rule: string, message: unknown, { bindings, at }: Match): void {
    const seen = (this.#counts.get(rule) ?? 0) + 1;
    this.#counts.set(rule, seen);
    if (seen <= this.limit || kind === "stop") {
      const frames = userFrames();
      const lines = [
        `${spell(at)}: ${typeof message === "string" ? message : show(message)}`,
        `  breaks the rule at "${rule}"`,
        ...Object.entries(bindings).map(([label, value]) => `  ${label} = ${show(value)}`),
        ...frames
          .slice(0, STACK_LINES)
          .map((frame) => `    at ${frame.name ? `${frame.name} (${spell(frame)})` : spell(frame)}`),
      ];
      say(lines.join("\n"));
    }
    if (kind !== "stop") return;
    this.hasStopped = true;
    this.#exit(RULE_FIRED);
  }

  /** Ends the process. An exception would be the program's to catch, and the rule would be dead without a word. */
  fail(subject: string, error: unknown): never {
    this.hasFailed = true;
    say(`coppice: ${subject}: ${describeError(error)}`);
    return this.#exit(EXIT.wrongCall);
  }

  summarize(): void {
    for (const [rule, seen] of this.#counts) {
      if (seen <= this.limit) continue;
      say(`coppice: ${count(seen - this.limit, "more report")} of the rule at ${rule} (see --max-reports)`);
    }
  }
}

/** What went wrong in the rules, with the innermost place in the user's files that the error's stack names. */
export function describeError(error: unknown): string {
  if (error instanceof UserError) return error.message;
  if (!(error instanceof Error)) return `it threw ${show(error)}`;
  const frame = error.stack
    ?.split("\n")
    .find((line) => /^\s+at .*[/\\].*:\d+/.test(line) && !line.includes(OWN_URL) && !line.includes("node:"));
  return `${error.name}: ${error.message}${frame ? `\n${frame.replace(/:\d+(\)?)$/, "$1")}` : ""}`;
}
