// Drops the records that play no part. Those that stay are as the user wrote them.
import {
  scalarsIn,
  stringsOutside,
  type Table,
  tablesIn,
  valuesOf,
  withoutRecords,
} from "../../grammars/slice/tables.js";
import { countsItems, lastValuesOf } from "../../grammars/slice/values.js";
import { binaryReduction } from "../search/binary.js";
import type { Search } from "../search/search.js";
import type { Draft } from "../syntax/draft.js";
import { compose, type Edit, moverOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { contains, lengthOf, type Span } from "../text/spans.js";
import { keepFallbacks } from "./fallbacks.js";
import { LINE_WIDTH } from "./graph.js";
import type { Program } from "./program.js";

/** A value that more records of a table hold than this names none of them. */
const MOST_NAMED = 2;
/** A failure that needs more records of one table than this is about their sum. */
const MOST_CULPRITS = 2;
const PASS = "drop records";

/** What a run has told of the records that a mended program may want, though the failing one does without. */
interface Clues {
  /** The values that the failure names, or that the run ended on. */
  readonly values: readonly string[];
  /** Items are taken by their number, so those of a short list must keep their places. */
  readonly countsItems: boolean;
}

type Dropper = (cut: readonly Table[], needed: readonly Span[]) => Edit;

/**
 * Makes what cuts some of the tables down to the records that are needed. Each keeps at least one, and those that are
 * named: by a clue, by the code, or by a record that stays in another table.
 */
function dropper(tables: readonly Table[], { draft, libraries }: Program, clues: Clues): Dropper {
  const values = new Map(tables.flatMap(({ records }) => records.map((record) => [record, valuesOf(record, draft)])));
  const holders = new Map(tables.map((table) => [table, new Map<string, Set<Span>>()]));
  for (const [{ records }, index] of holders)
    for (const record of records)
      for (const value of values.get(record) ?? []) index.set(value, (index.get(value) ?? new Set()).add(record));
  // Nothing looks up a row that is a test of its own.
  const namedIn = (table: Table, names: readonly string[]): Span[] =>
    (table.holdsTests ? [] : names).flatMap((name) => {
      const holding = holders.get(table)?.get(name);
      return holding && holding.size <= MOST_NAMED ? [...holding] : [];
    });
  const mentioned = [...clues.values, ...stringsOutside(tables, draft, libraries)];
  return (cut, needed) => {
    const chosen = cut.map((table) => {
      const own = needed.filter((record) => contains(table, record));
      return own.length > 0 ? own : namedIn(table, mentioned);
    });
    const gone = cut.flatMap((table, index) => {
      const others = cut.flatMap(({ records }, at) =>
        at === index ? [] : chosen[at]?.length ? chosen[at] : records.slice(0, 1),
      );
      const own = needed.filter((record) => contains(table, record));
      // The culprit names what it looks up. What is only looked up names no more culprits.
      const names =
        own.length > 0 ? mentioned : [...mentioned, ...others.flatMap((record) => values.get(record) ?? [])];
      const kept = new Set([...own, ...namedIn(table, names)]);
      return kept.size === 0 ? table.records.slice(1) : table.records.filter((record) => !kept.has(record));
    });
    return withoutRecords(gone, draft);
  };
}

/**
 * Finds the culprits first, each while the tables that have none are whole. If those were cut before, any record could
 * fail as the culprit does, for want of what it looks up.
 */
function cutTogether(
  program: Program,
  tables: readonly Table[],
  drop: Dropper,
  next: (edit: Edit) => Search<Sources>,
): Search<Sources> {
  const { isAssertion } = program.slicer;
  const cutRest = (cut: readonly Table[], culprits: readonly Span[], sums: readonly Table[]): Search<Sources> => {
    // An expected value is that of the whole sum.
    const isSum = (table: Table): boolean => isAssertion && sums.includes(table);
    // To cut a short line that has no culprit gains nothing, and a mended program may need all of it.
    const isBystander = (table: Table): boolean =>
      (!table.isLong || lengthOf(table) <= LINE_WIDTH) &&
      !cut.includes(table) &&
      !table.holdsTests &&
      !program.draft.textOf(table).includes("\n");
    const all = tables.filter((table) => !isSum(table) && !isBystander(table));
    return binaryReduction(
      all.flatMap((table) => (cut.includes(table) ? [] : table.records)),
      {
        pass: PASS,
        settled: culprits,
        most: isAssertion ? culprits.length + MOST_CULPRITS : undefined,
        candidateOf: (needed) => program.print(drop(all, needed)),
        next: (needed) =>
          keepFallbacks(
            program,
            isAssertion ? all : [],
            culprits,
            needed ? drop(all, needed) : drop(cut, culprits),
            next,
          ),
      },
    );
  };
  function* seek(
    [table, ...rest]: readonly Table[],
    cut: readonly Table[],
    culprits: readonly Span[],
    sums: readonly Table[],
  ): Search<Sources> {
    if (!table) return yield* cutRest(cut, culprits, sums);
    const candidateOf = (needed: readonly Span[]): Sources => program.print(drop([...cut, table], needed));
    const ifShows = (): Search<Sources> => seek(rest, cut, culprits, sums);
    yield { candidate: candidateOf(culprits), pass: PASS, chance: 0.4, isProvisional: true, ifShows };
    yield* binaryReduction(table.records, {
      pass: PASS,
      settled: culprits,
      most: culprits.length + MOST_CULPRITS,
      candidateOf,
      next: (needed) =>
        needed ? seek(rest, [...cut, table], needed, sums) : seek(rest, cut, culprits, [...sums, table]),
    });
  }
  return seek(tables, [], [], []);
}

type Next = (program: Program, edit: Edit) => Search<Sources>;

/** Cuts the outermost tables that are not `done`, and then the long ones inside what is left of them. */
function cutTables(program: Program, clues: Clues, done: readonly Span[], soFar: Edit, next: Next): Search<Sources> {
  const found = tablesIn(program.draft, program.libraries, done);
  if (found.length === 0) return next(program, soFar);
  // The expected value of an assertion may rest on each record that its author has written out.
  const cutsShort = done.length === 0 && !program.slicer.isAssertion && !clues.countsItems;
  const tables = found.filter(({ isLong, holdsTests }) => isLong || holdsTests || cutsShort);
  const goOn = (edit: Edit): Search<Sources> =>
    cutTables(program.after(edit), clues, [...done, ...found].map(moverOf(edit)), compose(soFar, edit), next);
  return tables.length === 0 ? goOn([]) : cutTogether(program, tables, dropper(tables, program, clues), goOn);
}

/** `traced` is the program's draft with its trace. `next` is told of what is left, and of the edit that leads there. */
export function dropRecords(program: Program, traced: Draft, next: Next): Search<Sources> {
  // A field's last value is only that of the last record which a loop has come to.
  const variables = lastValuesOf(traced).filter(({ node }) => node.type === "identifier");
  const scalars = variables.flatMap(({ sample: { literal } }) => (/^[[{(]/.test(literal) ? [] : literal));
  const [, ...said] = program.slicer.failure.split("\n");
  const values = scalarsIn([...said, ...scalars].join("\n"));
  return cutTables(program, { values, countsItems: countsItems(traced) }, [], [], next);
}
