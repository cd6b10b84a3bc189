import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { differencesIn, isSameDifference, type View } from "../../src/failures/difference.js";

const box = (path: string, size: object) => {
  const place = { x: 0, y: 0, width: 40, height: 40, ...size };
  return { path, label: "p", hasOwnId: false, nature: "box", ...place, place } as const;
};
const view = (more: Partial<View>): View => ({ mode: "CSS1Compat", boxes: [], ...more });
const heights = (own: number, rival: number, more = {}) =>
  differencesIn(
    [view({ boxes: [box("/0", { height: own })], ...more }), view({ boxes: [box("/0", { height: rival })] })],
    "boxes",
  )[0];

test("the cause comes before the ancestor that it stretches and the sibling that it pushes", () => {
  const boxes = (height: number) => [
    box("/0", { height: 900 + height }),
    box("/0/0", { height }),
    box("/0/1", { y: height }),
  ];
  const found = differencesIn([view({ boxes: boxes(112) }), view({ boxes: boxes(0) })], "boxes");
  expect(found.map(({ box, property }) => `${box?.path} ${property}`)).toEqual(["/0/0 height", "/0/1 y", "/0 height"]);
});

test.each([
  ["smaller", heights(18, 0), true],
  ["the other way round", heights(0, 112), false],
  ["too small to see", heights(4, 0), false],
  ["a small share of the box", heights(120, 100), false],
  ["in quirks mode", heights(112, 0, { mode: "BackCompat" }), false],
])("a difference that is %s", (_, seen, isSame) => {
  expect(isSameDifference(heights(112, 0), seen)).toBe(isSame);
});

test("rounding is no difference", () => {
  expect([heights(19, 17.5), heights(3000, 2990)]).toEqual([undefined, undefined]);
});

test("a measure keeps its direction if it is a length, and otherwise both its values", () => {
  const measured = (own: unknown, rival: unknown) =>
    differencesIn([view({ measured: own }), view({ measured: rival })], "value")[0];
  expect(measured([1], [1])).toBeUndefined();
  expect(isSameDifference(measured("100px", "0px"), measured("20px", "0px"))).toBe(true);
  expect(isSameDifference(measured(100, 0), measured(100, null))).toBe(false);
  expect(isSameDifference(measured("auto", "none"), measured("auto", "normal"))).toBe(false);
});

test("a patch of pixels counts for the smallest box around it, and a thin edge for none", () => {
  const shot = (isDark: (x: number, y: number) => boolean) => {
    const png = new PNG({ width: 40, height: 40 });
    png.data.set(png.data.map((_, at) => (at % 4 < 3 && isDark((at >> 2) % 40, Math.floor(at / 160)) ? 0 : 255)));
    const boxes = [box("/0", {}), box("/0/0", { x: 20, width: 10, height: 10 })];
    return view({ boxes, frame: boxes[0], screenshot: PNG.sync.write(png).toString("base64") });
  };
  const found = differencesIn([shot(() => false), shot((x, y) => x < 2 || (x >= 20 && x < 30 && y < 10))], "pixels");
  expect(found).toMatchObject([{ box: { path: "/0/0" }, amount: 64, values: [255, 0] }]);
});
