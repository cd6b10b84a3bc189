// Expressions that tell how a browser has laid a page out.
import { ROOTS } from "../../../grammars/page/preload.js";

/** Elements: those that match a selector, or the one at a path of child indexes. With neither, all that are compared. */
export interface Target {
  readonly selector?: string | undefined;
  readonly path?: string | undefined;
}

/** A screenshot of an element has this much around it, for shadows and outlines. */
const MARGIN = 12;
/** The most of a page's length that pixels are compared on. */
const TALLEST = 8000;

/** Defines `elementsAt(target)`, `pathOf(element)` and `hasOwnId(element)`. Shadow trees count as children. */
export const ELEMENTS = `${ROOTS}
  const parentOf = (element) => element.parentElement ?? element.parentNode.host;
  const paths = new Map();
  for (const root of roots()) {
    for (const holder of [root, ...root.querySelectorAll("*")]) {
      const above = holder.host ? paths.get(holder.host) + "/shadow" : (paths.get(holder) ?? "");
      const own = [...holder.children].filter((child) => !child.matches("[data-coppice]"));
      own.forEach((child, index) => paths.set(child, above + "/" + index));
    }
  }
  const pathOf = (element) => paths.get(element);
  const hasOwnId = ({ id }) => id !== "" && document.querySelectorAll("#" + CSS.escape(id)).length === 1;
  // Browsers report the boxes of these in ways of their own, though they draw them alike.
  const UNCOMPARED = "html, head, head *, br, wbr, option, optgroup, area, col, colgroup, svg *";
  const elementsAt = ({ selector, path }) =>
    [...paths.keys()].filter((element) =>
      path ? pathOf(element) === path : selector ? element.matches(selector) : !element.matches(UNCOMPARED));`;

/** Waits for fonts, and stops each animation where it is the same in any browser. */
const SETTLE = `document.documentElement.getBoundingClientRect();
  await document.fonts.ready;
  for (const animation of document.getAnimations()) {
    try { animation.finish(); } catch { animation.pause(); animation.currentTime = 0; }
  }`;

const CONTROLS = "input, select, textarea, progress, meter, audio, video[controls]";
const FONTS = ["Liberation Sans", "Arial", "DejaVu Sans", "Helvetica", "Noto Sans", "Roboto"];
/**
 * The first layer's rules replace the browser's styles, and yield to the page's. A control's size does not yield, since
 * even a percentage lets its own width through.
 */
const NEUTRAL_STYLE = `
  @layer {
    ${CONTROLS}, button { appearance: none; margin: 0; padding: 0; border: 0; font-size: 16px; line-height: 20px;
      box-sizing: border-box; vertical-align: top; background: none; color: inherit }
    ${CONTROLS} { width: 96px !important; height: 20px !important; flex: none !important; opacity: 0 !important }
    fieldset, hr, iframe, td, th, table { border-color: gray }
    :root, code, pre, kbd, samp, tt { font-size: 16px }
  }
  *, ::before, ::after, ::marker { font-family: coppice !important; text-rendering: geometricPrecision !important;
    -webkit-text-fill-color: transparent !important; scrollbar-width: none !important; caret-color: transparent !important }
  ::marker { color: transparent !important }`;

/** Takes away what always differs between browsers: fonts, form controls, scroll bars, and the look of a broken image. */
const NEUTRALIZE = `
  const metrics = { ascentOverride: "100%", descentOverride: "25%", lineGapOverride: "0%", weight: "1 1000" };
  const font = new FontFace("coppice", ${JSON.stringify(FONTS.map((name) => `local("${name}")`).join())}, metrics);
  await font.load().then(() => document.fonts.add(font), () => {});
  for (const root of roots()) {
    const style = Object.assign(document.createElement("style"), { textContent: ${JSON.stringify(NEUTRAL_STYLE)} });
    style.dataset.coppice = "";
    (root.head ?? root.documentElement ?? root).prepend(style);
    for (const image of root.querySelectorAll("img")) {
      if (!image.complete || image.naturalWidth > 0) continue;
      image.removeAttribute("srcset");
      image.src = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/>";
      await image.decode().catch(() => {});
    }
  }`;

