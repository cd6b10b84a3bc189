import { createRequire } from "node:module";
import { parse } from "acorn";
import { closest, is, keyName, type Node, propertyOf } from "./tree.js";

// As CommonJS it loads in a third of the time, and every watched process waits for it.
const { analyze }: typeof import("eslint-scope") = createRequire(import.meta.url)("eslint-scope");

/** A variable or a private field: no other file can write either. */
export interface Cell {
  readonly declarations: readonly Node[];
  /** For a private field, these are whole accesses. */
  readonly uses: Node[];
}

/** Node reports what is wrong with a file, and a function's text is read without its surroundings. */
const LENIENT = { checkPrivateFields: false, allowSuperOutsideMethod: true };
/** Node 20 still takes `assert` for the `with` of an import. */
const IMPORT_ASSERTION = /(?<=["'][ \t]*)assert(?=\s*\{)/g;

/** The keys of a node under which there is an object, but no child. */
const NOT_CHILDREN = new Set(["range", "loc", "parent", "children", "outer"]);

/** Copies of a tree's nodes with their links, each before its children. Parentheses and the marks around optional chains drop out. */
function linked(program: Node): Node[] {
  const nodes: Node[] = [];
  const link = (outer: Node, parent: Node | undefined, field: string): Node => {
    let inner = outer;
    while (inner.type === "ParenthesizedExpression" || inner.type === "ChainExpression") inner = inner.expression;
    const node: Node = Object.assign({ parent, field, children: [], outer }, inner);
    parent?.children.push(node);
    nodes.push(node);
    return node;
  };
  const linkChildren = (node: Node, key: string): void => {
    const parts = node as unknown as Record<string, Node | (Node | null)[] | undefined>;
    const part = parts[key];
    if (Array.isArray(part)) parts[key] = part.map((item) => item && link(item, node, key));
    else if (part?.type) parts[key] = link(part, node, key);
  };
  link(program, undefined, "");
  for (const node of nodes) for (const key of Object.keys(node)) if (!NOT_CHILDREN.has(key)) linkChildren(node, key);
  return nodes;
}

/** A piece of JavaScript, parsed. It throws a SyntaxError for any other text. */
export class Script {
  readonly root: Node;
  readonly nodes: readonly Node[];
  /** The ends of the statements that have no semicolon. */
  readonly openEnds = new Set<number>();
  #cells: Map<Node, Cell | "free"> | undefined;

  constructor(
    readonly text: string,
    readonly sourceType: "module" | "commonjs",
  ) {
    const onInsertedSemicolon = (at: number): unknown => this.openEnds.add(at);
    const options = {
      ...LENIENT,
      sourceType,
      ranges: true,
      locations: true,
      preserveParens: true,
      onInsertedSemicolon,
    };
    const program = parse(text.replace(IMPORT_ASSERTION, "with  "), { ...options, ecmaVersion: "latest" });
    this.nodes = linked(program);
    this.root = this.nodes[0] as Node;
  }

  textOf(node: Node | null | undefined): string {
    return node ? this.text.slice(node.start, node.end) : "";
  }

  /** The cell that an identifier declares or uses, or that an access to a private field names. */
  cellOf(node: Node | null | undefined): Cell | undefined {
    const cell = node ? this.#resolved().get(node) : undefined;
    return cell === "free" ? undefined : cell;
  }

  /** The name of a variable that nothing here declares. */
  freeName(node: Node | null | undefined): string | undefined {
    return node && this.#resolved().get(node) === "free" ? keyName(node) : undefined;
  }

  #resolved(): Map<Node, Cell | "free"> {
    if (this.#cells) return this.#cells;
    const cells = new Map<Node, Cell | "free">();
    const fallback = (node: object): string[] => [...new Set((node as Node).children.map(({ field }) => field))];
    const options = { ecmaVersion: 2022, sourceType: this.sourceType, ignoreEval: true, fallback };
    const { scopes } = analyze(this.root as never, options);
    const declare = (declarations: readonly Node[]): void => {
      // A class's name is declared both outside it and inside it.
      const cell = cells.get(declarations[0] as Node) ?? { declarations, uses: [] };
      for (const name of declarations) cells.set(name, cell);
    };
    const use = (node: Node, declaration: Node | undefined): void => {
      const cell = (declaration && cells.get(declaration)) ?? "free";
      if (cell !== "free" && !cells.has(node)) cell.uses.push(node);
      cells.set(node, cell);
    };
    for (const { identifiers } of scopes.flatMap(({ variables }) => variables)) declare(identifiers as never);
    for (const { identifier, resolved } of scopes.flatMap(({ references }) => references))
      use(identifier as Node, resolved?.identifiers[0] as Node | undefined);
    for (const node of this.nodes) {
      if (is(node, "PropertyDefinition") && is(node.key, "PrivateIdentifier")) declare([node.key]);
    }
    for (const access of this.nodes.filter((node) => propertyOf(node)?.startsWith("#"))) {
      const keyIn = (body: Node | undefined): Node | undefined =>
        (is(body, "ClassBody") ? body.body : [])
          .flatMap((member) => ("key" in member ? member.key : []))
          .find((key) => keyName(key) === propertyOf(access));
      use(access, keyIn(closest(access, (outer) => keyIn(outer) !== undefined)));
    }
    this.#cells = cells;
    return cells;
  }
}
