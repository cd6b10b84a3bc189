// To the solver, a user's function is the table of its calls so far. So is a built-in one that it has no theory of.
import { cast, narrow, write } from "../graph/cast.js";
import { writeDate } from "../graph/dates.js";
import { builtinOf, invoke } from "../graph/functions.js";
import { type Call, CallFailure } from "../graph/graph.js";
import type { Observer } from "../graph/run.js";
import { fieldsOf, isNumber, type Type, typeAt } from "../graph/types.js";
import { Bag, compare, groupBy, isRow, keyOf, type Row, type Value } from "../graph/values.js";
import type { Random } from "../random.js";
import { textMatching } from "./regex.js";
import type { Variants } from "./variants.js";

/** A call has no result if it failed, or gave a number that is not finite. */
export interface Entry {
  readonly args: Row;
  readonly result: Value | undefined;
}

const MOST = { sampled: 2000, fromSample: 16, recent: 56, probes: 300, halvings: 50 };
/** Steps away from a number, among which a function is likely to cross any value that it takes. */
const LADDER = Array.from({ length: 16 }, (_, power) => [10 ** (power - 4), -(10 ** (power - 4))]).flat();

const isOrdinary = (value: Value): boolean => typeof value !== "number" || Number.isFinite(value);

export function entryFor(call: Call, args: Row): Entry {
  try {
    const result = invoke(call, args);
    return { args, result: isOrdinary(result) ? result : undefined };
  } catch (error) {
    if (error instanceof CallFailure) return { args, result: undefined };
    throw error;
  }
}

function distance(a: Value | undefined, b: Value): number {
  if (a === undefined) return Infinity;
  if ([a, b].every((value) => typeof value === "number" || typeof value === "bigint"))
    return Math.abs(Number(a) - Number(b));
  if (isRow(a) && isRow(b))
    return a.reduce<number>((total, item, at) => total + Math.log1p(distance(item, b[at] ?? null)), 0);
  return keyOf(a) === keyOf(b) ? 0 : Number.MAX_SAFE_INTEGER;
}

/** First arguments that are likely to give the wanted result. */
function inverses(call: Call, [, second, third]: Row, wanted: Value): Value[] {
  const type = call.args[0]?.type;
  if (!type || wanted === null) return [];
  const name = builtinOf(call);
  if (name === "readDate") return [writeDate(Number(wanted), String(second))];
  if (name === "extract") return [textMatching(String(second), [Number(third), String(wanted)]) ?? null];
  const items = wanted instanceof Bag ? wanted.rows.flat() : isRow(wanted) ? wanted : [];
  const words = items.map((item, at) => write(item, typeAt(fieldsOf(call.type), at)) || "a");
  if (name === "extractAll") return words.map((word, at) => textMatching(String(second), [at + 1, word]) ?? null);
  const glue = typeof second === "string" ? (name === "tokenize" ? second.charAt(0) : textMatching(second)) : " ";
  return [cast(wanted, call.type, type), ...(type.kind === "text" && words.length > 0 ? [words.join(glue)] : [])];
}

/** Calls on both sides of where the result crosses the wanted number, as one argument moves. */
function crossing(call: Call, args: Row, place: number, type: Type, wanted: number): Entry[] {
  const start = Number(args[place] ?? 0);
  const at = (x: number): Entry => entryFor(call, args.with(place, narrow(x, type)));
  const xOf = (entry: Entry): number => Number(entry.args[place]);
  const isBelow = ({ result }: Entry): boolean => Number(result) < wanted;
  const steps = [start, ...LADDER, ...LADDER.map((step) => start + step)]
    .sort((a, b) => a - b)
    .map(at)
    .filter(({ result }) => result != null);
  const brackets = steps
    .slice(1)
    .map((high, index): [Entry, Entry] => [steps[index] as Entry, high])
    .filter(([low, high]) => isBelow(low) !== isBelow(high));
  const remoteness = (ends: readonly Entry[]): number => Math.min(...ends.map((end) => Math.abs(xOf(end) - start)));
  const ends = brackets.sort((a, b) => remoteness(a) - remoteness(b))[0];
  for (let halvings = 0; ends && halvings < MOST.halvings; halvings++) {
    const middle = at((xOf(ends[0]) + xOf(ends[1])) / 2);
    ends[isBelow(middle) === isBelow(ends[0]) ? 0 : 1] = middle;
  }
  // Right at the crossing, rounding decides. A little way off is safer.
  return (ends ?? []).flatMap((end, side) => [end, at(xOf(end) + (side - 0.5) * 1e-4 * Math.abs(xOf(end)))]);
}

