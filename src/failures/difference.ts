// How two browsers' views of one page differ, and whether two such differences are the same one.
import type { Box, Look } from "./look.js";
import { differingPixels } from "./pixels.js";

/** A look, with its screenshot as a PNG in base64 if one was taken. */
export type View = Look & { readonly screenshot?: string | undefined };
/** Of the browser of `--browser`, and of that of `--differs-from`. */
export type Pair<Item> = readonly [own: Item, rival: Item];

export type Aspect = "boxes" | "pixels" | "value";
const MEASURES = ["height", "width", "y", "x"] as const;

export interface Difference {
  readonly property: (typeof MEASURES)[number] | "pixels" | "value";
  /** The element, as the first browser has it. */
  readonly box: Box | undefined;
  /** For pixels, the mean brightness of those that differ. */
  readonly values: Pair<unknown>;
  /** How far apart the values are, or how many pixels differ. */
  readonly amount: number;
  /** The amount as a share of the larger value. */
  readonly share: number;
  /** What must stay as it is for the cause to be the same: the direction, the document's mode, and the kinds of box. */
  readonly circumstances: string;
}

/** Each edge may be rounded to a pixel, and over many lines of text such errors add up. */
const ROUNDING = { pixels: 2, share: 0.01 };
/** A difference may shrink with the page, but stays large enough to be seen. */
const VISIBLE = { length: 8, pixels: 64 };
const LEAST_PIXELS = 16;
/** Of the share of the larger value, this much stays. Otherwise the cause could give way to rounding. */
const SHARE_KEPT = 0.5;
/** An element that has moved has most often been pushed by one whose size differs. */
const POSITION_WEIGHT = 0.4;

function between(values: Pair<number>, ...circumstances: readonly unknown[]): Omit<Difference, "property" | "box"> {
  const [own, rival] = values;
  const amount = Math.abs(own - rival);
  const share = Math.min(1, amount / Math.max(Math.abs(own), Math.abs(rival)));
  return { values, amount, share, circumstances: [Math.sign(own - rival), ...circumstances].join() };
}

const isPosition = (property: Difference["property"]): boolean => property === "x" || property === "y";

const weightOf = ({ property, amount, share }: Difference): number =>
  amount * share * (isPosition(property) ? POSITION_WEIGHT : 1);

const hasArea = ({ width, height }: Box): boolean => width > 0 && height > 0;

/** Of equal differences the innermost element's comes first, since its ancestors only pass it on. */
function inBoxes([own, rival]: Pair<View>): Difference[] {
  const others = new Map(rival.boxes.map((box) => [box.path, box]));
  const all = own.boxes.flatMap((box) => {
    const other = others.get(box.path);
    if (other?.label !== box.label) return [];
    // Where a box that has no area lies is of no consequence.
    const isSeen = hasArea(box) || hasArea(other);
    return MEASURES.filter((property) => isSeen || !isPosition(property)).map((property) => ({
      property,
      box,
      ...between([box[property], other[property]], own.mode, isSeen, box.nature, other.nature),
    }));
  });
  const depthOf = ({ box }: Difference): number => box?.path.split("/").length ?? 0;
  return all
    .filter(({ amount, share }) => amount > ROUNDING.pixels && share > ROUNDING.share)
    .sort((a, b) => Math.round(weightOf(b)) - Math.round(weightOf(a)) || depthOf(b) - depthOf(a));
}

/** Each pixel counts for the smallest box that it lies in, or else for the first, around which the screenshot was taken. */
function inPixels([own, rival]: Pair<View>): Difference[] {
  if (!own.screenshot || !rival.screenshot || !own.frame) return [];
  const { frame } = own;
  const bySize = own.boxes
    .filter(({ nature }) => nature !== "none")
    .reverse()
    .sort((a, b) => a.width * a.height - b.width * b.height);
  const tallies = new Map<Box | undefined, [count: number, own: number, rival: number]>();
  let row = { y: -1, boxes: bySize };
  for (const pixel of differingPixels(own.screenshot, rival.screenshot)) {
    const [x, y] = [pixel.x + frame.x, pixel.y + frame.y];
    if (y !== row.y) row = { y, boxes: bySize.filter(({ place }) => place.y <= y && y < place.y + place.height) };
    const box = row.boxes.find(({ place }) => place.x <= x && x < place.x + place.width) ?? own.boxes[0];
    const [count, first, second] = tallies.get(box) ?? [0, 0, 0];
    tallies.set(box, [count + 1, first + pixel.brightness[0], second + pixel.brightness[1]]);
  }
  return Array.from(tallies, ([box, [count, first, second]]): Difference => {
    return {
      property: "pixels",
      box,
      ...between([first / count, second / count], own.mode, box?.nature),
      amount: count,
      share: 1,
    };
  })
    .filter(({ amount, box }) => box && amount >= LEAST_PIXELS)
    .sort((a, b) => b.amount - a.amount);
}

/** A length may be a text, as a computed style gives it. */
const numberIn = (value: unknown): number =>
  typeof value === "number" ? value : /^-?[\d.]+px$/.test(`${value}`) ? Number.parseFloat(`${value}`) : Number.NaN;

function inValues([own, rival]: Pair<View>): Difference[] {
  const values = [own.measured, rival.measured] as const;
  const [texts, numbers] = [
    values.map((value) => JSON.stringify(value)),
    [numberIn(values[0]), numberIn(values[1])] as const,
  ];
  if (texts[0] === texts[1]) return [];
  const extent = numbers.some(Number.isNaN)
    ? { amount: 1, share: 1, circumstances: texts.join() }
    : between(numbers, own.mode);
  return [{ property: "value", box: undefined, ...extent, values }];
}

/** The differences between two views, the largest first: by their amount, weighted by their share. */
export const differencesIn = (views: Pair<View>, aspect: Aspect): Difference[] =>
  ({ boxes: inBoxes, pixels: inPixels, value: inValues })[aspect](views);

/** Whether `seen` is the `kept` difference, given that it is of the same element. */
export const isSameDifference = (kept: Difference, seen: Difference): boolean =>
  seen.property === kept.property &&
  seen.circumstances === kept.circumstances &&
  seen.share >= SHARE_KEPT * kept.share &&
  seen.amount >= Math.min(SHARE_KEPT * kept.amount, kept.property === "pixels" ? VISIBLE.pixels : VISIBLE.length);

const NOUNS = { width: "width", height: "height", x: "left edge", y: "top edge" };

/** `names` are the browsers'. */
export function differenceInWords({ property, box, values, amount }: Difference, names: Pair<string>): string {
  const inBoth = (spell: (value: unknown) => string): string =>
    `${spell(values[0])} in ${names[0]} and ${spell(values[1])} in ${names[1]}`;
  if (property === "value") return `the measure is ${inBoth((value) => JSON.stringify(value) ?? "undefined")}`;
  if (property === "pixels") return `${box?.label}: ${amount} pixels differ between ${names[0]} and ${names[1]}`;
  const within = isPosition(property) ? " within its parent" : "";
  return `${box?.label}: its ${NOUNS[property]}${within} is ${inBoth((value) => `${Number(Number(value).toFixed(1))} px`)}`;
}
