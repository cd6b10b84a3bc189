// The parts of a draft: the pieces that a slice keeps as they are written, or leaves out whole.
import { pruning, withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import {
  child,
  closest,
  ERROR,
  FILE,
  isComment,
  type Node,
  namedChildren,
  ofType,
  PIECE,
  walk,
} from "../../src/syntax/tree.js";
import { type Edit, editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { firstEndingAfter, holds, type Span } from "../../src/text/spans.js";
import { isStatement } from "../shared/expressions.js";
import {
  isBlockValue,
  isClause,
  isCode,
  isFunction,
  isImport,
  isList,
  isMapping,
  isSequence,
  isString,
  itemsOf,
  LONGEST_READ_WHOLE,
  lastNameOf,
  subjectOf,
} from "./roles.js";

/** A block's value, and a branch or a loop's body that has no braces, stay for as long as their statement does. */
export const isGlued = (node: Node): boolean => isBlockValue(node) || isBare(node);
const isBare = (node: Node): boolean =>
  isCode(node) &&
  isStatement(node) &&
  !isSequence(node) &&
  !isSequence(node.parent) &&
  (node.field === "consequence" || node.field === "body" || node.parent?.type === "else_clause");

/** Whether an object is what a CommonJS module exports. */
export const isExports = (node: Node | undefined, draft: Draft): boolean =>
  draft.textOf(child(node?.parent, "left")) === "module.exports";

/** Whether a value is a mapping too long to read whole. */
export const isTable = (node: Node | undefined): boolean =>
  isMapping(node) && namedChildren(node).length > LONGEST_READ_WHOLE;

/** A record stays as it is written. What holds code, or is a table, is kept member by member. */
function hasLooseMembers(mapping: Node, draft: Draft): boolean {
  const members = namedChildren(mapping);
  const holdsCode = members.some((member) => isFunction(member) || isFunction(child(member, "value")));
  return isTable(mapping) || (mapping.type === "object" && (isExports(mapping, draft) || holdsCode));
}

const isMember = ({ type }: Node): boolean => !/spread|splat/.test(type);

function startsLine(node: Node, draft: Draft): boolean {
  const siblings = node.parent?.children ?? [];
  return draft.text.slice(siblings[siblings.indexOf(node) - 1]?.end, node.start).includes("\n");
}

function standsAlone(node: Node, draft: Draft): boolean {
  const items = itemsOf(node.parent);
  const [index, next] = [items.indexOf(node), items[items.indexOf(node) + 1]];
  return (index === 0 || startsLine(node, draft)) && (!next || startsLine(next, draft));
}

const isMarkup = ofType("jsx_element", "jsx_self_closing_element", "jsx_expression");

/** What JSX is compiled to: the properties of an element, with its children among them or after them. */
function isChildren(pair: Node | undefined, draft: Draft): boolean {
  const given = pair?.parent?.parent;
  const isSecondArgument = given?.type === "arguments" && itemsOf(given)[1] === pair?.parent;
  return isSecondArgument && draft.textOf(child(pair, "key")) === "children";
}
const makesElement = (call: Node | undefined, draft: Draft): boolean =>
  /^(?:createElement|h)$/.test(draft.textOf(lastNameOf(subjectOf(call))));

function compiledMarkupAmong(parent: Node, draft: Draft): ((node: Node) => boolean) | undefined {
  if (parent.type === "array" && isChildren(parent.parent, draft)) return (node) => !isString(node);
  if (parent.type === "arguments" && makesElement(parent.parent, draft))
    return (node) => namedChildren(parent).indexOf(node) > 1 && !isString(node);
  const isProperties =
    parent.type === "object" &&
    parent.parent?.type === "arguments" &&
    (makesElement(parent.parent.parent, draft) || parent.children.some((pair) => isChildren(pair, draft)));
  return isProperties ? (node) => node.type !== "spread_element" && !isString(child(node, "value")) : undefined;
}

/** Whether a part is a child or a property of an element that code makes. */
export const isInMarkup = ({ parent }: Node, draft: Draft): boolean =>
  parent !== undefined && (parent.type.startsWith("jsx_") || compiledMarkupAmong(parent, draft) !== undefined);

const isRecord = (node: Node, draft: Draft): boolean =>
  isMapping(node) && isCode(node) && !hasLooseMembers(node, draft) && !compiledMarkupAmong(node, draft);

export const isArguments = ofType("arguments", "argument_list");
export const isParameters = ofType("formal_parameters", "parameters");
const isParameterPattern = ({ type, parent }: Node): boolean =>
  type === "object_pattern" && [parent, parent?.parent].some(isParameters);

/** Whether a node is a short list, or one of arguments or parameters, that is written with one item to a line. */
function isColumn(node: Node, draft: Draft): boolean {
  const isShortList = isList(node) && node.children.length <= 2 * LONGEST_READ_WHOLE + 2;
  if (!isCode(node) || !(isShortList || isArguments(node) || isParameters(node) || isParameterPattern(node)))
    return false;
  const items = itemsOf(node);
  return items.length > 1 && items.every((item) => startsLine(item, draft)) && !compiledMarkupAmong(node, draft);
}

/** Makes the test for the children of a node that are parts. */
function partsAmong(parent: Node, draft: Draft): (node: Node) => boolean {
  if (parent.type === "stylesheet") return () => true;
  if (!isCode(parent)) return ofType(FILE, PIECE, "element");
  if (isSequence(parent))
    return ({ type, field }) =>
      field !== "value" &&
      !/^(?:hash_bang_line|preproc_include|package_(?:clause|declaration)|attribute_item|decorator)$/.test(type);
  const markup = compiledMarkupAmong(parent, draft);
  if (markup) return markup;
  if (isMapping(parent))
    return isRecord(parent, draft) ? (node) => isMember(node) && startsLine(node, draft) : isMember;
  if (isColumn(parent, draft)) return isMember;
  const isOneOfSeveral = namedChildren(parent).length > 1;
  switch (parent.type) {
    case "lexical_declaration":
    case "variable_declaration":
      // A bare name costs nothing on a line that stays, and without it a patch of that line would not apply.
      return (node) => isOneOfSeveral && (child(node, "value") !== undefined || standsAlone(node, draft));
    case "named_imports":
    case "export_clause":
    case "import_clause":
      return ({ type }) => isOneOfSeveral && type !== "named_imports";
    case "import_spec_list":
      return () => true;
    case "object_pattern":
      return () => isOneOfSeveral && parent.field === "name" && !parent.children.some(ofType("rest_pattern"));
    case "jsx_element":
      return isMarkup;
    case "jsx_opening_element":
    case "jsx_self_closing_element":
      return (node) => node.children.some(isMarkup) && draft.textOf(node.children[0]) !== "key";
    default:
      return (node) => isGlued(node) || isClause(node) || (isImport(parent) && node.field === "name");
  }
}

/** A cut from one line's text to another's, as a cut of whole lines, so that the second keeps its own indentation. */
function byLines(cut: Splice, { text }: Draft): Splice {
  const [start, end] = [cut.start, cut.end].map((at) => text.lastIndexOf("\n", at - 1) + 1) as [number, number];
  if (cut.text !== "") return cut;
  const isLast = /[)\]}]/.test(text.charAt(cut.end));
  if (!/^[ \t]*$/.test(text.slice(start, cut.start) + text.slice(end, cut.end))) {
    // The white space before a closing bracket is the bracket's.
    const kept = text.slice(cut.start, cut.end).trimEnd().length;
    return isLast && /\S/.test(text.charAt(cut.start - 1)) ? { ...cut, end: cut.start + kept } : cut;
  }
  // No blank line is left before a closing bracket.
  const blank = isLast ? /(?<=\n)\r?\n$/.exec(text.slice(Math.max(0, start - 3), start)) : null;
  return remove({ start: start - (blank?.[0].length ?? 0), end });
}

