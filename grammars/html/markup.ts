// Rewrites of tags and elements.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning, prunings } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";

export const inMarkup = (root: Node, ...types: readonly string[]): Node[] =>
  findAll(root, (node) => node.language === "html" && types.includes(node.type));

/** The name of an element, a tag or an attribute, in lower case. */
export const nameOf = (node: Node, draft: Draft): string =>
  draft.textOf(child(node.type === "element" ? node.children[0] : node, "name")).toLowerCase();

const endTagOf = (element: Node): Node | undefined => element.children.find(ofType("end_tag"));
const codeIn = (element: Node): Node | undefined => element.children.find(({ language }) => language !== "html");

/** `<p>one<b>two</b>` → `<p><b></b>`, for all text at once. */
export const dropText: Pass = {
  name: "drop-text",
  on: "root",
  chance: 0.7,
  effect: "pruned",
  offers: (root, draft) => prunings(inMarkup(root, "text"), draft),
};

/** `<p id=a><b class=b>` → `<p><b>`, for all attributes at once. */
export const dropAttributes: Pass = {
  name: "drop-attributes",
  on: "root",
  chance: 0.5,
  effect: "pruned",
  offers: (root, draft) => prunings(inMarkup(root, "attribute"), draft),
};

/** `<p><b></b></p>` → `<p><b>` */
export const dropEndTags: Pass = {
  name: "drop-end-tags",
  on: "root",
  chance: 0.7,
  offers: (root, draft) =>
    choiceOf(
      inMarkup(root, "end_tag").filter((tag) => nameOf(tag, draft) !== "script"),
      (tags) => editOf(tags.map(remove)),
    ),
};

/** `<p></p>` → `</p>`, and the end tag of a script, which is rarely spare. */
export const dropTags: Pass = {
  name: "drop-tags",
  on: ["start_tag", "end_tag"],
  chance: 0.15,
  effect: "unwrapped",
  stage: "polish",
  offers: (tag) => [{ edit: [remove(tag)] }],
};

/** A bare value runs on to the next white space or `>`, so it would take in a `/` or the next attribute. */
function withoutQuotes(value: Node, draft: Draft): Splice {
  const gap = /[^\s>]/.test(draft.text.charAt(value.end)) ? " " : "";
  return replace(value, draft.textOf(value).slice(1, -1).replace(/\s+/g, "") + gap);
}

/** `<p id="a">` → `<p id=a>` */
export const dropQuotes: Pass = {
  name: "drop-quotes",
  on: "root",
  chance: 0.85,
  stage: "polish",
  offers: (root, draft) =>
    choiceOf(
      inMarkup(root, "value").filter(
        (value) => /^(["'])[^>]+\1$/.test(draft.textOf(value)) && !/\w\s+\w/.test(draft.textOf(value)),
      ),
      (values) => editOf(values.map((value) => withoutQuotes(value, draft))),
    ),
};

/** `<section></section>` → `<a></a>`, or `<p></p>` */
export const plainTags: Pass = {
  name: "plain-tags",
  on: "root",
  chance: 0.4,
  stage: "polish",
  offers: (root) => {
    const namesOf = (tag: Node): Node[] =>
      [tag, endTagOf(tag.parent as Node)].flatMap((own) => child(own, "name") ?? []);
    const tags = inMarkup(root, "start_tag").filter(
      (tag) => namesOf(tag).some((name) => lengthOf(name) > 1) && !codeIn(tag.parent as Node),
    );

    return ["a", "p"].flatMap((plain, rank) =>
      choiceOf(tags, (parts) => editOf(parts.flatMap(namesOf).map((name) => replace(name, plain))), {
        variant: plain,
        boost: 1 / (1 + rank),
      }),
    );
  },
};

/** `<script>a()</script><script>b()</script>` → `<script>a();b()</script>`, and likewise styles. */
export const mergeScripts: Pass = {
  name: "merge-scripts",
  on: "root",
  chance: 0.7,
  offers: (root, draft) => {
    const codes = inMarkup(root, "element").flatMap((element) => codeIn(element) ?? []);
    return codes.flatMap((earlier, index) => {
      const later = codes.slice(index + 1).find(({ language }) => language === earlier.language);
      if (!later || draft.fileAt(later.start) !== draft.fileAt(earlier.start)) return [];
      const joint = earlier.language === "js" ? "\n;" : "\n";
      return {
        edit: editOf([...pruning([earlier.parent as Node], draft), insert(later.start, draft.textOf(earlier) + joint)]),
      };
    });
  },
};

/** `<style>a{}</style><a>` → `<a><style>a{}`: what comes last needs no end tag. */
export const moveLast: Pass = {
  name: "move-last",
  on: ["end_tag"],
  chance: 0.4,
  stage: "polish",
  offers: (tag, draft) => {
    const [element, page] = [tag.parent as Node, closest(tag, ofType("document")) as Node];
    if (draft.text.slice(tag.end, page.end).trim() === "" || nameOf(tag, draft) === "script") return [];
    return [{ edit: [remove(element), insert(page.end, draft.text.slice(element.start, tag.start))] }];
  },
};
