import { UserError } from "../../report/errors.js";
import type { Source } from "../graph/graph.js";
import { cellsOf, objectIn, rowOf } from "../graph/lines.js";
import type { Schema } from "../graph/types.js";
import type { Sample } from "./sample.js";

const USUAL = { "\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", "\x01": "Ctrl-A" };
/** These are in much text, so they count only where they give all the fields. */
const DOUBTFUL = { " ": "spaces", ":": "colons" };
const NAMES: Readonly<Record<string, string>> = { ...USUAL, ...DOUBTFUL };

const spelled = (mark: string): string => `'${JSON.stringify(mark).slice(1, -1)}'`;

/** Refuses data that is plainly not in the source's format. It gives a warning where another delimiter only fits better. */
export function checkFormat(source: Source, { files, lines, declared }: Sample, schema: Schema): string | undefined {
  const [{ delimiter }, width] = [source, schema.length];
  if (source.isJson && lines.length > 0 && !lines.some(({ text }) => objectIn(text)))
    throw new UserError(`${files[0]} is loaded with JsonLoader, but does not have a JSON object on each line`);
  if (delimiter === undefined || width < 2 || lines.length === 0) return undefined;
  const advice = (mark: string): string =>
    `${files[0]} seems to have another delimiter: its fields are separated by ${NAMES[mark] ?? spelled(mark)}, ` +
    `but it is loaded with ${spelled(delimiter)}. Load it USING PigStorage(${spelled(mark)}).`;
  if (declared !== undefined && declared !== delimiter) throw new UserError(advice(declared));
  const shareWith = (mark: string, cells: number): number =>
    lines.filter(({ text }) => cellsOf(text, { delimiter: mark }).length >= cells).length / lines.length;
  if (shareWith(delimiter, 2) < 0.5 && shareWith(delimiter, width) <= 0.1) {
    const whole = Object.keys(NAMES).find((mark) => shareWith(mark, width) > 0.5);
    const likelier = whole ?? Object.keys(USUAL).find((mark) => shareWith(mark, 2) > 0.5);
    if (likelier) throw new UserError(advice(likelier));
  }
  // A decimal comma splits a line too, but into cells that do not fit their types.
  const few = lines.slice(0, 100);
  const filledWith = (mark: string): number =>
    few.flatMap((line) =>
      rowOf({ ...line, source: { ...source, delimiter: mark } }, schema).filter((cell) => cell !== null),
    ).length;
  const better = Object.keys(USUAL).find(
    (mark) => shareWith(mark, width) > 0.9 && filledWith(mark) > filledWith(delimiter),
  );
  return better && advice(better);
}
