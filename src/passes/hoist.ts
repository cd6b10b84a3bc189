import type { Draft } from "../syntax/draft.js";
import { isComment, type Node, namedChildren, walk } from "../syntax/tree.js";
import { editOf, replace } from "../text/edit.js";
import { lengthOf, type Span } from "../text/spans.js";
import { realigned } from "./indentation.js";
import type { Pass, Proposal } from "./pass.js";
import { fits, isOptional, wrapping } from "./places.js";

/** How many of the nearest replacements are offered for one node. */
const NEAREST = 5;
/** How many nodes are looked at, on the way down from one node. */
const MOST_VISITS = 48;
/** Longer text is not searched for what a hoist would strand. The test will tell. */
const STRANDING_LIMIT = 4000;

/** Text that can take an ancestor's place: one node, or the items of a list. */
interface Replacement extends Span {
  readonly nodes: readonly Node[];
  readonly around: readonly [string, string];
}

const largestOf = (nodes: readonly Node[]): Node | undefined =>
  nodes.reduce<Node | undefined>((best, node) => (best && lengthOf(best) >= lengthOf(node) ? best : node), undefined);

function asReplacement(node: Node, place: Node, draft: Draft): Replacement | undefined {
  if (node === place || !node.named || node.language !== place.language) return undefined;
  const adapt = draft.languageOf(place)?.adapt;
  const around =
    adapt?.(place, node, draft.text) ??
    (fits(place, node.type, draft) ? (["", ""] as const) : adapt ? undefined : wrapping(place, node, draft));
  return around && { start: node.start, end: node.end, nodes: [node], around };
}

/** The items of `list`, where they can all join the list that `place` is in. */
function itemsAsReplacement(list: Node, place: Node, draft: Draft): Replacement | undefined {
  if (list.children.length < 2 || list.language !== place.language || !isOptional(place, draft)) return undefined;
  const nodes = namedChildren(list).filter((node) => fits(place, node.type, draft) && isOptional(node, draft));
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (!first || !last || first === last || draft.languageOf(place)?.slots(place)?.multiple === false) return undefined;
  return { start: first.start, end: last.end, nodes, around: ["", asReplacement(last, place, draft)?.around[1] ?? ""] };
}

/** The largest replacements inside `place` that lie in no other. */
function nearestReplacements(place: Node, draft: Draft): Replacement[] {
  const replacements: Replacement[] = [];
  const pending = [place];
  for (let visits = 0; visits < MOST_VISITS && replacements.length < NEAREST; visits++) {
    const node = largestOf(pending);
    if (!node) break;
    pending.splice(pending.indexOf(node), 1);
    const [items, single] = [itemsAsReplacement(node, place, draft), asReplacement(node, place, draft)];
    if (items ?? single) replacements.push((items ?? single) as Replacement);
    // A block's statements are as near as the block, and the `a` of `a.b()` as near as `a.b`.
    const leads = node.parent === place && node.start === place.start;
    if (single && !items && namedChildren(node).length !== 1) {
      if (leads) pending.push(...namedChildren(node).slice(0, 1));
      continue;
    }
    const inner = namedChildren(node).filter(({ language }) => language === place.language);
    pending.push(...inner.sort((a, b) => lengthOf(b) - lengthOf(a)).slice(0, NEAREST));
  }
  return replacements;
}

/** Replacements ever further down the path of largest children, so that deep nesting goes in few steps. */
function distantReplacements(place: Node, draft: Draft): Replacement[] {
  const replacements: Replacement[] = [];
  let [met, due] = [0, 2];
  for (let node = largestOf(place.children); node && !isComment(node); node = largestOf(node.children)) {
    const replacement = asReplacement(node, place, draft);
    if (!replacement || ++met < due) continue;
    replacements.push(replacement);
    due = Math.ceil(due * 1.5);
  }
  return replacements;
}

/** Whether the replacement holds something, such as a `return`, that needs an ancestor which the hoist removes. */
function strands(replacement: Replacement, place: Node, draft: Draft): boolean {
  const confined = draft.languageOf(place)?.confined;
  if (!confined || lengthOf(replacement) > STRANDING_LIMIT) return false;
  let stranded = false;
  for (const root of replacement.nodes) {
    walk(root, (node) => {
      const hosts = node.named ? confined[node.type] : undefined;
      if (!hosts || stranded) return !stranded;
      let host = node.parent;
      const goes = ({ start, end }: Node): boolean =>
        (start < replacement.start || end > replacement.end) && start >= place.start && end <= place.end;
      while (host && (!hosts.includes(host.type) || goes(host))) host = host.parent;
      stranded = host === undefined;
      return true;
    });
  }
  return stranded;
}

/** `if (a) { b(); }` → `b();` and `f(a + b)` → `a + b` */
export const hoist: Pass = {
  name: "hoist",
  chance: 0.5,
  effect: "unwrapped",
  offers: (place, draft) => {
    if (place.children.length === 0 || place.parent?.language !== place.language) return [];
    const nearest = nearestReplacements(place, draft);
    const largest = Math.max(...nearest.map(lengthOf));
    const propose = (replacement: Replacement, variant: string, boost: number): Proposal => ({
      edit: editOf([
        replace({ start: place.start, end: replacement.start }, replacement.around[0]),
        replace({ start: replacement.end, end: place.end }, replacement.around[1]),
        ...realigned(replacement.nodes, place.start, draft),
      ]),
      variant,
      boost: boost * (strands(replacement, place, draft) ? 0.1 : 1),
    });
    return [
      ...nearest.map((replacement) =>
        propose(replacement, "near", Math.max(0.3, Math.sqrt(lengthOf(replacement) / largest))),
      ),
      ...distantReplacements(place, draft).map((replacement) => propose(replacement, "far", 0.7)),
    ];
  },
};
