// The search for a slice. The graph says what a part depends on, and the test which parts the failure starts from.
import type { Omission } from "../../grammars/slice/coverage.js";
import { checksIn } from "../../grammars/slice/values.js";
import { binaryReduction } from "../search/binary.js";
import type { Search, Strategy } from "../search/search.js";
import type { Node } from "../syntax/tree.js";
import { type Edit, moverOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { contains, type Span } from "../text/spans.js";
import { keepingActual } from "./actual.js";
import { Graph } from "./graph.js";
import { chooseOmissions } from "./omissions.js";
import { type Past, pastOf } from "./past.js";
import { Program, type Slicer } from "./program.js";
import { dropRecords } from "./records.js";
import { trim } from "./trim.js";
import { allPass, findSupports, type Then, tellingAmong, type Witness } from "./witnesses.js";

const PASS = "slice";
const REVIEW_CHANCE = 0.1;

type Next = (roots: readonly Node[], edit: Edit) => Search<Sources>;

/** The search for the roots of one graph's slice: the statement that fails, and what it needs in ways that no name shows. */
class Roots {
  constructor(
    private readonly graph: Graph,
    private readonly admitted: readonly Omission[],
    private readonly next: Next,
    private readonly witnesses: readonly Witness[] = [],
  ) {}

  #candidateOf = (roots: readonly Node[]): Sources | undefined => {
    const sources = this.graph.program.print(this.graph.slice(roots, this.admitted));
    return sources.length > 0 ? sources : undefined;
  };

  /** Parts are tried in the order that they ran, so that each prefix is the start of the real run. The `pinned` stay, needed or not. */
  find(settled: readonly Node[], pinned: readonly Node[] = []): Search<Sources> {
    const { active, idle } = this.graph.dependences;
    return binaryReduction([...active, ...idle], {
      pass: PASS,
      settled: [...pinned, ...settled],
      likelyEnough: active.length,
      candidateOf: this.#candidateOf,
      next: (roots) => (roots ? this.#review(pinned, roots.slice(pinned.length)) : []),
    });
  }

  /** Those of some parts that do not bring a root back, beside the `others`. Halves are tried, since few do. */
  #without(root: Node, others: readonly Node[], parts: readonly Node[]): readonly Node[] {
    const outside = parts.filter((part) => !contains(root, part));
    if (!this.graph.closureOf([...others, ...outside], this.admitted).has(root)) return outside;
    if (outside.length <= 1) return [];
    const half = outside.length >>> 1;
    return [outside.slice(0, half), outside.slice(half)].flatMap((some) => this.#without(root, others, some));
  }

  /** A root may be needed only for some later part that it brings, or for what has gone since. */
  *#review(sure: readonly Node[], [root, ...rest]: readonly Node[]): Search<Sources> {
    const { graph, admitted, witnesses } = this;
    if (!root) return yield* this.next(sure, graph.slice(sure, admitted));
    const others = [...sure, ...rest];
    const [all, without] = [[root, ...others], others].map((roots) => graph.closureOf(roots, admitted));
    const { active } = graph.dependences;
    const brought = active.slice(active.indexOf(root) + 1).filter((part) => all?.has(part) && !without?.has(part));
    // The search among heirs asks only for the failure, so it could lose what a witness needs.
    const heirs = witnesses.length > 0 ? [] : this.#without(root, others, brought);
    const candidate = this.#candidateOf([...others, ...heirs]);
    const ifShows = (): Search<Sources> =>
      binaryReduction(heirs, {
        pass: PASS,
        settled: others,
        candidateOf: this.#candidateOf,
        next: (roots = others) => this.#review([...sure, ...roots.slice(others.length)], rest),
      });
    const keep: Then = () => this.#review([...sure, root], rest);
    function* drop(): Search<Sources> {
      if (candidate) yield { candidate, pass: PASS, chance: REVIEW_CHANCE, ifShows };
      yield* keep();
    }
    // Without a root the failure may be the same for another reason, which a run that passed then shows.
    yield* candidate ? allPass(graph.program, graph.slice(others, admitted), witnesses, drop, keep) : keep();
  }
}

const moved = (spans: readonly Span[], edit: Edit): Span[] =>
  spans.map(moverOf(edit)).filter(({ start, end }) => start < end);

/** Now that only the failing test runs, and only on the records that matter, its trace tells which branches it took. */
const finish = (program: Program, places: readonly Span[], past: Past): Search<Sources> =>
  program.traced((draft) => {
    const graph = new Graph(program, draft);
    const known = places.map((place) => graph.dependences.parts.at(place));
    // The known roots may have led to the failure only through code that is about to go.
    const likely = [...known, ...graph.dependences.unfinished];
    return chooseOmissions(graph, likely, past, (choice) => {
      const decisive = choice.witnesses.map(({ condition }) => graph.dependences.parts.at(condition));
      const search = new Roots(graph, choice.admitted, (roots) => trim(graph, roots, choice, past), choice.witnesses);
      return findSupports(
        graph,
        [...likely, ...decisive],
        choice.admitted,
        tellingAmong(choice.witnesses),
        (supported) => search.find(known, supported.slice(likely.length)),
      );
    });
  });

/** A program that throws inside a check has an expected value too, which the mended slice must give. */
function withExpectation(program: Program): Program {
  const { slicer, sources, draft, libraries } = program;
  return !slicer.isAssertion && checksIn(draft, libraries).length > 0
    ? new Program({ ...slicer, isAssertion: true }, sources)
    : program;
}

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
      const search = new Roots(graph, graph.dependences.omissions, (roots, edit) => {
        const program = withExpectation(whole.after(edit));
        return program.traced((own) =>
          dropRecords(program, own, (left, cut) =>
            finish(left, moved(moved(roots, edit), cut), pastOf(graph, [edit, cut])),
          ),
        );
      });
      return keepingActual(whole, draft, search.find([]));
    });
  };
