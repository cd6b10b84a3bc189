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
import type { Span } from "../text/spans.js";
import type { Program } from "./program.js";

/** A value that more records of a table hold than this names none of them. */
const MOST_NAMED = 2;
/** An assertion that needs more records than this is about their sum, and its expected value is that of all. */
const MOST_LOOKED_UP = 2;

/** What a run has told of the records that a mended program may want, though the failing one does without. */
interface Clues {
  /** The values that the failure names, or that the run ended on. */
  readonly values: readonly string[];
  /** Items are taken by their number, so those of a short list must keep their places. */
  readonly countsItems: boolean;
}

/** Makes what gives the records to drop, given those that are needed. Each table keeps one, and all that are named. */
function dropper(tables: readonly Table[], program: Program, clues: Clues): (needed: readonly Span[]) => Edit {
  const { draft, libraries } = program;
  const values = new Map(tables.flatMap(({ records }) => records.map((record) => [record, valuesOf(record, draft)])));
  const indexes = tables.map(({ records }) => {
    const holders = new Map<string, Set<Span>>();
    for (const record of records)
      for (const value of values.get(record) ?? []) holders.set(value, (holders.get(value) ?? new Set()).add(record));
    return { records, holders };
  });
  const mentioned = [...clues.values, ...stringsOutside(tables, draft, libraries)];
  return (needed) => {
    const gone = indexes.flatMap(({ records, holders }) => {
      const own = new Set(records);
      const elsewhere = needed.flatMap((record) => (own.has(record) ? [] : (values.get(record) ?? [])));
      const named = [...mentioned, ...elsewhere].flatMap((value) => {
        const holding = holders.get(value);
        return holding && holding.size <= MOST_NAMED ? [...holding] : [];
      });
      const kept = new Set([...needed.filter((record) => own.has(record)), ...named]);
      return kept.size === 0 ? records.slice(1) : records.filter((record) => !kept.has(record));
    });
    return withoutRecords(gone, draft);
  };
}

type Next = (program: Program, edit: Edit) => Search<Sources>;

/** Cuts the outermost tables that are not `done`, and then those inside what is left of them. */
function cutTables(program: Program, clues: Clues, done: readonly Span[], soFar: Edit, next: Next): Search<Sources> {
  const { isAssertion } = program.slicer;
  const found = tablesIn(program.draft, program.libraries, done);
  if (found.length === 0) return next(program, soFar);
  const open = found.filter(({ isLong, holdsTests }) => isLong || holdsTests || !(isAssertion || clues.countsItems));
  // Under an assertion a table may have to stay whole, so each has a search of its own.
  const tables = isAssertion ? open.slice(0, 1) : open;
  const goOn = (edit: Edit): Search<Sources> => {
    const finished = [...done, ...found.filter((table) => tables.includes(table) || !open.includes(table))];
    return cutTables(program.after(edit), clues, finished.map(moverOf(edit)), compose(soFar, edit), next);
  };
  if (tables.length === 0) return goOn([]);
  const drop = dropper(tables, program, clues);
  return binaryReduction(
    tables.flatMap(({ records }) => records),
    {
      pass: "drop records",
      candidateOf: (needed) => program.print(drop(needed)),
      most: isAssertion ? MOST_LOOKED_UP : undefined,
      next: (needed) => goOn(needed ? drop(needed) : []),
    },
  );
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
