// The record that a mended program may go on to, where a wrong one has come before it, as in a table of rules.
import { type Table, withoutRecords } from "../../grammars/slice/tables.js";
import type { Search } from "../search/search.js";
import { type Edit, editOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { contains, holds, overlaps, type Span } from "../text/spans.js";
import type { Program } from "./program.js";
import { ifPasses, type Then } from "./witnesses.js";

/** If the test passes once the `culprits` are gone from a table, takes back from `edit` the record that it then needs. */
function keepFallback(
  program: Program,
  table: Table,
  culprits: readonly Span[],
  edit: Edit,
  next: (edit: Edit) => Search<Sources>,
): Search<Sources> {
  const gone = table.records.filter((record) => holds(edit, record));
  const without = (records: readonly Span[]): Edit =>
    editOf([...edit.filter((cut) => !overlaps(cut, table)), ...withoutRecords(records, program.draft)]);
  const asking = (count: number, ifSo: Then, otherwise: Then): Search<Sources> => {
    const records = table.records.filter((record) => culprits.includes(record) || gone.indexOf(record) >= count);
    return ifPasses(program.print(without(records)), ifSo, otherwise);
  };
  /** With the first `low` records taken back the test fails, and with the first `high` it passes. */
  function* bisect(low: number, high: number): Search<Sources> {
    const middle = (low + high) >>> 1;
    if (middle > low)
      return yield* asking(
        middle,
        () => bisect(low, middle),
        () => bisect(middle, high),
      );
    const wider = without(gone.toSpliced(low, 1));
    yield { candidate: program.print(wider), pass: "drop records", chance: 0.9, ifShows: () => next(wider) };
    yield* next(edit);
  }
  const asItIs: Then = () => next(edit);
  return gone.length === 0
    ? asItIs()
    : asking(gone.length, () => asking(0, asItIs, () => bisect(0, gone.length)), asItIs);
}

/** Does so for each table. In one that has none of the `culprits`, the records that `edit` leaves count as those. */
export function keepFallbacks(
  program: Program,
  [table, ...rest]: readonly Table[],
  culprits: readonly Span[],
  edit: Edit,
  next: (edit: Edit) => Search<Sources>,
): Search<Sources> {
  if (!table) return next(edit);
  const goOn = (wider: Edit): Search<Sources> => keepFallbacks(program, rest, culprits, wider, next);
  const own = culprits.filter((record) => contains(table, record));
  const suspects = own.length > 0 ? own : table.records.filter((record) => !holds(edit, record));
  return table.holdsTests ? goOn(edit) : keepFallback(program, table, suspects, edit, goOn);
}
