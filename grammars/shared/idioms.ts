// Shorter ways to say much the same, in C and JavaScript.
import type { Offer, Pass } from "../../src/passes/pass.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { isStatement, isTight } from "./expressions.js";

/** Offers to put each of some texts in a node's place. Their keys name the variants. */
export const spellings = (node: Node, texts: Readonly<Record<string, string | false | undefined>>): Offer[] =>
  Object.entries(texts).flatMap(([variant, text]) => (text ? { edit: [replace(node, text)], variant } : []));

/** `do a(); while (b);` → `while (b) a();` → `if (b) a();` or `for (;;) a();` */
const plainLoops: Pass = {
  name: "plain-loops",
  on: ["while_statement", "do_statement", "for_statement"],
  chance: 0.35,
  stage: "polish",
  offers: (node, draft) => {
    const body = draft.textOf(child(node, "body"));
    const written = draft.textOf(child(node, "condition")).replace(/;$/, "");
    const condition = node.type === "for_statement" ? written && `(${written})` : written;
    return spellings(node, {
      while: node.type === "do_statement" && `while ${condition} ${body}`,
      if: condition && `if ${condition} ${body}`,
      endless: node.type !== "for_statement" && `for (;;) ${body}`,
    });
  },
};

/** `a = a + b` → `a += b`, `a += 1` → `a++`, and `a == 0` → `!a` */
const shortenOperators: Pass = {
  name: "shorten-operators",
  on: ["assignment_expression", "augmented_assignment_expression", "binary_expression"],
  chance: 0.4,
  stage: "polish",
  offers: (node, draft) => {
    const [left, sign, right] = node.children;
    if (!left || !sign || !right || !isTight(left)) return [];
    const [target, value] = [draft.textOf(left), draft.textOf(right)];
    const [first, inner, second] = right.type === "binary_expression" ? right.children : [];
    const repeats =
      sign.type === "=" && draft.textOf(first) === target && /^(?:[-+*/%&|^]|<<|>>)$/.test(inner?.type ?? "");
    return spellings(node, {
      augmented: repeats && `${target} ${inner?.type}= ${draft.textOf(second)}`,
      counted: /^[-+]=$/.test(sign.type) && /^\d+$/.test(value) && target + sign.type.charAt(0).repeat(2),
      negated: /^===?$/.test(sign.type) && /^(?:0|null|undefined)$/.test(value) && `!${target}`,
    });
  },
};

/** `if (a) { b(); c(); }` → `if (a) b(), c();` */
const joinStatements: Pass = {
  name: "join-statements",
  on: ["compound_statement", "statement_block"],
  chance: 0.6,
  stage: "polish",
  offers: (block, draft) => {
    const statements = namedChildren(block);
    const values = statements.filter(ofType("expression_statement")).flatMap(namedChildren);
    const host = block.parent as Node;
    const isBranch = (isStatement(host) && /^(?:if|for|while|do)_/.test(host.type)) || host.type === "else_clause";
    if (!isBranch || values.length < 2 || values.length < statements.length) return [];
    return [{ edit: [replace(block, `${values.map((value) => draft.textOf(value)).join(", ")};`)] }];
  },
};

/** `0x10UL` → `16`, and `65536` → `9` or `9999`, for a bug that needs a number above some bound. */
const shrinkNumbers: Pass = {
  name: "shrink-numbers",
  on: ["number", "number_literal"],
  chance: 0.3,
  stage: "polish",
  offers: (node, draft) => {
    if (lengthOf(node) < 2) return [];
    const whole = /^(0x[\da-f]+|[1-9]\d*|0)[ul]*$/i.exec(draft.textOf(node))?.[1];
    const decimal = whole && BigInt(whole).toString();
    const digits = decimal?.length ?? 0;
    return spellings(node, {
      decimal: decimal !== draft.textOf(node) && decimal,
      digit: "9",
      nines: digits > 2 && "9".repeat(digits - 1),
      power: digits > 4 && `1e${digits - 1}`,
    });
  },
};

export const IDIOMS: readonly Pass[] = [plainLoops, shortenOperators, joinStatements, shrinkNumbers];
