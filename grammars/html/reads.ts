// What a page's scripts read from its markup and styles.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { argumentsOf, callOf, isWritten } from "../shared/expressions.js";
import { inMarkup, nameOf } from "./markup.js";

/** With more texts than this to choose from, the page is not yet small enough to guess in. */
const MOST_GUESSES = 3;
const ATTRIBUTE_OF: Readonly<Record<string, string>> = { className: "class", htmlFor: "for" };

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, "$2");
const hyphenated = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const attributeValues = (name: string, draft: Draft): string[] =>
  inMarkup(draft.root, "attribute")
    .filter((attribute) => nameOf(attribute, draft) === name)
    .map((attribute) => unquoted(draft.textOf(child(attribute, "value"))));

const styleValues = (name: string, draft: Draft): string[] =>
  findAll(draft.root, ofType("property_name"))
    .filter((property) => draft.textOf(property) === name)
    .map(({ end, parent }) => draft.textOf({ start: end, end: parent?.end ?? end }).replace(/^\s*:\s*|[\s;]+$/g, ""));

/** The texts of the page that a selection such as `a.textContent` may give, and the node that gives them. */
function readBy(selection: Node, draft: Draft): { read: Node; texts: string[] } {
  const name = draft.textOf(child(selection, "property"));
  const call = callOf(selection);
  if (call) {
    const key = unquoted(draft.textOf(argumentsOf(call)[0]));
    const values = name === "getAttribute" ? attributeValues : name === "getPropertyValue" ? styleValues : undefined;
    return { read: call, texts: values?.(key, draft) ?? [] };
  }
  if (/^(?:textContent|innerText|innerHTML|nodeValue|data)$/.test(name))
    return { read: selection, texts: inMarkup(draft.root, "text").map((text) => draft.textOf(text)) };
  const isData = draft.textOf(namedChildren(selection)[0]).endsWith(".dataset");
  const attribute = isData ? `data-${hyphenated(name)}` : (ATTRIBUTE_OF[name] ?? name.toLowerCase());
  return { read: selection, texts: [...attributeValues(attribute, draft), ...styleValues(hyphenated(name), draft)] };
}

/** `<b>one</b><script>f(b.textContent)</script>` → `<b>one</b><script>f("one")</script>`, after which the markup can go. */
export const inlineReads: Pass = {
  name: "inline-reads",
  on: "root",
  chance: 0.5,
  effect: "rewritten",
  stage: "polish",
  offers: (_, draft) =>
    draft
      .rootsOf("js")
      .flatMap((script) => findAll(script, (node) => node.type === "member_expression" && !isWritten(node)))
      .flatMap((selection) => {
        const { read, texts } = readBy(selection, draft);
        const guesses = [...new Set(texts)];
        if (guesses.length > MOST_GUESSES) return [];
        return guesses.map((text, index) => ({
          edit: [replace(read, /['\\\n]/.test(text) ? JSON.stringify(text) : `'${text}'`)],
          variant: String(index),
        }));
      }),
};
