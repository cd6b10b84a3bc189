// The slices of one program: each is all that some roots depend on.
import type { Omission } from "../../grammars/slice/coverage.js";
import { type Dependences, dependencesOf } from "../../grammars/slice/dependences.js";
import { isCode } from "../../grammars/slice/roles.js";
import type { Fact } from "../../grammars/slice/rules.js";
import type { Draft } from "../syntax/draft.js";
import { findAll, type Node } from "../syntax/tree.js";
import { type Edit, editOf, remove } from "../text/edit.js";
import { closureUnder } from "./closure.js";
import type { Program } from "./program.js";

/** A longer line, as in a bundle, takes as long to read as several. */
export const LINE_WIDTH = 120;
/** What fills a screen. Up to this length a slice gets code that may matter, and beyond it loses code that may not. */
export const ROOM = 60;

export class Graph {
  readonly dependences: Dependences;
  readonly #close: ReturnType<typeof closureUnder>;
  readonly #locked: readonly Node[];

  /** `draft` is the program's, with its trace. */
  constructor(
    readonly program: Program,
    readonly draft: Draft,
  ) {
    this.dependences = dependencesOf(draft, program.libraries);
    this.#close = closureUnder(this.dependences.rules);
    this.#locked = this.dependences.parts.all.filter((part) => draft.isLocked(part));
  }

  /** What some roots depend on, less the `barred` parts and what only those need. */
  closureOf(roots: readonly Node[], admitted: readonly Omission[], barred: readonly Node[] = []): ReadonlySet<Fact> {
    const inner = barred.flatMap((part) => findAll(part, (node) => this.dependences.parts.has(node)));
    return this.#close([...this.#locked, ...roots, ...admitted], new Set(inner));
  }

  /** The edit that leaves the parts among some facts. */
  keeping(facts: ReadonlySet<Fact>): Edit {
    return this.dependences.parts.keeping((part) => facts.has(part));
  }

  /** The edit that leaves the slice of some roots. Of the code that never ran, it has what lies in the `admitted`. */
  slice(roots: readonly Node[], admitted: readonly Omission[]): Edit {
    return this.keeping(this.closureOf(roots, admitted));
  }

  /** How many lines the slice of some roots has. */
  linesOf(roots: readonly Node[], admitted: readonly Omission[]): number {
    return this.linesAfter(this.slice(roots, admitted));
  }

  /** How many lines of the user's own code an edit leaves. */
  linesAfter(edit: Edit): number {
    const own = editOf([...edit, ...this.program.libraries.map(remove)]);
    const files = this.draft.root.children.filter(({ children: [root] }) => root && isCode(root));
    const lines = files.flatMap((file) => this.draft.printed(own, file).split("\n"));
    return lines.reduce((sum, line) => sum + Math.ceil(line.trim().length / LINE_WIDTH), 0);
  }
}
