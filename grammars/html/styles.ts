// Moves CSS rules to the elements that they are for.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { inMarkup, nameOf } from "./markup.js";

/** A larger page has too many pairs of a rule and a tag, and gains nothing by the move. */
const MOST_PAIRS = 2000;
/** The last part of a selector, if it is only a tag, classes and an id. What it says of ancestors is taken on trust. */
const SUBJECT = /(?:^|[\s>+~])([\w*-]*(?:[.#][\w-]+)*)$/;

const attributeOf = (tag: Node, name: string, draft: Draft): Node | undefined =>
  tag.children.find((node) => node.type === "attribute" && nameOf(node, draft) === name);

const valueIn = (attribute: Node | undefined, draft: Draft): string =>
  draft.textOf(child(attribute, "value")).replace(/^(["'])(.*)\1$/s, "$2");

const classesOf = (tag: Node, draft: Draft): string[] =>
  valueIn(attributeOf(tag, "class", draft), draft).match(/\S+/g) ?? [];

const attributeText = (name: string, value: string): string =>
  /[\s>]|^["']/.test(value) ? `${name}="${value.replaceAll('"', "'")}"` : `${name}=${value}`;

function isFor(rule: Node, tag: Node, draft: Draft): boolean {
  const id = valueIn(attributeOf(tag, "id", draft), draft);
  const own = ["*", nameOf(tag, draft), `#${id}`, ...classesOf(tag, draft).map((name) => `.${name}`)];
  return namedChildren(rule.children[0]).some((selector) =>
    SUBJECT.exec(draft.textOf(selector))?.[1]
      ?.match(/[.#]?[\w*-]+/g)
      ?.every((name) => own.includes(name)),
  );
}

const declarationsOf = (rule: Node, draft: Draft): string[] =>
  namedChildren(rule.children.at(-1)).map((node) =>
    draft
      .textOf(node)
      .replace(/\s*:\s*/, ":")
      .replace(/[\s;]+$/, ""),
  );

/** The rules' declarations go before the tag's own, and the classes that nothing names any more go. */
function restyled(tag: Node, rules: readonly Node[], isNamed: (name: string) => boolean, draft: Draft): Splice[] {
  const [style, classes] = [attributeOf(tag, "style", draft), attributeOf(tag, "class", draft)];
  const declarations = [...rules.flatMap((rule) => declarationsOf(rule, draft)), valueIn(style, draft)].filter(Boolean);
  const text = attributeText("style", declarations.join(";"));
  const left = classesOf(tag, draft).filter(isNamed).join(" ");
  const end = (tag.children.at(-1) as Node).end;
  const gap = /[^\s>]/.test(draft.text.charAt((style ?? { end }).end)) ? " " : "";
  const others = classes
    ? [replace({ ...classes, start: classes.start - 1 }, left && ` ${attributeText("class", left)}`)]
    : [];
  return [...others, style ? replace(style, text + gap) : insert(end, ` ${text}${gap}`)];
}

function moving(rules: readonly Node[], tags: readonly Node[], draft: Draft): Edit {
  const selectors = findAll(draft.root, ofType("selectors")).filter(({ parent }) => !rules.includes(parent as Node));
  const words = new Set(
    [...selectors, ...draft.rootsOf("js")].flatMap((node) => draft.textOf(node).match(/[\w-]+/g) ?? []),
  );
  const wholeOf = (rule: Node): Node => {
    const sheet = rule.parent as Node;
    const isEmptied = namedChildren(sheet).every((other) => rules.includes(other));
    return isEmptied && sheet.parent?.type === "element" ? sheet.parent : rule;
  };
  const splices = tags.flatMap((tag) => {
    const own = rules.filter((rule) => isFor(rule, tag, draft));
    return own.length > 0 ? restyled(tag, own, (name) => words.has(name), draft) : [];
  });
  return editOf([...pruning([...new Set(rules.map(wholeOf))], draft), ...splices]);
}

/** `<style>.a{top:0}</style><p class=a>` → `<p style=top:0>` */
export const inlineStyles: Pass = {
  name: "inline-styles",
  on: "root",
  chance: 0.7,
  offers: (root, draft) => {
    const rules = draft.rootsOf("css").flatMap((sheet) => sheet.children.filter(ofType("rule_set")));
    const tags = inMarkup(root, "start_tag").filter((tag) => !/^(?:style|script|link|meta)$/.test(nameOf(tag, draft)));
    if (rules.length * tags.length > MOST_PAIRS) return [];
    const isFlat = (rule: Node): boolean => namedChildren(rule.children.at(-1)).every(ofType("declaration"));
    return choiceOf(
      rules.filter((rule) => isFlat(rule) && tags.some((tag) => isFor(rule, tag, draft))),
      (parts) => moving(parts, tags, draft),
    );
  },
};
