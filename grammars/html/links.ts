// The links of a page: its ids, classes and tags, to the selectors and scripts that name them.
import type { Pass } from "../../src/passes/pass.js";
import { prunings } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";
import { inMarkup, nameOf } from "./markup.js";

const wordsIn = (spans: readonly Span[], draft: Draft): Set<string> =>
  new Set(
    spans.flatMap(
      (span) =>
        draft
          .textOf(span)
          .toLowerCase()
          .match(/[\w-]+/g) ?? [],
    ),
  );

const isHook = (attribute: Node, draft: Draft): boolean => ["id", "class"].includes(nameOf(attribute, draft));

/** The tags, classes and ids that an element must have somewhere on the page for a selector to match. */
function namesNeededBy(selector: Node): Node[] {
  const isNeeded = (node: Node): boolean =>
    ofType("id_name", "class_name", "tag_name")(node) &&
    !(node.parent?.type.startsWith("pseudo") && node !== node.parent.children[0]);
  return findOutermost(selector, (node) => node.type === "arguments" || isNeeded(node)).filter(isNeeded);
}

/** `<style>.a{} .b{}</style><p class=b>` → `<style>.b{}</style><p class=b>` */
export const dropUnmatchedRules: Pass = {
  name: "drop-unmatched-rules",
  on: "root",
  chance: 0.85,
  effect: "pruned",
  offers: (root, draft) => {
    const rules = findOutermost(root, ofType("rule_set"));
    if (rules.length === 0) return [];
    const words = wordsIn([...inMarkup(root, "start_tag"), ...draft.rootsOf("js")], draft)
      .add("html")
      .add("body");
    const canMatch = (selector: Node): boolean =>
      namesNeededBy(selector).every((name) => words.has(draft.textOf(name).toLowerCase()));
    return prunings(
      rules.filter((rule) => !namedChildren(rule.children[0]).some(canMatch)),
      draft,
    );
  },
};

/** `<style>.b{}</style><p id=a class=b>` → `<style>.b{}</style><p class=b>` */
export const dropUnlinkedNames: Pass = {
  name: "drop-unlinked-names",
  on: "root",
  chance: 0.85,
  effect: "pruned",
  offers: (root, draft) => {
    const attributes = inMarkup(root, "attribute");
    const others = attributes.filter((attribute) => !isHook(attribute, draft));
    const words = wordsIn([...findAll(root, ofType("selectors")), ...draft.rootsOf("js"), ...others], draft);
    const isLinked = (hook: Node): boolean =>
      [...wordsIn(hook.children.slice(2), draft)].some((word) => words.has(word));
    return prunings(
      attributes.filter((attribute) => isHook(attribute, draft) && !isLinked(attribute)),
      draft,
    );
  },
};
