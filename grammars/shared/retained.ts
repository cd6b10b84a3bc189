// How much text each mention of a name keeps in the files, in a language whose declarations may come in any order.
import type { Retainer } from "../../src/passes/definition.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Node, namedChildren } from "../../src/syntax/tree.js";
import { indexHolding, lengthOf } from "../../src/text/spans.js";
import { perDraft } from "./per-draft.js";
import { reachOf } from "./reach.js";

/** A mention counts only if it retains this share of the draft. Smaller ones would reorder the edits for little gain. */
const LEAST_RETAINED = 0.1;

interface Mention {
  readonly place: Node;
  readonly target: Statement;
}

/** A statement at the top of a file. */
interface Statement {
  readonly node: Node;
  /** Its mentions of the names that other statements declare. */
  readonly mentions: Mention[];
  isMentioned: boolean;
}

const topStatementsOf = ({ root }: Draft): Node[] => root.children.flatMap((file) => namedChildren(file.children[0]));

function statementsOf(draft: Draft): Statement[] {
  const nodes = topStatementsOf(draft);
  const statements = nodes.map((node): Statement => ({ node, mentions: [], isMentioned: false }));
  const around = (place: Node): Statement | undefined => statements[indexHolding(nodes, place)];
  for (const { kind, declarations, uses } of nodes.length > 1 ? draft.names.bindings : []) {
    // Properties are linked by name alone, which would tie everything to everything.
    const target = kind !== "property" && declarations[0] && around(declarations[0].name);
    if (!target) continue;
    for (const place of uses) {
      const user = around(place);
      if (!user || user === target) continue;
      user.mentions.push({ place, target });
      target.isMentioned = true;
    }
  }
  return statements;
}

/** A statement's size, with all that it retains, is shared among its mentions. A mention that closes a cycle gets no share. */
export const retainersOf = perDraft((draft): Retainer[] => {
  const roots = statementsOf(draft).filter(({ isMentioned }) => !isMentioned);
  const shares = new Map<Statement, { size: number; mentions: number }>();
  const counted = reachOf(roots, ({ mentions }) => mentions.map(({ target }) => target)).map((statement) => {
    const held = statement.mentions.flatMap(({ place, target }) => {
      const share = shares.get(target);
      if (share) share.mentions++;
      return share ? { place, target, share } : [];
    });
    const own = { size: lengthOf(statement.node), mentions: 0 };
    shares.set(statement, own);
    return { own, held };
  });
  const retainers: Retainer[] = [];
  for (const { own, held } of counted) {
    for (const { place, target, share } of held) {
      const size = share.size / share.mentions;
      own.size += size;
      if (size >= LEAST_RETAINED * draft.text.length)
        retainers.push({ start: place.start, end: place.end, size, declaredAt: target.node.start });
    }
  }
  return retainers;
});
