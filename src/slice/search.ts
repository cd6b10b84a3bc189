// The search for a slice. The graph says what a part depends on, and the test which parts the failure starts from.
import type { Omission } from "../../grammars/slice/coverage.js";
import { binaryReduction } from "../search/binary.js";
import type { Search, Strategy } from "../search/search.js";
import type { Node } from "../syntax/tree.js";
import { type Edit, moverOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import type { Span } from "../text/spans.js";
import { Graph } from "./graph.js";
import { chooseOmissions } from "./omissions.js";
import { Program, type Slicer } from "./program.js";
import { dropRecords } from "./records.js";

const PASS = "slice";

type Next = (roots: readonly Node[], edit: Edit) => Search<Sources>;

/**
 * Finds the roots: the statement that fails, and those that it needs in ways that no name shows, as through a file, an
 * event or a runner. They are tried in the order that they ran, so that each prefix is the start of the real run.
 */
function findRoots(graph: Graph, settled: readonly Node[], admitted: readonly Omission[], next: Next): Search<Sources> {
  const { active, idle } = graph.dependences;
  return binaryReduction([...active, ...idle], {
    pass: PASS,
    settled,
    likelyEnough: active.length,
    candidateOf(roots) {
      const sources = graph.program.print(graph.slice(roots, admitted));
      return sources.length > 0 ? sources : undefined;
    },
    next: (roots) => (roots ? next(roots, graph.slice(roots, admitted)) : []),
  });
}

/** A root may have been needed only by what has gone since. */
function* dropRoots(graph: Graph, roots: readonly Node[], admitted: readonly Omission[], from = 0): Search<Sources> {
  for (let index = from; index < roots.length && roots.length > 1; index++) {
    const others = roots.toSpliced(index, 1);
    const candidate = graph.program.print(graph.slice(others, admitted));
    yield { candidate, pass: PASS, chance: 0.2, ifShows: () => dropRoots(graph, others, admitted, index) };
  }
}

const moved = (spans: readonly Span[], edit: Edit): Span[] =>
  spans.map(moverOf(edit)).filter(({ start, end }) => start < end);

/** Now that only the failing test runs, and only on the records that matter, its trace tells which branches it took. */
const finish = (program: Program, places: readonly Span[]): Search<Sources> =>
  program.traced((draft) => {
    const graph = new Graph(program, draft);
    const known = places.map((place) => graph.dependences.parts.at(place));
    return chooseOmissions(graph, known, (admitted) =>
      findRoots(graph, known, admitted, (roots) => dropRoots(graph, roots, admitted)),
    );
  });

/** Only deletes, so each line that stays is the user's own. Its files keep a history, which tells where each line was. */
export const sliceStrategy =
  (slicer: Slicer): Strategy<Sources> =>
  (sources) => {
    const whole = new Program(
      slicer,
      sources.map((source) => ({ history: [], ...source })),
    );
    return whole.traced((draft) => {
      const graph = new Graph(whole, draft);
      return findRoots(graph, [], graph.dependences.omissions, (roots, edit) => {
        const program = whole.after(edit);
        return program.traced((own) =>
          dropRecords(program, own, (left, cut) => finish(left, moved(moved(roots, edit), cut))),
        );
      });
    });
  };
