// The slices of one program: each is all that some roots depend on.
import type { Omission } from "../../grammars/slice/coverage.js";
import { type Dependences, dependencesOf } from "../../grammars/slice/dependences.js";
import { isCode } from "../../grammars/slice/roles.js";
import type { Fact } from "../../grammars/slice/rules.js";
import type { Draft } from "../syntax/draft.js";
import type { Node } from "../syntax/tree.js";
import { type Edit, editOf, remove } from "../text/edit.js";
import { closureUnder } from "./closure.js";
import type { Program } from "./program.js";

/** A longer line, as in a bundle, takes as long to read as several. */
const LINE_WIDTH = 120;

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

  closureOf(roots: readonly Node[], admitted: readonly Omission[]): ReadonlySet<Fact> {
    return this.#close([...this.#locked, ...roots, ...admitted]);
  }

  /** The edit that leaves the slice of some roots. Of the code that never ran, it has what lies in the `admitted`. */
  slice(roots: readonly Node[], admitted: readonly Omission[]): Edit {
    const facts = this.closureOf(roots, admitted);
    return this.dependences.parts.keeping((part) => facts.has(part));
  }

  /** How many lines of the user's own code an edit leaves. */
  linesAfter(edit: Edit): number {
    const own = editOf([...edit, ...this.program.libraries.map(remove)]);
    const files = this.draft.root.children.filter(({ children: [root] }) => root && isCode(root));
    const lines = files.flatMap((file) => this.draft.printed(own, file).split("\n"));
    return lines.reduce((sum, line) => sum + Math.ceil(line.trim().length / LINE_WIDTH), 0);
  }
}
