// Parsers have their own names for the same things. Shared passes speak of roles, and each language says which nodes play them.
import type { NodeType } from "./slots.js";
import type { Node } from "./tree.js";

export type Role =
  /** A list of statements. */
  | "block"
  | "loop"
  | "return"
  /** Its fields are `condition`, `consequence` and `alternative`. A `branch` is a statement, a `conditional` an expression. */
  | "branch"
  | "conditional"
  /** Its fields are `left` and `right`. */
  | "assignment"
  /** `a++` */
  | "update"
  /** Its first named child is what is called, and its field `arguments` the list. */
  | "call"
  /** A field of its first named child, or with `indexing` an item of it. */
  | "member"
  | "indexing"
  /** `a, b` */
  | "sequence"
  /** An expression, other than a leaf or a selection, that holds together next to any operator. */
  | "primary"
  /** Any expression but a sequence can be its child without parentheses. */
  | "holder"
  /** What gives one field its value in a record, or takes it in a pattern. */
  | "entry"
  | "typeParameters"
  | "typeArguments";

/** For each role, the node types that play it, with spaces between them. */
export type Roles = Readonly<Partial<Record<Role, string>>>;

/** By language and then by node type. A language is entered when its parser is loaded, and so before it has any node. */
const PLAYED = new Map<string, ReadonlyMap<string, ReadonlySet<string>>>();

/** Takes in a language's table. A misspelt node type would never match, so it is an error. */
export function enterRoles(language: string, roles: Roles, nodeTypes: readonly NodeType[]): void {
  const known = new Set(nodeTypes.flatMap(({ type, named }) => (named ? type : [])));
  const played = new Map<string, Set<string>>();
  for (const [role, types] of Object.entries(roles)) {
    for (const type of types.split(/\s+/)) {
      if (!known.has(type)) throw new Error(`the parser of ${language} has no node "${type}" to play the role ${role}`);
      played.set(type, (played.get(type) ?? new Set()).add(role));
    }
  }
  PLAYED.set(language, played);
}

/** Makes a test for the nodes that play one of some roles. */
export const inRole =
  (...roles: readonly Role[]) =>
  (node: Node | undefined): boolean => {
    const played = node && PLAYED.get(node.language)?.get(node.type);
    return played !== undefined && roles.some((role) => played.has(role));
  };