export class Calls {
  readonly #sampled = new Map<Call, Entry[]>();
  readonly #recent = new Map<Call, Map<string, Entry>>();
  readonly #spread = new Map<Call, Entry[]>();

  /** Hears the calls of the run on the sample. */
  readonly onSampled: Observer = (call, args, result) => {
    const entries = this.#sampled.get(call) ?? [];
    if (entries.length === 0) this.#sampled.set(call, entries);
    if (entries.length < MOST.sampled && isOrdinary(result)) entries.push({ args, result });
  };

  /** Hears calls that the next formula is likely to need. */
  readonly onRecent: Observer = (call, args, result) =>
    this.#remember(call, { args, result: isOrdinary(result) ? result : undefined });

  #remember(call: Call, entry: Entry): void {
    const entries = this.#recent.get(call) ?? new Map<string, Entry>();
    const key = keyOf(entry.args);
    entries.delete(key);
    this.#recent.set(call, entries.set(key, entry));
    if (entries.size > MOST.recent) entries.delete(entries.keys().next().value as string);
  }

  /** The latest calls, and some from the sample whose results are far apart. */
  tableOf(call: Call): Entry[] {
    if (!this.#spread.has(call)) {
      const byResult = groupBy(this.#sampled.get(call) ?? [], ({ result = null }) => keyOf(result));
      const sorted = Array.from(byResult.values(), ([first]) => first).sort((a, b) =>
        compare(a.result ?? null, b.result ?? null),
      );
      const step = (sorted.length - 1) / (MOST.fromSample - 1);
      const spread = Array.from({ length: MOST.fromSample }, (_, at) => sorted[Math.round(at * step)] ?? []);
      this.#spread.set(call, [...new Set(spread.flat())]);
    }
    return [...(this.#recent.get(call)?.values() ?? []), ...(this.#spread.get(call) ?? [])].filter(({ args }) =>
      args.every(isOrdinary),
    );
  }

  /** Calls a function on the arguments that the solver chose, and on new ones, in search of the result that it wanted. */
  probe(call: Call, args: Row, wanted: Value, variants: Variants, random: Random, isLate: () => boolean): void {
    const asked = entryFor(call, args);
    const free = call.args.flatMap(({ kind, type }, place) => (kind === "constant" ? [] : [{ type, place }]));
    const tried = inverses(call, args, wanted).map((first) => entryFor(call, args.with(0, first)));
    const isEnough = distance(asked.result, wanted) === 0;
    for (let count = 0; !isEnough && count < MOST.probes && !isLate(); count++) {
      const moved = random.below(2) === 0 ? free : random.shuffled(free).slice(0, 1);
      const varied = moved.reduce(
        (row, { type, place }) => row.with(place, variants.of(row[place] ?? null, type)),
        args,
      );
      tried.push(entryFor(call, varied));
    }
    const nearest = tried.toSorted(
      (a, b) =>
        distance(a.result, wanted) - distance(b.result, wanted) || distance(a.args, args) - distance(b.args, args),
    );
    const hits = nearest.filter(({ result }) => distance(result, wanted) === 0);
    const kinds = Array.from(groupBy(tried, ({ result = null }) => keyOf(result)).values(), ([first]) => first);
    const numeric =
      !isEnough && isNumber(call.type) && wanted !== null && !isLate() ? free.filter(({ type }) => isNumber(type)) : [];
    const crossings = numeric.flatMap(({ type, place }) => crossing(call, args, place, type, Number(wanted)));
    const kept = [...kinds.slice(0, 4), ...random.shuffled(hits).slice(0, 3), ...nearest.slice(0, 3), ...crossings];
    for (const entry of [...kept, asked]) this.#remember(call, entry);
  }
}
