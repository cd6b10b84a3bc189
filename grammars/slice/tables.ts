// The tables of a draft: lists of records in its code and its JSON, and the lines of its other data.
import type { Draft } from "../../src/syntax/draft.js";
import { FILE, findAll, type Node, namedChildren, UNPARSED, walk } from "../../src/syntax/tree.js";
import { type Edit, editOf, remove } from "../../src/text/edit.js";
import { holds, type Span } from "../../src/text/spans.js";
import { unitsOf } from "../../src/text/units.js";
import { isCall } from "../shared/expressions.js";
import { unquoted } from "./mentions.js";
import { removalOf } from "./parts.js";
import {
  isCode,
  isList,
  isMapping,
  isString,
  LONGEST_READ_WHOLE,
  lastNameOf,
  PARAMETRIZER,
  subjectOf,
} from "./roles.js";

export interface Table extends Span {
  readonly records: readonly Span[];
  readonly isLong: boolean;
  /** Each record is a test of its own. */
  readonly holdsTests: boolean;
}

/** The first line of these names the columns. */
const HEADED = /\.[ct]sv$/i;
const SCALAR = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<![\w.])\d+(?:\.\d+)?/g;

/** The form in which two values are compared. A bug often lies in their type, letter case or white space. */
export const looseForm = (literal: string): string => unquoted(literal).trim().toLowerCase();

/** The strings and numbers in some text, in their loose form. */
export const scalarsIn = (text: string): string[] => (text.match(SCALAR) ?? []).map(looseForm);

/** The values of a record. */
export const valuesOf = (record: Span, draft: Draft): string[] => {
  const text = draft.textOf(record);
  return "type" in record ? scalarsIn(text) : [...scalarsIn(text), ...text.split(/[,;\t|=]/).map(looseForm)];
};

function tableAt(node: Node, draft: Draft): Table | undefined {
  if (node.type === UNPARSED && node.parent?.type === FILE) {
    const { path, encoding, text } = draft.sourceAt(node.start);
    const lines = text.includes("\0")
      ? []
      : unitsOf(draft.text, "lines", encoding, node).slice(Number(HEADED.test(path)));
    const isLong = lines.length > LONGEST_READ_WHOLE;
    return isLong || HEADED.test(path) ? { ...node, records: lines, isLong, holdsTests: false } : undefined;
  }
  const isData = node.language === "json";
  if (!(isList(node) && (isData || isCode(node))) && !(isData && isMapping(node))) return undefined;
  const records = namedChildren(node);
  const [first] = records;
  const isLong = records.length > LONGEST_READ_WHOLE;
  const call = node.parent?.field === "arguments" ? node.parent.parent : undefined;
  const holdsTests = PARAMETRIZER.test(draft.textOf(lastNameOf(subjectOf(call))));
  // A short list of numbers, or a row of a table, is one value with several parts.
  const isOfRecords =
    (isMapping(first) || isList(first) || isCall(first) || (isString(first) && !isList(node.parent))) &&
    records.every(({ type }) => type === first?.type);
  const isTable = records.length > 1 && (isLong || holdsTests || isOfRecords);
  return isTable ? { start: node.start, end: node.end, records, isLong, holdsTests } : undefined;
}

/** The outermost tables, but for those that are `done`, whose inner ones count instead. */
export function tablesIn(draft: Draft, libraries: readonly Span[], done: readonly Span[]): Table[] {
  const tables: Table[] = [];
  const isDone = ({ start, end }: Span): boolean => done.some((span) => span.start === start && span.end === end);
  walk(draft.root, (node) => {
    if (holds(libraries, node)) return false;
    const table = isDone(node) || draft.isLocked(node) ? undefined : tableAt(node, draft);
    if (table) tables.push(table);
    return !table;
  });
  return tables;
}

/** The strings of the code that lie in none of some tables. */
export const stringsOutside = (tables: readonly Table[], draft: Draft, libraries: readonly Span[]): string[] =>
  findAll(draft.root, (node) => isString(node) && isCode(node) && !holds(tables, node) && !holds(libraries, node)).map(
    (node) => looseForm(draft.textOf(node)),
  );

export function withoutRecords(records: readonly Span[], draft: Draft): Edit {
  const isNode = (record: Span): record is Node => "type" in record;
  return editOf([
    ...removalOf(records.filter(isNode), draft),
    ...records.filter((record) => !isNode(record)).map(remove),
  ]);
}
