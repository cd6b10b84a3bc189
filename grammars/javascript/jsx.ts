// Rewrites of JSX. Each frees a component, and with it mostly a file or a whole library.
import type { Offer, Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, replace } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { withoutParentheses } from "../shared/logic.js";

const ELEMENTS = ["jsx_element", "jsx_self_closing_element"];
const isElement = ofType(...ELEMENTS);

const tagOf = (element: Node): Node => child(element, "open_tag") ?? element;
const namesOf = (element: Node): Node[] =>
  [tagOf(element), child(element, "close_tag")].flatMap((tag) => child(tag, "name") ?? []);
const isComponent = (element: Node, draft: Draft): boolean => /^[A-Z]|\./.test(draft.textOf(namesOf(element)[0]));

/** `<A b={c}><d /></A>` → `<d />`. Several children get a fragment, unless they stand among others. */
export const unwrapElements: Pass = {
  name: "unwrap-elements",
  on: ["jsx_element"],
  chance: 0.6,
  offers: (element, draft) => {
    const [open, close] = [tagOf(element), child(element, "close_tag")];
    const inside = namedChildren(element).filter(
      (node) => node !== open && node !== close && draft.textOf(node).trim() !== "",
    );
    if (!close || inside.length === 0) return [];
    const standsAlone = element.parent?.type === "jsx_element" || (inside.length === 1 && isElement(inside[0]));
    const [before, after] = standsAlone ? ["", ""] : ["<>", "</>"];
    const [start, end] = standsAlone
      ? [(inside[0] as Node).start, (inside.at(-1) as Node).end]
      : [open.end, close.start];
    return [
      { edit: [replace({ start: open.start, end: start }, before), replace({ start: end, end: close.end }, after)] },
    ];
  },
};

/** `<Row key={a} item={b} />` → `<p key={a} />`. Any element takes a key, an id, a ref and handlers. */
export const plainElements: Pass = {
  name: "plain-elements",
  on: ELEMENTS,
  chance: 0.4,
  offers: (element, draft) => {
    if (!isComponent(element, draft)) return [];
    const tag = tagOf(element);
    const own = tag.children.filter(
      (node) => node.field === "attribute" && !/^(?:key|id|ref|on[A-Z]\w*)=/.test(draft.textOf(node)),
    );
    const cuts = own.map((node) =>
      remove({ start: (tag.children[tag.children.indexOf(node) - 1] as Node).end, end: node.end }),
    );
    return [{ edit: editOf([...cuts, ...namesOf(element).map((name) => replace(name, "div"))]) }];
  },
};

/** The element that a function with no parameters gives, if that is all it does. */
function renderedBy(code: Node | undefined): Node | undefined {
  const body = child(code, "body");
  if (!body || child(code, "parameter") || namedChildren(child(code, "parameters")).length > 0) return undefined;
  const [only, ...others] = body.type === "statement_block" ? namedChildren(body) : [];
  const given = only?.type === "return_statement" && others.length === 0 ? namedChildren(only)[0] : body;
  return given && isElement(withoutParentheses(given)) ? withoutParentheses(given) : undefined;
}

/** `const A = () => <b />; f(<A />)` → `f(<b />)` */
export const inlineComponents: Pass = {
  name: "inline-components",
  on: ["jsx_self_closing_element"],
  chance: 0.7,
  offers: (element, draft): Offer[] => {
    const [name] = namesOf(element);
    const binding = name && draft.names.of(name);
    const { name: declared, whole } = binding?.declarations[0] ?? {};
    const rendered = renderedBy(child(declared?.parent, "value") ?? declared?.parent);
    if (!whole || !rendered || binding?.uses.length !== 1 || contains(whole, element)) return [];
    return [{ edit: editOf([remove(whole), replace(element, draft.textOf(rendered))]) }];
  },
};
