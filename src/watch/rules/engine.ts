import { UserError } from "../../report/errors.js";
import { Heap } from "../heap/heap.js";
import { Schema } from "../heap/schema.js";
import type { Closures } from "../query/closures.js";
import { type CompiledQuery, compileQuery } from "../query/compile.js";
import { Query, type Row } from "../query/query.js";
import { Readers } from "../query/readers.js";
import { Tracer } from "../query/tracer.js";
import type { Monitor } from "../runtime/monitor.js";
import { callerPlace, spell } from "../runtime/stack.js";
import { Checkpoint, type Finding } from "./agenda.js";
import { describeError, type Reporter } from "./reporter.js";
import { type Bindings, type Match, type Rule, type RuleBook, vocabulary } from "./vocabulary.js";

/** Takes down what a rules file says, and turns it into running queries. */
export class Engine {
  readonly book: RuleBook = { rules: [], advice: [], isClosed: false };
  readonly schema = new Schema();
  readonly compiled = new Map<Rule, CompiledQuery>();
  readonly #queries = new Map<Rule, Query>();

  constructor(
    private readonly monitor: Monitor,
    private readonly closures: Closures,
    private readonly reporter: Reporter,
  ) {}

  vocabulary(): object {
    return vocabulary(this.book, this.schema, {
      here: callerPlace,
      matches: (rule, wanted) => this.#matches(rule, wanted),
      fire: (kind, definedAt, message, { bindings = {}, at = this.monitor.cause ?? definedAt }) =>
        this.reporter.fire(kind, spell(definedAt), message, { bindings, at }),
    });
  }

  start(): void {
    const { rules, advice } = this.book;
    this.book.isClosed = true;
    if (rules.length + advice.length === 0) throw new UserError("the rules file states no rule");
    const tracer = new Tracer(this.closures);
    for (const rule of rules) this.compiled.set(rule, this.#compile(rule, tracer));

    const heap = new Heap(this.schema, (reason) =>
      this.reporter.fail("a rule cannot be maintained", new UserError(reason)),
    );
    this.monitor.start(heap);
    const readers = this.schema.everything ? new Readers(heap) : undefined;
    for (const { anchors } of this.compiled.values()) for (const anchor of anchors) heap.follow(anchor);
    for (const [rule, compiled] of this.compiled) {
      const failed = (error: unknown): never =>
        this.reporter.fail(`the condition of the rule at ${this.#nameOf(rule)} cannot be maintained`, error);
      this.#queries.set(rule, new Query(compiled, heap, tracer, readers, { entered: this.#entering(rule), failed }));
    }
    for (const [rule, query] of this.#queries) {
      this.monitor.site = { ...rule.definedAt, names: [] };
      query.start();
    }
    this.monitor.settle();
  }

  #compile(rule: Rule, tracer: Tracer): CompiledQuery {
    const subject = `the rule at ${this.#nameOf(rule)}`;
    if (rule.actions.length === 0 && !rule.isTracked) {
      throw new UserError(`${subject} does nothing: end it with report(), stop(), run() or track()`);
    }
    try {
      return compileQuery(rule, this.schema, this.closures, tracer);
    } catch (error) {
      throw new UserError(`${subject} cannot be maintained: ${describeError(error)}`);
    }
  }

  /** Its place. Rules that one line defines, as in a loop, are numbered from the second on. */
  #nameOf(rule: Rule): string {
    const place = spell(rule.definedAt);
    const index = this.book.rules.filter(({ definedAt }) => spell(definedAt) === place).indexOf(rule);
    return index === 0 ? place : `${place}#${index + 1}`;
  }

  /** What happens when a row enters the rule's result. */
  #entering(rule: Rule): (row: Row) => void {
    const [monitor, name] = [this.monitor, this.#nameOf(rule)];
    const { agenda } = monitor;
    const checkpoint = rule.checkpoints.length > 0 ? new Checkpoint(rule.checkpoints, name) : undefined;
    if (checkpoint) agenda.checkpoints.push(checkpoint);
    const act = (finding: Finding): void => {
      const match = matchOf(rule, finding);
      try {
        for (const { kind, code } of rule.actions) {
          const message = monitor.onBehalfOf(match.at, () => code(match.bindings, match));
          if (kind !== "run") this.reporter.fire(kind, name, message, match);
        }
      } catch (error) {
        this.reporter.fail(`the action of the rule at ${name} failed`, error);
      }
    };
    return (row) => {
      const finding = { row, at: monitor.place, act };
      row.finding = finding;
      if (checkpoint) checkpoint.add(finding);
      else if (rule.actions.length > 0) agenda.due.push(finding);
    };
  }

  #matches(rule: Rule, wanted: Bindings): Match[] {
    const labels = Object.keys(rule.sources);
    const columns = Object.entries(wanted).map(([label, value]) => {
      if (!labels.includes(label)) throw new UserError(`"${label}" is not among the variables (${labels.join(", ")})`);
      return [labels.indexOf(label), value] as const;
    });
    return (this.#queries.get(rule)?.result(columns[0]?.[0], columns[0]?.[1]) ?? [])
      .filter(({ values }) => columns.every(([column, value]) => Object.is(values[column], value)))
      .map(({ finding }) => matchOf(rule, finding as Finding));
  }
}

function matchOf({ sources }: Rule, { row, at: { file, line } }: Finding): Match {
  const bindings = Object.fromEntries(Object.keys(sources).map((label, column) => [label, row.values[column]]));
  return { bindings, at: { file, line } };
}