const BOXES = `const boxOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    let parent = parentOf(element);
    while (parent && parent.getClientRects().length === 0) parent = parentOf(parent);
    const origin = parent?.getBoundingClientRect() ?? { x: 0, y: 0 };
    const isDrawn = element.getClientRects().length > 0 && (element.checkVisibility?.() ?? true);
    const isText = getComputedStyle(element).display === "inline" && !element.matches("img, svg, canvas, video, iframe, embed, object");
    const names = hasOwnId(element) ? ["#" + CSS.escape(element.id)] : [...element.classList].slice(0, 3).map((name) => "." + CSS.escape(name));
    return {
      path: pathOf(element),
      label: CSS.escape(element.localName) + names.join(""),
      hasOwnId: hasOwnId(element),
      nature: !isDrawn ? "none" : isText ? "inline" : "box",
      ...(isDrawn ? { x: x - origin.x, y: y - origin.y, width, height } : { x: 0, y: 0, width: 0, height: 0 }),
      place: { x: x + scrollX, y: y + scrollY, width, height },
    };
  };`;

/** What is looked at. */
export interface Glance extends Target {
  /** Fonts and form controls are first made the same in all browsers, for this and all later glances. */
  readonly isNeutral: boolean;
  /** The user's expression. It may mention the target as `element`. */
  readonly measure?: string | undefined;
}

/** An expression that gives a `Look`. Its frame is around the first element, or without a target the whole page. */
export const lookReading = ({ isNeutral, measure, ...target }: Glance): string => `(async () => {
  const [look, element] = await (async () => {
    ${ELEMENTS}
    ${isNeutral ? NEUTRALIZE : ""}
    ${SETTLE}
    ${BOXES}
    const target = ${JSON.stringify(target)};
    const isWhole = !target.selector && !target.path;
    const elements = isWhole && ${measure !== undefined} ? [] : elementsAt(target);
    const boxes = elements.map(boxOf);
    const { x, y, width, height } = (!isWhole && boxes[0]?.place) ||
      { x: ${MARGIN}, y: ${MARGIN}, width: innerWidth, height: document.documentElement.scrollHeight };
    const [left, top] = [x, y].map((edge) => Math.max(0, Math.round(edge) - ${MARGIN}));
    const within = (length, most) => Math.max(1, Math.min(Math.round(length) + ${2 * MARGIN}, most));
    const room = Math.max(innerHeight, document.documentElement.scrollHeight) - top;
    const frame = { x: left, y: top, width: within(width, innerWidth - left), height: within(height, Math.min(room, ${TALLEST})) };
    return [{ mode: document.compatMode, boxes, frame }, elements[0]];
  })();
  return { ...look, measured: await (${measure ?? "undefined"}\n) };
})()`;

/** An expression that outlines the target for a reader, and gives the `frame` of a window in which it is seen. */
export const portraitReading = (target: Target): string => `(async () => {
  ${ELEMENTS}
  ${SETTLE}
  const target = ${JSON.stringify(target)};
  const box = (target.selector || target.path) && elementsAt(target)[0]?.getBoundingClientRect();
  const top = box ? box.y + scrollY : 0;
  if (box) {
    const edges = { left: box.x + scrollX, top, width: box.width, height: box.height };
    document.documentElement.appendChild(document.createElement("div")).style.cssText =
      "all:initial;position:absolute;z-index:2147483647;outline:2px dashed #e0007a;outline-offset:2px;" +
      Object.entries(edges).map(([name, length]) => name + ":" + length + "px").join(";");
  }
  const lowest = document.documentElement.scrollHeight - innerHeight;
  const y = top < innerHeight * 0.75 ? 0 : Math.max(0, Math.min(lowest, Math.round(top - innerHeight / 3)));
  return { frame: { x: 0, y, width: innerWidth, height: innerHeight } };
})()`;
