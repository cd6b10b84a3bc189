// Dependences by name, where no scope links the two ends: members, exports, elements and files.
import { posix } from "node:path";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, FILE, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { indexHolding } from "../../src/text/spans.js";
import { expressionsIn, isComponent } from "../html/components.js";
import { argumentsOf } from "../shared/expressions.js";
import { ownKeyOf } from "./accesses.js";
import { isExports, isTable } from "./parts.js";
import {
  bare,
  hostOf,
  isAnyAssignment,
  isClass,
  isDotted,
  isFunction,
  isImport,
  isInClassBody,
  isMapping,
  isString,
  nameOf,
  returnedBy,
  SELF,
  subjectOf,
} from "./roles.js";
import type { Fact, Rules } from "./rules.js";

/** That a part which stays reads a property of this name. */
export const propertyFact = (name: string): Fact => `.${name}`;
/** That one reads it from something which may be a module. */
const exportFact = (name: string): Fact => `:${name}`;
export const isMemberFact = (fact: Fact): fact is string => typeof fact === "string" && /^[.:]/.test(fact);
/** That one holds this string, in any letter case. */
export const stringFact = (text: string): Fact => `"${text.toLowerCase()}`;
/** That one of its strings has this word, as a selector has an id. */
export const wordFact = (word: string): Fact => `#${word}`;
/** That a string of a script or a test, which is likely the program's input, has this word or these marks. */
const inputFact = (token: string): Fact => `<${token}`;
const fileFact = (path: string): Fact => `/${posix.basename(path.replace(/\?.*/, ""))}`;

