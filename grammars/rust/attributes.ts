// The parser keeps an attribute beside the item that it is about. Left behind, it would be about the next one.
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf } from "../../src/text/edit.js";
import { holds } from "../../src/text/spans.js";
import { perDraft } from "../shared/per-draft.js";

const isAttribute = ofType("attribute_item");

const attributesIn = perDraft((draft) => {
  const lists = new Set(
    draft.rootsOf("rust").flatMap((root) => findAll(root, isAttribute).map(({ parent }) => parent)),
  );
  return [...lists].flatMap((list) => {
    let item: Node | undefined;
    return namedChildren(list)
      .toReversed()
      .flatMap((node) => {
        if (!isAttribute(node)) item = node;
        return isAttribute(node) && item ? { attribute: node, item } : [];
      });
  });
});

export function withAttributes(edit: Edit, draft: Draft): Edit {
  const removals = edit.filter(({ text }) => text === "");
  const left = attributesIn(draft).filter(({ attribute, item }) => holds(removals, item) && !holds(edit, attribute));
  const attributes = left.map(({ attribute }) => attribute).sort((a, b) => a.start - b.start);
  return attributes.length > 0 ? editOf([...edit, ...pruning(attributes, draft)]) : edit;
}
