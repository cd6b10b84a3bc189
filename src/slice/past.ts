// What the whole program, with its other tests, tells of the code that is left of it.
import type { Fact } from "../../grammars/slice/rules.js";
import type { Trace } from "../syntax/trace.js";
import type { Edit } from "../text/edit.js";
import type { Graph } from "./graph.js";

export interface Past {
  /** Its run, by the places of what is left. */
  readonly run: Trace | undefined;
  /** The names that any of its code reads. */
  readonly mentions: ReadonlySet<Fact>;
  /** The failure has broken the run off. */
  readonly hasThrown: boolean;
}

/** `edits` lead from the whole program to what is left. */
export const pastOf = ({ draft, dependences, program }: Graph, edits: readonly Edit[]): Past => ({
  run: draft.trace && edits.reduce((trace, edit) => trace.after(edit), draft.trace),
  mentions: new Set(dependences.rules.map(({ conclusion }) => conclusion).filter((fact) => typeof fact === "string")),
  hasThrown: !program.slicer.isAssertion,
});
