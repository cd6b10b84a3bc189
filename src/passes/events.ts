// Turns the events of an instrumented run into a trace.
import { type Observation, type Sample, Trace } from "../syntax/trace.js";
import type { Span } from "../text/spans.js";
import { MARK } from "./probes.js";

/** Where a probe is. */
export interface Site extends Span {
  readonly isStatement: boolean;
}

/** What one probe reported in one execution. */
interface History {
  hits: number;
  readonly first: number;
  last: number;
  readonly samples: Sample[];
}

type Execution = Map<number, History>;

/** A program's own output may stand before an event on its line. A line that a crash has cut short is no event. */
const EVENT = new RegExp(String.raw`${MARK}(?::(\d*)|(\d+)(?: ([ -~]+))?)\r?\n`, "g");

/** The events among what a program wrote. */
export const eventsIn = (output: string): string => output.match(EVENT)?.join("") ?? "";

/** Events, in which each value that holds some text counts as having no literal. */
export const withoutValuesThatHold = (text: string, events: string): string =>
  events.replace(/ .*/g, (value) => (value.includes(text) ? " ?" : value));

function record(execution: Execution, id: number, value: string | undefined, time: number, repeats: boolean): void {
  const history = execution.get(id) ?? { hits: 0, first: time, last: time, samples: [] };
  execution.set(id, history);
  history.last = time;
  const [literal, previous] = [value === "?" ? undefined : value, history.samples.at(-1)];
  if (value === undefined) history.hits = Math.max(1, 2 * history.hits);
  else if (repeats || !previous || previous.literal !== literal) history.samples.push({ literal, time });
}

function executionsIn(report: string, repeats: boolean): Execution[] {
  const executions: Execution[] = [];
  let [current, time] = ["", 0];
  for (const [, process, id, value] of report.matchAll(EVENT)) {
    const execution = executions.at(-1);
    if (process === undefined) {
      if (execution) record(execution, Number(id), value, time++, repeats);
    } else if (process === "" || process !== current) {
      executions.push(new Map());
      [current, time] = [process, 0];
    }
  }
  return executions.filter(({ size }) => size > 0);
}

const agree = (a: History | undefined, b: History | undefined): boolean =>
  a?.hits === b?.hits &&
  a?.samples.length === b?.samples.length &&
  (a?.samples ?? []).every(({ literal }, index) => literal === b?.samples[index]?.literal);

const NEVER = Number.POSITIVE_INFINITY;

/** The first execution that reached a probe speaks for all. Their clocks run alike until they disagree. */
function merged(site: Site, histories: readonly (History | undefined)[]): Observation {
  const history = histories.find(Boolean);
  return {
    ...site,
    hits: history ? Math.max(1, history.hits) : 0,
    first: history?.first ?? NEVER,
    last: history?.last ?? NEVER,
    samples: history?.samples ?? [],
    isDisputed: histories.some((other) => !agree(history, other)),
  };
}

/** The trace in a report, whose probes are numbered as `sites` are. Nothing, if no probe was reached. */
export function traceIn(report: string, sites: readonly Site[], repeats = false): Trace | undefined {
  const executions = executionsIn(report, repeats);
  const historiesOf = (id: number): (History | undefined)[] => executions.map((execution) => execution.get(id));
  return executions.length > 0 ? new Trace(sites.map((site, id) => merged(site, historiesOf(id)))) : undefined;
}
