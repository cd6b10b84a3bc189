// Where the model's marks show that text is needed.
import { indexHolding, type Span } from "../../text/spans.js";
import type { Mark } from "./marks.js";
import { type Belief, type Model, mostApart, REMNANT, SURE } from "./model.js";
import { REMOVAL } from "./moves.js";

const showsNeed = ({ belief }: Mark<Belief>, family: string): boolean =>
  belief.family === family && belief.strength >= SURE;

/** Of parts in text order, those that hold all of a mark. */
export function neededAmong<Part extends Span>(parts: readonly Part[], family: string, { marks }: Model): Set<Part> {
  const measured = parts.map(marks.ruler);
  const needed = new Set<Part>();
  for (const mark of marks.around({ start: measured[0]?.start ?? 0, end: measured.at(-1)?.end ?? 0 })) {
    if (!showsNeed(mark, family)) continue;
    const { start, end, length } = mark.extent;
    // A part's separator goes with it, so a mark may reach a little past the part.
    const slack = length > REMNANT ? 1 : 0;
    const part = parts[indexHolding(measured, { start: start + slack, end: end - slack })];
    if (part) needed.add(part);
  }
  return needed;
}

/** Where the marks begin and end that say that a span holds something needed, and that no smaller ones account for. */
export function edgesWithin(span: Span, family: string, { marks }: Model): number[] {
  const { start, end } = marks.ruler(span);
  return marks
    .around({ start, end })
    .filter((mark) => showsNeed(mark, family) && mark.belief.unexplained >= SURE)
    .flatMap(({ extent }) => [extent.start, extent.end])
    .filter((edge) => start < edge && edge < end);
}

/** With fewer places known to be needed, each outcome changes what is best to try next, so edits go one by one. */
const LEAST_PLACES = 12;

/** How many places must stay, or nothing unless that is many. Each of the marks that lie apart shows one of its own. */
export function scatteredPlaces({ marks }: Model): number | undefined {
  const places = mostApart(marks.all.filter((mark) => showsNeed(mark, REMOVAL)).map(({ extent }) => extent));
  return places < LEAST_PLACES ? undefined : places;
}
