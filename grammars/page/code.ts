// The scripts and stylesheets of a page's files. A bundle is parsed whole here, whatever its size.
import { type AnyNode, type Program, parse } from "acorn";
import type { Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { elementsOf } from "./elements.js";

const SCRIPT_TYPE = /^$|^module$|(?:java|ecma)script/i;

/** Where a file holds code of a language: all of it, or the insides of its elements. */
export function codeIn(source: Source, language: "js" | "css"): Span[] {
  if (source.language === language) {
    return [{ start: source.text.startsWith("\xef\xbb\xbf") ? 3 : 0, end: source.text.length }];
  }
  if (source.language !== "html") return [];
  return elementsOf(source.text)
    .filter(({ name, attributes }) =>
      language === "css"
        ? name === "style"
        : name === "script" && SCRIPT_TYPE.test(attributes.get("type")?.value ?? ""),
    )
    .map(({ content }) => content)
    .filter(({ start, end }) => start < end);
}

/** A node of a script. Its offsets are those of the file. */
export type Syntax = AnyNode & { readonly parent?: Syntax };

function parsed(text: string, { start, end }: Span): Program | undefined {
  // Text is not decoded, so a letter stands for each byte of a wide character.
  const view = " ".repeat(start) + text.slice(start, end).replace(/[\x80-\xff]/g, "z");
  for (const sourceType of ["script", "module"] as const) {
    try {
      return parse(view, { ecmaVersion: "latest", sourceType, preserveParens: true });
    } catch {
      // What does not parse does not run either.
    }
  }
  return undefined;
}

const isNode = (value: unknown): value is Syntax => typeof (value as Syntax | null)?.type === "string";

/** `root` and what lies below it, the outer before the inner. The inside of a node is skipped unless it is to be entered. */
export function nodesUnder(root: Syntax, enters: (node: Syntax) => boolean = () => true): Syntax[] {
  const [nodes, pending] = [[] as Syntax[], [root]];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if (!enters(node)) continue;
    for (const inner of Object.values(node).flat().filter(isNode).reverse()) {
      pending.push(Object.defineProperty(inner, "parent", { value: node, configurable: true }));
    }
  }
  return nodes;
}

/** The nodes of each script of a file. The first of each list is the script itself. */
export const scriptsIn = (source: Source): Syntax[][] =>
  codeIn(source, "js")
    .flatMap((span) => parsed(source.text, span) ?? [])
    .map((program) => nodesUnder(program));

export const isFunction = (node: Syntax | undefined): boolean => node?.type.includes("Function") === true;

/** Whether a statement stands in a list, so that another may go before it. */
export const isListed = ({ parent, type }: Syntax): boolean =>
  /Statement$|Declaration$/.test(type) && /^(?:Program|BlockStatement|SwitchCase)$/.test(parent?.type ?? "");

/** Whether a node is an identifier that names a variable, and not a property or a label. */
export function isVariable(node: Syntax): boolean {
  const { parent } = node;
  if (node.type !== "Identifier" || !parent || parent.type === "MetaProperty" || "label" in parent) return false;
  if (parent.type === "MemberExpression") return parent.computed || node !== parent.property;
  return (
    !("key" in parent) ||
    ("computed" in parent && parent.computed) ||
    node !== parent.key ||
    ("shorthand" in parent && parent.shorthand)
  );
}
