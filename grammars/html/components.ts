// Components of Vue and Svelte: markup that uses the names of its own script.
import type { Offer, Pass } from "../../src/passes/pass.js";
import { findAll, type Node } from "../../src/syntax/tree.js";
import { remove, replace } from "../../src/text/edit.js";
import type { Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { NESTED } from "./nested.js";

/** What a browser puts up with, and the author of an app would not write. */
export const ODD_MARKUP = [
  "drop-end-tags",
  "drop-tags",
  "drop-quotes",
  "plain-tags",
  "move-last",
  "inline-reads",
  "inline-styles",
];

export const isComponent = ({ path }: Pick<Source, "path">): boolean => /\.(?:vue|svelte)$/i.test(path);

/** A component's own script or style. Of two scripts, the later one is what its markup sees. */
export const codeOf = (document: Node, languages: readonly string[]): Node | undefined =>
  document.children.flatMap(({ children }) => children).findLast(({ language }) => languages.includes(language));

/** Vue takes `<my-list>` for `MyList`, and Svelte `$count` for `count`. */
const spellingsOf = (word: string): string[] => {
  const camel = word.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  return [...word.split("-"), word.replace(/^\$/, ""), camel, camel.replace(/^\w/, (letter) => letter.toUpperCase())];
};

/** The leaves of a component's markup that may hold code. */
export const expressionsIn = (document: Node, text: string): Node[] =>
  findAll(document, ({ language, children }) => language === "html" && children.length === 0).filter(
    ({ type, parent, start, end }) =>
      parent?.type !== "end_tag" && (type !== "text" || text.slice(start, end).includes("{")),
  );

/** The places in a component's markup that may use a name, by that name. */
export function mentionsIn(document: Node, text: string): Map<string, Node[]> {
  const mentions = new Map<string, Node[]>();
  for (const leaf of expressionsIn(document, text)) {
    const written = text.slice(leaf.start, leaf.end);
    for (const name of new Set((written.match(/(?<![\w$.])[\w$-]+|(?<=\.\.\.)[\w$]+/g) ?? []).flatMap(spellingsOf)))
      mentions.set(name, [...(mentions.get(name) ?? []), leaf]);
  }
  return mentions;
}

const VOID = /^<(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b/i;

/** Unlike a browser, no parser of XML or of components closes an element by itself. */
export function unclosedIn({ text }: Source): string[] {
  const items = NESTED.itemsOf(text, { start: 0, end: text.length });
  const isOpen = items.some(({ startTag, endTag }) => {
    const tag = startTag && !endTag ? text.slice(startTag.start, startTag.end) : "/>";
    return !tag.endsWith("/>") && !VOID.test(tag);
  });
  return isOpen ? ["an element that is not closed"] : [];
}

/** The outermost pairs of braces in a stretch of markup. */
function* bracesIn(text: string, { start, end }: Span): Generator<Span> {
  let [depth, opened] = [0, start];
  for (let at = start; at < end; at++) {
    if (text[at] === "{" && depth++ === 0) opened = at;
    else if (text[at] === "}" && depth > 0 && --depth === 0) yield { start: opened, end: at + 1 };
  }
}

function blockOffers(marks: readonly Span[], text: string): Offer[] {
  const whole = { start: (marks[0] as Span).start, end: (marks.at(-1) as Span).end };
  const branches = marks.slice(1).map(({ start }, index) => text.slice((marks[index] as Span).end, start));
  return [
    { edit: [remove(whole)] },
    ...branches.map((branch) => ({ edit: [replace(whole, branch)], variant: "branch" })),
  ];
}

/** `{#if a}<b />{:else}<c />{/if}` → nothing, `<b />` or `<c />`. An expression such as `{{ a }}` goes as a whole too. */
export const dropBlocks: Pass = {
  name: "drop-blocks",
  on: "root",
  chance: 0.5,
  offers: (root, draft) => {
    const texts = findAll(
      root,
      (node) => node.language === "html" && node.type === "text" && isComponent(draft.sourceAt(node.start)),
    );
    const open: Span[][] = [];
    return texts
      .flatMap((node) => [...bracesIn(draft.text, node)])
      .flatMap((mark): Offer[] => {
        const sign = draft.text[mark.start + 1];
        if (sign === "#") open.push([]);
        else if (sign !== ":" && sign !== "/") return [{ edit: [remove(mark)], variant: "expression" }];
        open.at(-1)?.push(mark);
        const marks = sign === "/" ? open.pop() : undefined;
        return marks && draft.sourceAt(mark.start) === draft.sourceAt((marks[0] as Span).start)
          ? blockOffers(marks, draft.text)
          : [];
      });
  },
};

/** The name of a property that is bound to an expression, in Vue's form or Svelte's. */
const BOUND = /^(?:(?:v-bind)?:([\w-]+)\s*=|([\w-]+)\s*=\s*\{)/;

/** `<a :open="b > 1">` → `<a open>`, which is true for a flag and an empty string for any other property. */
export const unbindProperties: Pass = {
  name: "unbind-properties",
  on: ["attribute"],
  chance: 0.4,
  offers: (attribute, draft) => {
    const [, vue, svelte] = (isComponent(draft.sourceAt(attribute.start)) && BOUND.exec(draft.textOf(attribute))) || [];
    const name = vue ?? svelte;
    return name === undefined ? [] : [{ edit: [replace(attribute, name)] }];
  },
};
