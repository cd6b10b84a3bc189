// The workers of a call, as the live view, the summary and the JSON show them.
import { groupBy } from "../text/groups.js";
import { count, duration, indent, oneLine } from "./text.js";

export interface WorkerFigures {
  readonly number: number;
  readonly via: string;
  /** Nothing for one that never came up. */
  readonly host: string | undefined;
  /** One that has `failed` never came up. One that is `done` was still there at the end. */
  readonly state: "waiting" | "idle" | "busy" | "failed" | "lost" | "set aside" | "done";
  readonly runs: number;
  /** How long it has been up, and how much of that it has spent on runs. */
  readonly seconds: number;
  readonly busySeconds: number;
}

type Workers = readonly WorkerFigures[];
type State = WorkerFigures["state"];

const GONE: readonly State[] = ["lost", "set aside", "failed"];
const MOST_HOSTS = 3;

const total = (workers: Workers, figure: "runs" | "seconds" | "busySeconds"): number =>
  workers.reduce((sum, worker) => sum + worker[figure], 0);

const busyness = (workers: Workers): string =>
  `busy ${Math.round((100 * total(workers, "busySeconds")) / (total(workers, "seconds") || 1))}% of the time`;

/** As in ["3 busy", "1 lost"]. */
const tallyOf = (workers: Workers, states: readonly State[]): string[] =>
  states.flatMap((state) => {
    const { length } = workers.filter((worker) => worker.state === state);
    return length === 0 ? [] : `${length} ${state}`;
  });

/** What the workers are doing now. */
export const workersLine = (workers: Workers): string =>
  `Workers: ${tallyOf(workers, ["busy", "idle", "waiting", ...GONE]).join(", ")}; ${busyness(workers)}`;

function placeOf(workers: Workers): string {
  const hosts = [...new Set(workers.flatMap(({ host }) => host ?? []))];
  return hosts.length > MOST_HOSTS ? count(hosts.length, "host") : hosts.join(", ");
}

/** What the workers of one prefix have done. */
function rowOf(workers: Workers): string {
  const up = workers.filter(({ host }) => host !== undefined);
  const unused = workers.filter(({ host, state }) => host === undefined && state === "done").length;
  const work = `${count(up.length, "worker")} on ${placeOf(up)}, ${count(total(up, "runs"), "run")}, ${busyness(up)}`;
  const losses = [...tallyOf(workers, GONE), ...(unused > 0 ? [`${unused} still waiting at the end`] : [])];
  return `${oneLine(workers[0]?.via ?? "")}: ${[...(up.length > 0 ? [work] : []), ...losses].join("; ")}`;
}

/** The closing words on the workers: all of them, and a row for each prefix. */
export function workersSummary(workers: Workers): string {
  const used = workers.filter(({ runs }) => runs > 0);
  const head = `Workers:   ${used.length} ran tests for ${duration(total(used, "busySeconds"))} in all, ${busyness(workers)}`;
  return [head, ...groupBy(workers, ({ via }) => via).map((group) => indent(rowOf(group)))].join("\n");
}
