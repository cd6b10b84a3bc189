import type { Edit } from "../text/edit.js";
import { moverOf } from "../text/edit.js";
import { firstEndingAfter } from "../text/spans.js";
import { type GrowingNode, MISSING, type Node, STAND_IN, sprout } from "./tree.js";

/**
 * The tree after an edit that only removes nodes or puts stand-ins in their place, made without the parser.
 * It is many times quicker than parsing, which matters while a file is large.
 * An edit may come from an earlier reading of the text, and take a node that `isRequired` here. Passes rely on finding
 * such a node, so it is left as missing, as the parser would leave it. `copies` is given each touched node's copy.
 */
export function reshape(
  root: Node,
  edit: Edit,
  isRequired: (node: Node) => boolean,
  copies?: Map<Node, GrowingNode>,
): Node {
  const move = moverOf(edit);
  const top = sprout(undefined, root.type, root.language, 0, move(root).end);
  const pending: [Node, GrowingNode][] = [[root, top]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, copy] = next;
    const splice = edit[firstEndingAfter(edit, node.start)];
    if (!splice || splice.start >= node.end) {
      shiftChildren(node, copy);
      continue;
    }
    copies?.set(node, copy);
    for (const inner of node.children) {
      const { start, end } = move(inner);
      const over = edit[firstEndingAfter(edit, inner.start)];
      const replaced = over !== undefined && over.start <= inner.start && inner.end <= over.end;
      // A file keeps its content, even when that is empty.
      const removed = replaced && over.text.trim() === "" && node.parent !== root;
      if (removed && !isRequired(inner)) continue;
      const type = removed ? MISSING : replaced ? STAND_IN : inner.type;
      const made = sprout(copy, type, inner.language, start, end, inner.named, inner.field);

      if (!replaced) pending.push([inner, made]);
    }
  }
  return top;
}

/** Copies the descendants of a node that no splice touches. */
function shiftChildren(original: Node, moved: GrowingNode): void {
  const shift = moved.start - original.start;
  moved.children = original.children;
  const pending = [moved];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    const copyOf = ({ type, language, named, field, start, end, children }: Node): Node => {
      const copy: GrowingNode = {
        type,
        language,
        named,
        field,
        start: start + shift,
        end: end + shift,
        parent,
        children,
      };
      if (children.length > 0) pending.push(copy);
      return copy;
    };
    // A list that is pushed to has room for 17, which would double the size of the tree.
    if (parent.children.length > 0) parent.children = parent.children.map(copyOf);
  }
}