/** What goes with a node, though the parser has it apart: an attribute of Rust, or the semicolon after a class's member. */
function attachmentOf(node: Node, draft: Draft): Splice[] {
  const before = node.parent?.children[node.parent.children.indexOf(node) - 1];
  if (before?.type === "attribute_item") return [remove(withSpace({ start: before.start, end: node.end }, draft))];
  const isEnded = node.parent?.type === "class_body" && draft.text.charAt(node.end) === ";";
  return isEnded ? [remove(withSpace({ start: node.start, end: node.end + 1 }, draft))] : [];
}

/** The edit that takes nodes out, and leaves the lines around them as they are. */
export const removalOf = (nodes: readonly Node[], draft: Draft): Edit =>
  editOf([...pruning(nodes, draft), ...nodes.flatMap((node) => attachmentOf(node, draft))]).map((cut) =>
    byLines(cut, draft),
  );

export class Parts {
  /** In text order, the outer before the inner. */
  readonly all: readonly Node[];
  readonly #all: ReadonlySet<Node>;
  readonly #records = new Set<Node | undefined>();

  /** What lies in one of the `libraries` has no parts inside it. */
  constructor(
    readonly draft: Draft,
    readonly libraries: readonly Span[] = [],
  ) {
    const found = new Set<Node>();
    const all: Node[] = [];
    walk(draft.root, (node) => {
      if (found.has(node)) all.push(node);
      if (node.type === ERROR || (found.has(node) && this.isInLibrary(node))) return false;
      if (isRecord(node, draft) || isColumn(node, draft)) this.#records.add(node);
      const isPart = node.children.length > 0 ? partsAmong(node, draft) : undefined;
      for (const inner of node.children) if (inner.named && (isComment(inner) || isPart?.(inner))) found.add(inner);
      return true;
    });
    [this.all, this.#all] = [all, found];
  }

  has(node: Node): boolean {
    return this.#all.has(node);
  }

  /** Whether a part is a field of a record or an item of a list, on a line of its own. It stays with that, unless it is trimmed. */
  isField(part: Node): boolean {
    return this.#records.has(part.parent) && !isComment(part);
  }

  isInLibrary(span: Span): boolean {
    return holds(this.libraries, span);
  }

  /** The innermost part that a node is, or lies in. */
  around(node: Node | undefined): Node | undefined {
    return closest(node, (outer) => this.#all.has(outer));
  }

  /** The innermost part that holds a span. */
  at({ start, end }: Span): Node {
    let [node, part] = [this.draft.root, this.draft.root];
    for (;;) {
      const inner = node.children[firstEndingAfter(node.children, start)];
      if (!inner || inner.start > start || inner.end < end) return part;
      [node, part] = [inner, this.#all.has(inner) ? inner : part];
    }
  }

  /** The edit that leaves only some parts. Those must include the parts around them. */
  keeping(isKept: (part: Node) => boolean): Edit {
    const gone = new Set(
      this.all.filter((part) => {
        const outer = this.around(part.parent);
        return !isKept(part) && (!outer || isKept(outer));
      }),
    );
    const emptied = [...new Set(Array.from(gone, ({ parent }) => parent as Node))].filter(
      (block) =>
        block.language === "python" && block.type === "block" && namedChildren(block).every((node) => gone.has(node)),
    );
    const placeholders = emptied.flatMap((block) => namedChildren(block).slice(0, 1));
    for (const node of placeholders) gone.delete(node);
    return editOf([...removalOf([...gone], this.draft), ...placeholders.map((node) => replace(node, "pass"))]);
  }
}
