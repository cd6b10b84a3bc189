// The page as its scripts have left it, as markup that needs no script.
import { ELEMENTS, type Target } from "./looks.js";

/** What a snapshot gives. */
export interface Snapshot {
  /** In ASCII, so that it means the same in any encoding. */
  readonly html: string;
  /** The selector of the element that was to be marked. */
  readonly subject?: string;
}

/** The id for an element that must be found again, and has none of its own. */
const ID = "bug";

/** An expression that gives a `Snapshot`, and spoils the page. */
export const snapshotReading = (marked: Target | undefined): string => String.raw`(() => {
  ${ELEMENTS}
  const [element] = ${marked ? `elementsAt(${JSON.stringify(marked)})` : "[]"};
  if (element && !hasOwnId(element)) {
    let id = "${ID}";
    while (document.getElementById(id)) id += "s";
    element.id = id;
  }
  const textOf = (sheet) => Array.from(sheet.cssRules, ({ cssText }) => cssText).join("\n");
  const inAscii = (text, before, after) =>
    text.replace(/[^\0-~]/gu, (character) => before + character.codePointAt(0).toString(16) + after);
  for (const root of roots()) {
    for (const sheet of root.adoptedStyleSheets) {
      (root.body ?? root).appendChild(document.createElement("style")).textContent = textOf(sheet);
    }
    // A browser's own spelling of a rule lacks what only other browsers know, so it is used where there is no other.
    for (const style of root.querySelectorAll("style")) {
      style.textContent = inAscii(style.textContent.trim() || (style.sheet ? textOf(style.sheet) : ""), "\\", " ");
    }
    for (const code of root.querySelectorAll("script, noscript, link[rel$=preload], link[rel=prefetch]")) code.remove();
    for (const each of root.querySelectorAll("*")) {
      for (const name of each.getAttributeNames()) if (name.startsWith("on") && name in each) each.removeAttribute(name);
      if (each.matches("[type=checkbox], [type=radio]")) each.toggleAttribute("checked", each.checked);
      else if (each.matches("input[type=password]")) each.removeAttribute("value");
      else if (each.matches("input:not([type=file])") && each.value) each.setAttribute("value", each.value);
      else if (each.matches("option")) each.toggleAttribute("selected", each.selected);
      else if (each.matches("textarea")) each.textContent = each.value;
    }
  }
  const top = document.documentElement;
  const inside = top.getHTML?.({ shadowRoots: roots().slice(1) }) ?? top.innerHTML;
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const html = inAscii(doctype + top.cloneNode().outerHTML.replace(/<\/html>$/, () => inside), "&#x", ";");
  return { html, subject: element && "#" + CSS.escape(element.id) };
})()`;