/** A longer string is text, and names nothing. */
const LONGEST_NAMING = 200;
const IMPORTED = /\b(?:from|import)\s*\(?["']([^"'\n]+)["']/g;
const isHandedOver = ofType("arguments", "export_statement");
export const wordsIn = (text: string): string[] => text.match(/[\w-]+/g) ?? [];
export const unquoted = (text: string): string => text.replace(/^\w*(["'`]+)(.*)\1$/s, "$2");

/** Whether a place is only given a value, so that its old one is not read. */
export const isOverwritten = ({ field, parent }: Node): boolean =>
  field === "left" && isAnyAssignment(parent) && !parent?.type.startsWith("augmented");

/** Whether a name is that of a member of `this` in a class, where that is no module. */
const isOwnMember = ({ parent }: Node, draft: Draft): boolean =>
  isDotted(parent) && SELF.test(draft.textOf(subjectOf(parent))) && closest(parent, isClass) !== undefined;

export function readsProperty(node: Node, draft: Draft): boolean {
  const { parent, field, type } = node;
  if (parent && (isDotted(parent) ? namedChildren(parent).at(-1) : ownKeyOf(parent, draft)) === node)
    return !isOverwritten(parent);
  if (type === "shorthand_property_identifier_pattern" || (parent?.type === "pair_pattern" && field === "key"))
    return true;
  if (field !== "name" && field !== "left" && isInClassBody(node)) return true;
  return field === "name" && ofType("import_specifier", "keyword_argument")(parent);
}

/** What a node mentions. */
export function factsOf(node: Node, draft: Draft): Fact[] {
  if (node.end - node.start > LONGEST_NAMING) return [];
  // A key that is worked out names a member as well as one that is written.
  const isKey = (node.field === "index" || node.field === "subscript") && !isOverwritten(node.parent as Node);
  const keys = isKey ? draft.trace?.ofExpression(node)?.samples : undefined;
  const worked = keys?.flatMap(({ literal }) => (literal ? stringFact(unquoted(literal)) : []));
  const text = draft.textOf(node);
  if (readsProperty(node, draft) || (node.type === "dotted_name" && closest(node, isImport)))
    return [propertyFact(text), ...(isOwnMember(node, draft) ? [] : [exportFact(text)]), ...(worked ?? [])];
  if (worked) return worked;
  if (!isString(node) || (node.field === "key" && node.parent?.type === "pair")) return [];
  const content = unquoted(text);
  return [stringFact(content), fileFact(content), ...wordsIn(content).map(wordFact)];
}

/** The names under which other code may ask for a part. */
function namesOf(part: Node): Node[] {
  const inner = child(part, "declaration") ?? child(part, "definition") ?? part;
  const isMember = isMapping(part.parent) || isClass(part.parent?.parent);
  const isShared = part.parent?.type === "module" || ofType("export_statement", "export_specifier")(part);
  if (part.type === "variable_declarator" && part.parent?.field === "declaration") return part.children.slice(0, 1);
  if (!isMember && !isShared) return [];
  if (part.type === "shorthand_property_identifier") return [part];
  const [first, ...others] = namedChildren(inner);
  if (first?.type === "variable_declarator") return others.length === 0 ? first.children.slice(0, 1) : [];
  if (part.type === "export_specifier") return namedChildren(part).slice(-1);
  if (inner.type === "expression_statement") return [child(first, "left") ?? []].flat();
  return isImport(inner) ? [] : [nameOf(inner) ?? []].flat();
}

const isOffer = (part: Node, { draft }: Rules): boolean =>
  (part.type === "export_statement" && part.children.some(ofType("default", "="))) ||
  (part.type === "expression_statement" && draft.textOf(child(part.children[0], "left")) === "module.exports");

function addMembers(rules: Rules): void {
  const { draft, coverage } = rules;
  for (const part of rules.parts.all) {
    const holder = rules.stays(part.parent);
    if (isOffer(part, rules)) rules.keep([holder], part);
    // An export's statement stays only for the sake of its names.
    const isExported = part.type === "export_specifier" || part.type === "variable_declarator";
    const owner = isExported ? closest(part, ofType(FILE)) : holder;
    const code = [part, child(part, "value"), child(part, "definition")].find(isFunction);
    const premises = [owner, rules.admitted(code && coverage.omissionOf(code))];
    const isMember = isMapping(part.parent) || isClass(part.parent?.parent);
    const readFact = isMember && !isExports(part.parent, draft) ? propertyFact : exportFact;
    for (const name of namesOf(part).map((node) => unquoted(draft.textOf(node)))) {
      rules.add([readFact(name), ...premises], part);
      if (isMember) rules.add([stringFact(name), ...premises], part);
      if (isTable(part.parent)) rules.add([inputFact(name), ...premises], part);
    }
    if (part.type === "jsx_attribute" && /^[A-Z]/.test(draft.textOf(child(part.parent, "name"))))
      rules.add([propertyFact(draft.textOf(part.children[0])), holder], part);
  }
}

/** The object that a function gives back, or the value itself. */
const givenBy = (node: Node): Node[] => (isFunction(node) ? returnedBy(node) : [bare(node) ?? node]);

/** The members of the objects that a member holds or makes, at any depth. */
const innerMembersOf = (member: Node): Node[] =>
  givenBy(child(member, "value") ?? member)
    .filter(isMapping)
    .flatMap(namedChildren)
    .flatMap((inner) => [inner, ...innerMembersOf(inner)]);

/** A library may make one object of all the groups in its options, as of a store's `state`, `getters` and `actions`. */
function addOptions(rules: Rules): void {
  const { draft, parts } = rules;
  for (const group of parts.all.filter(({ parent }) => isMapping(parent) && isHandedOver(parent?.parent)))
    for (const member of innerMembersOf(group))
      rules.add(
        [propertyFact(unquoted(draft.textOf(nameOf(member) ?? member))), rules.stays(group.parent)],
        rules.stays(member),
      );
}

/** No parser has read the code in a component's markup, so each of its words may be a property. */
function addMarkup(rules: Rules): void {
  const { draft } = rules;
  for (const file of draft.root.children.filter(({ start }) => isComponent(draft.sourceAt(start))))
    for (const leaf of expressionsIn(file, draft.text))
      for (const word of draft.textOf(leaf).match(/[\w$]+/g) ?? []) rules.add([rules.stays(leaf)], propertyFact(word));
}

/** An element stays if a string names it. So does a file, and a library keeps the files that it imports. */
function addOutside(rules: Rules): void {
  const { draft, parts } = rules;
  for (const file of draft.root.children) {
    const { path, text } = draft.sourceAt(file.start);
    rules.add([fileFact(path)], file);
    if (parts.isInLibrary(file))
      for (const [, named = ""] of text.matchAll(IMPORTED)) rules.add([file], fileFact(named));
  }
  for (const attribute of findAll(draft.root, (node) => node.language === "html" && node.type === "attribute")) {
    const [name, value] = [draft.textOf(child(attribute, "name")), unquoted(draft.textOf(child(attribute, "value")))];
    const element = rules.stays(attribute);
    if (/^(?:id|class|name)$/.test(name)) for (const word of wordsIn(value)) rules.add([wordFact(word)], element);
    if (/^(?:src|href)$/.test(name)) rules.add([element], fileFact(value));
  }
  // A library stays whole, or goes whole.
  for (const part of parts.all) {
    const library = parts.libraries[indexHolding(parts.libraries, part)];
    rules.add([part], library);
    if (library) rules.add([library], part);
  }
}

/** A folder without its `__init__.py` loses to any package of its name, such as the original that the slice lies beside. */
function addPackages(rules: Rules): void {
  const files = new Map(rules.draft.root.children.map((file) => [rules.draft.sourceAt(file.start).path, file]));
  for (const [path, file] of files) {
    if (!path.endsWith(".py")) continue;
    for (const folder of [".", ".."])
      rules.add([file], files.get(posix.join(posix.dirname(path), folder, "__init__.py")));
  }
}

/** No operator has more marks than this. */
const LONGEST_OPERATOR = 4;

function tokensIn(text: string): string[] {
  const operators = Array.from({ length: LONGEST_OPERATOR }, (_, more) =>
    Array.from(text.matchAll(new RegExp(`(?=([^\\w\\s]{${more + 1}}))`, "g")), ([, marks = ""]) => marks),
  );
  return [...(text.match(/\w+/g) ?? []), ...operators.flat()];
}

/** A run that an exception broke off has not shown which keys it would look up. They may be any part of its input. */
function addInputs(rules: Rules): void {
  const { accesses, coverage, draft } = rules;
  const unfinished = accesses.calls.filter((call) => coverage.hasThrown(call) && accesses.isEntry(hostOf(call)));
  for (const text of unfinished.flatMap((call) => argumentsOf(call).flatMap((given) => findAll(given, isString))))
    for (const token of tokensIn(unquoted(draft.textOf(text)))) rules.add([rules.stays(text)], inputFact(token));
}

export function addMentions(rules: Rules): void {
  const data = rules.draft.rootsOf("json").flatMap((root) => findAll(root, isString));
  for (const node of [...rules.nodes, ...data])
    for (const fact of factsOf(node, rules.draft)) rules.add([rules.stays(node)], fact);
  for (const add of [addMembers, addInputs, addOptions, addMarkup, addOutside, addPackages]) add(rules);
}
